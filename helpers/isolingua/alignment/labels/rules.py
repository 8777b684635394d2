"""The rules that turn link scores into labels. They were chosen on xSID's `valid` part."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from isolingua.text.labels import Span, find_spans

WEAK_LINK = 0.3  # a word joins a span only for a link above this
OUTSIDE_WEIGHT = 0.3  # of its links to words outside all spans, which count against it
HABIT_WEIGHT = 0.5
NO_TAG = "_"  # as in CoNLL-U


class LinkedSentence(NamedTuple):
    """A labelled sentence, its translation, and a link score for each two of their words."""

    source: Sequence[str]
    labels: Sequence[str]
    target: Sequence[str]
    scores: np.ndarray


class ProjectedSpan(NamedTuple):
    """A source span and where it landed; nowhere, with a score of 0, if no word is linked to it."""

    source: Span
    target: Span | None
    score: float


Habits = Mapping[tuple[str, str], float]


def _is_punctuation(word: str) -> bool:
    return not any(map(str.isalnum, word))


def _best_run(gains: np.ndarray) -> tuple[float, int, int]:
    """Return the largest sum of neighbouring gains, with its start and its end."""
    sums = np.cumulative_sum(gains, include_initial=True)
    end = int(np.argmax(sums - np.minimum.accumulate(sums)))
    start = end - int(np.argmin(sums[end::-1]))  # the shortest of equal runs
    return float(sums[end] - sums[start]), start, end


def _gains(sentence: LinkedSentence, spans: Sequence[Span], habits: Habits) -> np.ndarray:
    """Return, for each source span and target word, what is gained by putting the word in it."""
    inside = np.array([sentence.scores[start:end].max(axis=0) for start, end, _ in spans])
    is_outside = np.array(sentence.labels) == "O"
    outside = sentence.scores[is_outside].max(axis=0, initial=0)
    is_punctuation = np.array([_is_punctuation(word) for word in sentence.target])

    gains = inside - WEAK_LINK - OUTSIDE_WEIGHT * outside
    for number, (start, end, kind) in enumerate(spans):
        gains[number] -= np.delete(inside, number, axis=0).max(axis=0, initial=0)
        gains[number] += [habits.get((word.lower(), kind), 0) for word in sentence.target]
        edges = (sentence.source[start], sentence.source[end - 1])
        if not any(map(_is_punctuation, edges)):  # it may lie within the span, but not at its edge
            gains[number, is_punctuation] = gains[number, is_punctuation].clip(max=0)
    return gains


def _span_score(scores: np.ndarray, source: Span, target: Span) -> float:
    """Return the weakest link of the target's edges, unless a link out of the span is likelier."""
    linked = scores[source.start : source.end].max(axis=0)
    leaving = np.delete(linked, range(target.start, target.end)).max(initial=0)
    return float(min(linked[target.start], linked[target.end - 1], 1 - leaving))


def project_sentence(sentence: LinkedSentence, habits: Habits) -> list[ProjectedSpan]:
    """Give each span its best run of target words. The span with the best run chooses first."""
    spans = find_spans(sentence.labels)
    found = [ProjectedSpan(span, None, 0.0) for span in spans]
    if not spans or not sentence.target:
        return found
    gains = _gains(sentence, spans, habits)
    waiting = list(range(len(spans)))
    while waiting:
        runs = {number: _best_run(gains[number]) for number in waiting}
        number = max(waiting, key=lambda other: runs[other][0])
        waiting.remove(number)
        _, start, end = runs[number]
        source = spans[number]
        if sentence.scores[source.start : source.end, start:end].any():
            target = Span(start, end, source.kind)
            found[number] = ProjectedSpan(
                source, target, _span_score(sentence.scores, source, target)
            )
            gains[:, start:end] = -2 * len(sentence.target)  # more than any run can gain
    return found


def learn_habits(sentences: Iterable[LinkedSentence]) -> Habits:
    """Project once, and find which target words usually land in a kind of span, or outside it."""
    chances: Counter[tuple[str, str]] = Counter()
    landings: Counter[tuple[str, str]] = Counter()
    for sentence in sentences:
        words = [word.lower() for word in sentence.target]
        found = project_sentence(sentence, {})
        for kind in {span.source.kind for span in found}:
            chances.update((word, kind) for word in words)
        for start, end, kind in filter(None, (span.target for span in found)):
            landings.update((word, kind) for word in words[start:end])
    habits = {}
    for key, count in chances.items():
        if count > 1:  # one sentence is no evidence for itself
            share = (landings[key] + 1) / (count + 2)
            habits[key] = HABIT_WEIGHT * (2 * share - 1)
    return habits


def project_tags(sentences: Iterable[LinkedSentence]) -> tuple[list[list[str]], list[list[float]]]:
    """Give each word the tag of its likeliest link, with that link's score.

    A word with no link gets the tag that it most often gets elsewhere, or else `_`. It scores 0.
    """
    words = []
    tags = []
    scores = []
    usual: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for sentence in sentences:
        best = sentence.scores.max(axis=0, initial=0)
        best[best <= WEAK_LINK] = 0
        words.append([word.lower() for word in sentence.target])
        tags.append([NO_TAG] * len(best))
        scores.append(best.tolist())
        for position in np.flatnonzero(best).tolist():
            tags[-1][position] = sentence.labels[int(sentence.scores[:, position].argmax())]
            usual[words[-1][position]][tags[-1][position]] += 1
    for sentence_words, row in zip(words, tags, strict=True):
        for position, word in enumerate(sentence_words):
            if row[position] == NO_TAG and word in usual:
                row[position] = usual[word].most_common(1)[0][0]
    return tags, scores
