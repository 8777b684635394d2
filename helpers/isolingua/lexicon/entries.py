"""The table of a lexicon's entries: make it from the candidates, and filter it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from isolingua.errors import InputError
from isolingua.lexicon.edits import EXAMPLE_COLUMNS
from isolingua.lexicon.examples import quote_examples
from isolingua.lexicon.memory import release_freed_memory
from isolingua.lexicon.spans import Spans, span_texts
from isolingua.lexicon.tagging import TaggedText
from isolingua.text.links import Languages

COLUMNS = [
    "word",
    "translation",
    "rank",
    "confidence",
    "links",
    "word_written",
    "translation_written",
    "word_base",
    "translation_base",
    "word_count",
    "translation_count",
    "kind",
    "attested",
    "example_source",
    "example_target",
]


def rank_candidates(candidates: pd.DataFrame, top: int | None) -> pd.DataFrame:
    """Rank each word's candidates by confidence. After the first, only linked ones are kept."""
    order = ["confidence", "soft_count", "translation_key"]
    ranked = candidates[[*order, "word_key", "word_count", "links"]]
    ranked = ranked.sort_values(order, ascending=[False, False, True])
    ranked = ranked.drop_duplicates(["word_key", "translation_key"])
    ranked = ranked[(ranked["links"] > 0) | ~ranked.duplicated("word_key")]
    by_word = ranked.groupby("word_key", observed=True)
    ranked = ranked.assign(
        rank=by_word.cumcount() + 1,
        word_count=by_word["word_count"].transform("max"),
    )
    if top is not None:
        ranked = ranked[ranked["rank"] <= top]
    ranked = ranked.sort_values(["word_count", "word_key", "rank"], ascending=[False, True, True])
    kept = candidates.loc[ranked.index].assign(rank=ranked["rank"], word_count=ranked["word_count"])
    return kept.reset_index(drop=True)


def _classify_words(ranked: pd.DataFrame) -> np.ndarray:
    """Return the `kind` of each entry's word."""
    has_letters = np.array([any(map(str.isalpha, key)) for key in ranked["word_key"]], bool)
    conditions = [~has_letters, ranked["word_length"] > 1, ~ranked["word_is_content"]]
    return np.select(conditions, ["number", "term", "function"], "word")


def _occurrences(ranked: pd.DataFrame, column: str, purpose: str) -> Spans:
    """Return the spans that were chosen as a side's "written" form or as its "example"."""
    starts = ranked[f"{column}_{purpose}_start"].to_numpy()
    return Spans(starts, ranked[f"{column}_length"].to_numpy())


def make_entries(ranked: pd.DataFrame, source: TaggedText, target: TaggedText) -> pd.DataFrame:
    """Give each ranked candidate its written forms, its base forms and an example."""
    table = ranked[["rank", "links", "word_count", "translation_count"]].assign(
        confidence=ranked["confidence"].round(3),
        kind=pd.Series(_classify_words(ranked), dtype=str),
        attested=True,
    )
    for column, text in (("word", source), ("translation", target)):
        spans = _occurrences(ranked, column, "written")
        table[column] = ranked[f"{column}_key"].astype(str)
        table[f"{column}_written"] = pd.Series(span_texts(*text.truecase(spans)), dtype=str)
        table[f"{column}_base"] = pd.Series(text.base_forms(spans), dtype=str)
    for column, text in (("word", source), ("translation", target)):
        release_freed_memory()
        table[EXAMPLE_COLUMNS[column]] = quote_examples(
            text, _occurrences(ranked, column, "example")
        )
    return table[COLUMNS]


def _positions(table: pd.DataFrame) -> pd.Series:
    """Count the rows of each word or sense from 1, by rank. Rows without one come first."""
    ranks = table.reindex(columns=["word", "sense", "rank"]).astype({"rank": float})
    by_sense = ranks.groupby(["word", "sense"], dropna=False)["rank"]
    return by_sense.rank(method="first", na_option="top").astype(int)


def renumber_ranks(table: pd.DataFrame) -> pd.DataFrame:
    """Close the gaps in the ranks of each word or sense."""
    table = table.reset_index(drop=True)
    return table.assign(rank=_positions(table)) if "rank" in table else table


def keep_top(table: pd.DataFrame, top: int | None) -> pd.DataFrame:
    """Keep the `top` best entries of each word or sense. None keeps all."""
    return table if top is None else table[_positions(table) <= top].reset_index(drop=True)


@dataclass(frozen=True)
class EntryFilter:
    """The tests of `Lexicon.filter`. A row that a person added, without figures, passes them."""

    min_confidence: float
    min_count: int
    excluded_kinds: list[str]
    top: int | None

    def __call__(self, table: pd.DataFrame, languages: Languages) -> pd.DataFrame:
        """Keep the entries that pass, and rank them again."""
        is_tested = {
            "confidence": self.min_confidence > 0,
            "word_count": self.min_count > 1,
            "kind": bool(self.excluded_kinds),
        }
        for name in is_tested:
            if is_tested[name] and name not in table:
                raise InputError(f"this filter needs the column `{name}`, which the table lacks")
        cells = table.reindex(columns=list(is_tested))
        fails = cells["kind"].isin(self.excluded_kinds)
        fails |= cells["confidence"].astype(float) < self.min_confidence
        fails |= cells["word_count"].astype(float) < self.min_count
        passing = table[~fails] if fails.any() else table  # a copy would double its memory
        return keep_top(renumber_ranks(passing), self.top)
