"""A fitted mapping: normalization and a linear map, with the anchors that it translates to."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from isolingua.arguments import type_checked
from isolingua.checked import require
from isolingua.errors import InputError
from isolingua.io import store
from isolingua.spaces.anchors import Anchors, Pairs, to_arrays
from isolingua.spaces.inputs import as_matrix, as_strings, require_at_least
from isolingua.spaces.normalization import normalize, unit
from isolingua.spaces.retrieval import Index
from isolingua.text.vectors import Vectors

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from isolingua.encoding.interface import Encoder

PROTOCOLS = ("linked", "independent", "disjoint")
RETRIEVALS = ("nn", "csls")


@dataclass(frozen=True, eq=False, repr=False)
class SpaceMap:
    """What `fit_mapping` returns.

    Attributes:
        anchors: Those that it was fitted from, excluded words too.
        matrix: Takes normalized source vectors to the shared space.
        target_matrix: Does so for target vectors; None if theirs is the shared space.
        source_means, target_means: What each round of normalization subtracts.
        fitted: The source words that the matrix was fitted on.
        settings: The method and the options of the fit.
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
        method = self.settings["method"]
        level = self.settings["level"]
        return f"SpaceMap({method}, fitted on {len(self.fitted):,} words at the {level} level)"

    @cached_property
    def pairs(self) -> Pairs:
        """The anchors at the level of the fit."""
        return self.anchors.at(self.settings["level"])

    @cached_property
    def source_encoder(self) -> "Encoder":
        """The encoder of the source anchors, for `in_context` and the like; see `map_source`."""
        return self._load_encoder("source")

    @cached_property
    def target_encoder(self) -> "Encoder":
        """The encoder of the target anchors, for `in_context` and the like; see `map_target`."""
        return self._load_encoder("target")

    def _load_encoder(self, side: str) -> "Encoder":
        # Only a context needs an encoder. All else here works without torch and numba.
        from isolingua.spaces.context import encoder_of

        return encoder_of(self.anchors, side)

    def map_source(self, x: "ArrayLike") -> np.ndarray:
        """Rows from the source encoder, as unit vectors of the shared space."""
        rows = as_matrix(x, width=self.source_means.shape[1])
        return unit(normalize(rows, self.source_means) @ self.matrix)

    def map_target(self, y: "ArrayLike") -> np.ndarray:
        """Rows from the target encoder, as unit vectors of the shared space."""
        rows = as_matrix(y, width=self.target_means.shape[1])
        rows = normalize(rows, self.target_means)
        if self.target_matrix is None:
            return rows
        return unit(rows @ self.target_matrix)

    @cached_property
    def mapped(self) -> Vectors:
        """Each source word in the shared space, by its most frequent sense."""
        main_senses = self.pairs[self.pairs.table["sense"] == 1]
        return Vectors(main_senses.table["word"].tolist(), self.map_source(main_senses.x))

    @property
    def default_protocol(self) -> str:
        """The protocol whose candidates are the target words' own vectors."""
        return "disjoint" if self.anchors.settings["disjoint"] else "independent"

    @type_checked
    def index(self, protocol: str | None = None, retrieval: str = "csls", k: int = 10) -> Index:
        """The candidates of a protocol, ready to search; by default the words' own vectors."""
        protocol = protocol or self.default_protocol
        require("protocol", protocol, PROTOCOLS)
        require("retrieval", retrieval, RETRIEVALS)
        if k < 1:
            raise InputError(f"CSLS needs at least one neighbour, not {k}")
        if protocol not in ("linked", self.default_protocol):
            needed = protocol == "disjoint"
            raise InputError(f"{protocol} needs anchors built with disjoint={needed}")
        key = (protocol, retrieval, k)
        if key not in self._indexes:
            self._indexes[key] = self._build_index(protocol, retrieval, k)
        return self._indexes[key]

    def _build_index(self, protocol: str, retrieval: str, k: int) -> Index:
        if protocol == "linked":
            labels = self.pairs.table["translation"].tolist()
            vectors = self.pairs.y
        else:
            labels = list(self.anchors.targets.words)
            vectors = self.anchors.targets.array
        sources = self.map_source(self.pairs.x) if retrieval == "csls" else None
        return Index(labels, self.map_target(vectors), sources, k)

    @type_checked
    def translate(
        self,
        word: str,
        context: str | Iterable[str] | None = None,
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
        require_at_least("top", top, 1)
        x = self._senses_of(word) if context is None else self._mean_in_context(word, context)
        translations, scores = self.index(protocol).search(self.map_source(x), top)
        table = pd.DataFrame({"translation": translations.ravel(), "score": scores.ravel()})
        if context is None:
            senses = np.arange(len(x)) + 1
            table["sense"] = np.repeat(senses, translations.shape[1])
        return table

    def _senses_of(self, word: str) -> np.ndarray:
        key = self.anchors.word_rules("source").key(word)
        x = self.pairs.x[self.pairs.table["word"] == key]
        if not len(x):
            raise InputError(f"{word!r} has no anchor; give a sentence that holds it as `context`")
        return x

    def _mean_in_context(self, word: str, context: str | Iterable[str]) -> np.ndarray:
        from isolingua.spaces.context import in_context

        sentences = [context] if isinstance(context, str) else as_strings("context", context)
        x = in_context(self.source_encoder, [word] * len(sentences), sentences)
        return x.mean(axis=0, keepdims=True)

    @type_checked
    def save(self, path: str | Path) -> None:
        """Write one .npz file, anchors included, which `load_mapping` reads."""
        metadata = {"fitted": sorted(self.fitted), "settings": self.settings}
        arrays = {"mapping": store.to_json(metadata), "matrix": self.matrix}
        if self.target_matrix is not None:
            arrays["target_matrix"] = self.target_matrix
        arrays["source_means"] = self.source_means
        arrays["target_means"] = self.target_means
        store.save(path, "mapping", arrays | to_arrays(self.anchors))
