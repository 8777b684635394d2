"""Candidates: a row for each word and possible translation, with the sums of its matches."""

import numpy as np
import pandas as pd

from isolingua.alignment.spelling import romanized, signatures
from isolingua.lexicon.forms import key_of
from isolingua.lexicon.matches import PAIR, spans_in
from isolingua.lexicon.side import CONTENT, Side, texts_of
from isolingua.lexicon.spans import count_in_text

LINKED = 0.4  # the score above which a match counts as a link
FEWEST_KEPT = 6  # candidates of a word that are judged, if it has so many
PLACES = ["word_start", "word_length", "translation_start", "translation_length"]


def sum_matches(matches: pd.DataFrame, keep: int) -> pd.DataFrame:
    """Each word's heaviest candidates, with the place of one match each."""
    matches = matches.assign(
        links=matches["score"] > LINKED, checked_links=matches["checked"] > LINKED
    )
    by_pair = matches.groupby(PAIR, sort=False)
    sums = by_pair.agg(
        mass=("score", "sum"),
        exclusive=("exclusive", "sum"),
        checked=("checked", "sum"),
        similarity=("similarity", "sum"),
        links=("links", "sum"),
        checked_links=("checked_links", "sum"),
        word_is_content=("word_is_content", "mean"),
        translation_is_content=("translation_is_content", "mean"),
    )
    candidates = sums.join(by_pair[PLACES].first()).reset_index()
    candidates["links"] = np.maximum(candidates["links"], candidates.pop("checked_links"))
    by_word = candidates.groupby("word")
    candidates["word_best"] = by_word["mass"].transform("max")
    candidates["word_links"] = by_word["links"].transform("sum")
    place = by_word["mass"].rank(method="first", ascending=False)
    is_kept = (place <= max(keep, FEWEST_KEPT)) | (candidates["checked"] > LINKED)
    return candidates[is_kept].reset_index(drop=True)


def described(candidates: pd.DataFrame, source: Side, target: Side) -> pd.DataFrame:
    """With each side's key, base form, count and kind, and how alike the two are spelt."""
    candidates = candidates.copy()
    bits = []
    for column, side in (("word", source), ("translation", target)):
        _, firsts, rows = np.unique(candidates[column], return_index=True, return_inverse=True)
        spans = spans_in(candidates, column).where(firsts)
        keys = texts_of(side.keys, spans)
        bases = [key_of(base, side.language) for base in side.bases(spans)]
        candidates[f"{column}_key"] = np.array(keys, object)[rows]
        candidates[f"{column}_base"] = np.array(bases, object)[rows]
        candidates[f"{column}_count"] = count_in_text(side.keys.ids, spans)[rows]
        bits.append(signatures([romanized(key) for key in keys])[rows])
    # A word can be linked to two like words of one sentence.
    most = candidates[["word_count", "translation_count"]].min(axis=1)
    for column in ("links", "mass", "exclusive"):
        candidates[column] = np.minimum(candidates[column], most)
    word_bits, translation_bits = bits
    shared = np.bitwise_count(word_bits & translation_bits).sum(axis=1)
    in_either = np.bitwise_count(word_bits | translation_bits).sum(axis=1)
    candidates["spelling"] = shared / np.maximum(in_either, 1)
    return candidates


def find_candidates(matches: pd.DataFrame, source: Side, target: Side, keep: int) -> pd.DataFrame:
    """At least `keep` candidates for each word, if it has so many."""
    is_content = target.kinds[matches["translation_start"]] == CONTENT
    matches = matches.assign(
        word_is_content=source.kinds[matches["word_start"]] == CONTENT,
        translation_is_content=is_content | (matches["translation_length"] > 1),
    )
    return described(sum_matches(matches, keep), source, target)
