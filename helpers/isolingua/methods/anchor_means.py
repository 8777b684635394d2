"""Anchors: the mean of a word's contextual vectors (Xu and Koehn 2021, sections 3.2 and 3.3).

An encoder gives a word another vector in every sentence. A link joins one such occurrence to an
occurrence in the translation, so it is a pair of vectors (u, v), each scaled to unit norm (section
4.1). With L_i the links of word i,

    x_i = (1 / |L_i|) Σ_{(u, v) in L_i} u        y_i = (1 / |L_i|) Σ_{(u, v) in L_i} v

Row i of X and row i of Y are then a translation pair, though no dictionary was used. For sense
anchors, L_i is the links of one sense (see `senses.py`).
"""

import numpy as np
from scipy.sparse import csr_array


def sum_by_group(vectors: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Add up the vectors of each group. `groups` gives each row's group, numbered from 0.

    Sums from several batches can be added, so a corpus never has to be in memory at once.

    Example:
        >>> sum_by_group(np.array([[1.0, 0], [0, 1], [3, 2]]), np.array([0, 1, 0])).tolist()
        [[4.0, 2.0], [0.0, 1.0]]
    """
    ones = np.ones(len(groups), vectors.dtype)
    membership = csr_array((ones, (groups, np.arange(len(groups)))))
    return membership @ vectors


def anchor_means(vectors: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Average the occurrence vectors of each word or sense into its anchor.

    `groups` gives the word or sense of each row, numbered from 0 with no gaps.

    Example:
        Two links of "river" and one of "bank", with the vectors at their two ends:

        >>> words = np.array([0, 0, 1])
        >>> anchor_means(np.array([[1.0, 0], [0, 1], [-1, 0]]), words).tolist()  # X
        [[0.5, 0.5], [-1.0, 0.0]]
        >>> anchor_means(np.array([[0.0, 1], [-1, 0], [0, -1]]), words).tolist()  # Y
        [[-0.5, 0.5], [0.0, -1.0]]

    Reference:
        Xu and Koehn (2021), "Cross-lingual BERT contextual embedding space mapping with isotropic
        and isometric conditions".
    """
    occurrences = np.bincount(groups)
    means = sum_by_group(vectors, groups) / occurrences[:, None]
    return means.astype(vectors.dtype)
