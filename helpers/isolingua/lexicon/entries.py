"""From candidates to the rows that people read: written forms, base forms and an example."""

import numpy as np
import pandas as pd

from isolingua.lexicon.matches import PAIR, spans_in
from isolingua.lexicon.side import Side, texts_of
from isolingua.lexicon.spans import Spans, codes_of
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
_TEXT_ENDINGS = ("word", "translation", "written", "base", "kind", "source", "target")
KEYS = ["word_key", "translation_key"]
LOWER_CASE_VOTES = 3  # a capital often belongs to a name that the word is a part of
GUESSED_CASE_VOTES = 0.1  # the first word of a sentence does not show its case
EXAMPLE_LENGTH = 12  # tokens


def best_candidates(candidates: pd.DataFrame, top: int | None) -> pd.DataFrame:
    """Each word's first choice and its further linked candidates, most frequent words first."""
    order = ["confidence", "mass", "translation_key"]
    ranked = candidates.sort_values(order, ascending=[False, False, True]).drop_duplicates(KEYS)
    ranked = ranked[(ranked["links"] > 0) | ~ranked.duplicated("word_key")]
    by_word = ranked.groupby("word_key")
    ranked = ranked.assign(
        rank=by_word.cumcount() + 1, word_count=by_word["word_count"].transform("max")
    )
    if top is not None:
        ranked = ranked[ranked["rank"] <= top]
    ranked = ranked.sort_values(["word_count", "word_key", "rank"], ascending=[False, True, True])
    return ranked.reset_index(drop=True)


def _first_by(entries: np.ndarray, merit: np.ndarray) -> np.ndarray:
    """For each entry in order, its row of the greatest merit."""
    return pd.Series(merit).groupby(entries).idxmax().to_numpy()


def _usual_spans(uses: pd.DataFrame, column: str, side: Side) -> Spans:
    """For each entry, a use that is written as most of its uses are."""
    spans = spans_in(uses, column)
    written = side.written
    is_lower = np.array([word.islower() for word in written.vocabulary], bool)
    is_lower_word = is_lower[written.ids[spans.start]] & (spans.length == 1)
    votes = uses["score"] * np.where(is_lower_word, LOWER_CASE_VOTES, 1)
    votes *= np.where(side.has_forced_capital[spans.start], GUESSED_CASE_VOTES, 1)
    totals = votes.groupby([uses["entry"], codes_of(written.ids, spans)]).transform("sum")
    return spans.where(_first_by(uses["entry"].to_numpy(), totals.to_numpy()))


def _example_lines(uses: pd.DataFrame, source: Side) -> np.ndarray:
    """For each entry, a line with a sure link and of a readable length."""
    lines = source.sentence_of[uses["word_start"]]
    oddness = np.abs(np.log(source.keys.lengths[lines] / EXAMPLE_LENGTH))
    merit = uses["score"].to_numpy() * (1 - 0.1 * oddness)
    return lines[_first_by(uses["entry"].to_numpy(), merit)]


def _sentences(side: Side, lines: np.ndarray) -> list[str]:
    texts = {}
    for line in np.unique(lines).tolist():
        texts[line] = " ".join(side.sentences[line].replace(GAP, " ").split())
    return [texts[line] for line in lines.tolist()]


def _kinds(chosen: pd.DataFrame) -> np.ndarray:
    has_letters = np.array([any(map(str.isalpha, key)) for key in chosen["word_key"]], bool)
    conditions = [~has_letters, chosen["word_length"] > 1, chosen["word_is_content"] <= 0.5]
    return np.select(conditions, ["number", "term", "function"], "word")


def entry_table(
    chosen: pd.DataFrame, matches: pd.DataFrame, source: Side, target: Side
) -> pd.DataFrame:
    """The table of a lexicon, with a row for each of the `best_candidates`."""
    uses = matches.merge(chosen[PAIR].reset_index(names="entry"), on=PAIR)
    uses["score"] += uses["checked"]
    table = chosen.assign(word=chosen["word_key"], translation=chosen["translation_key"])
    for column, side in (("word", source), ("translation", target)):
        spans = _usual_spans(uses, column, side)
        table[f"{column}_written"] = texts_of(side.written, spans)
        table[f"{column}_base"] = side.bases(spans)
    lines = _example_lines(uses, source)
    table["example_source"] = _sentences(source, lines)
    table["example_target"] = _sentences(target, lines)
    table["confidence"] = table["confidence"].round(3)
    table["kind"] = _kinds(chosen)
    table["attested"] = True
    texts = [name for name in COLUMNS if name.endswith(_TEXT_ENDINGS)]
    return table[COLUMNS].astype(dict.fromkeys(texts, str))  # an empty list would become floats
