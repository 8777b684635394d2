"""Finding the terms of several words in one language.

A term recurs in different sentences, begins and ends with a content word, holds together, and can
stand by itself: "acute respiratory" is common, but a noun always follows it.
"""

import re
from collections.abc import Set

import numpy as np
import pandas as pd

from isolingua.lexicon.forms import base_form
from isolingua.lexicon.side import CONTENT, FUNCTION, NUMBER, SYMBOL, Side, texts_of, words_of
from isolingua.lexicon.spans import LONGEST, Spans, joined

LONGEST_TERM = 6  # tokens
FEWEST_SENTENCES = 2
LEAST_COHESION = 3.0  # how many times more often than by chance a term's parts meet
# A word's freedom is the share of its uses in which it could begin, or end, a term. It needs the
# second of these if the phrase itself never stands next to a function word or a stop.
LEAST_FREEDOM = 0.2
USUAL_FREEDOM = 0.4

# The function words that may stand inside a term. Other languages allow any short one.
CONNECTORS = {
    "en": "of",
    "de": "der des für von",
    "nl": "van voor de het",
    "fr": "de d' du des à au aux en par la l'",
    "es": "de del a al en por la los las",
    "ar": "",
    "zh": "",
}
_ENGLISH_NOUN_ENDINGS = ("s", "ing", "ly", "men", "children", "people", "a", "i", "mice", "eet")
_ENGLISH_NUMERAL = re.compile(
    "two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|twenty|hundred|thousand|[mb]illion"
)
_ENGLISH_VERB = re.compile(
    "(?:say|tell|think|know|get|make|see|include|become|seem|suggest|want)s?|said|told|got|go|goes"
    "|went|included|became|shows|showed|like|really|according"
)


def _may_be_inside(side: Side) -> np.ndarray:
    vocabulary = side.keys.vocabulary
    if side.language in CONNECTORS:
        connectors = CONNECTORS[side.language].split()
        connects = np.array([word in connectors for word in vocabulary], bool)
    else:
        connects = np.array([len(word) <= 3 for word in vocabulary], bool)
    is_connector = (side.kinds == FUNCTION) & connects[side.keys.ids]
    return is_connector | (side.kinds == CONTENT) | (side.kinds == NUMBER)


def _recurring(side: Side) -> pd.DataFrame:
    """The occurrences of all the phrases that recur, with their cohesion."""
    ids = side.keys.ids
    continues = np.append(_may_be_inside(side), False) & ~side.opens_line
    # Copies of a sentence are no second use of its phrases.
    sentences, _ = pd.factorize(np.array(side.sentences, object))
    starts = np.flatnonzero((side.kinds == CONTENT) & (side.counts[ids] >= FEWEST_SENTENCES))
    prefix_counts = side.counts[ids[starts]]
    found = []
    for length in range(2, LONGEST_TERM + 1):
        goes_on = continues[starts + length - 1]
        starts = starts[goes_on]
        lasts = starts + length - 1
        spans = Spans(starts, np.full(len(starts), length, np.int8))
        table = pd.DataFrame({"start": starts, "length": spans.length, "code": side.codes(spans)})
        table["sentence"] = sentences[side.sentence_of[starts]]
        table["count"] = table.groupby("code")["sentence"].transform("nunique")
        by_chance = prefix_counts[goes_on] * (side.counts[ids[lasts]] / len(ids))
        table["cohesion"] = table["count"] / by_chance
        recurs = table["count"].to_numpy() >= FEWEST_SENTENCES
        found.append(table[recurs & (side.kinds[lasts] == CONTENT)])
        starts = starts[recurs]
        prefix_counts = table["count"].to_numpy()[recurs]
    return pd.concat(found, ignore_index=True)


def _stands_free(side: Side, phrases: pd.DataFrame, step: int) -> np.ndarray:
    """Whether each phrase can end (`step` 1) or begin (-1) where it does."""
    ids = side.keys.ids
    at_line_edge = side.opens_line[1:] if step > 0 else side.opens_line[:-1]
    is_free = at_line_edge | np.isin(np.roll(side.kinds, -step), (SYMBOL, FUNCTION))
    free_uses = np.bincount(ids[is_free], minlength=len(side.counts))
    freedom = free_uses / np.maximum(side.counts, 1)

    edges = phrases["start"].to_numpy()
    if step > 0:
        edges = edges + phrases["length"].to_numpy() - 1
    uses = pd.DataFrame({"free": is_free[edges], "neighbour": np.roll(ids, -step)[edges]})
    by_phrase = uses.groupby(phrases["code"].to_numpy())
    free_share = by_phrase["free"].transform("mean").to_numpy()
    varies = by_phrase["neighbour"].transform("nunique").to_numpy() > 1
    word_freedom = np.where(side.unspaced[edges], 1, freedom[ids[edges]])
    is_sometimes_free = (free_share > 0) & (word_freedom >= LEAST_FREEDOM)
    return (free_share >= 0.5) | is_sometimes_free | (varies & (word_freedom >= USUAL_FREEDOM))


def _is_english_past(word: str) -> bool:
    return not word.endswith(_ENGLISH_NOUN_ENDINGS) and base_form(word, "en") != word


def _is_english_clause(words: list[str]) -> bool:
    """Whether the form of a phrase's words shows that it is no noun phrase: "WHO declared"."""
    opens_with_verb = words[0].endswith(("ed", "ing")) and base_form(words[0], "en") != words[0]
    return (
        (opens_with_verb and len(words) > 2)
        or any(map(_ENGLISH_NUMERAL.fullmatch, (words[0], words[-1])))
        or words[-1].endswith("'s")
        or _is_english_past(words[-1])
        or (words[-1].endswith("ly") and base_form(words[-1], "en") != words[-1])
        or (words[-2].endswith("ly") and words[-1].endswith("ing") and len(words) == 2)
        or any(map(_ENGLISH_VERB.fullmatch, words))
    )


def find_terms(side: Side) -> Spans:
    """Every occurrence of the text's terms. There are at most as many terms as words."""
    phrases = _recurring(side)
    is_term = phrases["cohesion"].to_numpy() >= LEAST_COHESION
    is_term &= _stands_free(side, phrases, 1) & _stands_free(side, phrases, -1)
    phrases = phrases[is_term]

    terms = phrases.drop_duplicates("code")
    if side.language == "en":
        spans = Spans(terms["start"].to_numpy(), terms["length"].to_numpy())
        is_clause = [_is_english_clause(words) for words in words_of(side.keys, spans)]
        terms = terms[~np.array(is_clause, bool)]
    strength = terms["count"] * np.log(terms["cohesion"])
    words = len(np.unique(side.keys.ids[side.kinds >= FUNCTION]))
    strongest = terms["code"][strength.nlargest(words).index]
    phrases = phrases[phrases["code"].isin(strongest)]
    return Spans(phrases["start"].to_numpy(), phrases["length"].to_numpy())


def occurrences(side: Side, keys: Set[str]) -> Spans:
    """Every occurrence of these words and phrases, however the text is cut into tokens."""
    beginnings = {key[:end] for key in keys for end in range(1, len(key) + 1)}
    may_begin = np.array([word in beginnings for word in side.keys.vocabulary], bool)
    starts = np.flatnonzero(may_begin[side.keys.ids] & (side.kinds != SYMBOL))
    found = []
    for length in range(1, LONGEST + 1):
        spans = Spans(starts, np.full(len(starts), length, np.int8))
        _, firsts, rows = np.unique(side.codes(spans), return_index=True, return_inverse=True)
        texts = texts_of(side.keys, spans.where(firsts))
        is_whole = np.array([text in keys for text in texts], bool)[rows]
        goes_on = np.array([text in beginnings for text in texts], bool)[rows]
        found.append(spans.where(is_whole))
        starts = starts[goes_on & ~side.opens_line[starts + length]]
    return joined(found)
