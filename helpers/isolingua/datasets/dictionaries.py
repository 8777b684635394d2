"""Load the catalogue's bilingual dictionaries."""

from pathlib import Path

from isolingua.arguments import type_checked
from isolingua.datasets.catalogue import dataset
from isolingua.datasets.sample import sample_folder
from isolingua.errors import InputError
from isolingua.io.dictionary import read_dictionary
from isolingua.text.dictionary import Dictionary
from isolingua.text.languages import language_of


def find_dictionary(name: str, part: str, source: str, target: str) -> Path | None:
    """Return a dictionary's file, whatever the languages' regions; None if there is none."""
    entry = dataset(name)
    pair = "-".join(language_of(code) or code for code in (source, target))
    if entry.form != "sample":
        return entry.paths(pair).get(part)
    path = sample_folder() / "dictionaries" / f"{pair}.{part}.txt"
    return path if path.is_file() else None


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
    path = find_dictionary(name, part, source, target)
    if path is None:
        raise InputError(
            f"the data set {name} has no {source}-{target} dictionary; set {part}_dictionary"
        )
    return read_dictionary(path)
