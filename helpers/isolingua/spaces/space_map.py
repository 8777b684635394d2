"""A fitted mapping: normalization and a linear map, with the anchors that it translates to."""

import reprlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from isolingua.arguments import as_strings, require_at_least, type_checked
from isolingua.checked import require
from isolingua.errors import InputError, warn
from isolingua.io import store
from isolingua.methods.csls import NEIGHBOURS
from isolingua.methods.normalization import unit
from isolingua.spaces.anchors import Anchors, Pairs, to_shareable_arrays
from isolingua.spaces.link_shares import link_bonus, sense_shares, word_shares
from isolingua.spaces.matrices import as_matrix, as_nonzero_rows
from isolingua.spaces.normalization import normalize
from isolingua.spaces.retrieval import Index
from isolingua.spaces.user_functions import FitFunction
from isolingua.spaces.word_rules import SIDES
from isolingua.text.vectors import Vectors

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from isolingua.encoding.interface import Encoder

PROTOCOLS = ("linked", "independent", "disjoint")
RETRIEVALS = ("nn", "csls")
_REVERSED_COLUMNS = {"word": "translation", "translation": "word"}


class FitInputs(NamedTuple):
    """What it takes to repeat a fit, beside the mapping's anchors and settings."""

    excluded: list[str]
    dictionary: dict[str, list[str]] | None  # only the pairs that were used
    refinements: int | None = None  # as they were given to `map_vectors`
    function: FitFunction | None = None  # the user's own method, which is never stored


def is_underdetermined(seed_words: int, source_width: int, target_width: int) -> bool:
    """Test whether the seeds are too few to fix a map: each fixes at most one of its directions."""
    return seed_words < min(source_width, target_width)


@dataclass(frozen=True, eq=False, repr=False)
class SpaceMap:
    """A fitted map of two languages' vectors into one space, from `fit_mapping` or `map_vectors`.

    Attributes:
        anchors: The anchors that it was fitted from, the excluded words too.
        matrix: Takes normalized source vectors to the shared space.
        target_matrix: Does so for target vectors; None if theirs is the shared space.
        source_means, target_means: What each round of normalization subtracts.
        fitted: The source words that the matrix was fitted on.
        settings: The method and the options of the fit.
        inputs: What else `evaluate` needs to fit it again; None if its file does not say.

    Example:
        >>> x = np.random.default_rng(0).normal(size=(200, 8))
        >>> source = il.Vectors([f"en{row}" for row in range(200)], x)
        >>> target = il.Vectors([f"de{row}" for row in range(200)], -x)
        >>> seeds = {f"en{row}": f"de{row}" for row in range(150)}
        >>> mapping = il.map_vectors(source, target, seeds)
        >>> mapping.translate("de199", top=1, reverse=True)["translation"].tolist()
        ['en199']
        >>> np.allclose(mapping.map_source(x), mapping.map_target(-x), atol=1e-4)
        True
        >>> words, scores = mapping.index().search(mapping.mapped.of(["en7"]), top=1)
        >>> words.tolist()
        [['de7']]
    """

    anchors: Anchors
    matrix: np.ndarray
    target_matrix: np.ndarray | None
    source_means: np.ndarray
    target_means: np.ndarray
    fitted: frozenset[str]
    settings: dict[str, Any]
    inputs: FitInputs | None = None
    _indexes: dict[tuple[str, str, int], Index] = field(default_factory=dict, init=False)

    def __repr__(self) -> str:
        method = self.settings["method"]
        level = self.settings["level"]
        text = f"{method}, fitted on {len(self.fitted):,} words at the {level} level"
        if self.underdetermined:
            width = min(self.matrix.shape)
            text += f"; underdetermined by {self._seed_words:,} seed words in {width:,} dimensions"
        if self.settings.get("refinements"):
            text += "; refined"
        return f"SpaceMap({text})"

    @property
    def _seed_words(self) -> int:
        return self.settings.get("seed_words", len(self.fitted))

    @property
    def underdetermined(self) -> bool:
        """Whether it had fewer seed words than dimensions, so that they fix only part of it."""
        return is_underdetermined(self._seed_words, *self.matrix.shape)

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
        from isolingua.spaces.context import load_anchor_encoder

        return load_anchor_encoder(self.anchors, side)

    def map_source(self, x: "ArrayLike") -> np.ndarray:
        """Normalize source vectors, and map them into the shared space.

        Args:
            x: Rows from the source encoder. If the anchors were `transformed`, only their own rows.

        Returns:
            A row of unit norm for each.
        """
        rows = self._normalize(x, "source")
        return unit(as_nonzero_rows(rows @ self.matrix))

    def map_target(self, y: "ArrayLike") -> np.ndarray:
        """Normalize target vectors, and map them into the shared space.

        Args:
            y: Rows from the target encoder. If the anchors were `transformed`, only their own rows.

        Returns:
            A row of unit norm for each.
        """
        rows = self._normalize(y, "target")
        if self.target_matrix is None:
            return rows
        return unit(as_nonzero_rows(rows @ self.target_matrix))

    def _normalize(self, vectors: "ArrayLike", side: str) -> np.ndarray:
        """Normalize one side's rows, after refusing any that has skipped a transformation."""
        rows = as_matrix(vectors)
        if self.anchors.transformations and not _row_hashes(rows) <= self._anchor_hashes[side]:
            self.anchors.require_untransformed(f"a new {side} vector")
        means = self.source_means if side == "source" else self.target_means
        return normalize(as_matrix(rows, width=means.shape[1]), means)

    @cached_property
    def _anchor_hashes(self) -> dict[str, set[int]]:
        """The hashes of each side's own rows, by which a new vector is told from them."""
        return {side: _row_hashes(np.vstack(self.anchors.vectors_of(side))) for side in SIDES}

    @cached_property
    def mapped(self) -> Vectors:
        """Each source word's unit vector in the shared space, by its most frequent sense."""
        main_senses = self.pairs[self.pairs.table["sense"] == 1]
        return Vectors(main_senses.table["word"].tolist(), self.map_source(main_senses.x))

    @property
    def default_protocol(self) -> str:
        """The protocol whose candidates are the target words' own vectors."""
        return "disjoint" if self.anchors.settings["disjoint"] else "independent"

    @type_checked
    def index(
        self, protocol: str | None = None, retrieval: str = "csls", k: int = NEIGHBOURS
    ) -> Index:
        """Prepare the target candidates for searching.

        Args:
            protocol: Which candidates, as in `evaluate`. By default the target words' own vectors.
            retrieval: `csls`, or `nn` for the plain cosine.
            k: The neighbours of CSLS.

        Returns:
            The index, which takes its queries from `map_source`.
        """
        protocol = protocol or self.default_protocol
        require("protocol", protocol, PROTOCOLS)
        require("retrieval", retrieval, RETRIEVALS)
        if protocol != self.default_protocol:
            self.anchors.require_links(f"the protocol {protocol!r}")
        if protocol not in ("linked", self.default_protocol):
            needed = protocol == "disjoint"
            raise InputError(f"{protocol} needs anchors built with disjoint={needed}")
        key = (protocol, retrieval, k)
        if key not in self._indexes:
            self._indexes[key] = self._build_index(protocol, retrieval, k)
        return self._indexes[key]

    @cached_property
    def _mapped_senses(self) -> np.ndarray:
        return self.map_source(self.pairs.x)

    @cached_property
    def _mapped_targets(self) -> np.ndarray:
        return self.map_target(self.anchors.targets.array)

    def _build_index(self, protocol: str, retrieval: str, k: int) -> Index:
        if protocol == "linked":
            labels = self.pairs.table["translation"].tolist()
            vectors = self.map_target(self.pairs.y)
        else:
            labels = list(self.anchors.targets.words)
            vectors = self._mapped_targets
        sources = self._mapped_senses if retrieval == "csls" else None
        return Index(labels, vectors, sources, k)

    @cached_property
    def _reverse_index(self) -> Index:
        """The source words as candidates. A word scores as its best sense."""
        labels = self.pairs.table["word"].tolist()
        return Index(labels, self._mapped_senses, self._mapped_targets)

    @type_checked
    def translate(
        self,
        word: str | Iterable[str],
        context: str | Iterable[str] | None = None,
        *,
        top: int = 5,
        protocol: str | None = None,
        reverse: bool = False,
        link_weight: float | None = 0,
    ) -> pd.DataFrame:
        """Find a word's best translations by CSLS.

        Args:
            word: One word, or a list. A list's rows begin with `word` and `rank`, and its words
                that have no vector are left out with a warning.
            context: A sentence that holds the word, or several; for a list, one sentence that holds
                all its words, or one for each. The word's vector there is translated, so it needs
                no anchor. Without one, each sense of the word gets its own rows, most frequent
                first, and a column `sense` tells them apart.
            top: How many translations to list.
            protocol: Which candidates to search, as in `evaluate`. By default the target words'
                own vectors, which include words that are no anchor's most frequent link.
            reverse: Translate from the target language to the source. A target word has one sense.
            link_weight: Add this times the share of the word's links that go to a candidate.

        Returns:
            A table of each `translation` and its `score`, best first.
        """
        require_at_least("top", top, 1)
        if link_weight:
            self.anchors.require_links("link_weight")
        if reverse and protocol not in (None, self.default_protocol):
            raise InputError(f"with reverse=True, the protocol is {self.default_protocol!r}")
        side = "target" if reverse else "source"
        if context is None:
            queries, vectors = self._queries_from_anchors(word, side)
        else:
            queries, vectors = self._queries_in_context(word, context, side)
        if len(vectors):
            vectors = self.map_target(vectors) if reverse else self.map_source(vectors)
        else:
            vectors = np.empty((0, self.matrix.shape[1]))

        index = self._reverse_index if reverse else self.index(protocol)
        bonus = None
        if link_weight:
            bonus = link_bonus(self._link_shares(queries, side), len(queries), index, link_weight)
        translations, scores = index.search(vectors, top, bonus)

        answers = translations.shape[1]
        table = pd.DataFrame({"translation": translations.ravel(), "score": scores.ravel()})
        if context is None:
            table["sense"] = np.repeat(queries["sense"].to_numpy(), answers)
        if not isinstance(word, str):
            table.insert(0, "word", np.repeat(queries["asked"].to_numpy(), answers))
            table.insert(1, "rank", np.tile(np.arange(answers) + 1, len(queries)))
        return table

    def _key_queries(self, word: str | Iterable[str], side: str) -> pd.DataFrame:
        """List each word as it was `asked` for, with its look-up key as `word`."""
        words = [word] if isinstance(word, str) else as_strings("word", word)
        keys = self.anchors.word_rules(side).keys(words)
        return pd.DataFrame({"asked": words, "word": keys}, dtype=str)

    def _queries_from_anchors(
        self, word: str | Iterable[str], side: str
    ) -> tuple[pd.DataFrame, np.ndarray]:
        """Return a query for each sense of each word, and their stored vectors."""
        asked = self._key_queries(word, side)
        if side == "source":
            known = self.pairs.table
            vectors = self.pairs.x
        else:
            known = pd.DataFrame({"word": self.anchors.targets.words, "sense": 1})
            vectors = self.anchors.targets.array
        known = known.assign(vector_row=np.arange(len(known)))
        queries = asked.reset_index(names="position").merge(known, on="word")
        queries = queries.sort_values(["position", "sense"], ignore_index=True)

        unknown = asked["asked"][~asked["word"].isin(queries["word"])].tolist()
        lack = f"no vector among the {side} words"
        if "encoder_keys" in self.anchors.settings:
            lack = "no anchor; give a sentence that holds it as `context`"
        if unknown and isinstance(word, str):
            raise InputError(f"{word!r} has {lack}")
        if unknown:
            warn(
                f"left out {len(unknown):,} of {len(asked):,} words, {reprlib.repr(unknown)}: "
                f"each has {lack}"
            )
        return queries, vectors[queries["vector_row"].to_numpy()]

    def _queries_in_context(
        self, word: str | Iterable[str], context: str | Iterable[str], side: str
    ) -> tuple[pd.DataFrame, np.ndarray]:
        """Return a query for each word, and their vectors in the given sentences."""
        from isolingua.spaces.context import in_context

        queries = self._key_queries(word, side)
        words = queries["asked"].tolist()
        if isinstance(context, str):
            sentences = [context] * len(words)
        else:
            sentences = as_strings("context", context)
        encoder = self.source_encoder if side == "source" else self.target_encoder
        if isinstance(word, str):
            rows = in_context(encoder, words * len(sentences), sentences)
            rows = rows.mean(axis=0, keepdims=True)
        else:
            rows = in_context(encoder, words, sentences)
        return queries, rows

    def _link_shares(self, queries: pd.DataFrame, side: str) -> pd.DataFrame:
        """List the share of each query's links that goes to each translation."""
        link_counts = self.anchors.link_counts
        if side == "target":
            return word_shares(link_counts.rename(columns=_REVERSED_COLUMNS), queries)
        if "sense" in queries:
            return sense_shares(link_counts, queries, self.pairs.table)
        return word_shares(link_counts, queries)

    @type_checked
    def save(self, path: str | Path) -> None:
        """Write the mapping and its anchors to one .npz file, which `load_mapping` reads.

        The file names a local encoder without the folders that lead to it.

        Args:
            path: The file to write or replace.
        """
        metadata = {"fitted": sorted(self.fitted), "settings": self.settings}
        if self.inputs is not None:
            metadata["inputs"] = self.inputs._replace(function=None)._asdict()
        arrays = {"mapping": store.to_json(metadata), "matrix": self.matrix}
        if self.target_matrix is not None:
            arrays["target_matrix"] = self.target_matrix
        arrays["source_means"] = self.source_means
        arrays["target_means"] = self.target_means
        # Format 1 promises a link for every word, and is kept wherever that holds.
        version = 1 if self.anchors.has_links else 2
        store.save(path, "mapping", arrays | to_shareable_arrays(self.anchors), version)


def _row_hashes(rows: np.ndarray) -> set[int]:
    """Hash each row by its values in float32, the type in which anchors hold them."""
    return {hash(row.tobytes()) for row in rows.astype(np.float32, copy=False)}
