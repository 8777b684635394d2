"""What the HMM aligner learns: how often stems are linked, and how its words jump."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from isolingua.alignment.bitext import Vocabulary, numbered, numbers_in
from isolingua.alignment.emissions import LEVELS, STEM_LENGTHS, Words
from isolingua.alignment.forward_backward import KINDS
from isolingua.alignment.spelling import romanized, signatures
from isolingua.alignment.stored import PairTable, read_array, read_table, read_words
from isolingua.io.store import Arrays, to_json
from isolingua.text.words import Tokens

MOST_SMOOTHING = 8.0
FULLY_SMOOTHED = 20_000  # words a side; a toy corpus would never outweigh that much smoothing


class Stems(NamedTuple):
    """One side's stems in the training text, for each level, and how often they occur."""

    names: list[Vocabulary]
    counts: list[np.ndarray]

    @property
    def classes(self) -> int:
        """The classes of words that jump alike: the boundary, each short stem, and the unknown."""
        return len(self.names[0]) + 2


class Spellings(NamedTuple):
    """A vocabulary, as numbers in some `Stems` and as signatures."""

    stems: np.ndarray  # a row a level
    signatures: np.ndarray  # a row a word


def _stems_by_level(vocabulary: list[str], latin: list[str]) -> list[list[str]]:
    return [
        vocabulary if length is None else [word[:length] for word in latin]
        for length in STEM_LENGTHS
    ]


def _spellings(names: list[Vocabulary], stems: list[list[str]], latin: list[str]) -> Spellings:
    numbers = [numbers_in(names[level], stems[level]) for level in range(LEVELS)]
    return Spellings(np.stack(numbers), signatures(latin))


def spell(vocabulary: list[str], known: Stems) -> Spellings:
    latin = [romanized(word) for word in vocabulary]
    return _spellings(known.names, _stems_by_level(vocabulary, latin), latin)


def count_stems(tokens: Tokens) -> tuple[Stems, Spellings]:
    """The stems of a training text, and its vocabulary in their terms."""
    latin = [romanized(word) for word in tokens.vocabulary]
    stems = _stems_by_level(tokens.vocabulary, latin)
    names = [numbered(level) for level in stems]
    spellings = _spellings(names, stems, latin)
    word_counts = np.bincount(tokens.ids, minlength=len(tokens.vocabulary))
    counts = [np.bincount(numbers, word_counts).astype(np.int64) for numbers in spellings.stems]
    return Stems(names, counts), spellings


def _describe(spellings: Spellings, stems: Stems, links: list[np.ndarray]) -> Words:
    word_links = np.empty(spellings.stems.shape, np.float32)
    rarity = np.empty(spellings.stems.shape, np.float32)
    for level, numbers in enumerate(spellings.stems):
        counts = np.append(stems.counts[level], 0)  # the last is the unknown stem's
        word_links[level] = np.append(links[level], 0)[numbers]
        rarity[level] = counts.sum() / np.maximum(counts[numbers], 1)
    bigrams = np.bitwise_count(spellings.signatures).sum(axis=1, dtype=np.float32)
    parts = np.ascontiguousarray(spellings.signatures.T)
    return Words(spellings.stems, word_links, rarity, parts, bigrams)


@dataclass(frozen=True, eq=False)
class LinkCounts:
    source: Stems
    target: Stems
    tables: list[PairTable]  # for each level, the expected links of a source stem's row
    forward_jumps: np.ndarray  # as `forward_backward.infer` counts them
    reverse_jumps: np.ndarray

    @property
    def smoothing(self) -> float:
        words = (self.source.counts[0].sum() + self.target.counts[0].sum()) / 2
        return MOST_SMOOTHING * float(np.sqrt(min(max(words, 1) / FULLY_SMOOTHED, 1)))

    @cached_property
    def totals(self) -> tuple[list[np.ndarray], list[np.ndarray]]:
        """For each level, the links of each source stem and of each target stem."""
        source_totals = []
        target_totals = []
        for table, target_names in zip(self.tables, self.target.names, strict=True):
            running = np.concatenate([[0], np.cumsum(table.values, dtype=np.float64)])
            source_totals.append(np.diff(running[table.starts]))
            target_totals.append(np.bincount(table.columns, table.values, len(target_names)))
        return source_totals, target_totals

    def describe(self, source: Spellings, target: Spellings) -> tuple[Words, Words]:
        source_totals, target_totals = self.totals
        source_words = _describe(source, self.source, source_totals)
        target_words = _describe(target, self.target, target_totals)
        return source_words, target_words

    def arrays(self) -> Arrays:
        arrays = {"forward_jumps": self.forward_jumps, "reverse_jumps": self.reverse_jumps}
        for level, table in enumerate(self.tables):
            arrays |= table.arrays(f"links_{level}")
            for side, stems in (("source", self.source), ("target", self.target)):
                arrays[f"{side}_stems_{level}"] = to_json(list(stems.names[level]))
                arrays[f"{side}_counts_{level}"] = stems.counts[level]
        return arrays


def _read_stems(arrays: Arrays, side: str) -> Stems:
    names = [read_words(arrays, f"{side}_stems_{level}") for level in range(LEVELS)]
    counts = [
        read_array(arrays, f"{side}_counts_{level}", np.int64, (len(names[level]),))
        for level in range(LEVELS)
    ]
    return Stems(names, counts)


def read_link_counts(arrays: Arrays) -> LinkCounts:
    source = _read_stems(arrays, "source")
    target = _read_stems(arrays, "target")
    tables = []
    for level in range(LEVELS):
        rows = len(source.names[level])
        columns = len(target.names[level])
        tables.append(read_table(arrays, f"links_{level}", rows, columns, np.float32))
    counts = LinkCounts(
        source,
        target,
        tables,
        read_array(arrays, "forward_jumps", np.float32, (2, target.classes, KINDS)),
        read_array(arrays, "reverse_jumps", np.float32, (2, source.classes, KINDS)),
    )
    for stems, totals in zip((source, target), counts.totals, strict=True):
        for occurrences, links in zip(stems.counts, totals, strict=True):
            if (links > 2 * occurrences).any():  # a token has one link at most, but for rounding
                raise ValueError("a stem has more links than it can have")
    return counts
