"""fast_align in both directions, as a model that can be stored and applied to new text."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple, Self

import numpy as np
from numba import njit

from isolingua.alignment.bitext import Bitext, Vocabulary, numbered, numbers_in
from isolingua.alignment.decoding import POSTERIOR, Posteriors, Rule
from isolingua.alignment.fast_align import TENSION_RANGE, Direction
from isolingua.alignment.model import EncoderOptions, Model
from isolingua.alignment.stored import PairTable, read_array, read_table, read_words
from isolingua.alignment.symmetrization import combine
from isolingua.io.store import Arrays, to_json
from isolingua.text.links import Links
from isolingua.text.words import Tokens

DIRECTIONS = ("forward", "reverse")
BLOCK_CELLS = 2**23
# t(f|e) for words that never met in training. The first is the original's. A new word most likely
# translates another new word, and above all one that is written in the same way.
UNMET = 1e-9
BOTH_NEW = 1e-6
NEW_AND_IDENTICAL = 1e-3


class Learned(NamedTuple):
    """One direction's parameters."""

    table: PairTable
    tension: float


class Numbers(NamedTuple):
    """The words of a new text, as numbers in the training text's vocabularies."""

    given: np.ndarray  # ending in the null word; -1 for a new word
    produced: np.ndarray  # the vocabulary's length for a new word
    identical: np.ndarray  # for a produced word, the new text's id of the same given word
    null: int  # the training text's null word


@njit(cache=True, nogil=True)
def _copy_learned(learned: PairTable, numbers: Numbers, table: PairTable) -> None:
    """Fill in the values of a new text's table."""
    row = np.full(numbers.null + 2, UNMET)  # the last is for new words
    for f, known in enumerate(numbers.produced):
        entries = range(table.starts[f], table.starts[f + 1])
        if known == len(learned.starts) - 1:
            for k in entries:
                e = table.columns[k]
                if e == numbers.identical[f]:
                    table.values[k] = NEW_AND_IDENTICAL
                else:
                    table.values[k] = BOTH_NEW if numbers.given[e] < 0 else UNMET
        elif len(entries) > 1:
            learned_entries = range(learned.starts[known], learned.starts[known + 1])
            for k in learned_entries:
                row[learned.columns[k]] = learned.values[k]
            for k in entries:
                table.values[k] = row[numbers.given[table.columns[k]]]
            for k in learned_entries:
                row[learned.columns[k]] = UNMET


def _as_keys(bitext: Bitext) -> Bitext:
    """Text that is split on spaces is taken as it is, as the original takes it."""
    return bitext if bitext.source.tokenizer == "spaces" else bitext.keyed()


def _sides(bitext: Bitext, direction: str) -> tuple[Tokens, Tokens]:
    """The side that is given, and the side that it produces."""
    if direction == "forward":
        return bitext.source, bitext.target
    return bitext.target, bitext.source


def _trained(bitext: Bitext, direction: str) -> Direction:
    trained = Direction(*_sides(bitext, direction))
    trained.train()
    return trained


def _one_way(bitext: Bitext, direction: str, model: Direction) -> Links:
    best, scores = model.decode()
    tokens = np.flatnonzero(best >= 0)
    pair = model.text.sentence[tokens]
    produced = (tokens - model.text.target_offsets[pair]).astype(np.int32)
    if direction == "forward":
        links = bitext.links(pair, best[tokens], produced, scores[tokens])
    else:
        links = bitext.links(pair, produced, best[tokens], scores[tokens])
    return replace(links, tensions={direction: model.tension})


def _symmetrized(bitext: Bitext, symmetrize: str, model_for: Callable[[str], Direction]) -> Links:
    """Only one direction's table is in memory at a time."""
    if symmetrize in DIRECTIONS:
        return _one_way(bitext, symmetrize, model_for(symmetrize))
    forward = _one_way(bitext, "forward", model_for("forward"))
    reverse = _one_way(bitext, "reverse", model_for("reverse"))
    return combine(forward, reverse, symmetrize)


def _cell_posteriors(block: Bitext, direction: str, model: Direction) -> np.ndarray:
    pair = model.text.sentence
    position = np.arange(len(pair)) - model.text.target_offsets[pair]
    row_length = block.target.lengths[pair]
    if direction == "forward":
        return model.posteriors(block.grid.cells[pair] + position, row_length)
    return model.posteriors(block.grid.cells[pair] + position * row_length, np.ones_like(position))


@dataclass(frozen=True, eq=False)
class FastAlign(Model):
    source_words: Vocabulary
    target_words: Vocabulary
    learned: dict[str, Learned]  # by direction

    @classmethod
    def train(cls, bitext: Bitext, options: EncoderOptions) -> Self:
        keyed = _as_keys(bitext)
        learned = {}
        for direction in DIRECTIONS:
            trained = _trained(keyed, direction)
            learned[direction] = Learned(trained.table, trained.tension)
        return cls(numbered(keyed.source.vocabulary), numbered(keyed.target.vocabulary), learned)

    @classmethod
    def train_and_link(cls, bitext: Bitext, options: EncoderOptions, rule: Rule) -> Links:
        if rule.symmetrize == POSTERIOR:
            return super().train_and_link(bitext, options, rule)
        keyed = _as_keys(bitext)
        return _symmetrized(keyed, rule.symmetrize, partial(_trained, keyed))

    @classmethod
    def from_arrays(cls, arrays: Arrays, options: EncoderOptions) -> Self:
        source_words = read_words(arrays, "source_words")
        target_words = read_words(arrays, "target_words")
        shapes = {
            "forward": (len(target_words), len(source_words) + 1),
            "reverse": (len(source_words), len(target_words) + 1),
        }
        learned = {}
        for direction, (rows, columns) in shapes.items():
            table = read_table(arrays, direction, rows, columns, np.float64)
            if not table.values.all():
                raise ValueError(f"{direction}_values must be above 0")
            tension = read_array(arrays, f"{direction}_tension", np.float64, (), *TENSION_RANGE)
            learned[direction] = Learned(table, float(tension))
        return cls(source_words, target_words, learned)

    def arrays(self) -> Arrays:
        arrays = {
            "source_words": to_json(list(self.source_words)),
            "target_words": to_json(list(self.target_words)),
        }
        for direction, (table, tension) in self.learned.items():
            arrays |= table.arrays(direction)
            arrays[f"{direction}_tension"] = np.array(tension)
        return arrays

    def _numbers(self, keyed: Bitext, direction: str) -> Numbers:
        given, produced = _sides(keyed, direction)
        known_given = self.source_words if direction == "forward" else self.target_words
        known_produced = self.target_words if direction == "forward" else self.source_words
        null = len(known_given)
        given_numbers = numbers_in(known_given, given.vocabulary)
        given_numbers[given_numbers == null] = -1
        identical = numbers_in(numbered(given.vocabulary), produced.vocabulary)
        identical[identical == len(given.vocabulary)] = -1
        produced_numbers = numbers_in(known_produced, produced.vocabulary)
        return Numbers(np.append(given_numbers, null), produced_numbers, identical, null)

    def _applied(self, keyed: Bitext, direction: str, numbers: Numbers) -> Direction:
        applied = Direction(*_sides(keyed, direction))
        applied.tension = self.learned[direction].tension
        _copy_learned(self.learned[direction].table, numbers, applied.table)
        return applied

    def links(self, bitext: Bitext, rule: Rule) -> Links:
        if rule.symmetrize == POSTERIOR:
            tensions = {direction: learned.tension for direction, learned in self.learned.items()}
            return replace(super().links(bitext, rule), tensions=tensions)
        keyed = _as_keys(bitext)

        def applied(direction: str) -> Direction:
            return self._applied(keyed, direction, self._numbers(keyed, direction))

        return _symmetrized(keyed, rule.symmetrize, applied)

    def posteriors(self, bitext: Bitext) -> Iterator[Posteriors]:
        keyed = _as_keys(bitext)
        numbers = {direction: self._numbers(keyed, direction) for direction in DIRECTIONS}
        for block in keyed.blocks(BLOCK_CELLS):
            cells = {}
            for direction in DIRECTIONS:
                applied = self._applied(block, direction, numbers[direction])
                cells[direction] = _cell_posteriors(block, direction, applied)
            yield Posteriors(block, cells["forward"], cells["reverse"])
