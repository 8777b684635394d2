"""Load the catalogue's bilingual dictionaries."""

from pathlib import Path

from isolingua.arguments import type_checked
from isolingua.datasets.catalogue import dataset
from isolingua.datasets.sample import sample_folder
from isolingua.errors import InputError
from isolingua.io.dictionary import read_dictionary
from isolingua.text.dictionary import Dictionary


@type_checked
def load_dictionary(name: str, part: str, source: str, target: str) -> Dictionary:
    """Load a bilingual dictionary of the catalogue.

    Args:
        name: `sample`, which is built in, or `muse`, which is downloaded.
        part: `train` or `test`.
        source: The code of the words' language.
        target: The code of their translations' language.

    Returns:
        A mapping from each word to the set of its translations.

    Example:
        >>> test = il.load_dictionary("sample", "test", "en", "de")
        >>> sorted(test["anger"])
        ['wut', 'zorn', 'ärger']
    """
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
