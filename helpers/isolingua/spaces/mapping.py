"""Fit a `SpaceMap` on anchors, or load a stored one."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from isolingua.arguments import as_strings, type_checked
from isolingua.errors import InputError
from isolingua.io import store
from isolingua.spaces.anchors import Anchors, Pairs, from_arrays
from isolingua.spaces.direction import require_direction
from isolingua.spaces.mapping_methods import METHODS, Spaces, checked_strength
from isolingua.spaces.matrices import require_nonzero
from isolingua.spaces.normalization import means_per_round, normalize
from isolingua.spaces.space_map import FitInputs, SpaceMap
from isolingua.spaces.user_functions import FitFunction, call_fit, function_label
from isolingua.spaces.word_rules import keyed_dictionary

# With fewer seed pairs than this, the input is taken for a mistake, and refused.
FEWEST_ANCHORS = 10


@type_checked
def load_mapping(
    path: str | Path,
    *,
    source_model: str | Path | None = None,
    target_model: str | Path | None = None,
) -> SpaceMap:
    """Read a mapping from a file. No code in the file is ever run.

    Args:
        path: A file written by `SpaceMap.save`.
        source_model, target_model: Where a local encoder is, if it has moved or the file comes
            from another machine. Only a context needs it. Any other encoder is refused.

    Returns:
        The mapping, with its anchors.

    Example:
        >>> x = np.random.default_rng(0).normal(size=(200, 8))
        >>> source = il.Vectors([f"en{row}" for row in range(200)], x)
        >>> target = il.Vectors([f"de{row}" for row in range(200)], -x)
        >>> seeds = {f"en{row}": f"de{row}" for row in range(150)}
        >>> il.map_vectors(source, target, seeds).save("mapping.npz")
        >>> il.load_mapping("mapping.npz")
        SpaceMap(procrustes, fitted on 150 words at the word level)
    """
    with store.open_stored(path, "mapping") as arrays:
        metadata = store.from_json(arrays["mapping"])
        return SpaceMap(
            anchors=from_arrays(arrays, source_model, target_model),
            matrix=arrays["matrix"],
            target_matrix=arrays.get("target_matrix"),
            source_means=arrays["source_means"],
            target_means=arrays["target_means"],
            fitted=frozenset(metadata["fitted"]),
            settings=metadata["settings"],
            inputs=FitInputs(**metadata["inputs"]) if "inputs" in metadata else None,
        )


@type_checked
def fit_mapping(
    anchors: Anchors,
    *,
    dictionary: Mapping[str, Iterable[str]] | None = None,
    exclude: Iterable[str] = (),
    level: str | None = None,
    iterations: int = 5,
    method: str | FitFunction = "procrustes",
    strength: float | None = None,
    occurrences: Pairs | None = None,
) -> SpaceMap:
    """Normalize both spaces, and fit a map from the source anchors to their linked targets.

    Args:
        anchors: From `build_anchors` or `load_anchors`.
        dictionary: Fit only on the anchors whose word and most frequent link are a pair of this
            seed dictionary, as the paper does. By default all anchors are used. One that runs
            from the target language to the source is refused.
        exclude: Source words to keep out of the fit and the normalization: the test dictionary.
        level: `word` or `sense`; by default `sense` if the anchors have senses.
        iterations: Rounds of iterative normalization; 0 for none.
        method: `procrustes`, `least-squares`, `whitened`, `rcsls` or `refined`. Or your own
            function `my_fit(x, y)`, which gets the normalized pairs as rows, without the excluded
            words, and returns a matrix `w` with `x @ w` close to `y`. A score's signature names
            it, with a digest of `w`.
        strength: The ridge of `least-squares` and `whitened`, the steps of `rcsls`, or the rounds
            of `refined`.
        occurrences: Fit on these linked occurrences in place of their means, the anchors:
            `il.Pairs(*plan.occurrences(words))`. They are normalized among themselves, and
            `dictionary` and `exclude` hold for them too.

    Returns:
        The mapping, which can translate, be scored by `evaluate`, and be saved. With fewer words
        than dimensions it is `underdetermined`, and it and its scores say so.

    Example:
        >>> corpus = il.load_corpus(["sample"], "en", "de")
        >>> model = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
        >>> anchors = il.build_anchors(corpus, il.align(corpus), model, model, quota=2)
        >>> mapping = il.fit_mapping(anchors, exclude=["house"])
        >>> mapping.translate("house")["translation"][0]
        'haus'

        With a method of your own:

        >>> def identity(x, y):
        ...     return np.eye(x.shape[1])
        >>> mapping = il.fit_mapping(anchors, exclude=["house"], method=identity)
        >>> mapping.translate("house")["translation"][0]
        'haus'
    """
    anchors.require_links("fit_mapping()")
    strength = checked_strength(method, strength)
    level = level or ("word" if anchors.splits is None else "sense")

    excluded = excluded_words(anchors, exclude)
    allowed = _allowed_pairs(anchors, level, excluded)
    source_means = means_per_round(allowed.x, iterations)
    target_means = means_per_round(allowed.y, iterations)
    seeds = allowed
    seed_means = (source_means, target_means)
    if occurrences is not None:
        anchors.require_untransformed("`occurrences`")
        seeds = _allowed_occurrences(occurrences, allowed)
        seed_means = (means_per_round(seeds.x, iterations), means_per_round(seeds.y, iterations))
    confirmed = None
    advice = "add text, lower min_count or set subwords=True"
    if dictionary is not None:
        require_direction(dictionary, anchors)
        seeds = _pairs_in_dictionary(seeds, dictionary, anchors)
        confirmed = as_dictionary(seeds.table["word"], seeds.table["translation"])
        advice += ", or fit with no dictionary"
    if len(seeds) < FEWEST_ANCHORS:
        raise InputError(f"found {len(seeds)} anchors, too few to fit a map; {advice}")

    spaces = Spaces(
        x=normalize(seeds.x, seed_means[0]),
        y=normalize(seeds.y, seed_means[1]),
        sources=allowed.x,
        targets=anchors.targets.array,
        source_means=source_means,
        target_means=target_means,
    )
    settings = {
        "strength": strength,
        "level": level,
        "iterations": int(iterations),
        "seeded": dictionary is not None,
        "seed_words": seeds.table["word"].nunique(),
    }
    if occurrences is not None:
        settings["occurrences"] = len(seeds)
    inputs = FitInputs(excluded, confirmed)
    paired_words = seeds.table["word"]
    source_words = allowed.table["word"]
    return fit_spaces(anchors, spaces, method, settings, inputs, paired_words, source_words)


def fit_spaces(
    anchors: Anchors,
    spaces: Spaces,
    method: str | FitFunction,
    settings: dict[str, Any],
    inputs: FitInputs,
    paired_words: Iterable[str],
    source_words: Iterable[str],
) -> SpaceMap:
    """Fit a method on the spaces, and record the words that it learned from.

    `paired_words` are the words of `spaces.x`, and `source_words` those of `spaces.sources`.
    """
    fitted = frozenset(paired_words)
    if callable(method):
        matrix = call_fit(method, spaces.x, spaces.y)
        target_matrix = None
        name = function_label(method, matrix)
        inputs = inputs._replace(function=method)
    else:
        matrix, target_matrix = METHODS[method].fit(spaces, settings["strength"])
        name = method
        if METHODS[method].uses_all_sources:
            fitted = fitted.union(source_words)
    return SpaceMap(
        anchors=anchors,
        matrix=matrix.astype(np.float32),
        target_matrix=None if target_matrix is None else target_matrix.astype(np.float32),
        source_means=spaces.source_means,
        target_means=spaces.target_means,
        fitted=fitted,
        settings={"method": name} | settings,
        inputs=inputs,
    )


def excluded_words(anchors: Anchors, exclude: Iterable[str]) -> list[str]:
    """Return the anchors' source words that are excluded. A lone string is one word."""
    given = [exclude] if isinstance(exclude, str) else as_strings("exclude", exclude)
    words = anchors.words.table["word"]
    return words[words.isin(anchors.word_rules("source").keys(given))].tolist()


def as_dictionary(words: Iterable[str], translations: Iterable[str]) -> dict[str, list[str]]:
    """Gather pairs into each word's list of translations."""
    dictionary: dict[str, list[str]] = {}
    for word, translation in zip(words, translations, strict=True):
        dictionary.setdefault(word, []).append(translation)
    return dictionary


def _allowed_pairs(anchors: Anchors, level: str, excluded: list[str]) -> Pairs:
    """Return the anchors that are not excluded, after refusing any zero or NaN vector."""
    pairs = anchors.at(level)
    require_nonzero(pairs.x, pairs.table["word"].tolist())
    require_nonzero(pairs.y, pairs.table["translation"].tolist())
    require_nonzero(anchors.targets.array, anchors.targets.words)
    return pairs[~pairs.table["word"].isin(excluded)]


def _allowed_occurrences(occurrences: Pairs, allowed: Pairs) -> Pairs:
    """Keep the occurrences of the words whose anchors are not excluded."""
    widths = (occurrences.x.shape[1:], occurrences.y.shape[1:])
    has_words = {"word", "translation"} <= set(occurrences.table)
    if not has_words or widths != (allowed.x.shape[1:], allowed.y.shape[1:]):
        raise InputError("`occurrences` must come from a plan with the anchors' own encoders")
    kept = occurrences[occurrences.table["word"].isin(allowed.table["word"])]
    if not len(kept):
        raise InputError("no word of the `occurrences` has an anchor that is not excluded")
    return kept


def _pairs_in_dictionary(
    pairs: Pairs, dictionary: Mapping[str, Iterable[str]], anchors: Anchors
) -> Pairs:
    """Keep the pairs whose most frequent link the dictionary lists for their word."""
    listed = keyed_dictionary(
        dictionary, anchors.word_rules("source"), anchors.word_rules("target")
    )
    rows = zip(pairs.table["word"], pairs.table["translation"], strict=True)
    is_listed = [translation in listed.get(word, ()) for word, translation in rows]
    return pairs[np.array(is_listed, dtype=bool)]
