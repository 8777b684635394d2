"""The catalogue's dictionaries."""

from pathlib import Path

from isolingua.arguments import type_checked
from isolingua.datasets.catalogue import dataset
from isolingua.datasets.sample import sample_folder
from isolingua.errors import InputError
from isolingua.io.dictionary import read_dictionary
from isolingua.text.dictionary import Dictionary


@type_checked
def load_dictionary(name: str, part: str, source: str, target: str) -> Dictionary:
    """The `train` or `test` part of the `sample` or `muse` dictionaries, for two language codes."""
    entry = dataset(name)
    pair = f"{source}-{target}"
    path: Path | None
    if entry.form == "sample":
        path = sample_folder() / "dictionaries" / f"{pair}.{part}.txt"
    else:
        path = entry.paths(pair).get(part)
    if path is None or not path.is_file():
        raise InputError(f"the data set {name} has no {pair} dictionary; set {part}_dictionary")
    return read_dictionary(path)
