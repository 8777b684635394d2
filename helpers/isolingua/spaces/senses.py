"""The ways to split a word into senses: `methods/senses.py`, with input checks."""

import unicodedata
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

import numpy as np

from isolingua.arguments import as_strings, require_at_least, type_checked
from isolingua.errors import InputError
from isolingua.methods import senses
from isolingua.spaces.matrices import as_finite_rows

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

# Enough to tell "hart" from "schwer", and few enough to join "schwer" and "schwere".
STEM_LETTERS = 4


@type_checked
def knee_senses(x: "ArrayLike", seed: int | None = 0) -> np.ndarray:
    """Split a word into senses as the paper does: by k-means, with k at the inertia's knee.

    Args:
        x: One row for each occurrence of the word.
        seed: The seed of k-means.

    Returns:
        The sense of each occurrence, numbered from 0 for the largest. All are 0 if the word is not
        split.

    Example:
        >>> il.knee_senses([[0, 9], [0, 8], [9, 0], [8, 0], [9, 1]]).tolist()
        [1, 1, 0, 0, 0]
    """
    require_at_least("seed", seed, 0)
    return senses.knee_senses(as_finite_rows(x), seed)


@type_checked
def translation_senses(
    x: "ArrayLike", translations: Iterable[str], seed: int | None = 0
) -> np.ndarray:
    """Split a word into senses, keeping apart only the clusters that are translated differently.

    Fine clusters with the same most frequent translation are merged. A merged group stays apart
    from the largest only if Fisher's exact test on their two translations gives p < 0.01.

    Args:
        x: One row for each occurrence of the word.
        translations: The word that each is linked to. Only its first four letters count, without
            accents, so that inflected forms count as one.
        seed: The seed of k-means.

    Returns:
        The sense of each occurrence, numbered from 0 for the largest. All are 0 if the word is not
        split.

    Example:
        >>> x = [[9, 0]] * 7 + [[0, 9]] * 5
        >>> il.translation_senses(x, ["schwer"] * 7 + ["hart"] * 5).tolist()
        [0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1]
        >>> il.translation_senses(x, ["schwer"] * 7 + ["schwere"] * 5).tolist()
        [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]
    """
    require_at_least("seed", seed, 0)
    x = as_finite_rows(x)
    stems = np.array([_stem(word) for word in as_strings("translations", translations)])
    if len(stems) != len(x):
        raise InputError(f"{len(x):,} vectors need as many translations, not {len(stems):,}")
    return senses.translation_senses(x, stems, seed)


def _stem(word: str) -> str:
    """Cut a word to its first letters, without accents."""
    decomposed = unicodedata.normalize("NFD", word)
    letters = [letter for letter in decomposed if not unicodedata.combining(letter)]
    return "".join(letters[:STEM_LETTERS])


# Each takes the vectors of a word's occurrences, their translations and a seed.
SENSE_METHODS: dict[str, Callable[[np.ndarray, list[str], int], np.ndarray]] = {
    "knee": lambda x, _translations, seed: knee_senses(x, seed),
    "translations": translation_senses,
}
