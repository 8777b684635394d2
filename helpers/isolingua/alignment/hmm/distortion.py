"""The HMM's distortion model: how far the alignment jumps from one word to the next.

A near jump has the weight `weights[distance + MAX_BACKWARD]`. Every jump, near or far, also gets an
equal share of `weights[UNIFORM_JUMP]`. So a cell costs the same in a sentence of any length.
"""

from typing import NamedTuple

import numpy as np

MAX_BACKWARD = 7  # near jumps run from -7 to 8
NEAR_JUMPS = 16  # their number, which fills the processor's vector registers exactly
UNIFORM_JUMP = NEAR_JUMPS  # the index of the weight that all positions share
JUMP_KINDS = NEAR_JUMPS + 1
BOUNDARY = 0  # the word class of a sentence's start and end

# The weights before any training. Most often the next word is translated by the next word.
_BACKWARD = (0.004, 0.005, 0.007, 0.01, 0.02, 0.03, 0.05)
_STAY = 0.2
_FORWARD = (0.5, 0.1, 0.05, 0.025, 0.015, 0.01, 0.006, 0.004)
_FAR = 0.12
DEFAULT_JUMPS = np.array([*_BACKWARD, _STAY, *_FORWARD, _FAR], np.float32)
# With uniform jumps alone, the HMM is IBM Model 1.
MODEL_1_JUMPS = np.eye(JUMP_KINDS, dtype=np.float32)[UNIFORM_JUMP]

PRIOR_JUMPS = 40.0  # how many jumps of its own a class needs to outweigh the average


class Distortion(NamedTuple):
    """Jump weights by word class. Each array has a row of `JUMP_KINDS` weights for each class.

    A step's weights are `onto[class of its word] * after[class of the previous word]`.
    """

    onto: np.ndarray
    after: np.ndarray


def fixed_distortion(weights: np.ndarray, classes: int) -> Distortion:
    """Give every word class the same jump weights."""
    return Distortion(np.tile(weights, (classes, 1)), np.ones((classes, JUMP_KINDS), np.float32))


def estimate_distortion(counts: np.ndarray) -> Distortion:
    """Estimate jump weights from the expected jumps onto and after each class (the M-step).

    Each class is smoothed towards the average. An article, say, learns that the word after it often
    stays on the same word of a language that has no articles.
    """
    average = counts[0].sum(axis=0, dtype=np.float64) + PRIOR_JUMPS * DEFAULT_JUMPS
    average /= average.sum()
    onto, after = counts + PRIOR_JUMPS * average
    onto /= onto.sum(axis=1, keepdims=True)
    after /= after.sum(axis=1, keepdims=True)
    return Distortion(onto.astype(np.float32), (after / average).astype(np.float32))
