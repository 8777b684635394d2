"""What a run of source words is translated by, in one sentence pair."""

from typing import NamedTuple

import numpy as np
from numba import njit

from isolingua.lexicon.side import CONTENT, FUNCTION, NUMBER, SYMBOL, Side
from isolingua.lexicon.spans import LONGEST, Spans
from isolingua.text.links import Links

LEAST_PULL = 0.25  # the score that draws a target word into a translation
TAKEN = 0.75  # the score by which other words claim a function word, which then ends a translation
# The score of a translation that has a word without a link, on that side.
UNLINKED_SOURCE = 0.2
UNLINKED_TARGET = 0.5
LEAST_SCORE = 0.02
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


class _Tokens(NamedTuple):
    """What the kernels need of the two sides."""

    source_kinds: np.ndarray
    kinds: np.ndarray  # of the target, as all that follow
    lone_characters: np.ndarray
    bound_to_next: np.ndarray
    pull: np.ndarray  # the scores of each token's links to the span at hand


@njit(cache=True)
def _edge(core: int, step: int, limit: int, links: TokenLinks, tokens: _Tokens) -> int:
    """The last token on one side of the core that belongs to the translation."""
    edge = core
    for token in range(core + step, limit, step):
        pull = tokens.pull[token]
        elsewhere = links.target_totals[token] - pull
        gap = abs(token - edge) - 1
        is_bound = gap == 0 and tokens.bound_to_next[min(token, edge)]
        if tokens.kinds[token] == SYMBOL or gap > LONGEST_GAP:
            break
        if tokens.kinds[token] == FUNCTION:
            if elsewhere > TAKEN:
                break
        elif is_bound or (pull >= LEAST_PULL and pull > elsewhere):
            edge = token
        elif elsewhere >= LEAST_PULL or gap > 0:
            break
        elif tokens.lone_characters[token]:
            edge = token
    return edge


@njit(cache=True)
def _with_units(first: int, last: int, line_end: int, tokens: _Tokens) -> tuple[int, int]:
    """In 2019 年 12 月, each character belongs to the number before it."""
    if first < last and tokens.lone_characters[first] and tokens.kinds[first + 1] == NUMBER:
        first += 1
    if last + 1 < line_end and tokens.kinds[last] == NUMBER and tokens.lone_characters[last + 1]:
        last += 1
    return first, last


@njit(cache=True)
def _weakest(
    words: tuple[int, int], first: int, last: int, links: TokenLinks, tokens: _Tokens
) -> float:
    """The score of the content word, on either side, that fits the translation worst."""
    # Only one direction can join many words to one, so each of them has half a score at most.
    weakest = 1.0
    for token in range(first, last + 1):
        if tokens.kinds[token] == CONTENT:
            weakest = min(weakest, max(2 * tokens.pull[token], UNLINKED_TARGET))
    for word in range(words[0], words[1]):
        inside = 0.0
        for link in range(links.bounds[word], links.bounds[word + 1]):
            if first <= links.target[link] <= last:
                inside += links.scores[link]
        if tokens.source_kinds[word] != FUNCTION:
            outside = links.source_totals[word] - inside
            weakest = min(weakest, 2 * inside + UNLINKED_SOURCE, 1 - outside)
    return max(weakest, LEAST_SCORE)


@njit(cache=True)
def _project(
    spans: Spans, line_starts: np.ndarray, line_ends: np.ndarray, links: TokenLinks, tokens: _Tokens
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    count = len(spans.start)
    starts = np.zeros(count, np.int64)
    lengths = np.zeros(count, np.int8)
    scores = np.zeros(count, np.float32)
    cores = np.zeros(count, np.int64)
    pull = tokens.pull
    for row in range(count):
        start = spans.start[row]
        stop = start + spans.length[row]
        core = -1
        for link in range(links.bounds[start], links.bounds[stop]):
            token = links.target[link]
            pull[token] += links.scores[link]
            if tokens.kinds[token] == CONTENT and (core < 0 or pull[token] > pull[core]):
                core = token
        if core >= 0:
            first = _edge(core, -1, line_starts[row] - 1, links, tokens)
            last = _edge(core, 1, line_ends[row], links, tokens)
            score = _weakest((start, stop), first, last, links, tokens)
            first, last = _with_units(first, last, line_ends[row], tokens)
            if last - first < LONGEST:
                starts[row] = first
                lengths[row] = last - first + 1
                scores[row] = score
                cores[row] = core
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
    pull = np.zeros(len(target), np.float32)
    tokens = _Tokens(source.kinds, target.kinds, target.lone_characters, target.bound_to_next, pull)
    starts, lengths, scores, cores = _project(
        spans, offsets[lines], offsets[lines + 1], links, tokens
    )
    return Projection(Spans(starts, lengths), scores, cores)
