"""Load test sets in which each English sentence has several translations."""

import re
from pathlib import Path

import pandas as pd

from isolingua.arguments import type_checked
from isolingua.datasets.catalogue import Dataset, catalogue, dataset
from isolingua.datasets.multiparallel import load_paraphrases
from isolingua.errors import InputError
from isolingua.io.text import read_lines

REFERENCE_FORMS = ("references", "paraphrases", "sample-paraphrases")
_LINE = re.compile(r"(?P<version>S|T|R[0-9]+)-(?P<sentence>[0-9]+)\t(?P<text>.*)")


def _read_versions(path: Path) -> dict[str, dict[str, str]]:
    """Read the text of each labelled line, by its sentence's number and its version."""
    sentences: dict[str, dict[str, str]] = {}
    for number, line in enumerate(read_lines(path), start=1):
        if not line.strip():
            continue
        place = f"{path}, line {number}"
        match = _LINE.fullmatch(line)
        if match is None:
            raise InputError(f"{place}: does not begin with a label (S-1, T-1, R1-1) and a tab")
        label = f"{match['version']}-{match['sentence']}"
        text = match["text"].strip()
        versions = sentences.setdefault(match["sentence"], {})
        if match["version"] in versions:
            raise InputError(f"{place}: {label} is there a second time")
        if not text:
            raise InputError(f"{place}: {label} has no text")
        versions[match["version"]] = text
    return sentences


def read_references(path: Path) -> pd.DataFrame:
    """Read lines labelled S-n (the source), T-n (its first translation) and R1-n, R2-n, etc."""
    sentences = _read_versions(path)
    if not sentences:
        raise InputError(f"{path}: holds no sentences")
    further = set().union(*sentences.values()) - {"S", "T"}
    columns = ["S", "T", *sorted(further, key=lambda version: int(version[1:]))]
    for sentence, versions in sentences.items():
        for version in columns:
            if version not in versions:
                raise InputError(f"{path}: the line {version}-{sentence} is missing")
    table = pd.DataFrame(list(sentences.values()), columns=columns)
    return table.rename(columns={"S": "en"})


def _target_languages(entry: Dataset) -> list[str]:
    if entry.form == "references":
        return [file.content.removeprefix("en-") for file in entry.files]
    return ["de"]


@type_checked
def load_references(name: str, language: str) -> pd.DataFrame:
    """Load English sentences, each with several reference translations.

    Identical translations are all kept. Each language of `wmt14-references` has English sentences
    of its own, so its German and French tables are not parallel.

    Args:
        name: `wmt14-references`, `wmt19-paraphrases` or `sample-paraphrases`.
        language: The code of the translations: `de`, or for the first data set also `fr`.

    Returns:
        A table with the English in the column `en`, and a column for each translation.

    Example:
        >>> il.load_references("sample-paraphrases", "de").shape
        (100, 5)
    """
    entry = dataset(name)
    if entry.form not in REFERENCE_FORMS:
        suitable = [other.name for other in catalogue().values() if other.form in REFERENCE_FORMS]
        raise InputError(
            f"the data set {name} does not hold several translations of a sentence; "
            f"these do: {', '.join(suitable)}"
        )
    languages = _target_languages(entry)
    if language not in languages:
        raise InputError(
            f"the data set {name} has several translations in {', '.join(languages)}, "
            f"but not in {language!r}"
        )
    if entry.form != "references":
        return load_paraphrases(name)
    (path,) = entry.paths(f"en-{language}").values()
    return read_references(path)
