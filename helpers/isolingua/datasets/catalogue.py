"""The catalogue of public data sets: what each holds, and the checked files behind it."""

from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cache
from pathlib import Path

import yaml

from isolingua.datasets.download import fetch
from isolingua.datasets.resources import project_root
from isolingua.errors import InputError


@dataclass(frozen=True)
class CatalogueFile:
    """A file of a data set. Its `path` is OWNER/REPO/COMMIT/PATH on GitHub."""

    part: str  # such as `train` or `newstest2009`
    content: str  # a language, a pair of them, or another role
    path: str
    sha256: str


@dataclass(frozen=True)
class Dataset:
    """An entry of `data/catalogue.yml`, whose header describes the fields."""

    name: str
    credit: str
    terms: str
    form: str
    files: tuple[CatalogueFile, ...] = ()
    columns: tuple[int, int] = (0, 1)
    url: str = ""
    names: dict[str, str] = field(default_factory=dict)

    @property
    def is_too_large_to_hold(self) -> bool:
        """Whether it has millions of pairs, which must be streamed and not kept in memory."""
        return self.form == "opus"

    def paths(self, content: str) -> dict[str, Path]:
        """Fetch the files that have this content, and return the local path of each by its part."""
        chosen = [file for file in self.files if file.content == content]
        return {file.part: fetch(file.path, file.sha256) for file in chosen}


@cache
def catalogue() -> dict[str, Dataset]:
    """Read the catalogue, and return its data sets by name."""
    text = (project_root() / "data" / "catalogue.yml").read_text(encoding="utf-8")
    datasets = {}
    for name, entry in yaml.safe_load(text).items():
        base = entry.pop("base", "")
        files = []
        for part, content, path, sha256 in entry.pop("files", ()):
            files.append(CatalogueFile(part, content, base + path, sha256))
        datasets[name] = Dataset(name, files=tuple(files), **entry)
    return datasets


def dataset(name: str) -> Dataset:
    """Look up a data set, and suggest the nearest name for one that is unknown."""
    if name in catalogue():
        return catalogue()[name]
    nearest = get_close_matches(str(name), catalogue(), 1)
    hint = f"; did you mean {nearest[0]}?" if nearest else ""
    raise InputError(f"{name}: not a data set of the catalogue{hint}")
