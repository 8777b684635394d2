"""Anchors: the mean vectors of words and senses in two languages, and their stored form."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from isolingua.arguments import type_checked
from isolingua.checked import require
from isolingua.errors import InputError
from isolingua.io import store
from isolingua.spaces.word_rules import SIDES, WordRules, from_settings, with_aliases
from isolingua.text.vectors import Vectors

LEVELS = ("word", "sense")
_COLUMN_TYPES = {"word": str, "sense": int, "translation": str, "links": int, "encoded": int}
_LINK_TYPES = {"word": str, "translation": str, "links": int}


@dataclass(frozen=True, eq=False)
class Pairs:
    """Row `i` of `x` is the mean of a source word or sense; of `y`, of what it is linked to.

    `table` has a row for each: `word`; `sense`, from 1 for the largest; `translation`, its most
    frequent link; `links`, the word's count in the corpus; `encoded`, the occurrences averaged.
    Words run from the most links to the fewest. A slice, a mask or a list of row numbers in
    brackets selects some of the rows.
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
    return Pairs(
        pd.concat([part.table for part in parts], ignore_index=True),
        np.concatenate([part.x for part in parts]),
        np.concatenate([part.y for part in parts]),
    )


@dataclass(frozen=True, eq=False, repr=False)
class Anchors:
    """What `build_anchors` returns.

    Attributes:
        words: One anchor a source word.
        splits: The senses of the words that were split; None if senses were not sought.
        targets: Each target word's own mean vector, whatever it is linked to.
        link_counts: `word`, `translation` and `links` for every usable link in the corpus.
        settings: The models and options behind the vectors.
        report: Counts of the work done and of the words skipped.
    """

    words: Pairs
    splits: Pairs | None
    targets: Vectors
    link_counts: pd.DataFrame
    settings: dict[str, Any]
    report: dict[str, int]

    @property
    def has_links(self) -> bool:
        """False for those of `map_vectors`, which come from no parallel text."""
        return self.settings.get("linked", True)

    def require_links(self, what: str) -> None:
        if not self.has_links:
            raise InputError(
                f"{what} needs the links of a parallel text, and a mapping from map_vectors() "
                "has none"
            )

    @type_checked
    def at(self, level: str) -> Pairs:
        """The anchors at the `word` or the `sense` level. An unsplit word is its own one sense."""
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
    def word_rules(self, side: str) -> WordRules:
        """How a word of the `source` or the `target` side is looked up in these anchors."""
        require("side", side, SIDES)
        vocabulary = self.words.table["word"] if side == "source" else self.target_words
        return with_aliases(from_settings(self.settings, side), vocabulary)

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
        return f"Anchors({'; '.join(notes)})"

    @type_checked
    def save(self, path: str | Path) -> None:
        """Write one .npz file, which `load_anchors` reads."""
        self.require_links("a file of anchors")
        store.save(path, "anchors", to_arrays(self))


def unlinked_anchors(source: Vectors, target: Vectors, fingerprint: str) -> Anchors:
    """Static vectors as anchors. No word has a link, so `y` has no columns."""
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


def from_arrays(arrays: store.Arrays) -> Anchors:
    metadata = store.from_json(arrays["anchors"])

    def read_pairs(name: str) -> Pairs:
        table = pd.DataFrame(metadata[name]).astype(_COLUMN_TYPES)
        return Pairs(table, arrays[f"{name}_x"], arrays[f"{name}_y"])

    return Anchors(
        words=read_pairs("words"),
        splits=read_pairs("splits") if "splits" in metadata else None,
        targets=Vectors(metadata["targets"], arrays["targets"]),
        link_counts=pd.DataFrame(metadata["link_counts"]).astype(_LINK_TYPES),
        settings=metadata["settings"],
        report=metadata["report"],
    )


@type_checked
def load_anchors(path: str | Path) -> Anchors:
    """Read a file written by `anchors.save`. No code in it is ever run."""
    with store.loading(path, "anchors") as arrays:
        return from_arrays(arrays)
