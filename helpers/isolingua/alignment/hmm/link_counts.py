"""The HMM aligner's parameters: expected counts of links between stems, and of jumps."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from isolingua.alignment.hmm.forward_backward import JUMP_KINDS
from isolingua.alignment.hmm.translation_scores import LEVELS, STEM_LENGTHS, WordFeatures
from isolingua.alignment.parameters import (
    SparseTable,
    Vocabulary,
    look_up_words,
    number_words,
    read_array,
    read_table,
    read_vocabulary,
)
from isolingua.alignment.spelling import romanized, signatures
from isolingua.io.store import Arrays, to_json
from isolingua.text.words import Tokens, word_key

MAX_SMOOTHING = 8.0  # how many links a stem needs to outweigh the level that it backs off to
FULL_SMOOTHING_WORDS = 20_000  # a side; a smaller corpus gets less, or it could learn nothing


@dataclass(frozen=True, eq=False)
class StemCounts:
    """For each level, the stems of one side of the training text, and their frequencies."""

    names: list[list[str]]
    counts: list[np.ndarray]

    @cached_property
    def vocabularies(self) -> list[Vocabulary]:
        """For each level, the id of each stem. Only new text needs them, and they are large."""
        return [number_words(names) for names in self.names]

    @property
    def classes(self) -> int:
        """The number of distortion classes: the boundary, each short stem, and unknown stems."""
        return len(self.names[0]) + 2


class WordForms(NamedTuple):
    """The stem ids and the spelling signature of each word in a vocabulary."""

    stems: np.ndarray  # a row a level
    signatures: np.ndarray  # a row for each 64-bit part


def _fold_and_romanize(tokens: Tokens) -> tuple[list[str], list[str]]:
    """Return the vocabulary with its case folded, and the same in Latin letters."""
    language = tokens.key_language
    keys = []
    for word in tokens.vocabulary:
        key = word_key(word, language)
        keys.append(word if key == word else key)  # most are equal, and can share one string
    return keys, [romanized(key) for key in keys]


def _stems(keys: list[str], latin: list[str], length: int | None) -> Iterable[str]:
    """Cut the romanized words to this length. With no length, take the words as they are."""
    return keys if length is None else (word[:length] for word in latin)


def _word_forms(stem_ids: list[np.ndarray], latin: list[str]) -> WordForms:
    return WordForms(np.stack(stem_ids), np.ascontiguousarray(signatures(latin).T))


def look_up_forms(tokens: Tokens, known: StemCounts) -> WordForms:
    """Return the forms of a new text's words, with the stem ids of the training text."""
    keys, latin = _fold_and_romanize(tokens)
    stem_ids = [
        look_up_words(vocabulary, _stems(keys, latin, length))
        for vocabulary, length in zip(known.vocabularies, STEM_LENGTHS, strict=True)
    ]
    return _word_forms(stem_ids, latin)


def count_stems(tokens: Tokens) -> tuple[StemCounts, WordForms]:
    """Count the stems of a training text, and return them with the forms of its words."""
    keys, latin = _fold_and_romanize(tokens)
    word_counts = np.zeros(len(keys), np.int64)
    np.add.at(word_counts, tokens.ids, 1)  # unlike bincount, it makes no 64-bit copy of the ids
    names = []
    stem_ids = []
    for length in STEM_LENGTHS:
        vocabulary: Vocabulary = {}
        ids = (vocabulary.setdefault(stem, len(vocabulary)) for stem in _stems(keys, latin, length))
        stem_ids.append(np.fromiter(ids, np.int32))
        names.append(list(vocabulary))
    counts = [np.bincount(ids, word_counts).astype(np.int64) for ids in stem_ids]
    return StemCounts(names, counts), _word_forms(stem_ids, latin)


def _word_features(forms: WordForms, stems: StemCounts, links: list[np.ndarray]) -> WordFeatures:
    """Gather the link total and the inverse frequency of each word's stems."""
    word_links = np.empty(forms.stems.shape, np.float32)
    rarity = np.empty(forms.stems.shape, np.float32)
    for level, ids in enumerate(forms.stems):
        counts = np.append(stems.counts[level], 0)  # the last is the unknown stem's
        word_links[level] = np.append(links[level], 0)[ids]
        rarity[level] = counts.sum() / np.maximum(counts[ids], 1)
    bigrams = np.bitwise_count(forms.signatures).sum(axis=0, dtype=np.float32)
    return WordFeatures(forms.stems, word_links, rarity, forms.signatures, bigrams)


@dataclass(frozen=True, eq=False)
class LinkCounts:
    """The expected counts that an E-step gave. Both directions share the link counts."""

    source: StemCounts
    target: StemCounts
    tables: list[SparseTable]  # a level each: expected links, source stems by target stems
    forward_jumps: np.ndarray  # as `forward_backward_block` counts them
    reverse_jumps: np.ndarray

    @property
    def smoothing(self) -> float:
        """The back-off weight, which grows with the root of the corpus's size, up to a limit."""
        words = (self.source.counts[0].sum() + self.target.counts[0].sum()) / 2
        return MAX_SMOOTHING * float(np.sqrt(min(max(words, 1) / FULL_SMOOTHING_WORDS, 1)))

    @cached_property
    def totals(self) -> tuple[list[np.ndarray], list[np.ndarray]]:
        """For each level, the expected links of each source stem and of each target stem."""
        source_totals = []
        target_totals = []
        for table, target_names in zip(self.tables, self.target.names, strict=True):
            running = np.concatenate([[0], np.cumsum(table.values, dtype=np.float64)])
            source_totals.append(np.diff(running[table.starts]))
            target_totals.append(np.bincount(table.columns, table.values, len(target_names)))
        return source_totals, target_totals

    def word_features(
        self, source: WordForms, target: WordForms
    ) -> tuple[WordFeatures, WordFeatures]:
        """Return what scoring needs to know of a source and a target vocabulary."""
        source_totals, target_totals = self.totals
        source_words = _word_features(source, self.source, source_totals)
        target_words = _word_features(target, self.target, target_totals)
        return source_words, target_words

    def arrays(self) -> Arrays:
        """Return the entries that store the counts."""
        arrays = {"forward_jumps": self.forward_jumps, "reverse_jumps": self.reverse_jumps}
        for level, table in enumerate(self.tables):
            arrays |= table.arrays(f"links_{level}")
            for side, stems in (("source", self.source), ("target", self.target)):
                arrays[f"{side}_stems_{level}"] = to_json(stems.names[level])
                arrays[f"{side}_counts_{level}"] = stems.counts[level]
        return arrays


def _read_stems(arrays: Arrays, side: str) -> StemCounts:
    names = [list(read_vocabulary(arrays, f"{side}_stems_{level}")) for level in range(LEVELS)]
    counts = [
        read_array(arrays, f"{side}_counts_{level}", np.int64, (len(names[level]),))
        for level in range(LEVELS)
    ]
    return StemCounts(names, counts)


def read_link_counts(arrays: Arrays) -> LinkCounts:
    """Read stored counts, and check that they fit together."""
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
        read_array(arrays, "forward_jumps", np.float32, (2, target.classes, JUMP_KINDS)),
        read_array(arrays, "reverse_jumps", np.float32, (2, source.classes, JUMP_KINDS)),
    )
    for stems, totals in zip((source, target), counts.totals, strict=True):
        for occurrences, links in zip(stems.counts, totals, strict=True):
            if (links > 2 * occurrences).any():  # a token has one link at most, but for rounding
                raise ValueError("a stem has more links than it can have")
    return counts
