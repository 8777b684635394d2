"""Sum the phrase pairs into candidates: a row for each word and possible translation."""

import numpy as np
import pandas as pd

from isolingua.alignment.spelling import romanized, signatures
from isolingua.lexicon.headwords import lemma_key
from isolingua.lexicon.phrase_pairs import PAIR_COLUMNS, column_spans
from isolingua.lexicon.spans import count_ngrams, span_texts
from isolingua.lexicon.tagging import CONTENT, TaggedText

# A pair that scores above this counts as a link. It is under a half, so that one direction of the
# aligner is enough if it is sure.
LINK_THRESHOLD = 0.4
# However small `top` is, so many candidates a word are scored, since the confidence reorders them.
MIN_CANDIDATES = 6
_SPAN_COLUMNS = ["word_start", "word_length", "translation_start", "translation_length"]


def _sum_pairs(pairs: pd.DataFrame, top: int) -> pd.DataFrame:
    """Sum each candidate's scores, and keep each word's best by `soft_count`, the sum of `score`.

    A candidate keeps the spans of its first occurrence, from which its words can be read.
    """
    pairs = pairs.assign(
        links=pairs["score"] > LINK_THRESHOLD,
        neural_links=pairs["neural_score"] > LINK_THRESHOLD,
    )
    by_pair = pairs.groupby(PAIR_COLUMNS, sort=False)
    sums = by_pair.agg(
        soft_count=("score", "sum"),
        exclusive=("exclusive", "sum"),
        neural_count=("neural_score", "sum"),
        similarity=("similarity", "sum"),
        links=("links", "sum"),
        neural_links=("neural_links", "sum"),
        word_is_content=("word_is_content", "mean"),
        translation_is_content=("translation_is_content", "mean"),
    )
    candidates = sums.join(by_pair[_SPAN_COLUMNS].first()).reset_index()
    candidates["links"] = np.maximum(candidates["links"], candidates.pop("neural_links"))
    for column in ("word_is_content", "translation_is_content"):
        candidates[column] = candidates[column] > 0.5  # in most of its occurrences
    by_word = candidates.groupby("word")
    candidates["best_soft_count"] = by_word["soft_count"].transform("max")
    candidates["word_links"] = by_word["links"].transform("sum")
    rank = by_word["soft_count"].rank(method="first", ascending=False)
    is_kept = (rank <= max(top, MIN_CANDIDATES)) | (candidates["neural_count"] > LINK_THRESHOLD)
    return candidates[is_kept].reset_index(drop=True)


def _spelling_similarity(word_bits: np.ndarray, translation_bits: np.ndarray) -> np.ndarray:
    """Return the Jaccard index of each pair of spelling signatures."""
    in_both = np.bitwise_count(word_bits & translation_bits).sum(axis=1)
    in_either = np.bitwise_count(word_bits | translation_bits).sum(axis=1)
    return in_both / np.maximum(in_either, 1)


def collect_candidates(
    pairs: pd.DataFrame, source: TaggedText, target: TaggedText, top: int
) -> pd.DataFrame:
    """Return each word's `top` candidates or more, with both sides' keys, lemmas and counts."""
    is_content = target.tags[pairs["translation_start"]] == CONTENT
    pairs = pairs.assign(
        word_is_content=source.tags[pairs["word_start"]] == CONTENT,
        translation_is_content=is_content | (pairs["translation_length"] > 1),
    )
    candidates = _sum_pairs(pairs, top)

    spellings = []
    for column, text in (("word", source), ("translation", target)):
        _, firsts, rows = np.unique(candidates[column], return_index=True, return_inverse=True)
        spans = column_spans(candidates, column).select(firsts)
        keys = span_texts(text.keys, spans)
        forms = zip(keys, text.base_forms(spans), strict=True)
        bases = [lemma_key(key, base, text.language) for key, base in forms]
        candidates[f"{column}_key"] = np.array(keys, object)[rows]
        candidates[f"{column}_base"] = np.array(bases, object)[rows]
        candidates[f"{column}_count"] = count_ngrams(text.keys.ids, spans)[rows]
        spellings.append(signatures([romanized(key).lower() for key in keys])[rows])
    candidates["spelling"] = _spelling_similarity(*spellings)

    # A word that is linked to two copies of its translation in one sentence counts once.
    limit = candidates[["word_count", "translation_count"]].min(axis=1)
    for column in ("links", "soft_count", "exclusive"):
        candidates[column] = np.minimum(candidates[column], limit)
    return candidates
