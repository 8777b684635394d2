"""Where the notebooks, prose and built-in data are, in a checkout or in an installed wheel."""

from pathlib import Path


def project_root() -> Path:
    package = Path(__file__).resolve().parents[1]
    packed = package / "_project"
    return packed if packed.is_dir() else package.parents[1]
