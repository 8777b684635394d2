"""Quote the sentence pair that shows an entry in use."""

import unicodedata

import numpy as np
import pandas as pd

from isolingua.lexicon.spans import Spans, slices
from isolingua.lexicon.tagging import TaggedText
from isolingua.text.markup import GAP

# A line of more tokens is a paragraph. It is cut to so many on each side of the word or phrase.
MAX_EXAMPLE_LENGTH = 80
WINDOW = 10


def _single_spaced(text: str) -> str:
    """Put single spaces between the words, and where markup stood."""
    if text.isprintable() and "  " not in text and GAP not in text:  # most text
        return text.strip()
    return " ".join(text.replace(GAP, " ").split())


def _locate_tokens(sentence: str, words: list[str]) -> list[tuple[int, int]]:
    """Return where each token starts and ends. One that stood for markup has no width."""
    places = []
    end = 0
    for word in words:
        start = sentence.find(word, end)
        if start < 0:
            places.append((end, end))
        else:
            end = start + len(word)
            places.append((start, end))
    return places


def _cut_windows(text: TaggedText, line: int, spans: Spans) -> list[str]:
    """Cut a window around each of a line's spans. An ellipsis marks what is left out."""
    sentence = unicodedata.normalize("NFC", text.sentences[line])
    places = _locate_tokens(sentence, text.surface[line])
    firsts = spans.start - text.surface.offsets[line]
    windows = []
    for first, length in zip(firsts.tolist(), spans.length.tolist(), strict=True):
        start = places[first - WINDOW][0] if first > WINDOW else 0
        end = places[min(first + length + WINDOW, len(places)) - 1][1]
        opening = "… " if start else ""
        closing = " …" if sentence[end:].strip() else ""
        windows.append(opening + _single_spaced(sentence[start:end]) + closing)
    return windows


def _quote_block(text: TaggedText, spans: Spans) -> pd.Series:
    """Quote each span's line, and prepare each line only once."""
    lines = text.lines_of(spans.start)
    distinct, rows = np.unique(lines, return_inverse=True)
    sentences = [_single_spaced(text.sentences[line]) for line in distinct.tolist()]
    examples = np.array(sentences, object)[rows]
    order = np.argsort(rows, kind="stable")
    bounds = rows[order].searchsorted(np.arange(len(distinct) + 1))
    for index in np.flatnonzero(text.keys.lengths[distinct] > MAX_EXAMPLE_LENGTH).tolist():
        in_line = order[bounds[index] : bounds[index + 1]]
        examples[in_line] = _cut_windows(text, distinct[index], spans.select(in_line))
    return pd.Series(examples, dtype=str)


def quote_examples(text: TaggedText, spans: Spans) -> pd.Series:
    """Return the line of each span, or a window around the span if the line is a paragraph."""
    blocks = [_quote_block(text, spans.select(block)) for block in slices(len(spans.start))]
    return pd.concat(blocks, ignore_index=True)
