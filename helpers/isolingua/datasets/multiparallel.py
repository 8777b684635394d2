"""Load multi-parallel text: the same sentences in several languages, or in several wordings."""

from collections.abc import Mapping, Sequence
from functools import reduce
from itertools import compress

import numpy as np
import pandas as pd

from isolingua.arguments import type_checked
from isolingua.datasets.catalogue import Dataset, dataset
from isolingua.datasets.corpora import from_pairs, load_corpus
from isolingua.datasets.sample import sample_table
from isolingua.datasets.sentence_pairs import pairs_of, stream_pairs
from isolingua.errors import InputError
from isolingua.io.text import read_lines
from isolingua.text.corpus import Corpus

NO_TEXT = -1  # the one value that Python's `hash` never gives


def pivot_join(corpora: Mapping[str, Corpus]) -> pd.DataFrame:
    """Make bilingual corpora multi-parallel: keep the English sentences found in all of them.

    `corpora` maps each target language to its corpus with English. An English sentence with
    several translations keeps its first, so that no row is multiplied.
    """
    translations: dict[str, dict[str, str]] = {}
    for language, corpus in corpora.items():
        translations[language] = {}
        for source, target in pairs_of(corpus):
            if source and target:
                translations[language].setdefault(source, target)
    shared = list(next(iter(translations.values())))
    for known in translations.values():
        shared = [source for source in shared if source in known]
    columns = {"en": shared}
    for language, known in translations.items():
        columns[language] = [known[source] for source in shared]
    return pd.DataFrame(columns)


def _english_hashes(entry: Dataset, language: str) -> np.ndarray:
    """Hash the English side of each pair. A pair with an empty side gets `NO_TEXT`."""
    pairs = stream_pairs(entry, "en", language)
    hashes = (hash(english) if english and other else NO_TEXT for english, other in pairs)
    return np.fromiter(hashes, np.int64)


def _read_shared_pairs(entry: Dataset, others: list[str], limit: int | None) -> dict[str, Corpus]:
    """Read just the pairs that a join will keep. A first pass finds them, in 8 bytes a pair."""
    hashes = {language: _english_hashes(entry, language) for language in others}
    shared = reduce(np.intersect1d, hashes.values())
    in_order = pd.unique(hashes[others[0]])
    wanted = in_order[np.isin(in_order, shared) & (in_order != NO_TEXT)][:limit]
    corpora = {}
    for language, found in hashes.items():
        keep = np.isin(found, wanted) & ~pd.Series(found).duplicated().to_numpy()
        pairs = compress(stream_pairs(entry, "en", language), keep)
        corpora[language] = from_pairs(list(pairs), {})
    return corpora


def _load_table(entry: Dataset, languages: Sequence[str], limit: int | None) -> pd.DataFrame:
    """Load one data set as a table with a column for each language."""
    if entry.form == "sample-paraphrases":
        return sample_table("paraphrases.tsv").rename(columns={"de1": "de"})
    others = [language for language in languages if language != "en"]
    if not others:
        raise InputError("languages must hold a language other than English")
    if entry.is_too_large_to_hold:
        return pivot_join(_read_shared_pairs(entry, others, limit))
    return pivot_join({language: load_corpus(entry.name, "en", language) for language in others})


@type_checked
def load_multiparallel(
    names: str | Sequence[str], languages: Sequence[str], limit: int | None = None
) -> pd.DataFrame:
    """Load the same sentences in several languages, by joining each data set on its English.

    Args:
        names: Data sets of the catalogue, such as `sample` or `flores200`.
        languages: The codes of the columns.
        limit: The most rows to take.

    Returns:
        A table with a column for each language and a row for each sentence.

    Example:
        >>> table = il.load_multiparallel("sample", ["en", "de", "nl"], limit=5)
        >>> list(table.columns), len(table)
        (['en', 'de', 'nl'], 5)
    """
    tables = []
    for name in [names] if isinstance(names, str) else names:
        table = _load_table(dataset(name), languages, limit)
        missing = sorted(set(languages) - set(table))
        if missing:
            raise InputError(f"the data set {name} has no text in {', '.join(missing)}")
        tables.append(table[list(languages)])
    return pd.concat(tables, ignore_index=True)[:limit]


@type_checked
def load_paraphrases(name: str) -> pd.DataFrame:
    """Load English sentences, each with several German paraphrases.

    Args:
        name: `sample-paraphrases` or `wmt19-paraphrases`.

    Returns:
        A table with the English in the column `en`, and the paraphrases in the others.

    Example:
        >>> list(il.load_paraphrases("sample-paraphrases").columns)
        ['en', 'de1', 'de2', 'de3', 'de4']
    """
    entry = dataset(name)
    if entry.form == "sample-paraphrases":
        return sample_table("paraphrases.tsv").filter(regex="^(en|de)")
    if entry.form != "paraphrases":
        raise InputError(f"the data set {name} holds no paraphrases")
    paths = {"en": entry.paths("en")["source"], **entry.paths("de")}
    return pd.DataFrame({column: read_lines(path) for column, path in paths.items()})
