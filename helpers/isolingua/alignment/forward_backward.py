"""The hidden Markov model of word order (Vogel, Ney and Tillmann 1996), in one direction.

The words of one sentence are produced in turn, each by a word of the other sentence, which is the
hidden state. With n such words, the places are 0 (the start), 1 to n, and n + 1 (the end). At each
step the model either stays where it is and lets the null word produce, or jumps to a word. After
the last word it jumps to the end.

A jump's weight is `weights[distance + BACK]` if it is near, plus an equal share of
`weights[ANYWHERE]` whatever its distance. So a cell costs the same in a sentence of any length.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from isolingua.alignment.bitext import Grid

BACK = 7  # near jumps run from -7 to 8
NEAR = 16  # their number, which is a whole number of the processor's vectors
ANYWHERE = NEAR
KINDS = NEAR + 1
NULL_PROBABILITY = 0.1
BOUNDARY = 0  # the word class of a sentence's start and end

_MARGIN = NEAR - BACK - 1  # zeros on either side of the places, so that no jump leaves the array
_FAST = {"reassoc", "contract", "arcp", "nsz"}


class Jumps(NamedTuple):
    """A step's weights are `onto` for the class of its word times `after` for the last word's."""

    onto: np.ndarray  # a row of KINDS a class
    after: np.ndarray


@njit(cache=True, nogil=True, fastmath=_FAST)
def _correlate(values: np.ndarray, weights: np.ndarray, floor: float, sums: np.ndarray) -> None:
    """`sums[i] = floor + weights @ values[i : i + NEAR]`."""
    for i in range(len(sums)):
        total = np.float32(floor)
        for k in range(NEAR):
            total += weights[k] * values[np.uint64(i + k)]
        sums[i] = total


@njit(cache=True, nogil=True, fastmath=_FAST, error_model="numpy")
def forward_backward(scores: np.ndarray, weights: np.ndarray, counts: np.ndarray) -> None:
    """Replace `scores` by the posteriors, and fill `counts` with the expected jumps.

    `scores[j, i]` is how many times likelier word i is to produce word j than the null word is.
    `weights` and `counts` have a row for each j, and one for the jump to the end.
    """
    m, n = scores.shape
    padded = n + 2 + 2 * _MARGIN
    null = np.float32(NULL_PROBABILITY)
    not_null = np.float32(1 - NULL_PROBABILITY)
    reachable = np.zeros(padded, np.float32)
    reachable[_MARGIN : _MARGIN + n + 1] = 1
    shares = np.empty((m + 1, n + 1), np.float32)  # 1 / the weight of all the jumps from a place
    leaving = np.zeros((m + 1, padded), np.float32)  # the forward probability times that share
    arrived = np.empty((m + 1, n + 1), np.float32)  # the probability of landing on place i + 1
    scales = np.empty(m + 1, np.float32)
    mirrored = np.empty(NEAR, np.float32)

    alpha = np.zeros(n + 1, np.float32)
    alpha[0] = 1
    for j in range(m + 1):
        _correlate(reachable, weights[j], weights[j, ANYWHERE], shares[j])
        mass = np.float32(0)
        for i in range(n + 1):
            shares[j, i] = np.float32(1) / shares[j, i]
            leaving[j, _MARGIN + i] = alpha[i] * shares[j, i]
            mass += leaving[j, _MARGIN + i]
        for k in range(NEAR):
            mirrored[k] = weights[j, NEAR - 1 - k]
        _correlate(leaving[j, 1:], mirrored, mass * weights[j, ANYWHERE] / (n + 1), arrived[j])
        if j == m:
            break
        total = null
        for i in range(n):
            scores[j, i] *= not_null
            arrived[j, i] *= scores[j, i]
            total += arrived[j, i]
        scale = np.float32(1) / total
        scales[j] = scale
        alpha[0] *= null * scale
        for i in range(n):
            alpha[i + 1] = (alpha[i + 1] * null + arrived[j, i]) * scale

    beta = np.zeros(n + 1, np.float32)
    landing = np.zeros(padded, np.float32)  # the backward probability of landing on place i + 1
    onward = np.empty(n + 1, np.float32)
    for j in range(m, -1, -1):
        if j == m:
            staying = np.float32(0)
            landing[_MARGIN + n] = 1 / arrived[m, n]
            mass = landing[_MARGIN + n]
        else:
            scale = scales[j]
            staying = null * scale
            landing[_MARGIN + n] = 0
            mass = np.float32(0)
            for i in range(n):
                landing[_MARGIN + i] = beta[i + 1] * scale * scores[j, i]
                scores[j, i] = beta[i + 1] * scale * arrived[j, i]
                mass += landing[_MARGIN + i]
        far = mass * weights[j, ANYWHERE] / np.float32(n + 1)
        _correlate(landing, weights[j], far, onward)
        mass = np.float32(0)
        for i in range(n + 1):
            beta[i] = beta[i] * staying + onward[i] * shares[j, i]
            mass += leaving[j, _MARGIN + i]
        counts[j, ANYWHERE] = mass * far
        for k in range(NEAR):
            total = np.float32(0)
            for i in range(n + 1):
                total += leaving[j, _MARGIN + i] * landing[np.uint64(i + k)]
            counts[j, k] = total * weights[j, k]


@njit(cache=True, nogil=True)
def _transpose(matrix: np.ndarray, transposed: np.ndarray) -> None:
    for row in range(matrix.shape[0]):
        for column in range(matrix.shape[1]):
            transposed[column, row] = matrix[row, column]


@njit(cache=True, nogil=True, fastmath=_FAST, error_model="numpy")
def infer(
    cells: np.ndarray, grid: Grid, forward: bool, classes: np.ndarray, jumps: Jumps
) -> np.ndarray:
    """Run `forward_backward` on every pair of a block, in place.

    `classes` belongs to the words that are produced: the target's if `forward`, else the source's.
    Returns the expected jumps onto and after each class.
    """
    totals = np.zeros((2, len(jumps.onto), KINDS), np.float32)
    offsets = grid.target if forward else grid.source
    for pair in range(len(grid.cells) - 1):
        n = grid.source[pair + 1] - grid.source[pair]
        m = grid.target[pair + 1] - grid.target[pair]
        if n == 0:
            continue
        steps = (m if forward else n) + 1
        framed = np.full(steps + 1, BOUNDARY, np.uint32)
        weights = np.empty((steps, KINDS), np.float32)
        counts = np.empty((steps, KINDS), np.float32)
        for j in range(steps - 1):
            framed[j + 1] = classes[offsets[pair] + j]
        for j in range(steps):
            for kind in range(KINDS):
                weights[j, kind] = jumps.onto[framed[j + 1], kind] * jumps.after[framed[j], kind]

        scores = cells[grid.cells[pair] : grid.cells[pair + 1]].reshape(n, m)
        if forward:
            by_target = np.empty((m, n), np.float32)
            _transpose(scores, by_target)
            forward_backward(by_target, weights, counts)
            _transpose(by_target, scores)
        else:
            forward_backward(scores, weights, counts)

        for j in range(steps):
            for kind in range(KINDS):
                totals[0, framed[j + 1], kind] += counts[j, kind]
                totals[1, framed[j], kind] += counts[j, kind]
    return totals
