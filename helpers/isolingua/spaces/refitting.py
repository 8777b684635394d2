"""Fit a mapping again without some words, so that they can be scored fairly."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from isolingua.errors import InputError
from isolingua.spaces.mapping import as_dictionary, fit_mapping
from isolingua.spaces.mapping_methods import METHODS
from isolingua.spaces.space_map import FitInputs, SpaceMap
from isolingua.spaces.vector_mapping import map_vectors
from isolingua.text.vectors import Vectors

# Two fits are the same if their unit vectors differ by no more, which allows for float32 rounding.
TOLERANCE = 1e-3


def refit_without(mapping: SpaceMap, words: Iterable[str]) -> SpaceMap:
    """Return the mapping that the same call would have given with these words excluded too."""
    if "occurrences" in mapping.settings:
        raise InputError("it does not keep the occurrences that it was fitted on")
    inputs = mapping.inputs or _likely_inputs(mapping)
    method = mapping.settings["method"]
    if inputs.function is None and method not in METHODS:
        raise InputError(f"a file does not hold the function {method}")
    # Likely inputs may be wrong, and a user's function may be random or read a changed variable.
    if mapping.inputs is None and not _is_same_fit(mapping, _fit(mapping, inputs)):
        raise InputError("its file does not record which words it was given")
    if inputs.function is not None and not _is_same_fit(mapping, _fit(mapping, inputs)):
        raise InputError(f"the function {method} gives another matrix when it is called again")
    return _fit(mapping, inputs._replace(excluded=[*inputs.excluded, *words]))


def _fit(mapping: SpaceMap, inputs: FitInputs) -> SpaceMap:
    """Call the function that made the mapping, with its settings and these inputs."""
    anchors = mapping.anchors
    settings = mapping.settings
    options: dict[str, Any] = {
        "dictionary": inputs.dictionary,
        "exclude": inputs.excluded,
        "iterations": settings["iterations"],
        "method": inputs.function or settings["method"],
        "strength": None if inputs.function else settings["strength"],
    }
    if anchors.has_links:
        return fit_mapping(anchors, level=settings["level"], **options)
    source = Vectors(anchors.words.table["word"].tolist(), anchors.words.x)
    options["refinements"] = inputs.refinements
    options["frequent"] = settings["frequent"]
    return map_vectors(source, anchors.targets, **options)


def _likely_inputs(mapping: SpaceMap) -> FitInputs:
    """Infer the inputs from the fitted words, for a file that does not record them."""
    table = mapping.pairs.table
    is_fitted = table["word"].isin(mapping.fitted)
    if not mapping.anchors.has_links:
        if mapping.settings["seeded"]:
            raise InputError("its file does not record its seed dictionary")
        return FitInputs([], None, mapping.settings["refinements"])
    if mapping.settings["seeded"]:
        seeds = table[is_fitted]
        return FitInputs([], as_dictionary(seeds["word"], seeds["translation"]))
    return FitInputs(table["word"][~is_fitted].tolist(), None)


def _is_same_fit(mapping: SpaceMap, again: SpaceMap) -> bool:
    """Compare two fits on their fitted words, beyond which a map may be undetermined."""
    rows = mapping.pairs.x[mapping.pairs.table["word"].isin(mapping.fitted)]
    gap = np.abs(mapping.map_source(rows) - again.map_source(rows)).max()
    same_means = np.allclose(mapping.source_means, again.source_means, atol=1e-6)
    return mapping.fitted == again.fitted and same_means and gap <= TOLERANCE
