"""The forward-backward algorithm for the HMM alignment model (Vogel, Ney and Tillmann 1996).

The m words of one sentence are emitted in turn, each by a word of the other sentence, whose
position is the hidden state. With n such words, the states are 0 (the start), 1 to n, and n + 1
(the end). At each step the model either keeps its state and lets the null word emit, or jumps to a
word. After the last word it jumps to the end. `distortion.py` describes the jumps' weights.
"""

import numpy as np
from numba import njit

from isolingua.alignment.bitext import PairOffsets
from isolingua.alignment.hmm.distortion import (
    BOUNDARY,
    JUMP_KINDS,
    MAX_BACKWARD,
    NEAR_JUMPS,
    UNIFORM_JUMP,
    Distortion,
)

NULL_PROBABILITY = 0.1  # that the null word emits the next word

# Zeros on either side of the states, so that no jump leaves the array.
_MARGIN = NEAR_JUMPS - MAX_BACKWARD - 1
# These let the compiler reorder sums, and so vectorize them.
_FAST_MATH = {"reassoc", "contract", "arcp", "nsz"}
# A function with these flags that another calls must be inlined. Otherwise numba keeps two copies
# of it that round differently, and runs one just after compiling and the other from its cache.


@njit(cache=True, nogil=True, fastmath=_FAST_MATH, forceinline=True)
def _correlate(values: np.ndarray, weights: np.ndarray, floor: float, sums: np.ndarray) -> None:
    """Set `sums[i] = floor + weights @ values[i : i + NEAR_JUMPS]`."""
    for i in range(len(sums)):
        total = np.float32(floor)
        for k in range(NEAR_JUMPS):
            total += weights[k] * values[np.uint64(i + k)]
        sums[i] = total


@njit(cache=True, nogil=True, fastmath=_FAST_MATH, error_model="numpy", forceinline=True)
def forward_backward(scores: np.ndarray, weights: np.ndarray, counts: np.ndarray) -> None:
    """Replace one pair's `scores` by the posteriors, and fill `counts` with the expected jumps.

    `scores[j, i]` is the probability that word i emits word j, over that of the null word doing so.
    `weights` and `counts` have a row for each j, and one for the jump to the end.
    """
    m, n = scores.shape
    padded = n + 2 + 2 * _MARGIN
    null = np.float32(NULL_PROBABILITY)
    not_null = np.float32(1 - NULL_PROBABILITY)
    reachable = np.zeros(padded, np.float32)
    reachable[_MARGIN : _MARGIN + n + 1] = 1
    normalizers = np.empty((m + 1, n + 1), np.float32)  # 1 / the weight of all jumps from a state
    leaving = np.zeros((m + 1, padded), np.float32)  # the forward probability times that
    arrived = np.empty((m + 1, n + 1), np.float32)  # the probability of landing on state i + 1
    scales = np.empty(m + 1, np.float32)
    mirrored = np.empty(NEAR_JUMPS, np.float32)

    # The forward pass, with alpha rescaled at each step so that it cannot underflow.
    alpha = np.zeros(n + 1, np.float32)
    alpha[0] = 1
    for j in range(m + 1):
        _correlate(reachable, weights[j], weights[j, UNIFORM_JUMP], normalizers[j])
        mass = np.float32(0)
        for i in range(n + 1):
            normalizers[j, i] = np.float32(1) / normalizers[j, i]
            leaving[j, _MARGIN + i] = alpha[i] * normalizers[j, i]
            mass += leaving[j, _MARGIN + i]
        for k in range(NEAR_JUMPS):
            mirrored[k] = weights[j, NEAR_JUMPS - 1 - k]
        _correlate(leaving[j, 1:], mirrored, mass * weights[j, UNIFORM_JUMP] / (n + 1), arrived[j])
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

    # The backward pass, which also yields the posteriors and the expected jumps.
    beta = np.zeros(n + 1, np.float32)
    landing = np.zeros(padded, np.float32)  # the backward probability of landing on state i + 1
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
        far = mass * weights[j, UNIFORM_JUMP] / np.float32(n + 1)
        _correlate(landing, weights[j], far, onward)
        mass = np.float32(0)
        for i in range(n + 1):
            beta[i] = beta[i] * staying + onward[i] * normalizers[j, i]
            mass += leaving[j, _MARGIN + i]
        counts[j, UNIFORM_JUMP] = mass * far
        for k in range(NEAR_JUMPS):
            total = np.float32(0)
            for i in range(n + 1):
                total += leaving[j, _MARGIN + i] * landing[np.uint64(i + k)]
            counts[j, k] = total * weights[j, k]


@njit(cache=True, nogil=True)
def _transpose(matrix: np.ndarray, transposed: np.ndarray) -> None:
    for row in range(matrix.shape[0]):
        for column in range(matrix.shape[1]):
            transposed[column, row] = matrix[row, column]


@njit(cache=True, nogil=True, fastmath=_FAST_MATH, error_model="numpy")
def forward_backward_block(
    cells: np.ndarray,
    offsets: PairOffsets,
    forward: bool,
    classes: np.ndarray,
    distortion: Distortion,
) -> np.ndarray:
    """Run `forward_backward` on every pair of a block, replacing `cells` by their posteriors.

    `classes` has the class of each emitted token: the target's if `forward`, else the source's.
    Return the expected jumps onto each class and after each class, stacked.
    """
    totals = np.zeros((2, len(distortion.onto), JUMP_KINDS), np.float32)
    starts = offsets.target if forward else offsets.source
    for pair in range(len(offsets.cells) - 1):
        n = offsets.source[pair + 1] - offsets.source[pair]
        m = offsets.target[pair + 1] - offsets.target[pair]
        if n == 0:
            continue
        steps = (m if forward else n) + 1
        step_classes = np.full(steps + 1, BOUNDARY, np.uint32)
        weights = np.empty((steps, JUMP_KINDS), np.float32)
        counts = np.empty((steps, JUMP_KINDS), np.float32)
        for j in range(steps - 1):
            step_classes[j + 1] = classes[starts[pair] + j]
        for j in range(steps):
            for kind in range(JUMP_KINDS):
                weights[j, kind] = (
                    distortion.onto[step_classes[j + 1], kind]
                    * distortion.after[step_classes[j], kind]
                )

        scores = cells[offsets.cells[pair] : offsets.cells[pair + 1]].reshape(n, m)
        if forward:
            by_target = np.empty((m, n), np.float32)
            _transpose(scores, by_target)
            forward_backward(by_target, weights, counts)
            _transpose(by_target, scores)
        else:
            forward_backward(scores, weights, counts)

        for j in range(steps):
            for kind in range(JUMP_KINDS):
                totals[0, step_classes[j + 1], kind] += counts[j, kind]
                totals[1, step_classes[j], kind] += counts[j, kind]
    return totals
