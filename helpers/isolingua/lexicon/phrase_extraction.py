"""Extract the target phrase that translates a source span, from one sentence pair's soft links.

The phrase starts at its seed, the content word most strongly linked to the span. It grows to each
side for as long as the words are linked to the span more than to anything else.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from scipy.sparse import coo_array, csr_array

from isolingua.alignment.bitext import Bitext
from isolingua.lexicon.spans import MAX_PHRASE_LENGTH, Spans, position_type, slices
from isolingua.lexicon.tagging import CONTENT, FUNCTION, NUMBER, SYMBOL, TaggedText
from isolingua.text.links import Links

# A link that only one direction of the aligner makes scores half at most. A target word with half
# of that joins the phrase.
MIN_JOINING_SCORE = 0.25
# A function word that is linked elsewhere more strongly than this ends the phrase.
MAX_FUNCTION_WORD_SCORE = 0.75
# The most function words in a row inside a phrase. "Mise à la terre" has two.
MAX_GAP = 3
# The score of a phrase pair with an unlinked word. One in the source is worse, since a part of the
# term has then gone untranslated.
UNLINKED_SOURCE_SCORE = 0.2
UNLINKED_TARGET_SCORE = 0.5
# Every phrase pair keeps a little weight, so that a term with only poor ones still gets an entry.
MIN_PHRASE_SCORE = 0.02


class TokenLinks(NamedTuple):
    """Links between tokens that are counted through the whole text, sorted by source token."""

    target: np.ndarray
    scores: np.ndarray
    offsets: np.ndarray  # where each source token's links begin
    source_totals: np.ndarray  # the sum of each token's scores
    target_totals: np.ndarray


class ExtractedPhrases(NamedTuple):
    """A target phrase for each source span."""

    spans: Spans  # of length 0 where there is no translation
    scores: np.ndarray  # from 0 to 1
    seeds: np.ndarray


class _TokenFeatures(NamedTuple):
    """The arrays that the compiled functions read. All but the first describe target tokens."""

    source_tags: np.ndarray
    tags: np.ndarray
    is_single_character: np.ndarray
    is_bound_to_next: np.ndarray
    span_scores: np.ndarray  # the sum of each token's links to the current source span


def _sum_scores(tokens: np.ndarray, scores: np.ndarray, size: int) -> np.ndarray:
    """Sum the scores of each token's links."""
    totals = np.zeros(size)
    for block in slices(len(tokens)):
        np.add.at(totals, tokens[block], scores[block].astype(float))
    return totals.astype(np.float32)


def index_links(links: Links, bitext: Bitext) -> TokenLinks:
    """Convert positions in sentences to positions in the text. Links without scores get 1."""
    shape = (len(bitext.source.ids), len(bitext.target.ids))
    sources = bitext.source.offsets.astype(position_type(max(shape)))[links.pair]
    sources += links.source
    targets = bitext.target.offsets.astype(sources.dtype)[links.pair]
    targets += links.target
    scores = np.ones(len(sources), np.float32) if links.scores is None else links.scores
    source_totals = _sum_scores(sources, scores, shape[0])
    target_totals = _sum_scores(targets, scores, shape[1])
    matrix = coo_array((scores, (sources, targets)), shape, dtype=np.float32).tocsr()
    return TokenLinks(matrix.indices, matrix.data, matrix.indptr, source_totals, target_totals)


def reverse_links(links: TokenLinks) -> TokenLinks:
    """Swap the source and the target."""
    shape = (len(links.source_totals), len(links.target_totals))
    matrix = csr_array((links.scores, links.target, links.offsets), shape).T.tocsr()
    totals = (links.target_totals, links.source_totals)
    return TokenLinks(matrix.indices, matrix.data, matrix.indptr, *totals)


@njit(cache=True)
def _grow(seed: int, step: int, limit: int, links: TokenLinks, tokens: _TokenFeatures) -> int:
    """Grow the phrase to the right (`step` 1) or left (-1), and return its outermost token."""
    edge = seed
    for token in range(seed + step, limit, step):
        inside = tokens.span_scores[token]
        outside = links.target_totals[token] - inside
        gap = abs(token - edge) - 1
        is_bound = gap == 0 and tokens.is_bound_to_next[min(token, edge)]
        if tokens.tags[token] == SYMBOL or gap > MAX_GAP:
            break
        if tokens.tags[token] == FUNCTION:
            if outside > MAX_FUNCTION_WORD_SCORE:
                break
        elif is_bound or (inside >= MIN_JOINING_SCORE and inside > outside):
            edge = token
        elif outside >= MIN_JOINING_SCORE or gap > 0:
            break
        elif tokens.is_single_character[token]:
            edge = token
    return edge


@njit(cache=True)
def _attach_units(first: int, last: int, line_end: int, tokens: _TokenFeatures) -> tuple[int, int]:
    """Move the phrase's ends so that each unit stays with its number, as in 2019 年 12 月."""
    is_unit = tokens.is_single_character
    if first < last and is_unit[first] and tokens.tags[first + 1] == NUMBER:
        first += 1
    if last + 1 < line_end and tokens.tags[last] == NUMBER and is_unit[last + 1]:
        last += 1
    return first, last


@njit(cache=True)
def _score_phrase_pair(
    start: int, stop: int, first: int, last: int, links: TokenLinks, tokens: _TokenFeatures
) -> float:
    """Score source tokens `start:stop` with targets `first` to `last`, by the worst-linked word."""
    # Only one direction can join many words to one, so scores of half at most are doubled.
    weakest = 1.0
    for token in range(first, last + 1):
        if tokens.tags[token] == CONTENT:
            weakest = min(weakest, max(2 * tokens.span_scores[token], UNLINKED_TARGET_SCORE))
    for word in range(start, stop):
        inside = 0.0
        for link in range(links.offsets[word], links.offsets[word + 1]):
            if first <= links.target[link] <= last:
                inside += links.scores[link]
        if tokens.source_tags[word] != FUNCTION:
            outside = links.source_totals[word] - inside
            weakest = min(weakest, 2 * inside + UNLINKED_SOURCE_SCORE, 1 - outside)
    return max(weakest, MIN_PHRASE_SCORE)


@njit(cache=True)
def _extract(
    spans: Spans,
    line_starts: np.ndarray,
    line_ends: np.ndarray,
    links: TokenLinks,
    tokens: _TokenFeatures,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Return the start, length, score and seed of each source span's target phrase."""
    count = len(spans.start)
    starts = np.zeros(count, spans.start.dtype)
    lengths = np.zeros(count, np.int8)
    scores = np.zeros(count, np.float32)
    seeds = np.zeros(count, np.int64)
    span_scores = tokens.span_scores
    for row in range(count):
        start = spans.start[row]
        stop = start + spans.length[row]
        seed = -1
        for link in range(links.offsets[start], links.offsets[stop]):
            token = links.target[link]
            span_scores[token] += links.scores[link]
            is_strongest = seed < 0 or span_scores[token] > span_scores[seed]
            if tokens.tags[token] == CONTENT and is_strongest:
                seed = token
        if seed >= 0:
            first = _grow(seed, -1, line_starts[row] - 1, links, tokens)
            last = _grow(seed, 1, line_ends[row], links, tokens)
            score = _score_phrase_pair(start, stop, first, last, links, tokens)
            first, last = _attach_units(first, last, line_ends[row], tokens)
            if last - first < MAX_PHRASE_LENGTH:
                starts[row] = first
                lengths[row] = last - first + 1
                scores[row] = score
                seeds[row] = seed
        for link in range(links.offsets[start], links.offsets[stop]):
            span_scores[links.target[link]] = 0
    return starts, lengths, scores, seeds


def extract_phrases(
    source: TaggedText, target: TaggedText, spans: Spans, links: TokenLinks
) -> ExtractedPhrases:
    """Extract, for each source span, the contiguous target phrase that its links cover."""
    lines = source.lines_of(spans.start)
    line_starts = target.keys.offsets[lines]
    line_ends = target.keys.offsets[lines + 1]
    tokens = _TokenFeatures(
        source_tags=source.tags,
        tags=target.tags,
        is_single_character=target.is_single_character,
        is_bound_to_next=target.is_bound_to_next,
        span_scores=np.zeros(len(target), np.float32),
    )
    starts, lengths, scores, seeds = _extract(spans, line_starts, line_ends, links, tokens)
    return ExtractedPhrases(Spans(starts, lengths), scores, seeds)
