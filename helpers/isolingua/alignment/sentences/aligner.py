"""Align the sentences of two texts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from pathlib import Path

import numpy as np

from isolingua.alignment.neural import DEFAULT_MODEL
from isolingua.alignment.sentences.features import measure_side, split_into_words
from isolingua.alignment.sentences.passes import AlignmentPath, find_path
from isolingua.alignment.sentences.refusal import require_translations
from isolingua.arguments import type_checked
from isolingua.checked import require
from isolingua.errors import InputError
from isolingua.extras import require_extra
from isolingua.io.documents import read_documents
from isolingua.io.pair_files import write_pairs
from isolingua.text.corpus import Corpus
from isolingua.text.documents import Group, Sentences, join_sentences
from isolingua.text.links import Languages

METHODS = ("words", "neural")


@dataclass(frozen=True, eq=False, repr=False)
class SentenceAlignment:
    """The sentences of two texts, in groups that translate each other. From `align_sentences`.

    Attributes:
        source, target: Each side's sentences.
        groups: For each group, the numbers of its source sentences and of its target sentences,
            from 0. Every sentence stands in one group, in order. One side may be empty.
        scores: Each group's posterior probability, from 0 to 1.
        languages: The two sides' languages, if they are known.
    """

    source: list[str]
    target: list[str]
    groups: list[Group]
    scores: np.ndarray
    languages: Languages | None = None

    def _texts(self, group: Group) -> tuple[str, str]:
        source = join_sentences(self.source[number] for number in group[0])
        target = join_sentences(self.target[number] for number in group[1])
        return source, target

    @cached_property
    def corpus(self) -> Corpus:
        """The groups that have both sides, as parallel text. `skipped` counts the others."""
        pairs = [self._texts(group) for group in self.groups if all(group)]
        unmatched = len(self.groups) - len(pairs)
        return Corpus(
            source=[source for source, _ in pairs],
            target=[target for _, target in pairs],
            skipped={"no translation found": unmatched} if unmatched else {},
            languages=self.languages,
        )

    @type_checked
    def save(self, path: str | Path, min_score: float = 0) -> None:
        """Write the groups to a file that `read_parallel` and translation tools read.

        Args:
            path: A `.tsv` or `.csv` table with each group's two texts and its score, where a
                sentence with no translation has an empty cell beside it. Or a `.tmx` memory of the
                groups that have both sides, which needs both languages.
            min_score: Write only the groups that score at least this.
        """
        if not 0 <= min_score <= 1:
            raise InputError(f"min_score must be from 0 to 1, not {min_score}")
        scored = zip(self.groups, self.scores.tolist(), strict=True)
        rows = [(*self._texts(group), score) for group, score in scored if score >= min_score]
        write_pairs([row for row in rows if row[0] or row[1]], path, self.languages)

    def __repr__(self) -> str:
        source_alone = sum(not target for _, target in self.groups)
        target_alone = sum(not source for source, _ in self.groups)
        return (
            f"SentenceAlignment({len(self.corpus):,} pairs from {len(self.source):,} and "
            f"{len(self.target):,} sentences; {source_alone:,} and {target_alone:,} left alone)"
        )


def _without_blanks(text: Sentences) -> tuple[Sentences, np.ndarray]:
    """Return the sentences that have text, and their numbers. A blank one ends a paragraph."""
    has_text = [bool(sentence.strip()) for sentence in text.sentences]
    before_blank = ~np.array([*has_text[1:], True])
    ends_paragraph = before_blank | text.ends_paragraph
    kept = Sentences(
        list(compress(text.sentences, has_text)),
        list(compress(ends_paragraph.tolist(), has_text)),
        list(compress(text.documents, has_text)),
    )
    return kept, np.flatnonzero(has_text)


def _with_blanks(
    path: AlignmentPath, numbers: Sequence[np.ndarray], totals: Sequence[int]
) -> tuple[list[Group], list[float]]:
    """Number the groups' sentences as they were given. A blank one between groups stands alone."""
    groups: list[Group] = []
    scores: list[float] = []
    done = [0, 0]

    def add_blanks(side: int, until: int) -> None:
        for blank in range(done[side], until):
            groups.append(((), (blank,)) if side else ((blank,), ()))
            scores.append(1.0)

    given = [side.tolist() for side in numbers]
    rows = zip(path.starts.tolist(), path.ends.tolist(), path.scores.tolist(), strict=True)
    for starts, ends, score in rows:
        members: list[tuple[int, ...]] = [(), ()]
        for side in (0, 1):
            if ends[side] > starts[side]:
                add_blanks(side, until=given[side][starts[side]])
                done[side] = given[side][ends[side] - 1] + 1
                members[side] = tuple(range(given[side][starts[side]], done[side]))
        groups.append((members[0], members[1]))
        scores.append(score)
    for side in (0, 1):
        add_blanks(side, until=totals[side])
    return groups, scores


@type_checked
def align_sentences(
    source: str | Path | Iterable[str],
    target: str | Path | Iterable[str],
    *,
    languages: Sequence[str] | None = None,
    method: str = "words",
    split: bool | None = None,
    encoding: str | Sequence[str | None] | None = None,
    model: str | Path | None = None,
    device: str = "auto",
) -> SentenceAlignment:
    """Find the groups of sentences that translate each other in two texts.

    The evidence is the sentences' lengths, their paragraph breaks, and the words that the texts
    themselves show to be translations. Both must keep one order, but either may lack any part. Two
    texts that are not translations are refused.

    Args:
        source, target: Each a list of sentences, a file of running text, or a folder of such files.
            The files of two folders are paired by name.
        languages: The two languages, as codes or names, for the abbreviations that end no sentence.
            By default those in the files' names, such as manual.en.txt.
        method: `words` needs no model. `neural` adds a multilingual encoder's sentence vectors, and
            needs `isolingua[models]`.
        split: Whether to split the lines of files into sentences. By default it does, unless most
            lines of both sides are one sentence already.
        encoding: That of files that are not UTF-8; or a pair, one for each side.
        model: For `neural`, the encoder: a Hugging Face name or a folder. By default `align`'s.
        device: For `neural`: `auto`, `cpu`, `cuda` or `mps`.

    Returns:
        The sentences, their `groups` with `scores`, and the `corpus` of those with both sides.

    Example:
        >>> english = ["It is late.", "We have walked for 12 hours.", "We stop.", "Anna cooks."]
        >>> german = ["Es ist spät.", "Nach 12 Stunden Marsch machen wir Halt.", "Anna kocht."]
        >>> found = il.align_sentences(english, german)
        >>> found.groups
        [((0,), (0,)), ((1, 2), (1,)), ((3,), (2,))]
        >>> found.corpus.source[1]
        'We have walked for 12 hours. We stop.'
    """
    require("method", method, METHODS)
    if method == "neural":
        require_extra("models")
    elif model is not None:
        raise InputError("`model` is for the method neural")
    texts, tags = read_documents(source, target, languages, encoding, split)

    vocabulary: dict[str, int] = {}
    sides = []
    numbers = []
    vectors = []
    for text, tag in zip(texts, tags or (None, None), strict=True):
        kept, kept_numbers = _without_blanks(text)
        tokens = split_into_words(kept.sentences, tag)
        sides.append(measure_side(kept, tokens, vocabulary))
        numbers.append(kept_numbers)
        if method == "neural":
            from isolingua.alignment.sentences.vectors import centred_vectors

            vectors.append(centred_vectors(tokens, model or DEFAULT_MODEL, device))

    both_vectors = (vectors[0], vectors[1]) if vectors else None
    path = find_path(sides[0], sides[1], both_vectors).path
    require_translations(path, sides[0], sides[1], both_vectors)
    groups, scores = _with_blanks(path, numbers, [len(text.sentences) for text in texts])
    return SentenceAlignment(texts[0].sentences, texts[1].sentences, groups, np.array(scores), tags)
