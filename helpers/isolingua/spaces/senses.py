"""Split the occurrences of one word into senses."""

import unicodedata
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np
from kneed import KneeLocator
from scipy.stats import fisher_exact
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from isolingua.arguments import type_checked
from isolingua.errors import InputError
from isolingua.spaces.inputs import as_strings, require_at_least
from isolingua.spaces.normalization import as_rows

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

MAX_SENSES = 7
OCCURRENCES_A_CLUSTER = 5  # the fewest, on average, when clusters are told apart by translations
STEM_LETTERS = 4
MAX_P = 0.01


def kmeans(x: np.ndarray, k: int, seed: int | None) -> KMeans:
    require_at_least("seed", seed, 0)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # repeated sentences repeat vectors
        return KMeans(k, n_init=3, random_state=seed).fit(x)


def _in_row_space(x: np.ndarray) -> np.ndarray:
    """The same distances in no more dimensions than there are rows, which is quicker."""
    rows, width = x.shape
    if rows >= width:
        return x
    return np.transpose(np.linalg.qr(x.T.astype(float), mode="r"))


def clusterings(x: np.ndarray, seed: int | None = 0) -> list[KMeans]:
    """k-means for k = 1, 2, ... up to seven."""
    points = _in_row_space(x)
    most = min(MAX_SENSES, len(points))
    return [kmeans(points, k, seed) for k in range(1, most + 1)]


def knee(inertias: Sequence[float]) -> int:
    """The k at which the inertia stops falling fast (Satopää et al. 2011); 1 if there is none."""
    if len(inertias) < 3 or inertias[0] < 1e-9:
        return 1
    cluster_counts = range(1, len(inertias) + 1)
    locator = KneeLocator(cluster_counts, inertias, curve="convex", direction="decreasing")
    return int(locator.knee or 1)


def by_size(clusters: np.ndarray) -> np.ndarray:
    """Renumber the clusters from 0, largest first."""
    _, numbers, sizes = np.unique(clusters, return_inverse=True, return_counts=True)
    largest_first = np.argsort(-sizes, kind="stable")
    ranks = np.argsort(largest_first)
    return ranks[numbers]


@type_checked
def knee_senses(x: "ArrayLike", seed: int | None = 0) -> np.ndarray:
    """The paper's method: k-means, with as many clusters as at the knee of the inertia.

    `x` has a row for each occurrence of one word. The result is the sense of each, numbered from 0
    for the largest; all 0 if the word is not split.
    """
    fits = clusterings(as_rows(x), seed)
    k = knee([fit.inertia_ for fit in fits])
    return by_size(fits[k - 1].labels_)


def stem(word: str) -> str:
    """The first letters without accents: a rough way to tell inflection from another word."""
    decomposed = unicodedata.normalize("NFD", word)
    letters = [letter for letter in decomposed if not unicodedata.combining(letter)]
    return "".join(letters[:STEM_LETTERS])


def most_frequent(words: Iterable[str]) -> str:
    """Of equals, the one that comes first."""
    word, _ = Counter(words).most_common(1)[0]
    return word


def _translated_differently(groups: np.ndarray, stems: np.ndarray, first: str, second: str) -> bool:
    """Fisher's exact test of two groups against the two stems that they are named after."""
    table = []
    for group in (first, second):
        group_stems = stems[groups == group]
        table.append([np.sum(group_stems == first), np.sum(group_stems == second)])
    return fisher_exact(table).pvalue < MAX_P


@type_checked
def translation_senses(
    x: "ArrayLike", translations: Iterable[str], seed: int | None = 0
) -> np.ndarray:
    """Cluster finely, then keep apart only the clusters that are translated differently.

    `x` has a row for each occurrence of one word, and `translations` the word that each is linked
    to. The result is as that of `knee_senses`.

    Clusters with the same most frequent stem are merged. A merged group stays apart from the
    largest only if Fisher's exact test on the two stems gives p < 0.01.
    """
    x = as_rows(x)
    stems = np.array([stem(word) for word in as_strings("translations", translations)])
    if len(stems) != len(x):
        raise InputError(f"{len(x):,} vectors need as many translations, not {len(stems):,}")
    k = min(MAX_SENSES, max(len(x) // OCCURRENCES_A_CLUSTER, 1))
    clusters = kmeans(_in_row_space(x), k, seed).labels_

    stem_of = {cluster: most_frequent(stems[clusters == cluster]) for cluster in set(clusters)}
    groups = np.array([stem_of[cluster] for cluster in clusters])
    largest = most_frequent(groups)
    senses = groups.copy()
    for group in set(groups) - {largest}:
        if not _translated_differently(groups, stems, largest, group):
            senses[groups == group] = largest
    return by_size(senses)


def _knee_senses_alone(x: np.ndarray, _translations: list[str], seed: int) -> np.ndarray:
    return knee_senses(x, seed)


# Each takes the vectors of a word's occurrences, their translations and a seed.
SENSE_METHODS: dict[str, Callable[[np.ndarray, list[str], int], np.ndarray]] = {
    "knee": _knee_senses_alone,
    "translations": translation_senses,
}
