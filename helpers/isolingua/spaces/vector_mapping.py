"""A mapping between two sets of static vectors, which needs no parallel text."""

import zlib
from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from isolingua.arguments import as_strings, require_at_least, type_checked
from isolingua.compute.cache import digest
from isolingua.errors import InputError
from isolingua.methods.normalization import unit
from isolingua.methods.procrustes import procrustes
from isolingua.methods.refinement import mutual_neighbours
from isolingua.spaces.anchors import unlinked_anchors
from isolingua.spaces.direction import require_direction
from isolingua.spaces.mapping import FEWEST_ANCHORS, as_dictionary, excluded_words, fit_spaces
from isolingua.spaces.mapping_methods import Spaces, checked_strength
from isolingua.spaces.matrices import as_matrix, require_nonzero
from isolingua.spaces.normalization import means_per_round, normalize
from isolingua.spaces.space_map import FitInputs, SpaceMap, is_underdetermined
from isolingua.spaces.user_functions import FitFunction
from isolingua.spaces.word_rules import WordRules, keyed_dictionary
from isolingua.text.vectors import Vectors

# These rounds replace the noisy seeds of words spelt alike, and add to seeds that are too few.
DEFAULT_REFINEMENTS = 5


@type_checked
def map_vectors(
    source: Vectors,
    target: Vectors,
    dictionary: Mapping[str, Iterable[str]] | None = None,
    *,
    exclude: Iterable[str] = (),
    refinements: int | None = None,
    frequent: int = 10_000,
    iterations: int = 5,
    method: str | FitFunction = "procrustes",
    strength: float | None = None,
) -> SpaceMap:
    """Map two languages' static vectors into one space, with no parallel text.

    A refinement (Conneau et al. 2018; Artetxe et al. 2017) pairs the frequent words that are each
    other's best by CSLS, and fits the map again. These pairs are added to a dictionary's, and
    replace those that are only spelt alike, many of which are false friends.

    Args:
        source, target: From `read_vectors`, with the most frequent words first. Words are put in
            lower case, and the first of any duplicates is kept.
        dictionary: The seed pairs. By default, the words that are spelt alike on both sides.
        exclude: Source words to keep out of the seeds, the refinement and the normalization: the
            test dictionary.
        refinements: The most rounds of refinement; by default 5 if there is no dictionary or it
            has fewer usable words than the vectors have dimensions, and else 0.
        frequent: How many words from the top of each side a refinement may pair.
        iterations: Rounds of iterative normalization; 0 for none.
        method, strength: As in `fit_mapping`, for the last fit. A refinement uses Procrustes.

    Returns:
        The mapping, which can translate, be scored by `evaluate`, and be saved. With fewer seed
        words than dimensions it is `underdetermined`, and it and its scores say so.

    Example:
        >>> x = np.random.default_rng(0).normal(size=(200, 8))
        >>> source = il.Vectors([f"en{row}" for row in range(200)], x)
        >>> target = il.Vectors([f"de{row}" for row in range(200)], -x)
        >>> seeds = {f"en{row}": f"de{row}" for row in range(150)}
        >>> mapping = il.map_vectors(source, target, seeds)
        >>> mapping.translate("en199", top=1)["translation"].tolist()
        ['de199']
    """
    strength = checked_strength(method, strength)
    require_at_least("refinements", refinements, 0)
    require_at_least("frequent", frequent, FEWEST_ANCHORS)
    source = _key_vectors("source", source)
    target = _key_vectors("target", target)
    anchors = unlinked_anchors(source, target, _fingerprint(source, target))

    words = anchors.words.table["word"]
    excluded = excluded_words(anchors, exclude)
    allowed = np.flatnonzero(~words.isin(excluded))
    seeds = _find_seed_pairs(words.iloc[allowed], target, dictionary)
    confirmed = None
    if dictionary is not None:
        require_direction(dictionary, anchors)
        translations = [target.words[row] for row in seeds[:, 1]]
        confirmed = as_dictionary(words.iloc[seeds[:, 0]], translations)
    _require_seeds(len(seeds), from_dictionary=dictionary is not None)
    inputs = FitInputs(excluded, confirmed, None if refinements is None else int(refinements))

    seed_words = len(np.unique(seeds[:, 0]))
    if refinements is None:
        too_few = is_underdetermined(seed_words, source.array.shape[1], target.array.shape[1])
        refinements = DEFAULT_REFINEMENTS if dictionary is None or too_few else 0

    source_means = means_per_round(source.array[allowed], iterations)
    target_means = means_per_round(target.array, iterations)
    frequent_rows = allowed[:frequent]

    def spaces_of(pairs: np.ndarray) -> Spaces:
        return Spaces(
            x=normalize(source.array[pairs[:, 0]], source_means),
            y=normalize(target.array[pairs[:, 1]], target_means),
            sources=source.array[frequent_rows],
            targets=target.array[:frequent],
            source_means=source_means,
            target_means=target_means,
        )

    pairs = seeds
    fitted_rows = set(seeds[:, 0])
    for _ in range(refinements):
        found = _induce_pairs(spaces_of(pairs), frequent_rows)
        if dictionary is not None:
            found = np.unique(np.vstack([seeds, found]), axis=0)
        if np.array_equal(found, pairs):
            break
        pairs = found
        fitted_rows.update(pairs[:, 0])

    settings = {
        "strength": strength,
        "level": "word",
        "iterations": int(iterations),
        "seeded": dictionary is not None,
        "seed_words": seed_words,
        "refinements": int(refinements),
        "frequent": int(frequent),
    }
    paired_words = words.iloc[sorted(fitted_rows)]
    frequent_words = words.iloc[frequent_rows]
    spaces = spaces_of(pairs)
    return fit_spaces(anchors, spaces, method, settings, inputs, paired_words, frequent_words)


def _key_vectors(side: str, vectors: Vectors) -> Vectors:
    """Put the vectors under their look-up keys, in float32, keeping the first of each key."""
    keys = WordRules().keys(as_strings(f"{side}.words", vectors.words))
    array = np.ascontiguousarray(as_matrix(vectors.array), dtype=np.float32)
    is_repeat = pd.Index(keys).duplicated()
    if is_repeat.any():
        keys = list(dict.fromkeys(keys))
        array = array[~is_repeat]
    require_nonzero(array, keys)
    return Vectors(keys, array)


def _fingerprint(source: Vectors, target: Vectors) -> str:
    """Digest the words and the vectors, for the signature of a score."""
    checksums = [zlib.crc32(side.array.data) for side in (source, target)]
    return digest(source.words, target.words, checksums)


def _find_seed_pairs(
    words: pd.Series, target: Vectors, dictionary: Mapping[str, Iterable[str]] | None
) -> np.ndarray:
    """Return each seed pair's source row and target row. `words` is indexed by source row."""
    listed = None
    if dictionary is not None:
        listed = keyed_dictionary(dictionary, WordRules(), WordRules())
    target_rows = {word: row for row, word in enumerate(target.words)}
    pairs = []
    for row, word in words.items():
        translations = [word] if listed is None else sorted(listed.get(word, ()))
        for translation in translations:
            if translation in target_rows:
                pairs.append((row, target_rows[translation]))
    return np.array(pairs, dtype=int).reshape(-1, 2)


def _induce_pairs(spaces: Spaces, frequent_rows: np.ndarray) -> np.ndarray:
    """Fit the present pairs, and return the rows of the frequent mutual nearest neighbours."""
    rotation = procrustes(spaces.x, spaces.y)
    mapped = unit(normalize(spaces.sources, spaces.source_means) @ rotation)
    targets = normalize(spaces.targets, spaces.target_means)
    source_rows, target_rows = mutual_neighbours(mapped, targets)
    return np.column_stack([frequent_rows[source_rows], target_rows])


def _require_seeds(seeds: int, from_dictionary: bool) -> None:
    """Refuse too few seed pairs."""
    if seeds >= FEWEST_ANCHORS:
        return
    found = "words that are spelt alike on both sides and not excluded"
    advice = "give a seed `dictionary`"
    if from_dictionary:
        found = "pairs of the dictionary that have vectors and are not excluded"
        advice = "give a larger dictionary, or none to start from words spelt alike"
    raise InputError(f"found {seeds} {found}, too few to fit a map; {advice}")
