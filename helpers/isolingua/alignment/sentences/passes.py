"""Align in passes. Each learns the words, the lengths and the boundaries from the one before."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from isolingua.alignment.sentences import band as bands
from isolingua.alignment.sentences.features import BOUNDARY_KINDS, PARAGRAPH, SideFeatures
from isolingua.alignment.sentences.group_scores import (
    GAPS,
    LEAST_LENGTH,
    SHAPE_PRIORS,
    SHAPES,
    GroupModel,
    add_similarities,
    score_groups,
)
from isolingua.alignment.sentences.lattice import best_path, to_posteriors
from isolingua.alignment.sentences.word_table import learn_associations, word_evidence

FEWEST_PASSES = 3
MOST_PASSES = 8
SETTLED = 0.05  # the passes end when no more than this share of the pairs is new
SURE = 0.8  # the least posterior of a group that is learned from
CERTAIN = 0.95  # and of one that seeds the next band
PRIOR_GROUPS = 50  # the usual values count as much as so many groups of the text
PRIOR_BOUNDARIES = 5
FEWEST_LANDMARKS = 10  # to take the ratio of lengths from
SAME_RATIO = 0.07  # two guesses that are this close are tried as one
USUAL_VARIANCE = 0.015  # of a difference of lengths per character, over the mean length
MEDIAN_DEVIATION = 0.55  # about the median of a squared variable of Student's t
FURTHER_GAP = -2.0  # the log prior of a gap after a gap
PARAGRAPH_JOIN = -2.0
PARAGRAPH_END = 1.0

Vectors = tuple[np.ndarray, np.ndarray]


class AlignmentPath(NamedTuple):
    """An alignment, with a row for each group.

    Attributes:
        starts, ends: Its first sentence on each side, and the one after its last.
        shapes: Its row of `SHAPES`.
        scores: Its posterior.
    """

    starts: np.ndarray
    ends: np.ndarray
    shapes: np.ndarray
    scores: np.ndarray

    def where(self, mask: np.ndarray) -> "AlignmentPath":
        return AlignmentPath(*(column[mask] for column in self))

    def sure_pairs(self, least: float) -> "AlignmentPath":
        """Select the groups that have both sides, and a posterior above `least`."""
        return self.where((self.shapes >= GAPS) & (self.scores > least))

    def sums(self, side: int, values: np.ndarray) -> np.ndarray:
        """Sum a value of the sentences over each group's source (0) or target (1) side."""
        running = np.cumulative_sum(values, include_initial=True)
        return running[self.ends[:, side]] - running[self.starts[:, side]]


class Found(NamedTuple):
    """The best path, and the log of the sum of the scores of all paths."""

    path: AlignmentPath
    evidence: float


def _group_incidence(pairs: AlignmentPath, side: int, sentences: csr_array) -> csr_array:
    """Return a row for each group, with a 1 for each stem that this side of it holds."""
    sizes = SHAPES[pairs.shapes, side]
    row_starts = np.cumulative_sum(sizes, include_initial=True)
    members = np.repeat(pairs.starts[:, side] - row_starts[:-1], sizes) + np.arange(row_starts[-1])
    ones = np.ones(len(members), np.float32)
    groups = csr_array((ones, members, row_starts), shape=(len(sizes), sentences.shape[0]))
    return (groups @ sentences).sign()


def _length_ratios(
    source: SideFeatures, target: SideFeatures, landmarks: np.ndarray
) -> list[float]:
    """Guess the ratio of lengths: from the totals and, if that differs, in two other ways.

    A missing section skews the totals, and many joins skew the mean sentence.
    """
    guesses = [target.lengths.sum() / source.lengths.sum()]
    if len(landmarks) >= FEWEST_LANDMARKS:
        steps = []
        for number, side in enumerate((source, target)):
            running = np.cumulative_sum(side.lengths, include_initial=True)
            steps.append(np.diff(running[landmarks[:, number]]) + 1)
        guesses.append(np.median(steps[1] / steps[0]))
    guesses.append(target.lengths.mean() / source.lengths.mean())
    distinct: list[float] = []
    for guess in guesses:
        if not np.isclose(distinct, guess, rtol=SAME_RATIO).any():
            distinct.append(float(guess))
    return distinct


def _usual_model(source: SideFeatures, ratio: float) -> GroupModel:
    """Return the usual parameters, with this ratio of lengths."""
    joins = np.zeros((2, BOUNDARY_KINDS))
    joins[:, PARAGRAPH] = PARAGRAPH_JOIN
    ends = np.zeros((BOUNDARY_KINDS, BOUNDARY_KINDS))
    ends[PARAGRAPH, PARAGRAPH] = PARAGRAPH_END
    shapes = np.log(list(SHAPE_PRIORS.values()))
    return GroupModel(shapes, ratio, USUAL_VARIANCE * source.lengths.mean(), joins, ends)


def _smoothed_log_ratio(seen: np.ndarray, expected: np.ndarray, usual: np.ndarray) -> np.ndarray:
    """Return log(seen / expected), drawn towards the usual value where the counts are small."""
    return np.log((seen + PRIOR_BOUNDARIES * np.exp(usual)) / (expected + PRIOR_BOUNDARIES))


def _estimate(
    source: SideFeatures, target: SideFeatures, path: AlignmentPath, usual: GroupModel
) -> GroupModel:
    """Estimate the parameters from an alignment."""
    pairs = path.sure_pairs(SURE)
    if not len(pairs.scores):
        return usual
    is_gap = path.shapes < GAPS
    opens = ~(is_gap & np.roll(is_gap, 1))  # a run of gaps counts once
    counts = np.bincount(path.shapes[opens], minlength=len(SHAPES))
    counts = counts + PRIOR_GROUPS * np.exp(usual.shapes)

    source_lengths = pairs.sums(0, source.lengths)
    target_lengths = pairs.sums(1, target.lengths)
    ratio = target_lengths.sum() / source_lengths.sum()
    sizes = (source_lengths + target_lengths / ratio) / 2 + LEAST_LENGTH * source.lengths.mean()
    deviations = (source_lengths - target_lengths / ratio) ** 2 / sizes
    trust = len(sizes) / (len(sizes) + PRIOR_GROUPS)
    variance = trust * np.median(deviations) / MEDIAN_DEVIATION + (1 - trust) * usual.variance

    joins = []
    last_kinds = []
    for number, side in enumerate((source, target)):
        kinds = side.boundaries[:, None] == np.arange(BOUNDARY_KINDS)
        held = np.array([pairs.sums(number, kind).sum() for kind in kinds.T])
        last_kinds.append(kinds[pairs.ends[:, number] - 1])
        at_ends = last_kinds[-1].sum(axis=0)
        inside = held - at_ends
        expected = at_ends * inside.sum() / at_ends.sum()
        joins.append(_smoothed_log_ratio(inside, expected, usual.joins[number]))
    together = last_kinds[0].T.astype(float) @ last_kinds[1]
    apart = np.outer(together.sum(axis=1), together.sum(axis=0)) / together.sum()
    return GroupModel(
        shapes=np.log(counts / counts.sum()),
        ratio=float(ratio),
        variance=float(variance),
        joins=np.array(joins),
        ends=_smoothed_log_ratio(together, apart, usual.ends),
    )


def _align_once(
    source: SideFeatures,
    target: SideFeatures,
    model: GroupModel,
    associations: csr_array,
    band: bands.Band,
    vectors: Vectors | None,
) -> Found:
    """Find the best path through the band."""
    transposed = band.transposed()
    forward = word_evidence(source, target, associations, band)
    reverse = word_evidence(target, source, csr_array(associations.T), transposed)
    scores = score_groups(source, target, model, band, transposed, forward, reverse)
    del forward, reverse
    if vectors is not None:
        add_similarities(scores, band, *vectors)
    evidence = to_posteriors(scores, band, max(FURTHER_GAP - model.shapes[:GAPS].max(), 0.0))
    groups, posteriors = best_path(scores, band)
    ends = groups[:, :2]
    path = AlignmentPath(ends - SHAPES[groups[:, 2]], ends, groups[:, 2], posteriors)
    return Found(path, evidence)


def _landmarks(source: SideFeatures, target: SideFeatures, seeds: np.ndarray) -> np.ndarray:
    """Return the landmarks within each document, and the start of each document after the first."""
    seeds = seeds[source.documents[seeds[:, 0]] == target.documents[seeds[:, 1]]]
    later = np.union1d(source.documents, target.documents)[1:]
    starts = [side.documents.searchsorted(later) for side in (source, target)]
    landmarks = np.vstack([bands.find_landmarks(seeds), np.column_stack(starts)])
    return landmarks[np.lexsort(landmarks.T)]


def _share_of_new_pairs(before: AlignmentPath, after: AlignmentPath) -> float:
    """Return the share of the sure pairs that end where no group ended before."""
    known = set(map(tuple, before.ends.tolist()))
    ends = after.sure_pairs(SURE).ends.tolist()
    return sum(tuple(end) not in known for end in ends) / max(len(ends), 1)


def find_path(source: SideFeatures, target: SideFeatures, vectors: Vectors | None = None) -> Found:
    """Align two texts. The first pass knows only the words that are spelt alike."""
    vocabulary_size = 1 + int(max(side.stems.max(initial=0) for side in (source, target)))
    source_words = source.incidence(vocabulary_size)
    target_words = target.incidence(vocabulary_size)
    is_shared = (source_words.sum(axis=0) > 0) & (target_words.sum(axis=0) > 0)
    associations = learn_associations(source_words[:0], target_words[:0], is_shared)
    by_length = bands.length_seeds(source.lengths, target.lengths)
    sizes = (len(source.lengths), len(target.lengths))

    by_word = bands.word_seeds(source_words, target_words, associations)
    landmarks = _landmarks(source, target, np.vstack([by_length, by_word]))
    band = bands.band_around(landmarks, *sizes)
    models = [_usual_model(source, ratio) for ratio in _length_ratios(source, target, landmarks)]
    tries = [_align_once(source, target, model, associations, band, vectors) for model in models]
    found, usual = max(zip(tries, models, strict=True), key=lambda pair: pair[0].evidence)

    for number in range(2, MOST_PASSES + 1):
        path = found.path
        pairs = path.sure_pairs(SURE)
        source_groups = _group_incidence(pairs, 0, source_words)
        target_groups = _group_incidence(pairs, 1, target_words)
        associations = learn_associations(source_groups, target_groups, is_shared)
        model = _estimate(source, target, path, usual)

        by_word = bands.word_seeds(source_words, target_words, associations)
        seeds = np.vstack([by_length, by_word, path.sure_pairs(CERTAIN).starts])
        band = bands.band_around(_landmarks(source, target, seeds), *sizes)
        found = _align_once(source, target, model, associations, band, vectors)
        if number >= FEWEST_PASSES and _share_of_new_pairs(path, found.path) <= SETTLED:
            break
    return found
