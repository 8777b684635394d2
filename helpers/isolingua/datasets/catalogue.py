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
class File:
    part: str
    content: str  # a language, a pair of them, or another role
    path: str
    sha256: str


@dataclass(frozen=True)
class Dataset:
    name: str
    credit: str
    terms: str
    form: str  # how it is read
    files: tuple[File, ...] = ()
    columns: tuple[int, int] = (0, 1)
    url: str = ""  # for the large sets that have no checksum: a pattern with {pair} or {other}
    names: dict[str, str] = field(default_factory=dict)  # what the publisher calls each language

    def paths(self, content: str) -> dict[str, Path]:
        """The local file of each part that has this content, downloaded if need be."""
        chosen = [file for file in self.files if file.content == content]
        return {file.part: fetch(file.path, file.sha256) for file in chosen}


@cache
def catalogue() -> dict[str, Dataset]:
    text = (project_root() / "data" / "catalogue.yml").read_text(encoding="utf-8")
    datasets = {}
    for name, entry in yaml.safe_load(text).items():
        base = entry.pop("base", "")
        files = []
        for part, content, path, sha256 in entry.pop("files", ()):
            files.append(File(part, content, base + path, sha256))
        datasets[name] = Dataset(name, files=tuple(files), **entry)
    return datasets


def dataset(name: str) -> Dataset:
    if name in catalogue():
        return catalogue()[name]
    nearest = get_close_matches(str(name), catalogue(), 1)
    hint = f"; did you mean {nearest[0]}?" if nearest else ""
    raise InputError(f"{name}: not a data set of the catalogue{hint}")
