"""The same meanings in several languages, or in several wordings."""

from collections.abc import Mapping, Sequence
from functools import reduce
from itertools import compress

import numpy as np
import pandas as pd

from isolingua.arguments import type_checked
from isolingua.datasets.catalogue import Dataset, dataset
from isolingua.datasets.corpora import from_pairs, load_corpus
from isolingua.datasets.forms import TOO_LARGE_TO_HOLD, pairs_of, stream_pairs
from isolingua.datasets.sample import sample_table
from isolingua.errors import InputError
from isolingua.io.text import read_lines
from isolingua.text.corpus import Corpus

NO_TEXT = -1  # the one value that Python's `hash` never gives


def pivot_join(corpora: Mapping[str, Corpus], pivot: str = "en") -> pd.DataFrame:
    """Make bilingual corpora multi-parallel: keep the source sentences found in all of them.

    `corpora` maps each target language to its corpus with the pivot. A pivot sentence with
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
    columns = {pivot: shared}
    for language, known in translations.items():
        columns[language] = [known[source] for source in shared]
    return pd.DataFrame(columns)


def _english_hashes(entry: Dataset, language: str) -> np.ndarray:
    pairs = stream_pairs(entry, "en", language)
    hashes = (hash(english) if english and other else NO_TEXT for english, other in pairs)
    return np.fromiter(hashes, np.int64)


def _joinable_pairs(entry: Dataset, others: list[str], limit: int | None) -> dict[str, Corpus]:
    """Only the pairs that a join will keep. The first of two readings holds 8 bytes a pair."""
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


def _joined(entry: Dataset, languages: Sequence[str], limit: int | None) -> pd.DataFrame:
    if entry.form == "sample-paraphrases":
        return sample_table("paraphrases.tsv").rename(columns={"de1": "de"})
    others = [language for language in languages if language != "en"]
    if not others:
        raise InputError("languages must hold a language other than English")
    if entry.form in TOO_LARGE_TO_HOLD:
        return pivot_join(_joinable_pairs(entry, others, limit))
    return pivot_join({language: load_corpus(entry.name, "en", language) for language in others})


@type_checked
def load_multiparallel(
    names: str | Sequence[str], languages: Sequence[str], limit: int | None = None
) -> pd.DataFrame:
    """One column a language and one row a meaning. Each data set is joined on its English.

    Args:
        names: Data sets of the catalogue, such as `sample` or `flores200`.
        languages: The codes of the columns.
        limit: The most rows to take.
    """
    tables = []
    for name in [names] if isinstance(names, str) else names:
        table = _joined(dataset(name), languages, limit)
        missing = sorted(set(languages) - set(table))
        if missing:
            raise InputError(f"the data set {name} has no text in {', '.join(missing)}")
        tables.append(table[list(languages)])
    return pd.concat(tables, ignore_index=True)[:limit]


@type_checked
def load_paraphrases(name: str) -> pd.DataFrame:
    """English sentences in the column `en`, and their German paraphrases in the others.

    Args:
        name: `sample-paraphrases` or `wmt19-paraphrases`.
    """
    entry = dataset(name)
    if entry.form == "sample-paraphrases":
        return sample_table("paraphrases.tsv").filter(regex="^(en|de)")
    if entry.form != "paraphrases":
        raise InputError(f"the data set {name} holds no paraphrases")
    paths = {"en": entry.paths("en")["source"], **entry.paths("de")}
    return pd.DataFrame({column: read_lines(path) for column, path in paths.items()})
