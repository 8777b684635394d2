"""The weights of the HMM's jumps: fixed ones, and ones learned for each class of words."""

import numpy as np

from isolingua.alignment.forward_backward import ANYWHERE, KINDS, Jumps

# Most often the next word is translated by the next word.
_BACKWARD = (0.004, 0.005, 0.007, 0.01, 0.02, 0.03, 0.05)
_STAY = 0.2
_FORWARD = (0.5, 0.1, 0.05, 0.025, 0.015, 0.01, 0.006, 0.004)
_FAR = 0.12
USUAL = np.array([*_BACKWARD, _STAY, *_FORWARD, _FAR], np.float32)
# With no regard to order, the HMM is IBM Model 1.
UNORDERED = np.eye(KINDS, dtype=np.float32)[ANYWHERE]

PRIOR_JUMPS = 40.0  # how many jumps of its own a class needs to outweigh the average


def fixed_jumps(weights: np.ndarray, classes: int) -> Jumps:
    """The same weights for every word."""
    return Jumps(np.tile(weights, (classes, 1)), np.ones((classes, KINDS), np.float32))


def learned_jumps(counts: np.ndarray) -> Jumps:
    """Weights from the expected jumps onto and after each class, as `infer` counts them.

    An article, say, learns that the word after it often stays on the same word of a language that
    has no articles. A class with no counts gets the average.
    """
    average = counts[0].sum(axis=0, dtype=np.float64) + PRIOR_JUMPS * USUAL
    average /= average.sum()
    onto, after = counts + PRIOR_JUMPS * average
    onto /= onto.sum(axis=1, keepdims=True)
    after /= after.sum(axis=1, keepdims=True)
    return Jumps(onto.astype(np.float32), (after / average).astype(np.float32))
