"""fast_align (Dyer, Chahuneau and Smith 2013): IBM Model 2 with a prior on the diagonal.

This file joins the two directions, stores them, and applies them to new text. In a direction, one
side is *given* (the words e) and the other is *generated* from it (the words f).
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple, Self

import numpy as np
from numba import njit

from isolingua.alignment.bitext import Bitext
from isolingua.alignment.fast_align.diagonal_prior import TENSION_RANGE
from isolingua.alignment.fast_align.one_direction import DirectionalModel
from isolingua.alignment.link_selection import POSTERIOR, LinkRule, Posteriors
from isolingua.alignment.model import AlignmentModel, EncoderOptions
from isolingua.alignment.parameters import (
    SparseTable,
    Vocabulary,
    look_up_words,
    number_words,
    read_array,
    read_table,
    read_vocabulary,
)
from isolingua.alignment.symmetrization import symmetrize_links
from isolingua.io.store import Arrays, to_json
from isolingua.text.links import Links
from isolingua.text.words import Tokens

DIRECTIONS = ("forward", "reverse")
BLOCK_CELLS = 2**23  # posteriors are computed for so many cells at a time: 32 MB a direction
# t(f|e) for words that did not co-occur in training. The first is the original program's. A new
# word most likely translates another new word, and above all one that is spelled the same.
UNSEEN_PAIR = 1e-9
BOTH_NEW = 1e-6
NEW_AND_IDENTICAL = 1e-3


class DirectionParameters(NamedTuple):
    """One direction's translation table and diagonal tension."""

    table: SparseTable
    tension: float


class TrainingIds(NamedTuple):
    """For each word of a new text, its id in the training vocabulary."""

    given: np.ndarray  # ending in the null word; -1 for a new word
    generated: np.ndarray  # the vocabulary's length for a new word
    identical: np.ndarray  # the new text's id of the given word with the same spelling, or -1
    null: int  # the training text's null word


@njit(cache=True, nogil=True)
def _copy_probabilities(learned: SparseTable, ids: TrainingIds, table: SparseTable) -> None:
    """Fill a new text's translation table with t(f|e) from the learned one."""
    row = np.full(ids.null + 2, UNSEEN_PAIR)  # the last is for new words
    for f, known in enumerate(ids.generated):
        entries = range(table.starts[f], table.starts[f + 1])
        if known == len(learned.starts) - 1:
            for k in entries:
                e = table.columns[k]
                if e == ids.identical[f]:
                    table.values[k] = NEW_AND_IDENTICAL
                else:
                    table.values[k] = BOTH_NEW if ids.given[e] < 0 else UNSEEN_PAIR
        elif len(entries) > 1:
            learned_entries = range(learned.starts[known], learned.starts[known + 1])
            for k in learned_entries:
                row[learned.columns[k]] = learned.values[k]
            for k in entries:
                table.values[k] = row[ids.given[table.columns[k]]]
            for k in learned_entries:
                row[learned.columns[k]] = UNSEEN_PAIR


def _fold_case(bitext: Bitext) -> Bitext:
    """Ignore case, unless the text is split on spaces: the original keeps such text as it is."""
    return bitext if bitext.source.tokenizer == "spaces" else bitext.keyed()


def _sides(bitext: Bitext, direction: str) -> tuple[Tokens, Tokens]:
    """Return the given side and the generated side."""
    if direction == "forward":
        return bitext.source, bitext.target
    return bitext.target, bitext.source


def _train_direction(bitext: Bitext, direction: str) -> DirectionalModel:
    trained = DirectionalModel(*_sides(bitext, direction))
    trained.train()
    return trained


def _directional_links(bitext: Bitext, direction: str, model: DirectionalModel) -> Links:
    """Link each generated word to its most probable given word, unless that is null."""
    best, scores = model.best_links()
    tokens = np.flatnonzero(best >= 0)
    pair = model.text.sentence[tokens]
    generated = (tokens - model.text.target_offsets[pair]).astype(np.int32)
    if direction == "forward":
        links = bitext.links(pair, best[tokens], generated, scores[tokens])
    else:
        links = bitext.links(pair, generated, best[tokens], scores[tokens])
    return replace(links, tensions={direction: model.tension})


def _heuristic_links(
    bitext: Bitext, symmetrize: str, model_for: Callable[[str], DirectionalModel]
) -> Links:
    """Decode and symmetrize, with only one direction's translation table built at a time."""
    if symmetrize in DIRECTIONS:
        return _directional_links(bitext, symmetrize, model_for(symmetrize))
    forward = _directional_links(bitext, "forward", model_for("forward"))
    reverse = _directional_links(bitext, "reverse", model_for("reverse"))
    return symmetrize_links(forward, reverse, symmetrize)


def _cell_posteriors(block: Bitext, direction: str, model: DirectionalModel) -> np.ndarray:
    """Return one direction's posteriors, laid out as the block's cells."""
    pair = model.text.sentence
    position = np.arange(len(pair)) - model.text.target_offsets[pair]
    row_length = block.target.lengths[pair]
    if direction == "forward":
        return model.posteriors(block.offsets.cells[pair] + position, row_length)
    return model.posteriors(
        block.offsets.cells[pair] + position * row_length, np.ones_like(position)
    )


@dataclass(frozen=True, eq=False)
class FastAlign(AlignmentModel):
    """The vocabularies of the training text, and the parameters of both directions."""

    source_words: Vocabulary
    target_words: Vocabulary
    learned: dict[str, DirectionParameters]  # by direction

    @classmethod
    def train(cls, bitext: Bitext, options: EncoderOptions) -> Self:
        keyed = _fold_case(bitext)
        learned = {}
        for direction in DIRECTIONS:
            trained = _train_direction(keyed, direction)
            learned[direction] = DirectionParameters(trained.table, trained.tension)
        return cls(
            number_words(keyed.source.vocabulary), number_words(keyed.target.vocabulary), learned
        )

    @classmethod
    def train_and_link(cls, bitext: Bitext, options: EncoderOptions, rule: LinkRule) -> Links:
        if rule.symmetrize == POSTERIOR:
            return super().train_and_link(bitext, options, rule)
        keyed = _fold_case(bitext)
        return _heuristic_links(keyed, rule.symmetrize, partial(_train_direction, keyed))

    @classmethod
    def from_arrays(cls, arrays: Arrays, options: EncoderOptions) -> Self:
        source_words = read_vocabulary(arrays, "source_words")
        target_words = read_vocabulary(arrays, "target_words")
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
            learned[direction] = DirectionParameters(table, float(tension))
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

    def _training_ids(self, keyed: Bitext, direction: str) -> TrainingIds:
        """Look up a new text's words in the training vocabularies."""
        given, generated = _sides(keyed, direction)
        known_given = self.source_words if direction == "forward" else self.target_words
        known_generated = self.target_words if direction == "forward" else self.source_words
        null = len(known_given)
        given_ids = look_up_words(known_given, given.vocabulary)
        given_ids[given_ids == null] = -1
        identical = look_up_words(number_words(given.vocabulary), generated.vocabulary)
        identical[identical == len(given.vocabulary)] = -1
        generated_ids = look_up_words(known_generated, generated.vocabulary)
        return TrainingIds(np.append(given_ids, null), generated_ids, identical, null)

    def _apply_direction(self, keyed: Bitext, direction: str, ids: TrainingIds) -> DirectionalModel:
        """Build one direction's model of a new text from the learned parameters."""
        applied = DirectionalModel(*_sides(keyed, direction))
        applied.tension = self.learned[direction].tension
        _copy_probabilities(self.learned[direction].table, ids, applied.table)
        return applied

    def links(self, bitext: Bitext, rule: LinkRule) -> Links:
        if rule.symmetrize == POSTERIOR:
            tensions = {direction: learned.tension for direction, learned in self.learned.items()}
            return replace(super().links(bitext, rule), tensions=tensions)
        keyed = _fold_case(bitext)

        def applied(direction: str) -> DirectionalModel:
            return self._apply_direction(keyed, direction, self._training_ids(keyed, direction))

        return _heuristic_links(keyed, rule.symmetrize, applied)

    def posteriors(self, bitext: Bitext) -> Iterator[Posteriors]:
        keyed = _fold_case(bitext)
        ids = {direction: self._training_ids(keyed, direction) for direction in DIRECTIONS}
        for block in keyed.blocks(BLOCK_CELLS):
            cells = {}
            for direction in DIRECTIONS:
                applied = self._apply_direction(block, direction, ids[direction])
                cells[direction] = _cell_posteriors(block, direction, applied)
            yield Posteriors(block, cells["forward"], cells["reverse"])
