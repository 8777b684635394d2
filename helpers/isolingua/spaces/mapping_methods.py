"""The table of mapping methods, which names the functions of `methods/` that can fit a map."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from isolingua.arguments import require_at_least
from isolingua.checked import require
from isolingua.errors import InputError
from isolingua.methods.least_squares import least_squares
from isolingua.methods.procrustes import procrustes
from isolingua.methods.rcsls import rcsls
from isolingua.methods.refinement import refined_procrustes
from isolingua.methods.whitening import whitened_maps
from isolingua.spaces.normalization import normalize
from isolingua.spaces.user_functions import FitFunction

# `refined` pairs only so many of the most frequent words, whose vectors are the best.
REFINED_WORDS = 5000


class Spaces(NamedTuple):
    """The vectors that a mapping method may learn from.

    Attributes:
        x, y: The seed pairs, normalized.
        sources, targets: Every source anchor that is not excluded, and every target word's own
            vector, most frequent first. They are not paired, and not normalized yet.
        source_means, target_means: The means with which to `normalize` them.
    """

    x: np.ndarray
    y: np.ndarray
    sources: np.ndarray
    targets: np.ndarray
    source_means: np.ndarray
    target_means: np.ndarray


class Fit(NamedTuple):
    """The matrices into the shared space. With no `target_matrix`, that is the target's space."""

    matrix: np.ndarray
    target_matrix: np.ndarray | None = None


class MappingMethod(NamedTuple):
    """One row of the table of mapping methods.

    Attributes:
        fit: Takes the spaces and the method's one setting, its strength.
        strength: The default strength: a ridge, or a number of steps or rounds. None if the method
            has no setting.
        uses_all_sources: Whether it learns from `sources`, which then all count as fitted.
    """

    fit: Callable[[Spaces, float], Fit]
    strength: float | None = None
    uses_all_sources: bool = False


def _fit_procrustes(spaces: Spaces, _strength: float) -> Fit:
    return Fit(procrustes(spaces.x, spaces.y))


def _fit_least_squares(spaces: Spaces, ridge: float) -> Fit:
    return Fit(least_squares(spaces.x, spaces.y, ridge))


def _fit_whitened(spaces: Spaces, ridge: float) -> Fit:
    matrix, target_matrix = whitened_maps(spaces.x, spaces.y, ridge)
    return Fit(matrix, target_matrix)


def _fit_rcsls(spaces: Spaces, steps: float) -> Fit:
    return Fit(rcsls(spaces.x, spaces.y, int(steps)))


def _fit_refined(spaces: Spaces, rounds: float) -> Fit:
    sources = normalize(spaces.sources[:REFINED_WORDS], spaces.source_means)
    targets = normalize(spaces.targets[:REFINED_WORDS], spaces.target_means)
    return Fit(refined_procrustes(spaces.x, spaces.y, sources, targets, int(rounds)))


METHODS = {
    "procrustes": MappingMethod(_fit_procrustes),
    "least-squares": MappingMethod(_fit_least_squares, strength=0.3),
    "whitened": MappingMethod(_fit_whitened, strength=1.0),
    "rcsls": MappingMethod(_fit_rcsls, strength=10),
    "refined": MappingMethod(_fit_refined, strength=1, uses_all_sources=True),
}


def checked_strength(method: str | FitFunction, strength: float | None) -> float:
    """Check a method and its strength, and return the strength or else the method's default."""
    if callable(method):
        if strength is not None:
            raise InputError(
                "`strength` is for the methods that have a name; give your function its settings "
                "with functools.partial"
            )
        return 0.0
    require("method", method, METHODS)
    require_at_least("strength", strength, 0)
    if strength is None:
        return float(METHODS[method].strength or 0)
    return float(strength)
