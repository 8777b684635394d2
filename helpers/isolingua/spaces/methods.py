"""The table of mapping methods. A new one is a function from `Spaces` to a `Fit`, and a row."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from isolingua.checked import require
from isolingua.spaces import maps
from isolingua.spaces.inputs import require_at_least
from isolingua.spaces.normalization import normalize


class Spaces(NamedTuple):
    """What a method may learn from.

    Attributes:
        x, y: The seed pairs, normalized.
        sources, targets: Every source anchor that is not excluded, and every target word's own
            vector, most frequent first. They are not paired, and not normalized yet.
        source_means, target_means: What `normalize` needs for those.
    """

    x: np.ndarray
    y: np.ndarray
    sources: np.ndarray
    targets: np.ndarray
    source_means: np.ndarray
    target_means: np.ndarray


class Fit(NamedTuple):
    """The maps into the shared space. With no `target_matrix`, that is the target's space."""

    matrix: np.ndarray
    target_matrix: np.ndarray | None = None


class Method(NamedTuple):
    """A row of the table.

    Attributes:
        fit: Takes the spaces and the method's one setting, its strength.
        strength: The default: a ridge, or a number of steps or rounds. None if it has no use.
        uses_all_sources: Whether it learns from `sources`, which then all count as fitted.
    """

    fit: Callable[[Spaces, float], Fit]
    strength: float | None = None
    uses_all_sources: bool = False


def _procrustes(spaces: Spaces, _strength: float) -> Fit:
    return Fit(maps.procrustes(spaces.x, spaces.y))


def _least_squares(spaces: Spaces, ridge: float) -> Fit:
    return Fit(maps.least_squares(spaces.x, spaces.y, ridge))


def _whitened(spaces: Spaces, ridge: float) -> Fit:
    matrix, target_matrix = maps.whitened(spaces.x, spaces.y, ridge)
    return Fit(matrix, target_matrix)


def _rcsls(spaces: Spaces, steps: float) -> Fit:
    return Fit(maps.rcsls(spaces.x, spaces.y, int(steps)))


def _refined(spaces: Spaces, rounds: float) -> Fit:
    sources = normalize(spaces.sources, spaces.source_means)
    targets = normalize(spaces.targets, spaces.target_means)
    return Fit(maps.refined(spaces.x, spaces.y, sources, targets, int(rounds)))


METHODS = {
    "procrustes": Method(_procrustes),
    "least-squares": Method(_least_squares, strength=0.3),
    "whitened": Method(_whitened, strength=1.0),
    "rcsls": Method(_rcsls, strength=10),
    "refined": Method(_refined, strength=1, uses_all_sources=True),
}


def checked_strength(method: str, strength: float | None) -> float:
    """The strength that was given, or else the default of the method, which must be known."""
    require("method", method, METHODS)
    require_at_least("strength", strength, 0)
    if strength is None:
        return float(METHODS[method].strength or 0)
    return float(strength)
