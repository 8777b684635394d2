"""A mapping between two sets of static vectors, which needs no parallel text."""

import zlib
from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from isolingua.arguments import type_checked
from isolingua.compute.cache import digest
from isolingua.errors import InputError, warn
from isolingua.spaces.anchors import Anchors, unlinked_anchors
from isolingua.spaces.direction import wrong_direction
from isolingua.spaces.inputs import as_matrix, as_strings, require_at_least
from isolingua.spaces.mapping import FEW_ANCHORS, FEWEST_ANCHORS, excluded_keys, fitted_map
from isolingua.spaces.maps import mutual_neighbours, procrustes
from isolingua.spaces.methods import Spaces, checked_strength
from isolingua.spaces.normalization import normalize, require_directions, round_means, unit
from isolingua.spaces.space_map import SpaceMap
from isolingua.spaces.word_rules import WordRules, keyed_dictionary
from isolingua.text.vectors import Vectors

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
    method: str = "procrustes",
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
        refinements: The most rounds of refinement; by default 5 with no dictionary, and else 0.
        frequent: How many words from the top of each side a refinement may pair.
        iterations: Rounds of iterative normalization; 0 for none.
        method, strength: As in `fit_mapping`, for the last fit. A refinement uses Procrustes.
    """
    strength = checked_strength(method, strength)
    require_at_least("refinements", refinements, 0)
    require_at_least("frequent", frequent, FEWEST_ANCHORS)
    if refinements is None:
        refinements = DEFAULT_REFINEMENTS if dictionary is None else 0
    source = _keyed("source", source)
    target = _keyed("target", target)
    anchors = unlinked_anchors(source, target, _fingerprint(source, target))

    words = anchors.words.table["word"]
    allowed = np.flatnonzero(~words.isin(excluded_keys(anchors, exclude)))
    seeds = _seed_rows(words.iloc[allowed], target, dictionary)
    _require_enough(len(seeds), dictionary, anchors)

    source_means = round_means(source.array[allowed], iterations)
    target_means = round_means(target.array, iterations)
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
        found = _induced_rows(spaces_of(pairs), frequent_rows)
        if dictionary is not None:
            found = np.unique(np.vstack([seeds, found]), axis=0)
        if np.array_equal(found, pairs):
            break
        pairs = found
        fitted_rows.update(pairs[:, 0])

    settings = {
        "method": method,
        "strength": strength,
        "level": "word",
        "iterations": int(iterations),
        "seeded": dictionary is not None,
        "refinements": int(refinements),
        "frequent": int(frequent),
    }
    paired_words = words.iloc[sorted(fitted_rows)]
    return fitted_map(anchors, spaces_of(pairs), paired_words, words.iloc[frequent_rows], settings)


def _keyed(side: str, vectors: Vectors) -> Vectors:
    """The vectors in float32, under the keys by which words are looked up."""
    keys = WordRules().keys(as_strings(f"{side}.words", vectors.words))
    array = np.ascontiguousarray(as_matrix(vectors.array), dtype=np.float32)
    is_repeat = pd.Index(keys).duplicated()
    if is_repeat.any():
        keys = list(dict.fromkeys(keys))
        array = array[~is_repeat]
    require_directions(array, keys)
    return Vectors(keys, array)


def _fingerprint(source: Vectors, target: Vectors) -> str:
    """Stands for the words and the vectors in the signature of a score."""
    checksums = [zlib.crc32(side.array.data) for side in (source, target)]
    return digest(source.words, target.words, checksums)


def _seed_rows(
    words: pd.Series, target: Vectors, dictionary: Mapping[str, Iterable[str]] | None
) -> np.ndarray:
    """For each seed pair, its rows in the source and the target. `words` is indexed by row."""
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


def _induced_rows(spaces: Spaces, frequent_rows: np.ndarray) -> np.ndarray:
    """The pairs of frequent words that are each other's best, once the present pairs are fitted."""
    rotation = procrustes(spaces.x, spaces.y)
    mapped = unit(normalize(spaces.sources, spaces.source_means) @ rotation)
    targets = normalize(spaces.targets, spaces.target_means)
    source_rows, target_rows = mutual_neighbours(mapped, targets)
    return np.column_stack([frequent_rows[source_rows], target_rows])


def _require_enough(
    seeds: int, dictionary: Mapping[str, Iterable[str]] | None, anchors: Anchors
) -> None:
    """A rotation is not settled by fewer pairs than the narrower side has dimensions."""
    evidence = None
    found = f"{seeds:,} words that are spelt alike on both sides and not excluded"
    advice = "give a seed `dictionary`"
    if dictionary is not None:
        evidence = wrong_direction(dictionary, anchors)
        found = f"{seeds:,} pairs of the dictionary that have vectors and are not excluded"
        advice = evidence or "give a larger dictionary, or none to start from words spelt alike"
    if seeds < FEWEST_ANCHORS:
        raise InputError(f"found {found}, too few to fit a map; {advice}")
    width = min(anchors.words.x.shape[1], anchors.targets.array.shape[1])
    if seeds < max(FEW_ANCHORS, width):
        warn(f"found only {found}, so the map of {width} dimensions may be poor; {advice}")
    elif evidence:
        warn(evidence)
