"""Split the occurrences of one word into senses."""

import unicodedata
import warnings
from collections import Counter
from collections.abc import Sequence

import numpy as np
from kneed import KneeLocator
from scipy.stats import fisher_exact
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

MAX_SENSES = 7
STEM_LETTERS = 4
MAX_P = 0.01


def kmeans(x: np.ndarray, k: int, seed: int) -> KMeans:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # repeated sentences repeat vectors
        return KMeans(k, n_init=3, random_state=seed).fit(x)


def _in_own_span(x: np.ndarray) -> np.ndarray:
    """The same distances in no more dimensions than there are rows, which is quicker."""
    return np.transpose(np.linalg.qr(x.T.astype(float), mode="r")) if len(x) < x.shape[1] else x


def clusterings(x: np.ndarray, seed: int = 0) -> list[KMeans]:
    """k-means for k = 1, 2, ... up to seven."""
    x = _in_own_span(x)
    return [kmeans(x, k, seed) for k in range(1, min(MAX_SENSES, len(x)) + 1)]


def knee(inertias: Sequence[float]) -> int:
    """The k at which the inertia stops falling fast (Satopää et al. 2011); 1 if there is none."""
    if len(inertias) < 3 or inertias[0] < 1e-9:
        return 1
    ks = range(1, len(inertias) + 1)
    return int(KneeLocator(ks, inertias, curve="convex", direction="decreasing").knee or 1)


def by_size(clusters: np.ndarray) -> np.ndarray:
    """Renumber the clusters from 0, largest first."""
    _, inverse, sizes = np.unique(clusters, return_inverse=True, return_counts=True)
    return np.argsort(np.argsort(-sizes, kind="stable"))[inverse]


def knee_senses(x: np.ndarray, seed: int = 0) -> np.ndarray:
    """The paper's method: each occurrence's cluster, at the knee of the inertia."""
    fits = clusterings(x, seed)
    return by_size(fits[knee([fit.inertia_ for fit in fits]) - 1].labels_)


def stem(word: str) -> str:
    """The first letters without accents: a rough way to tell inflection from another word."""
    letters = (c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))
    return "".join(letters)[:STEM_LETTERS]


def translation_senses(x: np.ndarray, translations: Sequence[str], seed: int = 0) -> np.ndarray:
    """Cluster finely, then keep apart only the clusters that are translated differently.

    Clusters with the same most frequent stem are merged. A merged group stays apart from the
    largest only if Fisher's exact test on the two stems gives p < 0.01.
    """
    clusters = kmeans(_in_own_span(x), min(MAX_SENSES, max(len(x) // 5, 1)), seed).labels_
    stems = np.array([stem(word) for word in translations])
    usual = {c: Counter(stems[clusters == c]).most_common(1)[0][0] for c in set(clusters)}
    groups = np.array([usual[cluster] for cluster in clusters])
    main, *others = (name for name, _ in Counter(groups).most_common())
    merged = groups.copy()
    for other in others:
        table = [
            [np.sum((groups == g) & (stems == s)) for s in (main, other)] for g in (main, other)
        ]
        if fisher_exact(table).pvalue >= MAX_P:
            merged[groups == other] = main
    return by_size(merged)
