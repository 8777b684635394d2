"""How well a source line and a target line fit each other, judged without a dictionary.

A long sentence has a long translation, and a question stays a question. That gives each pairing a
log-likelihood ratio of "translations" against "unrelated lines".
"""

import numpy as np

from isolingua.text.surface import MARKS, Surface

WINDOW = 101  # lines over which lengths are standardized, since a corpus may join several texts
LEAST_SPREAD = 0.04  # of log lengths; below it, as in a text sorted by length, they say nothing
WIDE_SPREAD = 0.18  # below it, as in a textbook's sentences, they say little
# How the standardized lengths of translations correlate: (share of pairs, correlation).
CORRELATIONS = ((0.55, 0.96), (0.40, 0.8), (0.05, 0.0))
NARROW_CORRELATION = 0.5
MARK_KEPT = 0.7  # the chance that a translation has a mark just if its source has


def _moving_mean(values: np.ndarray) -> np.ndarray:
    """The mean of the `WINDOW` lines nearest to each line."""
    size = min(WINDOW, len(values))
    totals = np.concatenate([[0], np.cumsum(values, dtype=np.float64)])
    means = (totals[size:] - totals[:-size]) / size
    return np.pad(means, (size // 2, (size - 1) // 2), mode="edge")


class Side:
    """The lines of one side, each described against its neighbours."""

    def __init__(self, surface: Surface) -> None:
        self.lengths = surface.lengths
        self.filled = surface.lengths > 0
        self.log_lengths = np.log(surface.lengths + 5.0)
        filled_share = np.maximum(_moving_mean(self.filled), 1 / WINDOW)
        mean = _moving_mean(self.log_lengths * self.filled) / filled_share
        mean_square = _moving_mean(self.log_lengths**2 * self.filled) / filled_share
        spread = np.sqrt(np.maximum(mean_square - mean**2, 1e-6))
        self.varied = self.filled & (spread > LEAST_SPREAD)
        self.wide = spread > WIDE_SPREAD
        standard = np.clip((self.log_lengths - mean) / spread, -3, 3)
        self.standard = (standard * self.varied).astype(np.float32)
        self.marks = [surface.has_mark(number) for number in range(len(MARKS))]
        # For each mark, the share of the neighbours that are like the line in having it or not.
        self.mark_shares = []
        for present in self.marks:
            rate = _moving_mean(present).astype(np.float32)
            self.mark_shares.append(np.where(present, rate, 1 - rate))


def _likelihood_ratio(x: np.ndarray, y: np.ndarray, correlation: float) -> np.ndarray:
    """The density of two standard normal values with this correlation, over that with none."""
    variance = 1 - correlation**2
    exponent = (2 * correlation * x * y - correlation**2 * (x**2 + y**2)) / (2 * variance)
    return np.exp(exponent) / variance**0.5


def pairing_fit(source: Side, target: Side, start: int, stop: int, offset: int) -> np.ndarray:
    """For source lines `start` to `stop`, the evidence that line + `offset` translates each."""
    first = max(start, -offset)
    last = min(stop, len(target.lengths) - offset)
    fit = np.zeros(stop - start, dtype=np.float32)
    if first >= last:
        return fit
    here = slice(first, last)
    there = slice(first + offset, last + offset)
    x = source.standard[here]
    y = target.standard[there]
    ratio = np.zeros_like(x)
    for share, correlation in CORRELATIONS:
        ratio += share * _likelihood_ratio(x, y, correlation)
    narrow = ~(source.wide[here] & target.wide[there])
    ratio[narrow] = _likelihood_ratio(x[narrow], y[narrow], NARROW_CORRELATION)
    ratio[~(source.varied[here] & target.varied[there])] = 1
    for mark in range(len(MARKS)):
        alike = source.marks[mark][here] == target.marks[mark][there]
        chance = np.maximum(source.mark_shares[mark][here], target.mark_shares[mark][there])
        ratio *= 1 - MARK_KEPT + MARK_KEPT * alike / chance
    fit[first - start : last - start] = np.log(ratio) * (source.filled[here] & target.filled[there])
    return fit


def length_correlation(source: Side, target: Side, lines: np.ndarray, offset: int = 0) -> float:
    """The correlation of the lengths of these source lines with those `offset` further on."""
    lines = lines[(lines + offset >= 0) & (lines + offset < len(target.lengths))]
    lines = lines[source.filled[lines] & target.filled[lines + offset]]
    x = source.log_lengths[lines]
    y = target.log_lengths[lines + offset]
    if len(lines) < 2 or x.std() == 0 or y.std() == 0:
        return 0.0
    return float(np.corrcoef(x, y)[0, 1])
