"""Fit a `SpaceMap` on anchors, or load a stored one."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from isolingua.arguments import type_checked
from isolingua.errors import InputError, warn
from isolingua.io import store
from isolingua.spaces.anchors import Anchors, Pairs, from_arrays
from isolingua.spaces.direction import wrong_direction
from isolingua.spaces.inputs import as_strings
from isolingua.spaces.methods import METHODS, Spaces, checked_strength
from isolingua.spaces.normalization import normalize, require_directions, round_means
from isolingua.spaces.space_map import SpaceMap
from isolingua.spaces.word_rules import keyed_dictionary

FEWEST_ANCHORS = 10
FEW_ANCHORS = 100


@type_checked
def load_mapping(path: str | Path) -> SpaceMap:
    """Read a file written by `mapping.save`. No code in it is ever run."""
    with store.loading(path, "mapping") as arrays:
        metadata = store.from_json(arrays["mapping"])
        return SpaceMap(
            anchors=from_arrays(arrays),
            matrix=arrays["matrix"],
            target_matrix=arrays.get("target_matrix"),
            source_means=arrays["source_means"],
            target_means=arrays["target_means"],
            fitted=frozenset(metadata["fitted"]),
            settings=metadata["settings"],
        )


@type_checked
def fit_mapping(
    anchors: Anchors,
    *,
    dictionary: Mapping[str, Iterable[str]] | None = None,
    exclude: Iterable[str] = (),
    level: str | None = None,
    iterations: int = 5,
    method: str = "procrustes",
    strength: float | None = None,
) -> SpaceMap:
    """Normalize both spaces, and fit a map from the source anchors to their linked targets.

    Args:
        dictionary: Fit only on the anchors whose word and most frequent link are a pair of this
            seed dictionary, as the paper does. By default all anchors are used. Warns if the
            dictionary seems to run from the target language to the source.
        exclude: Source words to keep out of the fit and the normalization: the test dictionary.
        level: `word` or `sense`; by default `sense` if the anchors have senses.
        iterations: Rounds of iterative normalization; 0 for none.
        method: `procrustes`, `least-squares`, `whitened`, `rcsls` or `refined`.
        strength: The ridge of `least-squares` and `whitened`, the steps of `rcsls`, or the rounds
            of `refined`.
    """
    anchors.require_links("fit_mapping()")
    strength = checked_strength(method, strength)
    level = level or ("word" if anchors.splits is None else "sense")

    allowed = _allowed_pairs(anchors, level, exclude)
    seeds = allowed if dictionary is None else _confirmed(allowed, dictionary, anchors)
    _require_enough(len(seeds), dictionary, anchors)

    source_means = round_means(allowed.x, iterations)
    target_means = round_means(allowed.y, iterations)
    spaces = Spaces(
        x=normalize(seeds.x, source_means),
        y=normalize(seeds.y, target_means),
        sources=allowed.x,
        targets=anchors.targets.array,
        source_means=source_means,
        target_means=target_means,
    )
    settings = {
        "method": method,
        "strength": strength,
        "level": level,
        "iterations": int(iterations),
        "seeded": dictionary is not None,
    }
    return fitted_map(anchors, spaces, seeds.table["word"], allowed.table["word"], settings)


def fitted_map(
    anchors: Anchors,
    spaces: Spaces,
    paired_words: Iterable[str],
    source_words: Iterable[str],
    settings: dict[str, Any],
) -> SpaceMap:
    """Fit the method that `settings` names. `source_words` are those of `spaces.sources`."""
    method = METHODS[settings["method"]]
    matrix, target_matrix = method.fit(spaces, settings["strength"])
    fitted = frozenset(paired_words)
    if method.uses_all_sources:
        fitted = fitted.union(source_words)
    return SpaceMap(
        anchors=anchors,
        matrix=matrix.astype(np.float32),
        target_matrix=None if target_matrix is None else target_matrix.astype(np.float32),
        source_means=spaces.source_means,
        target_means=spaces.target_means,
        fitted=fitted,
        settings=settings,
    )


def excluded_keys(anchors: Anchors, exclude: Iterable[str]) -> list[str]:
    words = [exclude] if isinstance(exclude, str) else as_strings("exclude", exclude)
    return anchors.word_rules("source").keys(words)


def _allowed_pairs(anchors: Anchors, level: str, exclude: Iterable[str]) -> Pairs:
    """The anchors that are not excluded. Any vector with no direction is refused by its word."""
    pairs = anchors.at(level)
    require_directions(pairs.x, pairs.table["word"].tolist())
    require_directions(pairs.y, pairs.table["translation"].tolist())
    require_directions(anchors.targets.array, anchors.targets.words)
    return pairs[~pairs.table["word"].isin(excluded_keys(anchors, exclude))]


def _confirmed(pairs: Pairs, dictionary: Mapping[str, Iterable[str]], anchors: Anchors) -> Pairs:
    """The pairs whose most frequent link the dictionary lists."""
    listed = keyed_dictionary(
        dictionary, anchors.word_rules("source"), anchors.word_rules("target")
    )
    rows = zip(pairs.table["word"], pairs.table["translation"], strict=True)
    is_listed = [translation in listed.get(word, ()) for word, translation in rows]
    return pairs[np.array(is_listed, dtype=bool)]


def _require_enough(
    seeds: int, dictionary: Mapping[str, Iterable[str]] | None, anchors: Anchors
) -> None:
    advice = "add text, lower min_count or set subwords=True"
    evidence = None
    if dictionary is not None:
        evidence = wrong_direction(dictionary, anchors)
        advice = evidence or f"{advice}, or fit with no dictionary"
    if seeds < FEWEST_ANCHORS:
        raise InputError(f"found {seeds} anchors, too few to fit a map; {advice}")
    if seeds < FEW_ANCHORS:
        warn(f"found only {seeds} anchors, so the map will be poor; {advice}")
    elif evidence:
        warn(evidence)
