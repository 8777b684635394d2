"""Score whether two lines translate each other, from their lengths and punctuation alone.

A long sentence has a long translation, and a question stays a question. That gives each pair of
lines a log-likelihood ratio of "translations" against "unrelated lines".
"""

import numpy as np

from isolingua.text.line_features import MARKS, LineFeatures

WINDOW = 101  # lines over which lengths are standardized, since a corpus may join several texts
# Standard deviations of the log lengths in a window.
MIN_DEVIATION = 0.04  # below it, as in a text sorted by length, lengths say nothing
WIDE_DEVIATION = 0.18  # below it, as in a textbook's sentences, they say little
# The z-scores of a pair follow a mixture of bivariate normals: (weight, correlation). The last
# component keeps one free translation from outweighing its neighbours.
LENGTH_MIXTURE = ((0.55, 0.96), (0.40, 0.8), (0.05, 0.0))
NARROW_CORRELATION = 0.5  # takes the mixture's place where lengths vary little
MARK_KEPT = 0.7  # the chance that a translation copies the presence or absence of a mark
LENGTH_SMOOTHING = 5.0  # characters added, so that very short lines have no extreme logarithms
MAX_Z_SCORE = 3  # an outlier is no stronger evidence than this


def _moving_mean(values: np.ndarray) -> np.ndarray:
    """Average over the `WINDOW` lines nearest to each line."""
    size = min(WINDOW, len(values))
    totals = np.concatenate([[0], np.cumsum(values, dtype=np.float64)])
    means = (totals[size:] - totals[:-size]) / size
    return np.pad(means, (size // 2, (size - 1) // 2), mode="edge")


class LengthProfile:
    """The lines of one side of a corpus, each measured against the lines around it.

    Attributes:
        has_text: Whether each line is not empty.
        z_scores: Its standardized log length, or 0 where that says nothing.
        is_informative: Whether it has text, and lengths around it vary at all.
        varies_widely: Whether they vary as in ordinary prose.
        marks: For each of `MARKS`, whether the line has it.
        mark_shares: For each mark, the share of nearby lines that agree with the line on it.
    """

    def __init__(self, features: LineFeatures) -> None:
        self.lengths = features.lengths
        self.has_text = features.lengths > 0
        self.log_lengths = np.log(features.lengths + LENGTH_SMOOTHING)
        text_share = np.maximum(_moving_mean(self.has_text), 1 / WINDOW)
        mean = _moving_mean(self.log_lengths * self.has_text) / text_share
        mean_square = _moving_mean(self.log_lengths**2 * self.has_text) / text_share
        deviation = np.sqrt(np.maximum(mean_square - mean**2, 1e-6))
        self.is_informative = self.has_text & (deviation > MIN_DEVIATION)
        self.varies_widely = deviation > WIDE_DEVIATION
        z_scores = np.clip((self.log_lengths - mean) / deviation, -MAX_Z_SCORE, MAX_Z_SCORE)
        self.z_scores = (z_scores * self.is_informative).astype(np.float32)
        self.marks = [features.has_mark(number) for number in range(len(MARKS))]
        self.mark_shares = []
        for present in self.marks:
            rate = _moving_mean(present).astype(np.float32)
            self.mark_shares.append(np.where(present, rate, 1 - rate))


def _likelihood_ratio(x: np.ndarray, y: np.ndarray, correlation: float) -> np.ndarray:
    """Divide the bivariate standard normal density with this correlation by that with none."""
    variance = 1 - correlation**2
    exponent = (2 * correlation * x * y - correlation**2 * (x**2 + y**2)) / (2 * variance)
    return np.exp(exponent) / variance**0.5


def pair_scores(
    source: LengthProfile, target: LengthProfile, start: int, stop: int, offset: int
) -> np.ndarray:
    """Score source lines `start` to `stop` against the target lines `offset` further on.

    Each score is a log-likelihood ratio in nats. It is 0 where either line is empty or missing.
    """
    first = max(start, -offset)
    last = min(stop, len(target.lengths) - offset)
    scores = np.zeros(stop - start, dtype=np.float32)
    if first >= last:
        return scores
    here = slice(first, last)
    there = slice(first + offset, last + offset)
    x = source.z_scores[here]
    y = target.z_scores[there]
    ratio = np.zeros_like(x)
    for weight, correlation in LENGTH_MIXTURE:
        ratio += weight * _likelihood_ratio(x, y, correlation)
    narrow = ~(source.varies_widely[here] & target.varies_widely[there])
    ratio[narrow] = _likelihood_ratio(x[narrow], y[narrow], NARROW_CORRELATION)
    ratio[~(source.is_informative[here] & target.is_informative[there])] = 1
    for mark in range(len(MARKS)):
        alike = source.marks[mark][here] == target.marks[mark][there]
        chance = np.maximum(source.mark_shares[mark][here], target.mark_shares[mark][there])
        ratio *= 1 - MARK_KEPT + MARK_KEPT * alike / chance
    has_text = source.has_text[here] & target.has_text[there]
    scores[first - start : last - start] = np.log(ratio) * has_text
    return scores


def length_correlation(
    source: LengthProfile, target: LengthProfile, lines: np.ndarray, offset: int = 0
) -> float:
    """Correlate the log lengths of these source lines and the target lines `offset` further on."""
    lines = lines[(lines + offset >= 0) & (lines + offset < len(target.lengths))]
    lines = lines[source.has_text[lines] & target.has_text[lines + offset]]
    x = source.log_lengths[lines]
    y = target.log_lengths[lines + offset]
    if len(lines) < 2 or x.std() == 0 or y.std() == 0:
        return 0.0
    return float(np.corrcoef(x, y)[0, 1])
