"""Find the notebooks, prose and built-in data, in a checkout or in an installed wheel."""

from pathlib import Path


def project_root() -> Path:
    """Return the folder that holds `notebooks`, `book` and `data`."""
    package = Path(__file__).resolve().parents[1]
    packed = package / "_project"
    if packed.is_dir():
        return packed
    return package.parents[1]
