"""The table of a lexicon's entries: make it from the candidates, filter it, merge inflections."""

import numpy as np
import pandas as pd

from isolingua.lexicon.headwords import lookup_key
from isolingua.lexicon.phrase_pairs import PAIR_COLUMNS, column_spans
from isolingua.lexicon.spans import Spans, hash_spans, span_texts
from isolingua.lexicon.tagging import TaggedText
from isolingua.text.links import Languages
from isolingua.text.markup import GAP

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
    """Choose, for each entry, a line that has a strong link and a readable length."""
    lines = source.line_of[occurrences["word_start"]]
    length_error = np.abs(np.log(source.keys.lengths[lines] / EXAMPLE_LENGTH))
    scores = occurrences["score"].to_numpy() * (1 - EXAMPLE_LENGTH_PENALTY * length_error)
    return lines[_best_rows(occurrences, scores)]


def _example_texts(text: TaggedText, lines: np.ndarray) -> list[str]:
    """Return the sentences of these lines, with single spaces where markup stood."""
    sentences = {}
    for line in np.unique(lines).tolist():
        sentences[line] = " ".join(text.sentences[line].replace(GAP, " ").split())
    return [sentences[line] for line in lines.tolist()]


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
    lines = _choose_examples(occurrences, source)
    table["example_source"] = _example_texts(source, lines)
    table["example_target"] = _example_texts(target, lines)
    table["confidence"] = table["confidence"].round(3)
    table["kind"] = _classify_words(ranked)
    table["attested"] = True
    text_columns = [name for name in COLUMNS if name.endswith(_TEXT_COLUMN_ENDINGS)]
    return table[COLUMNS].astype(dict.fromkeys(text_columns, str))  # empty ones would be floats


def _renumber_ranks(table: pd.DataFrame) -> pd.DataFrame:
    """Rank the rows of each word or sense from 1, in the order in which they stand."""
    groups = ["word", "sense"] if "sense" in table else ["word"]
    return table.assign(rank=table.groupby(groups).cumcount() + 1).reset_index(drop=True)


def keep_top(table: pd.DataFrame, top: int | None) -> pd.DataFrame:
    """Keep the entries of rank `top` or better. None keeps all."""
    return table if top is None else table[table["rank"] <= top].reset_index(drop=True)


def filter_entries(
    table: pd.DataFrame, min_confidence: float, min_count: int, excluded_kinds: list[str]
) -> pd.DataFrame:
    """Keep the entries that pass all three tests, and rank them again."""
    keep = (table["confidence"] >= min_confidence) & (table["word_count"] >= min_count)
    return _renumber_ranks(table[keep & ~table["kind"].isin(excluded_kinds)])


def merge_inflections(table: pd.DataFrame, languages: Languages) -> pd.DataFrame:
    """Merge the entries with the same pair of base forms. The most confident gives the example."""
    table = table.drop(columns=["sense", "score", "word_links", "encoded"], errors="ignore")
    table = table.drop_duplicates(PAIR_COLUMNS)
    table = table.sort_values("confidence", ascending=False, kind="stable")
    merged = table.copy()
    for column, language in zip(PAIR_COLUMNS, languages, strict=True):
        bases = table[f"{column}_base"]
        merged[column] = pd.Series([lookup_key(base, language) for base in bases], bases.index, str)
        merged[f"{column}_written"] = bases
        forms = table[[column, f"{column}_count"]].assign(base=merged[column]).drop_duplicates()
        counts = forms.groupby("base")[f"{column}_count"].sum()
        merged[f"{column}_count"] = merged[column].map(counts)
    merged["links"] = merged.groupby(PAIR_COLUMNS)["links"].transform("sum")
    merged = merged.drop_duplicates(PAIR_COLUMNS)
    order = ["word_count", "word", "confidence", "links"]
    return _renumber_ranks(merged.sort_values(order, ascending=[False, True, False, False]))
