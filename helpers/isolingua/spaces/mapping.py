"""A fitted mapping: normalization and a linear map, with the anchors that it translates to."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from isolingua.checked import require
from isolingua.encoding.interface import Encoder
from isolingua.errors import InputError, InputWarning
from isolingua.io import store
from isolingua.spaces import maps
from isolingua.spaces.anchors import Anchors, Pairs, from_arrays, to_arrays
from isolingua.spaces.context import encoder_of, in_context
from isolingua.spaces.normalization import normalize, require_directions, round_means, unit
from isolingua.spaces.retrieval import Index
from isolingua.text.dictionary import as_dictionary
from isolingua.text.vectors import Vectors
from isolingua.text.words import word_key

PROTOCOLS = ("linked", "independent", "disjoint")
RETRIEVALS = ("nn", "csls")
# Each method has one setting, its `strength`: a ridge, or a number of steps or rounds.
METHODS = {"procrustes": 0, "least-squares": 0.3, "whitened": 1.0, "rcsls": 10, "refined": 1}
FEWEST_ANCHORS = 10
FEW_ANCHORS = 100


@dataclass(frozen=True, eq=False, repr=False)
class SpaceMap:
    """What `fit_mapping` returns.

    Attributes:
        matrix: Takes normalized source vectors to the shared space.
        target_matrix: Does so for target vectors; None if theirs is the shared space.
        source_means, target_means: What each round of normalization subtracts.
        fitted: The source words that the matrix was fitted on.
    """

    anchors: Anchors
    matrix: np.ndarray
    target_matrix: np.ndarray | None
    source_means: np.ndarray
    target_means: np.ndarray
    fitted: frozenset[str]
    settings: dict[str, Any]
    _indexes: dict[tuple[str, str, int], Index] = field(default_factory=dict, init=False)

    def __repr__(self) -> str:
        method, level = self.settings["method"], self.settings["level"]
        return f"SpaceMap({method}, fitted on {len(self.fitted):,} words at the {level} level)"

    @cached_property
    def pairs(self) -> Pairs:
        return self.anchors.at(self.settings["level"])

    @cached_property
    def source_encoder(self) -> Encoder:
        return encoder_of(self.anchors, "source")

    def map_source(self, x: np.ndarray) -> np.ndarray:
        """Rows from the source encoder, as unit vectors of the shared space."""
        return unit(normalize(x, self.source_means) @ self.matrix)

    def map_target(self, y: np.ndarray) -> np.ndarray:
        """Rows from the target encoder, as unit vectors of the shared space."""
        y = normalize(y, self.target_means)
        return y if self.target_matrix is None else unit(y @ self.target_matrix)

    @cached_property
    def mapped(self) -> Vectors:
        """Each source word in the shared space, by its most frequent sense."""
        main = self.pairs[self.pairs.table["sense"] == 1]
        return Vectors(main.table["word"].tolist(), self.map_source(main.x))

    def index(self, protocol: str | None = None, retrieval: str = "csls", k: int = 10) -> Index:
        """The candidates of a protocol, ready to search; by default the words' own vectors."""
        disjoint = self.anchors.settings["disjoint"]
        protocol = protocol or ("disjoint" if disjoint else "independent")
        require("protocol", protocol, PROTOCOLS)
        require("retrieval", retrieval, RETRIEVALS)
        if k < 1:
            raise InputError(f"CSLS needs at least one neighbour, not {k}")
        if protocol != "linked" and disjoint != (protocol == "disjoint"):
            raise InputError(f"{protocol} needs anchors built with disjoint={not disjoint}")
        if (protocol, retrieval, k) not in self._indexes:
            if protocol == "linked":
                labels, vectors = self.pairs.table["translation"].tolist(), self.pairs.y
            else:
                labels, vectors = self.anchors.targets.words, self.anchors.targets.array
            sources = self.map_source(self.pairs.x) if retrieval == "csls" else None
            self._indexes[protocol, retrieval, k] = Index(
                labels, self.map_target(vectors), sources, k
            )
        return self._indexes[protocol, retrieval, k]

    def translate(
        self,
        word: str,
        context: str | Sequence[str] | None = None,
        *,
        top: int = 5,
        protocol: str | None = None,
    ) -> pd.DataFrame:
        """A word's best translations by CSLS, as rows of `translation` and `score`.

        Args:
            context: A sentence that holds the word, or several. The word's vector there is
                translated, so it needs no anchor. Without one, each sense of the word gets its
                own rows, most frequent first, and a column `sense` tells them apart.
            top: How many translations to list.
            protocol: Which candidates to search, as in `evaluate`. By default the target words'
                own vectors, which include words that are no anchor's most frequent link.
        """
        if top < 1:
            raise InputError(f"top must be 1 or more, not {top}")
        if context is not None:
            sentences = [context] if isinstance(context, str) else list(context)
            x = in_context(self.source_encoder, [word] * len(sentences), sentences)
            x = x.mean(axis=0, keepdims=True)
        elif not len(x := self.pairs.x[self.pairs.table["word"] == word_key(word)]):
            raise InputError(f"{word!r} has no anchor; give a sentence that holds it as `context`")
        words, scores = self.index(protocol).search(self.map_source(x), top)
        table = pd.DataFrame({"translation": words.ravel(), "score": scores.ravel()})
        if context is None:
            table["sense"] = np.repeat(np.arange(len(x)) + 1, words.shape[1])
        return table

    def save(self, path: str | Path) -> None:
        """Write one .npz file, anchors included, which `load_mapping` reads."""
        names = ("matrix", "target_matrix", "source_means", "target_means")
        arrays = {name: getattr(self, name) for name in names if getattr(self, name) is not None}
        facts = store.to_json({"fitted": sorted(self.fitted), "settings": self.settings})
        store.save(path, "mapping", {"mapping": facts, **arrays, **to_arrays(self.anchors)})


def load_mapping(path: str | Path) -> SpaceMap:
    """Read a file written by `mapping.save`. No code in it is ever run."""
    with store.loading(path, "mapping") as arrays:
        facts = store.from_json(arrays["mapping"])
        return SpaceMap(
            from_arrays(arrays),
            arrays["matrix"],
            arrays.get("target_matrix"),
            arrays["source_means"],
            arrays["target_means"],
            frozenset(facts["fitted"]),
            facts["settings"],
        )


def fit_mapping(
    anchors: Anchors,
    *,
    dictionary: Mapping | None = None,
    exclude: Iterable[str] = (),
    level: str | None = None,
    iterations: int = 5,
    method: str = "procrustes",
    strength: float | None = None,
) -> SpaceMap:
    """Normalize both spaces, and fit a map from the source anchors to their linked targets.

    Args:
        dictionary: Fit only on the anchors whose word and most frequent link are a pair of this
            seed dictionary, as the paper does. By default all anchors are used.
        exclude: Source words to keep out of the fit and the normalization: the test dictionary.
        level: `word` or `sense`; by default `sense` if the anchors have senses.
        iterations: Rounds of iterative normalization; 0 for none.
        method: `procrustes`, `least-squares`, `whitened`, `rcsls` or `refined`.
        strength: The ridge of `least-squares` and `whitened`, the steps of `rcsls`, or the rounds
            of `refined`.
    """
    require("method", method, METHODS)
    strength = METHODS[method] if strength is None else strength
    if not strength >= 0:
        raise InputError(f"strength must be 0 or more, not {strength}")
    level = level or ("word" if anchors.splits is None else "sense")
    pairs = anchors.at(level)
    require_directions(pairs.x, pairs.table["word"].tolist())
    require_directions(pairs.y, pairs.table["translation"].tolist())
    require_directions(anchors.targets.array, anchors.targets.words)
    excluded = set(map(word_key, [exclude] if isinstance(exclude, str) else exclude))
    allowed = pairs[~pairs.table["word"].isin(excluded)]
    seeds = allowed
    if dictionary is not None:
        known, rows = as_dictionary(dictionary), allowed.table[["word", "translation"]].to_numpy()
        seeds = allowed[np.array([t in known.get(word, ()) for word, t in rows], dtype=bool)]
    _require_enough(len(seeds), dictionary is not None)

    source_means, target_means = (round_means(side, iterations) for side in (allowed.x, allowed.y))
    x, y = normalize(seeds.x, source_means), normalize(seeds.y, target_means)
    target_matrix, fitted = None, seeds
    if method == "procrustes":
        matrix = maps.procrustes(x, y)
    elif method == "least-squares":
        matrix = maps.least_squares(x, y, strength)
    elif method == "whitened":
        matrix, target_matrix = (w.astype(np.float32) for w in maps.whitened(x, y, strength))
    elif method == "rcsls":
        matrix = maps.rcsls(x, y, int(strength))
    else:
        sources = normalize(allowed.x, source_means)
        targets = normalize(anchors.targets.array, target_means)
        matrix, fitted = maps.refined(x, y, sources, targets, int(strength)), allowed
    settings = {
        "method": method,
        "strength": float(strength),
        "level": level,
        "iterations": int(iterations),
        "seeded": dictionary is not None,
    }
    words, matrix = frozenset(fitted.table["word"]), matrix.astype(np.float32)
    return SpaceMap(anchors, matrix, target_matrix, source_means, target_means, words, settings)


def _require_enough(anchors: int, seeded: bool) -> None:
    advice = "add text, lower min_count or set subwords=True"
    advice += ", or fit with no dictionary" if seeded else ""
    if anchors < FEWEST_ANCHORS:
        raise InputError(f"found {anchors} anchors, too few to fit a map; {advice}")
    if anchors < FEW_ANCHORS:
        message = f"found only {anchors} anchors, so the map will be poor; {advice}"
        warnings.warn(message, InputWarning, stacklevel=3)
