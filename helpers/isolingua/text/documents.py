"""Split running text into paragraphs and sentences."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import regex
import sentencex

from isolingua.text.languages import language_of
from isolingua.text.words import UNSPACED

WIDEST_WRAP = 132  # characters; no editor breaks its lines later
FULL_LINE = 0.85  # of the width, which a wrapped line would pass with the next word
SAMPLED_LINES = 1000
SINGLE_SENTENCES = 0.6  # of the text; lines of a corpus have 0.7 or more, and paragraphs far less
_NO_SPACE = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}。！？]")
_ENDS_SENTENCE = regex.compile(r"[\p{Sentence_Terminal}:;][\s\p{Pe}\p{Pf}\p{Pi}\"']*$")
_LIST_ITEM = regex.compile(r"(?:[-*•]|\d+[.)])\s")
# The splitter cuts after the number of a list item, an initial, and French titles.
_CUT_TOO_EARLY = regex.compile(r"(?:^[\d.]+|(?<![\p{L}\p{N}°])(?:\p{Lu}|MM|Mme|Mlle))\. $")
# Thai and Lao have no full stop, and put a space between sentences and clauses.
_THAI_SPACE = regex.compile(r"(?<=[\p{Thai}\p{Lao}]{20} )(?=[\p{Thai}\p{Lao}]{5})")

# The numbers of some source sentences, and of the target sentences that translate them.
Group = tuple[tuple[int, ...], tuple[int, ...]]


class Sentences(NamedTuple):
    """One side's sentences, whether each ends a paragraph, and the number of its document."""

    sentences: list[str]
    ends_paragraph: list[bool]
    documents: list[int]


def _wrap_width(lines: Sequence[str]) -> float | None:
    """Return the width at which an editor has broken the lines, or None if it has not."""
    continued = [line for line, following in pairwise(lines) if line and following]
    broken = [len(line) for line in continued if not _ENDS_SENTENCE.search(line[-8:])]
    if len(broken) < len(continued) / 2 or not broken:
        return None
    width = float(np.percentile(broken, 90))
    full_lines = sum(length > 0.8 * width for length in broken)
    is_even = full_lines > 0.6 * len(broken) and width <= WIDEST_WRAP
    is_wide = width >= (15 if UNSPACED.search(continued[0]) else 35)
    return width if is_even and is_wide else None


def unwrap(lines: Sequence[str], keep_lines: bool = False) -> list[str]:
    """Join the lines that an editor has broken. Headings, list items and blank lines stay."""
    lengths = [len(line.rstrip()) for line in lines]  # with their indents
    width = None if keep_lines else _wrap_width([line.rstrip() for line in lines])
    lines = [" ".join(line.split()) for line in lines]
    if width is None:
        return lines
    paragraphs = [lines[:1]]
    for length, (previous, line) in zip(lengths, pairwise(lines), strict=False):
        is_unspaced = bool(UNSPACED.search(previous[-2:]) and UNSPACED.search(line[:2]))
        first_word = line[:1] if is_unspaced else line.partition(" ")[0]
        is_full = length + 1 + len(first_word) > FULL_LINE * width
        if previous and line and (is_full or line[0].islower()) and not _LIST_ITEM.match(line):
            paragraphs[-1].append(line if is_unspaced else f" {line}")
        else:
            paragraphs.append([line])
    return ["".join(parts) for parts in paragraphs]


def split_sentences(paragraph: str, language: str | None) -> list[str]:
    """Split one paragraph into its sentences."""
    pieces: list[str] = []
    for piece in sentencex.segment(language_of(language) or "en", paragraph):
        if pieces and _CUT_TOO_EARLY.search(pieces[-1]):
            pieces[-1] += piece
        else:
            pieces.append(piece)
    parts = [part.strip() for piece in pieces for part in _THAI_SPACE.split(piece)]
    return [part for part in parts if part]


def join_sentences(sentences: Iterable[str]) -> str:
    """Join sentences with spaces, except in Chinese and Japanese."""
    joined = ""
    for sentence in filter(None, map(str.strip, sentences)):
        needs_space = joined and not (
            _NO_SPACE.search(joined[-2:]) and _NO_SPACE.search(sentence[:2])
        )
        joined += f" {sentence}" if needs_space else sentence
    return joined


def has_a_sentence_a_line(documents: Iterable[Sequence[str]], language: str | None) -> bool:
    """Tell whether most lines hold a single sentence, and do not stand apart as paragraphs do."""
    lines = [line for document in documents for line in document]
    filled = [line for line in lines if line]
    if len(filled) < 3 * (len(lines) - len(filled)):
        return False
    sample = filled[:: len(filled) // SAMPLED_LINES + 1]
    single = sum(len(line) for line in sample if len(split_sentences(line, language)) == 1)
    return single >= SINGLE_SENTENCES * sum(map(len, sample))


def to_sentences(
    documents: Iterable[Sequence[str]], language: str | None, split: bool
) -> Sentences:
    """List the sentences of these documents, each given as its lines.

    If they are `split`, each line is a paragraph. If not, each is a sentence, and a blank line ends
    a paragraph.
    """
    found = Sentences([], [], [])
    for number, lines in enumerate(documents):
        for line, following in pairwise([*lines, ""]):
            sentences = split_sentences(line, language) if split else [line]
            if line and sentences:
                found.sentences.extend(sentences)
                found.ends_paragraph.extend([False] * (len(sentences) - 1))
                found.ends_paragraph.append(split or not following)
                found.documents.extend([number] * len(sentences))
    return found
