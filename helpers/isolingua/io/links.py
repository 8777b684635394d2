"""Word links between the two sides of a corpus, and the `i-j` files that hold them."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from isolingua.errors import InputError
from isolingua.io.text import read_lines, without_surplus
from isolingua.text.corpus import Corpus
from isolingua.text.links import Links
from isolingua.text.words import tokenize

_LINK = re.compile(r"([0-9]{1,9})([-p?])([0-9]{1,9})")


def parse_links(
    lines: Sequence[str], name: str, corpus: Corpus, base: int | None, tokenizer: str
) -> Links:
    if base not in (None, 0, 1):
        raise InputError(f"base must be 0 or 1, not {base!r}")
    if len(lines := without_surplus(lines, len(corpus))) != len(corpus):
        raise InputError(
            f"{name} has {len(lines):,} lines but the corpus has {len(corpus):,} pairs"
        )
    rows = []
    for number, line in enumerate(lines):
        found: dict[tuple[int, int], bool] = {}
        for item in line.split():
            if not (match := _LINK.fullmatch(item)):
                raise InputError(f"{name}, line {number + 1}: {item[:30]!r} is not i-j, ipj or i?j")
            link = int(match[1]), int(match[3])
            found[link] = found.get(link, False) or match[2] == "-"
        rows += [(number, i, j, sure) for (i, j), sure in found.items()]
    table = np.array(rows, dtype=np.int32).reshape(-1, 4)
    pair, positions = table[:, 0], table[:, 1:3]
    sides = (corpus.source, corpus.target)
    sizes = np.stack([tokenize(side, tokenizer).lengths for side in sides], axis=1)[pair]
    if base is None:
        base = 0 if (positions == 0).any() or not rows else 1
        if base == 1 and not (positions == sizes).any():
            raise InputError(f"{name}: could count from 0 or from 1; say which with `base`")
    positions = positions - base
    if len(wrong := np.flatnonzero(((positions < 0) | (positions >= sizes)).any(axis=1))):
        (number, i, j, _), (n, m) = table[wrong[0]], sizes[wrong[0]]
        raise InputError(
            f"{name}, line {number + 1}: link {i}-{j} is out of range for a pair of {n} and {m} "
            f"words, counted from {base}; give the corpus exactly as the aligner saw it"
        )
    source, target = positions.T
    return Links(pair, source, target, len(corpus), tokenizer, sure=table[:, 3].astype(bool))


def read_links(
    path: str | Path, corpus: Corpus, *, base: int | None = None, tokenizer: str = "spaces"
) -> Links:
    """Read another aligner's links for this corpus: a line a pair of `i-j`, `ipj` or `i?j`.

    Args:
        base: Whether positions count from 0 or 1. By default the file decides, if it can.
        tokenizer: `spaces` if the aligner split on spaces, as most do; `words` as in `align`.
    """
    return parse_links(read_lines(path), str(path), corpus, base, tokenizer)
