"""Anchors: the mean vectors of words and senses in two languages, and their stored form."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from isolingua.checked import require
from isolingua.errors import InputError
from isolingua.io import store
from isolingua.text.vectors import Vectors

LEVELS = ("word", "sense")


@dataclass(frozen=True, eq=False)
class Pairs:
    """Row `i` of `x` is the mean of a source word or sense; of `y`, of what it is linked to.

    `table` has a row for each: `word`; `sense`, from 1 for the largest; `translation`, its most
    frequent link; `links`, the word's count in the corpus; `encoded`, the occurrences averaged.
    Words run from the most links to the fewest.
    """

    table: pd.DataFrame
    x: np.ndarray
    y: np.ndarray

    def __post_init__(self) -> None:
        if not len(self.table) == len(self.x) == len(self.y):
            raise ValueError("the words and the vectors differ in number")

    def __len__(self) -> int:
        return len(self.table)

    def __getitem__(self, rows: Any) -> "Pairs":
        rows = np.arange(len(self))[rows]
        return Pairs(self.table.iloc[rows].reset_index(drop=True), self.x[rows], self.y[rows])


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

    def at(self, level: str) -> Pairs:
        """The anchors at the `word` or the `sense` level. An unsplit word is its own one sense."""
        require("level", level, LEVELS)
        if level == "word":
            return self.words
        if self.splits is None:
            raise InputError("these anchors have no senses; build them with senses=True")
        words = self.words.table["word"]
        both = concatenate([self.words[~words.isin(self.splits.table["word"])], self.splits])
        return both[np.argsort(pd.Index(words).get_indexer(both.table["word"]), kind="stable")]

    def __repr__(self) -> str:
        notes = [f"{len(self.words):,} source words", f"{len(self.targets):,} target words"]
        if self.splits is not None:
            split = self.splits.table["word"].nunique()
            notes.insert(1, f"{split:,} of them split into {len(self.splits):,} senses")
        return f"Anchors({'; '.join(notes)})"

    def save(self, path: str | Path) -> None:
        """Write one .npz file, which `load_anchors` reads."""
        store.save(path, "anchors", to_arrays(self))


def to_arrays(anchors: Anchors) -> store.Arrays:
    facts = {
        "targets": list(anchors.targets.words),
        "link_counts": anchors.link_counts.to_dict("list"),
        "settings": anchors.settings,
        "report": anchors.report,
    }
    arrays = {"targets": anchors.targets.array}
    for name, pairs in (("words", anchors.words), ("splits", anchors.splits)):
        if pairs is not None:
            facts[name] = pairs.table.to_dict("list")
            arrays |= {f"{name}_x": pairs.x, f"{name}_y": pairs.y}
    return {"anchors": store.to_json(facts), **arrays}


def from_arrays(arrays: store.Arrays) -> Anchors:
    facts = store.from_json(arrays["anchors"])

    def pairs(name: str) -> Pairs:
        kinds = {"word": str, "sense": int, "translation": str, "links": int, "encoded": int}
        table = pd.DataFrame(facts[name]).astype(kinds)
        return Pairs(table, arrays[f"{name}_x"], arrays[f"{name}_y"])

    return Anchors(
        pairs("words"),
        pairs("splits") if "splits" in facts else None,
        Vectors(facts["targets"], arrays["targets"]),
        pd.DataFrame(facts["link_counts"]),
        facts["settings"],
        facts["report"],
    )


def load_anchors(path: str | Path) -> Anchors:
    """Read a file written by `anchors.save`. No code in it is ever run."""
    with store.loading(path, "anchors") as arrays:
        return from_arrays(arrays)
