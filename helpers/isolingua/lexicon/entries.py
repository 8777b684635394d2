"""The table of a lexicon's entries: make it from the candidates, and filter it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from isolingua.errors import InputError
from isolingua.lexicon.examples import quote_examples
from isolingua.lexicon.phrase_pairs import PAIR_COLUMNS, column_spans
from isolingua.lexicon.spans import Spans, hash_spans, span_texts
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
_TEXT_COLUMN_ENDINGS = ("word", "translation", "written", "base", "kind", "source", "target")
# In the vote on how an entry is written, lower case counts more, since a capital often belongs to
# a name that the word is part of. A first word counts less, since it does not show its own case.
LOWER_CASE_VOTES = 3
POSITIONAL_CAPITAL_VOTES = 0.1
# An example reads best at about so many tokens. The penalty is small, so a sure link matters more.
EXAMPLE_LENGTH = 12
EXAMPLE_LENGTH_PENALTY = 0.1


def rank_candidates(candidates: pd.DataFrame, top: int | None) -> pd.DataFrame:
    """Rank each word's candidates by confidence. After the first, only linked ones are kept."""
    order = ["confidence", "soft_count", "translation_key"]
    ranked = candidates.sort_values(order, ascending=[False, False, True])
    ranked = ranked.drop_duplicates(["word_key", "translation_key"])
    ranked = ranked[(ranked["links"] > 0) | ~ranked.duplicated("word_key")]
    by_word = ranked.groupby("word_key")
    ranked = ranked.assign(
        rank=by_word.cumcount() + 1,
        word_count=by_word["word_count"].transform("max"),
    )
    if top is not None:
        ranked = ranked[ranked["rank"] <= top]
    order = ["word_count", "word_key", "rank"]
    return ranked.sort_values(order, ascending=[False, True, True], ignore_index=True)


def _best_rows(occurrences: pd.DataFrame, scores: np.ndarray) -> np.ndarray:
    """Return the index of each entry's best-scoring row."""
    return pd.Series(scores).groupby(occurrences["entry"].to_numpy()).idxmax().to_numpy()


def _vote_on_case(occurrences: pd.DataFrame, column: str, text: TaggedText) -> Spans:
    """Choose, for each entry, an occurrence that has its most usual written form."""
    spans = column_spans(occurrences, column)
    tokens = text.truecased
    is_lower = np.array([word.islower() for word in tokens.vocabulary], bool)
    is_lower_word = is_lower[tokens.ids[spans.start]] & (spans.length == 1)
    votes = occurrences["score"] * np.where(is_lower_word, LOWER_CASE_VOTES, 1)
    votes *= np.where(text.has_positional_capital[spans.start], POSITIONAL_CAPITAL_VOTES, 1)
    totals = votes.groupby([occurrences["entry"], hash_spans(tokens.ids, spans)]).transform("sum")
    return spans.select(_best_rows(occurrences, totals.to_numpy()))


def _choose_examples(occurrences: pd.DataFrame, source: TaggedText) -> np.ndarray:
    """Choose, for each entry, a row that has a strong link, in a line of readable length."""
    lines = source.line_of[occurrences["word_start"]]
    length_error = np.abs(np.log(source.keys.lengths[lines] / EXAMPLE_LENGTH))
    scores = occurrences["score"].to_numpy() * (1 - EXAMPLE_LENGTH_PENALTY * length_error)
    return _best_rows(occurrences, scores)


def _classify_words(ranked: pd.DataFrame) -> np.ndarray:
    """Return the `kind` of each entry's word."""
    has_letters = np.array([any(map(str.isalpha, key)) for key in ranked["word_key"]], bool)
    conditions = [~has_letters, ranked["word_length"] > 1, ~ranked["word_is_content"]]
    return np.select(conditions, ["number", "term", "function"], "word")


def make_entries(
    ranked: pd.DataFrame, pairs: pd.DataFrame, source: TaggedText, target: TaggedText
) -> pd.DataFrame:
    """Give each ranked candidate its written forms, its base forms and an example."""
    occurrences = pairs.merge(ranked[PAIR_COLUMNS].reset_index(names="entry"), on=PAIR_COLUMNS)
    occurrences["score"] += occurrences["neural_score"]
    table = ranked.assign(word=ranked["word_key"], translation=ranked["translation_key"])
    for column, text in (("word", source), ("translation", target)):
        spans = _vote_on_case(occurrences, column, text)
        table[f"{column}_written"] = span_texts(text.truecased, spans)
        table[f"{column}_base"] = text.base_forms(spans)
    examples = occurrences.iloc[_choose_examples(occurrences, source)]
    table["example_source"] = quote_examples(source, column_spans(examples, "word"))
    table["example_target"] = quote_examples(target, column_spans(examples, "translation"))
    table["confidence"] = table["confidence"].round(3)
    table["kind"] = _classify_words(ranked)
    table["attested"] = True
    text_columns = [name for name in COLUMNS if name.endswith(_TEXT_COLUMN_ENDINGS)]
    return table[COLUMNS].astype(dict.fromkeys(text_columns, str))  # empty ones would be floats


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
        return keep_top(renumber_ranks(table[~fails]), self.top)
