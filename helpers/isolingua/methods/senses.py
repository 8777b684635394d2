"""Senses: clusters of one word's contextual vectors (Xu and Koehn 2021, section 3.3).

k-means splits the occurrences u into k clusters with centres c, so as to lower the inertia

    I(k) = Σ_u min_c ‖u − c‖²

The inertia falls as k grows, so it cannot choose k by itself. The paper takes the knee of its
curve. `translation_senses` is this book's alternative, which lets the word's links decide.
"""

import warnings
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from kneed import KneeLocator
from scipy.stats import fisher_exact
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

# The authors' code tries k from 1 to 7.
MAX_SENSES = 7
# A cluster is named by its most frequent translation, which takes a few occurrences to tell.
OCCURRENCES_PER_CLUSTER = 5
# Stricter than the usual 0.05, since each of hundreds of words is tested several times.
SIGNIFICANCE_LEVEL = 0.01
# An inertia below this is rounding error: all the occurrences have one vector.
ZERO_INERTIA = 1e-9


def knee(inertias: Sequence[float]) -> int:
    """Return the k after which I(1), I(2), ... stops falling fast, or 1 if there is none.

    With both axes scaled to run from 0 to 1, a knee is a point where the curve lies farthest below
    the straight line between its ends.

    Example:
        >>> knee([100, 55, 12, 10, 9, 8, 7])
        3
        >>> knee([70, 60, 50, 40, 30, 20, 10])
        1

    Reference:
        Satopää et al. (2011), "Finding a 'kneedle' in a haystack".
    """
    if len(inertias) < 3 or inertias[0] < ZERO_INERTIA:
        return 1
    cluster_counts = range(1, len(inertias) + 1)
    locator = KneeLocator(cluster_counts, inertias, curve="convex", direction="decreasing")
    return int(locator.knee or 1)


def knee_senses(occurrences: np.ndarray, seed: int | None = 0) -> np.ndarray:
    """Cluster a word's occurrences by k-means, with k at the knee of the inertia.

    Returns the sense of each row, numbered from 0 for the largest.

    Example:
        >>> money = np.random.default_rng(0).normal([9, 0], 0.1, size=(5, 2))
        >>> river = np.random.default_rng(1).normal([0, 9], 0.1, size=(3, 2))
        >>> knee_senses(np.vstack([river, money])).tolist()
        [1, 1, 1, 0, 0, 0, 0, 0]
    """
    points = _drop_empty_dimensions(occurrences)
    largest_k = min(MAX_SENSES, len(points))
    clusterings = [_kmeans(points, k, seed) for k in range(1, largest_k + 1)]
    k = knee([clustering.inertia_ for clustering in clusterings])
    return _number_by_size(clusterings[k - 1].labels_)


def translation_senses(
    occurrences: np.ndarray, translations: np.ndarray, seed: int | None = 0
) -> np.ndarray:
    """Cluster a word's occurrences finely, then merge the clusters that are translated alike.

    Clusters with the same most frequent translation form a group. A group stays apart from the
    largest only if Fisher's exact test finds that they use their two translations differently.
    Returns the sense of each row, numbered from 0 for the largest.

    Example:
        >>> occurrences = np.repeat([[9.0, 0], [0, 9]], [7, 5], axis=0)
        >>> translation_senses(occurrences, np.array(["bank"] * 7 + ["ufer"] * 5)).tolist()
        [0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1]
        >>> translation_senses(occurrences, np.array(["bank"] * 12)).tolist()
        [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]
    """
    k = min(MAX_SENSES, max(len(occurrences) // OCCURRENCES_PER_CLUSTER, 1))
    clusters = _kmeans(_drop_empty_dimensions(occurrences), k, seed).labels_

    names = {cluster: most_frequent(translations[clusters == cluster]) for cluster in set(clusters)}
    groups = np.array([names[cluster] for cluster in clusters])
    largest = most_frequent(groups)
    senses = groups.copy()
    for group in set(groups) - {largest}:
        if not _are_translated_differently(groups, translations, largest, group):
            senses[groups == group] = largest
    return _number_by_size(senses)


def most_frequent(words: Iterable[str]) -> str:
    """Return the most frequent word; in a tie, the one that comes first."""
    word, _ = Counter(words).most_common(1)[0]
    return word


def _are_translated_differently(
    groups: np.ndarray, translations: np.ndarray, first: str, second: str
) -> bool:
    """Run Fisher's exact test on two groups and the two translations that name them."""
    table = []
    for group in (first, second):
        linked = translations[groups == group]
        table.append([np.sum(linked == first), np.sum(linked == second)])
    return fisher_exact(table).pvalue < SIGNIFICANCE_LEVEL


def _kmeans(points: np.ndarray, k: int, seed: int | None) -> KMeans:
    """Run k-means from three starts, and keep the lowest inertia."""
    with warnings.catch_warnings():
        # Repeated sentences give repeated vectors, so there may be fewer than k distinct points.
        warnings.simplefilter("ignore", ConvergenceWarning)
        return KMeans(k, n_init=3, random_state=seed).fit(points)


def _drop_empty_dimensions(x: np.ndarray) -> np.ndarray:
    """Rotate n rows into n dimensions. Their distances stay the same, and k-means is quicker."""
    rows, width = x.shape
    if rows >= width:
        return x
    return np.transpose(np.linalg.qr(x.T.astype(float), mode="r"))


def _number_by_size(clusters: np.ndarray) -> np.ndarray:
    """Renumber the clusters from 0, largest first."""
    _, numbers, sizes = np.unique(clusters, return_inverse=True, return_counts=True)
    largest_first = np.argsort(-sizes, kind="stable")
    ranks = np.argsort(largest_first)
    return ranks[numbers]
