"""What a run of source words is translated by, in one sentence pair."""

from typing import NamedTuple

import numpy as np
from numba import njit

from isolingua.lexicon.side import CONTENT, FUNCTION, SYMBOL, Side
from isolingua.lexicon.spans import LONGEST, Spans
from isolingua.text.links import Links

LEAST_PULL = 0.25  # the score that draws a target word into a translation
LONGEST_GAP = 3  # function words inside a translation


class TokenLinks(NamedTuple):
    """Links between tokens that are counted through the whole text, in the order of the source."""

    source: np.ndarray
    target: np.ndarray
    scores: np.ndarray
    bounds: np.ndarray  # where each source token's links begin
    source_totals: np.ndarray  # the sum of each token's scores
    target_totals: np.ndarray


def token_links(links: Links, source: Side, target: Side) -> TokenLinks:
    sources = source.keys.offsets[links.pair] + links.source
    targets = target.keys.offsets[links.pair] + links.target
    scores = np.ones(len(sources)) if links.scores is None else links.scores
    order = np.argsort(sources, kind="stable")
    return TokenLinks(
        sources[order],
        targets[order],
        scores[order].astype(np.float32),
        sources[order].searchsorted(np.arange(len(source) + 1)),
        np.bincount(sources, scores, len(source)).astype(np.float32),
        np.bincount(targets, scores, len(target)).astype(np.float32),
    )


@njit(cache=True)
def _edge(
    core: int,
    step: int,
    limit: int,
    pull: np.ndarray,
    totals: np.ndarray,
    kinds: np.ndarray,
) -> int:
    """The last token on one side of the core that belongs to the translation."""
    edge = core
    for token in range(core + step, limit, step):
        elsewhere = totals[token] - pull[token]
        if kinds[token] == SYMBOL or abs(token - edge) > LONGEST_GAP + 1:
            break
        if kinds[token] == FUNCTION:
            if elsewhere > 0.75:
                break
        elif pull[token] >= LEAST_PULL and pull[token] > elsewhere:
            edge = token
        elif elsewhere >= LEAST_PULL or abs(token - edge) > 1:
            break
    return edge


@njit(cache=True)
def _project(
    spans: Spans,
    line_starts: np.ndarray,
    line_ends: np.ndarray,
    links: TokenLinks,
    source_kinds: np.ndarray,
    target_kinds: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    count = len(spans.start)
    starts = np.zeros(count, np.int64)
    lengths = np.zeros(count, np.int8)
    scores = np.zeros(count, np.float32)
    cores = np.zeros(count, np.int64)
    pull = np.zeros(len(target_kinds), np.float32)
    for row in range(count):
        start = spans.start[row]
        stop = start + spans.length[row]
        core = -1
        for link in range(links.bounds[start], links.bounds[stop]):
            token = links.target[link]
            pull[token] += links.scores[link]
            if target_kinds[token] == CONTENT and (core < 0 or pull[token] > pull[core]):
                core = token
        if core >= 0:
            first = _edge(core, -1, line_starts[row] - 1, pull, links.target_totals, target_kinds)
            last = _edge(core, 1, line_ends[row], pull, links.target_totals, target_kinds)
            if last - first < LONGEST:
                starts[row] = first
                lengths[row] = last - first + 1
                cores[row] = core
                # One direction alone can join many words to one, which gives each half a score.
                weakest = 1.0
                for token in range(first, last + 1):
                    if target_kinds[token] == CONTENT:
                        weakest = min(weakest, max(2 * pull[token], 0.5))
                for word in range(start, stop):
                    inside = 0.0
                    for link in range(links.bounds[word], links.bounds[word + 1]):
                        if first <= links.target[link] <= last:
                            inside += links.scores[link]
                    if source_kinds[word] != FUNCTION:
                        outside = links.source_totals[word] - inside
                        weakest = min(weakest, 2 * inside + 0.2, max(1 - outside, 0.02))
                scores[row] = weakest
        for link in range(links.bounds[start], links.bounds[stop]):
            pull[links.target[link]] = 0
    return starts, lengths, scores, cores


class Projection(NamedTuple):
    spans: Spans  # of length 0 where there is no translation
    scores: np.ndarray  # that of its weakest word
    cores: np.ndarray  # its most strongly linked token


def project(spans: Spans, links: TokenLinks, source: Side, target: Side) -> Projection:
    """For each source span, the run of target words that its links cover."""
    lines = source.sentence_of[spans.start]
    offsets = target.keys.offsets
    starts, lengths, scores, cores = _project(
        spans, offsets[lines], offsets[lines + 1], links, source.kinds, target.kinds
    )
    return Projection(Spans(starts, lengths), scores, cores)
