"""Sum the phrase pairs into candidates: a row for each word and possible translation.

A candidate keeps three of its occurrences, so that the pairs themselves need not be kept: the first
(`word_start`, `translation_start`), one in its usual case (`word_written_start`, ...), and its
example (`word_example_start`, ...).
"""

import numpy as np
import pandas as pd

from isolingua.alignment.spelling import romanized, signatures
from isolingua.lexicon.headwords import lemma_key
from isolingua.lexicon.phrase_pairs import PAIR_COLUMNS, column_spans
from isolingua.lexicon.spans import count_ngrams, hash_spans, slices, span_texts
from isolingua.lexicon.tagging import CONTENT, TaggedText

# A pair that scores above this counts as a link. It is under a half, so that one direction of the
# aligner is enough if it is sure.
LINK_THRESHOLD = 0.4
# However small `top` is, so many candidates a word are scored, since the confidence reorders them.
MIN_CANDIDATES = 6
# In the vote on how an entry is written, lower case counts more, since a capital often belongs to
# a name that the word is part of. A first word counts less, since it does not show its own case.
LOWER_CASE_VOTES = 3
POSITIONAL_CAPITAL_VOTES = 0.1
# An example reads best at about so many tokens. The penalty is small, so a sure link matters more.
EXAMPLE_LENGTH = 12
EXAMPLE_LENGTH_PENALTY = 0.1
_SPAN_COLUMNS = ["word_start", "word_length", "translation_start", "translation_length"]


def _sum_pairs(pairs: pd.DataFrame, top: int) -> pd.DataFrame:
    """Sum each candidate's scores, and keep each word's best by `soft_count`, the sum of `score`.

    The index is the pairs' column `candidate`.
    """
    pairs = pairs.assign(
        links=pairs["score"] > LINK_THRESHOLD,
        neural_links=pairs["neural_score"] > LINK_THRESHOLD,
    )
    by_pair = pairs.groupby("candidate")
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
    candidates = sums.join(by_pair[["word", *_SPAN_COLUMNS, "is_cooccurrence"]].first())
    candidates["links"] = np.maximum(candidates["links"], candidates.pop("neural_links"))
    for column in ("word_is_content", "translation_is_content"):
        candidates[column] = candidates[column] > 0.5  # in most of its occurrences
    by_word = candidates.groupby("word")
    candidates["best_soft_count"] = by_word["soft_count"].transform("max")
    candidates["word_links"] = by_word["links"].transform("sum")
    rank = by_word["soft_count"].rank(method="first", ascending=False)
    is_kept = (rank <= max(top, MIN_CANDIDATES)) | (candidates["neural_count"] > LINK_THRESHOLD)
    return candidates[is_kept]


def _best_rows(pairs: pd.DataFrame, scores: pd.Series) -> pd.DataFrame:
    """Return each candidate's best-scoring row."""
    return pairs.loc[scores.groupby(pairs["candidate"]).idxmax()]


def _vote_on_case(pairs: pd.DataFrame, column: str, text: TaggedText) -> np.ndarray:
    """Return, for each candidate, the start of an occurrence with its most usual written form."""
    spans = column_spans(pairs, column)
    tokens, places = text.truecase(spans)
    is_lower_word = text.is_lower_case_form[tokens.ids[places.start]] & (spans.length == 1)
    votes = pairs["score"] * np.where(is_lower_word, LOWER_CASE_VOTES, 1)
    votes *= np.where(text.has_positional_capital[spans.start], POSITIONAL_CAPITAL_VOTES, 1)
    by_form = votes.groupby([pairs["candidate"], hash_spans(tokens.ids, places)], sort=False)
    return _best_rows(pairs, by_form.transform("sum"))[f"{column}_start"].to_numpy()


def _choose_examples(pairs: pd.DataFrame, source: TaggedText) -> pd.DataFrame:
    """Choose, for each candidate, a row that has a strong link, in a line of readable length."""
    lines = source.lines_of(pairs["word_start"].to_numpy())
    length_error = np.abs(np.log(source.keys.lengths[lines] / EXAMPLE_LENGTH))
    return _best_rows(pairs, pairs["score"] * (1 - EXAMPLE_LENGTH_PENALTY * length_error))


def collect_candidates(
    pairs: pd.DataFrame, source: TaggedText, target: TaggedText, top: int
) -> pd.DataFrame:
    """Return each word's `top` candidates or more. The pairs must be all those of their words."""
    is_content = target.tags[pairs["translation_start"]] == CONTENT
    pairs = pairs.assign(
        candidate=pairs.groupby(PAIR_COLUMNS, sort=False).ngroup(),
        word_is_content=source.tags[pairs["word_start"]] == CONTENT,
        translation_is_content=is_content | (pairs["translation_length"] > 1),
    )
    candidates = _sum_pairs(pairs, top)

    pairs["score"] += pairs["neural_score"]
    pairs = pairs.loc[
        pairs["candidate"].isin(candidates.index), ["candidate", "score", *_SPAN_COLUMNS]
    ]
    examples = _choose_examples(pairs, source)
    for column, text in (("word", source), ("translation", target)):
        candidates[f"{column}_written_start"] = _vote_on_case(pairs, column, text)
        candidates[f"{column}_example_start"] = examples[f"{column}_start"].to_numpy()
    return candidates


def _describe_side(
    candidates: pd.DataFrame, column: str, text: TaggedText
) -> tuple[np.ndarray, np.ndarray]:
    """Add one side's columns. Return each distinct phrase's spelling, and each row's phrase."""
    spans = column_spans(candidates, column)
    _, firsts, rows = np.unique(text.hashes(spans), return_index=True, return_inverse=True)
    spans = spans.select(firsts)
    keys = span_texts(text.keys, spans)
    forms = zip(keys, text.base_forms(spans), strict=True)
    lemmas = np.fromiter((hash(lemma_key(*form, text.language)) for form in forms), np.int64)
    candidates[f"{column}_key"] = pd.Categorical(keys, ordered=True)[rows]
    candidates[f"{column}_lemma"] = lemmas[rows]
    candidates[f"{column}_is_base"] = (lemmas == np.fromiter(map(hash, keys), np.int64))[rows]
    candidates[f"{column}_count"] = count_ngrams(text.keys, spans)[rows]
    spellings = [
        signatures([romanized(key).lower() for key in keys[block]]) for block in slices(len(keys))
    ]
    return np.vstack(spellings), rows


def _spelling_similarity(word_bits: np.ndarray, translation_bits: np.ndarray) -> np.ndarray:
    """Return the Jaccard index of each pair of spelling signatures."""
    in_both = np.bitwise_count(word_bits & translation_bits).sum(axis=1)
    in_either = np.bitwise_count(word_bits | translation_bits).sum(axis=1)
    return in_both / np.maximum(in_either, 1)


def in_text_order(candidates: pd.DataFrame) -> pd.DataFrame:
    """Sort the candidates, so that the result does not depend on how they were divided."""
    is_phrase = (candidates["word_length"] == 1) & (candidates["translation_length"] > 1)
    keys = [candidates["is_cooccurrence"], candidates["word_length"], is_phrase]
    keys += [candidates["word_start"], candidates["translation_start"]]
    return candidates.take(np.lexsort(keys[::-1])).reset_index(drop=True)


def describe_candidates(
    candidates: pd.DataFrame, source: TaggedText, target: TaggedText
) -> pd.DataFrame:
    """Give the candidates of all the blocks both sides' keys, lemmas, counts and likeness."""
    word_bits, word_rows = _describe_side(candidates, "word", source)
    translation_bits, translation_rows = _describe_side(candidates, "translation", target)
    similarities = [
        _spelling_similarity(word_bits[word_rows[block]], translation_bits[translation_rows[block]])
        for block in slices(len(candidates))
    ]
    candidates["spelling"] = np.concatenate(similarities)

    # A word that is linked to two copies of its translation in one sentence counts once.
    limit = np.minimum(candidates["word_count"], candidates["translation_count"])
    for column in ("links", "soft_count", "exclusive"):
        candidates[column] = np.minimum(candidates[column], limit)
    return candidates
