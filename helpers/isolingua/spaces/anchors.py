"""Anchors: the mean vectors of words and senses in two languages, and their stored form."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from isolingua.arguments import type_checked
from isolingua.checked import require
from isolingua.errors import InputError
from isolingua.io import store
from isolingua.spaces.anchor_encoders import with_models, without_folders
from isolingua.spaces.user_functions import Transformation, call_transformation, function_label
from isolingua.spaces.word_rules import WordRules, rules_from_settings, with_aliases
from isolingua.text.vectors import Vectors

LEVELS = ("word", "sense")
LEFT_OUT = "pairs left out as "  # in a report, before each cause
_COLUMN_TYPES = {"word": str, "sense": int, "translation": str, "links": int, "encoded": int}
_LINK_TYPES = {"word": str, "translation": str, "links": int}


@dataclass(frozen=True, eq=False)
class Pairs:
    """Paired source and target vectors, one pair for each word or sense.

    A slice, a mask or a list of row numbers in brackets selects some of the pairs.

    Attributes:
        table: A row for each pair: `word`; `sense`, from 1 for the largest; `translation`, its most
            frequent link; `links`, the word's links in the corpus; and `encoded`, the occurrences
            that were averaged. Words run from the most links to the fewest.
        x: The mean vector of each source word or sense.
        y: The mean vector of the target words that it is linked to.

    Example:
        >>> pairs = il.Pairs(pd.DataFrame({"word": ["bank", "river"]}), np.eye(2), np.eye(2))
        >>> pairs[pairs.table["word"] == "river"].x.tolist()
        [[0.0, 1.0]]
    """

    table: pd.DataFrame
    x: np.ndarray
    y: np.ndarray

    def __post_init__(self) -> None:
        if not len(self.table) == len(self.x) == len(self.y):
            raise ValueError("the words and the vectors differ in number")

    def __len__(self) -> int:
        return len(self.table)

    def __getitem__(self, rows: slice | Sequence[int] | np.ndarray | pd.Series) -> "Pairs":
        if isinstance(rows, str | int | float | np.generic | None):
            raise InputError(
                f"select rows by a slice, a mask or a list of row numbers, not by {rows!r}"
            )
        numbers = np.arange(len(self))[rows]
        table = self.table.iloc[numbers].reset_index(drop=True)
        return Pairs(table, self.x[numbers], self.y[numbers])


def concatenate(parts: Sequence[Pairs]) -> Pairs:
    """Join several sets of pairs, in order."""
    return Pairs(
        pd.concat([part.table for part in parts], ignore_index=True),
        np.concatenate([part.x for part in parts]),
        np.concatenate([part.y for part in parts]),
    )


@dataclass(frozen=True, eq=False, repr=False)
class Anchors:
    """The mean vectors of a parallel text's words and senses, from `build_anchors`.

    Attributes:
        words: One anchor a source word.
        splits: The senses of the words that were split; None if senses were not sought.
        targets: Each target word's own mean vector, whatever it is linked to.
        link_counts: `word`, `translation` and `links` for every usable link in the corpus.
        settings: The models and options behind the vectors.
        report: Counts of the work done, of the words skipped, and of any pairs left out.
    """

    words: Pairs
    splits: Pairs | None
    targets: Vectors
    link_counts: pd.DataFrame
    settings: dict[str, Any]
    report: dict[str, int]

    @property
    def has_links(self) -> bool:
        """Whether they come from a parallel text. The anchors of `map_vectors` do not."""
        return self.settings.get("linked", True)

    @property
    def transformations(self) -> list[str]:
        """The labels of the functions that `transformed` has applied, in order."""
        return self.settings.get("transformations", [])

    def require_links(self, what: str) -> None:
        """Refuse `what` if these anchors come from no parallel text."""
        if not self.has_links:
            raise InputError(
                f"{what} needs the links of a parallel text, and a mapping from map_vectors() "
                "has none"
            )

    def require_untransformed(self, what: str) -> None:
        """Refuse `what`, which brings new vectors, if they would skip a transformation."""
        if self.transformations:
            raise InputError(
                f"{what} cannot be used with anchors that were transformed by "
                f"{' and '.join(self.transformations)}: the function saw all the anchors at once, "
                "and cannot be applied alike to a new vector. Fit on the untransformed anchors"
            )

    @type_checked
    def at(self, level: str) -> Pairs:
        """Select the anchors of the words, or those of the senses.

        Args:
            level: `word`, or `sense`, at which a word that was not split is its own one sense.

        Returns:
            The pairs of vectors at that level.
        """
        require("level", level, LEVELS)
        if level == "word":
            return self.words
        if self.splits is None:
            raise InputError("these anchors have no senses; build them with senses=True")
        words = self.words.table["word"]
        is_split = words.isin(self.splits.table["word"])
        senses = concatenate([self.words[~is_split], self.splits])
        word_rows = pd.Index(words).get_indexer(senses.table["word"])
        return senses[np.argsort(word_rows, kind="stable")]

    @type_checked
    def transformed(self, function: Transformation) -> "Anchors":
        """Apply your own function, such as another normalization, to each language's vectors.

        The function is called twice: with all the source's vectors, and with all the target's.
        So words, senses and candidates share one transformation, even if it depends on the data,
        as centring does. The rows come shuffled, so their order tells nothing of the pairs.

        A mapping fitted on the result can be scored and saved, and translates the words that have
        anchors. It refuses a new vector, such as a word in context, which the function never saw.
        `fit_mapping` still normalizes afterwards; give it `iterations=0` to only scale the rows.

        Args:
            function: From an array of rows to an array with as many rows, of any width.

        Returns:
            New anchors. A score's signature names the function, with a digest of its results.

        Example:
            >>> corpus = il.load_corpus(["sample"], "en", "de")
            >>> model = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
            >>> anchors = il.build_anchors(corpus, il.align(corpus), model, model, quota=2)
            >>> centred = anchors.transformed(lambda rows: rows - rows.mean(axis=0))
            >>> np.allclose(centred.words.x.mean(axis=0), 0, atol=1e-6)
            True
        """
        self.require_links("transformed()")
        pairs = self.words if self.splits is None else concatenate([self.words, self.splits])
        source_words = pairs.table["word"].tolist()
        target_words = [*pairs.table["translation"], *self.targets.words]
        target_rows = np.concatenate([pairs.y, self.targets.array])
        # Under one seed, the shuffled rows of the two sides could still line up.
        x = call_transformation(function, pairs.x, source_words, seed=0)
        y = call_transformation(function, target_rows, target_words, seed=1)

        pairs = Pairs(pairs.table, x, y[: len(pairs)])
        settings = dict(self.settings)
        settings.pop("encoder_keys", None)  # these vectors are no encoder's
        settings["transformations"] = [*self.transformations, function_label(function, x, y)]
        return replace(
            self,
            words=pairs[: len(self.words)],
            splits=None if self.splits is None else pairs[len(self.words) :],
            targets=Vectors(self.targets.words, y[len(pairs) :]),
            settings=settings,
        )

    def vectors_of(self, side: str) -> list[np.ndarray]:
        """Return all the arrays of the `source` or the `target` side."""
        levels = [pairs for pairs in (self.words, self.splits) if pairs is not None]
        if side == "source":
            return [pairs.x for pairs in levels]
        return [*(pairs.y for pairs in levels), self.targets.array]

    def word_rules(self, side: str) -> WordRules:
        """Return the rules by which words of the `source` or the `target` side are looked up."""
        vocabulary = self.words.table["word"] if side == "source" else self.target_words
        return with_aliases(rules_from_settings(self.settings, side), vocabulary)

    @cached_property
    def target_words(self) -> frozenset[str]:
        """The target words that have a vector of their own, or are a word's most frequent link."""
        if not self.has_links:
            return frozenset(self.targets.words)
        return frozenset(self.words.table["translation"].tolist()).union(self.targets.words)

    def __repr__(self) -> str:
        notes = [f"{len(self.words):,} source words"]
        if self.splits is not None:
            split_words = self.splits.table["word"].nunique()
            notes.append(f"{split_words:,} of them split into {len(self.splits):,} senses")
        notes.append(f"{len(self.targets):,} target words")
        notes += left_out_notes(self.report)
        return f"Anchors({'; '.join(notes)})"

    @type_checked
    def save(self, path: str | Path) -> None:
        """Write the anchors to one .npz file, which `load_anchors` reads.

        The file names a local encoder without the folders that lead to it.

        Args:
            path: The file to write or replace.
        """
        self.require_links("a file of anchors")
        store.save(path, "anchors", to_shareable_arrays(self))


def left_out_notes(report: dict[str, int]) -> list[str]:
    """Describe each count of pairs that the check of the corpus left out."""
    return [f"{count:,} {name}" for name, count in report.items() if name.startswith(LEFT_OUT)]


def unlinked_anchors(source: Vectors, target: Vectors, fingerprint: str) -> Anchors:
    """Wrap two sets of static vectors as anchors. No word has a link, so `y` has no columns."""
    table = pd.DataFrame({"word": source.words})
    table = table.assign(sense=1, translation="", links=0, encoded=0)
    return Anchors(
        words=Pairs(table, source.array, np.empty((len(source), 0), np.float32)),
        splits=None,
        targets=target,
        link_counts=pd.DataFrame(columns=list(_LINK_TYPES)).astype(_LINK_TYPES),
        settings={"linked": False, "disjoint": False, "vectors": fingerprint},
        report={},
    )


def to_arrays(anchors: Anchors) -> store.Arrays:
    """Convert anchors to the arrays that the cache holds."""
    metadata = {
        "targets": list(anchors.targets.words),
        "link_counts": anchors.link_counts.to_dict("list"),
        "settings": anchors.settings,
        "report": anchors.report,
    }
    arrays = {"targets": anchors.targets.array}
    for name, pairs in (("words", anchors.words), ("splits", anchors.splits)):
        if pairs is not None:
            metadata[name] = pairs.table.to_dict("list")
            arrays[f"{name}_x"] = pairs.x
            arrays[f"{name}_y"] = pairs.y
    return {"anchors": store.to_json(metadata)} | arrays


def to_shareable_arrays(anchors: Anchors) -> store.Arrays:
    """Convert anchors to the arrays of a user's file, which holds none of their folders."""
    return to_arrays(replace(anchors, settings=without_folders(anchors.settings)))


def from_arrays(
    arrays: store.Arrays,
    source_model: str | Path | None = None,
    target_model: str | Path | None = None,
) -> Anchors:
    """Rebuild anchors from their arrays, with the places of any encoders that have moved."""
    metadata = store.from_json(arrays["anchors"])

    def read_pairs(name: str) -> Pairs:
        table = pd.DataFrame(metadata[name]).astype(_COLUMN_TYPES)
        return Pairs(table, arrays[f"{name}_x"], arrays[f"{name}_y"])

    return Anchors(
        words=read_pairs("words"),
        splits=read_pairs("splits") if "splits" in metadata else None,
        targets=Vectors(metadata["targets"], arrays["targets"]),
        link_counts=pd.DataFrame(metadata["link_counts"]).astype(_LINK_TYPES),
        settings=with_models(metadata["settings"], source_model, target_model),
        report=metadata["report"],
    )


@type_checked
def load_anchors(
    path: str | Path,
    *,
    source_model: str | Path | None = None,
    target_model: str | Path | None = None,
) -> Anchors:
    """Read anchors from a file. No code in the file is ever run.

    Args:
        path: A file written by `Anchors.save`.
        source_model, target_model: Where a local encoder is, as in `load_mapping`.

    Returns:
        The anchors as they were saved.

    Example:
        >>> corpus = il.load_corpus(["sample"], "en", "de")
        >>> model = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
        >>> anchors = il.build_anchors(corpus, il.align(corpus), model, model, quota=2)
        >>> anchors.save("anchors.npz")
        >>> table = il.load_anchors("anchors.npz").at("word").table
        >>> table.set_index("word").loc["house", "translation"]
        'haus'
    """
    with store.open_stored(path, "anchors") as arrays:
        return from_arrays(arrays, source_model, target_model)
