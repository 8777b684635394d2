"""Word links between the two sides of a corpus, and the files that hold them."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from isolingua.arguments import type_checked
from isolingua.errors import InputError
from isolingua.io.decoding import file_lines
from isolingua.io.readers import text_file
from isolingua.io.sentences import without_surplus
from isolingua.text.corpus import Corpus
from isolingua.text.link_checks import warn_about_links
from isolingua.text.links import Links
from isolingua.text.words import tokenize

# The pair, the source and target positions, whether the link is sure, and its line in the file.
LinkRow = tuple[int, int, int, bool, int]

_LINK = re.compile(r"([0-9]{1,9})([-p?])([0-9]{1,9})")
_NAACL = re.compile(
    r"\s*([0-9]{1,9})\s+([0-9]{1,9})\s+([0-9]{1,9})(?:\s+([SPsp]))?(?:\s+[0-9.]+)?\s*"
)
_GIZA_START = "# Sentence pair"
_GIZA_WORD = re.compile(r"(?<!\S)(\S+) \(\{((?: +[0-9]{1,9})*) *\}\)")


def _require_count(name: str, count: int, unit: str, corpus: Corpus) -> None:
    if count != len(corpus):
        raise InputError(f"{name} has {count:,} {unit} but the corpus has {len(corpus):,} pairs")


def _pharaoh_rows(lines: Sequence[str], name: str, corpus: Corpus) -> Iterator[LinkRow]:
    """A line a pair, of `i-j`, `ipj` or `i?j`."""
    lines = without_surplus(lines, len(corpus))
    first_items = lines[0].split() if lines else []
    if not first_items or _LINK.fullmatch(first_items[0]):
        _require_count(name, len(lines), "lines", corpus)
    for pair, line in enumerate(lines):
        found: dict[tuple[int, int], bool] = {}
        for item in line.split():
            match = _LINK.fullmatch(item)
            if match is None:
                raise InputError(f"{name}, line {pair + 1}: {item[:30]!r} is not i-j, ipj or i?j")
            link = int(match[1]), int(match[3])
            found[link] = found.get(link, False) or match[2] == "-"
        for (source, target), is_sure in found.items():
            yield pair, source, target, is_sure, pair + 1


def _naacl_rows(lines: Sequence[str], name: str, corpus: Corpus, base: int) -> list[LinkRow]:
    """A line a link: the pair's number, two positions, and S or P. Position 0 is the null word."""
    found: dict[tuple[int, int, int], tuple[bool, int]] = {}
    for number, line in enumerate(lines, start=1):
        if not line.strip():
            continue
        match = _NAACL.fullmatch(line)
        if match is None:
            raise InputError(f"{name}, line {number}: is not `pair i j S|P`, as NAACL links are")
        link = int(match[1]), int(match[2]), int(match[3])
        was_sure = link in found and found[link][0]
        found[link] = was_sure or match[4] not in ("P", "p"), number
    first_pair = min(1, min(found)[0])
    rows = []
    for (pair, source, target), (is_sure, number) in sorted(found.items()):
        if pair - first_pair >= len(corpus):
            raise InputError(
                f"{name}, line {number}: these NAACL links are for pair {pair}, but the corpus "
                f"has {len(corpus):,} pairs"
            )
        if min(source, target) >= base:
            rows.append((pair - first_pair, source, target, is_sure, number))
    return rows


def _is_reversed(blocks: list[tuple[list[str], list[str]]], corpus: Corpus) -> bool:
    """Whether the words that GIZA++ lists with their links are those of the corpus's target."""
    straight = 0
    crossed = 0
    for (listed, _), source, target in zip(blocks, corpus.source, corpus.target, strict=True):
        words = {word.lower() for word in listed}
        straight += len(words.intersection(source.lower().split()))
        crossed += len(words.intersection(target.lower().split()))
    return crossed > straight


def _giza_rows(lines: Sequence[str], name: str, corpus: Corpus) -> Iterator[LinkRow]:
    """Three lines a pair: a comment, one sentence, and the other with each word's links."""
    starts = [index for index, line in enumerate(lines) if line.startswith(_GIZA_START)]
    _require_count(name, len(starts), "pairs of GIZA++", corpus)
    blocks = []
    for start in starts:
        words = _GIZA_WORD.findall(lines[start + 2]) if start + 2 < len(lines) else []
        if not words or words[0][0] != "NULL":
            raise InputError(f"{name}, line {start + 3}: does not begin NULL ({{ }}), as in GIZA++")
        blocks.append(([word for word, _ in words[1:]], [links for _, links in words[1:]]))
    is_reversed = _is_reversed(blocks, corpus)
    for pair, (_, linked) in enumerate(blocks):
        links = [
            (position, int(other))
            for position, others in enumerate(linked, start=1)
            for other in others.split()
        ]
        if is_reversed:
            links = sorted((other, position) for position, other in links)
        for source, target in links:
            yield pair, source, target, True, starts[pair] + 3


def _link_rows(
    lines: Sequence[str], name: str, corpus: Corpus, base: int | None
) -> tuple[list[LinkRow], int | None]:
    """The links of any form, and the base if it is given or the form has one."""
    first_line = next((line for line in lines if line.strip()), "")
    if first_line.startswith(_GIZA_START):
        return list(_giza_rows(lines, name, corpus)), 1
    if _NAACL.fullmatch(first_line):
        base = 1 if base is None else base
        return _naacl_rows(lines, name, corpus, base), base
    return list(_pharaoh_rows(lines, name, corpus)), base


def _evident_base(positions: np.ndarray, lengths: np.ndarray, name: str) -> int:
    if positions.size == 0 or (positions == 0).any():
        return 0
    if not (positions >= lengths).any():
        raise InputError(
            f"{name}: could count from 0 or from 1; give `base` to read_links(), or use a file "
            "in which some position is 0"
        )
    return 1


def parse_links(
    lines: Sequence[str], name: str, corpus: Corpus, base: int | None, tokenizer: str
) -> Links:
    if base not in (None, 0, 1):
        raise InputError(f"base must be 0 or 1, not {base!r}")
    rows, base = _link_rows(lines, name, corpus, base)
    table = np.array(rows, dtype=np.int32).reshape(-1, 5)
    pair = table[:, 0]
    languages = corpus.languages or (None, None)
    source_lengths = tokenize(corpus.source, tokenizer, languages[0]).lengths
    target_lengths = tokenize(corpus.target, tokenizer, languages[1]).lengths
    lengths = np.stack([source_lengths, target_lengths], axis=1)[pair]
    if base is None:
        base = _evident_base(table[:, 1:3], lengths, name)
    positions = table[:, 1:3] - base
    wrong = np.flatnonzero(((positions < 0) | (positions >= lengths)).any(axis=1))
    if len(wrong):
        _, source, target, _, line = rows[wrong[0]]
        source_length, target_length = lengths[wrong[0]]
        raise InputError(
            f"{name}, line {line}: link {source}-{target} is out of range for a pair of "
            f"{source_length} and {target_length} words, counted from {base}; give the corpus "
            "exactly as the aligner saw it"
        )
    is_sure = table[:, 3].astype(bool)
    sources, targets = positions.T
    return Links(pair, sources, targets, len(corpus), tokenizer, sure=is_sure, languages=languages)


@type_checked
def read_links(
    path: str | Path,
    corpus: Corpus,
    *,
    base: int | None = None,
    tokenizer: str = "spaces",
    encoding: str | None = None,
) -> Links:
    """Read another aligner's links for this corpus. Warns if they seem made for other words.

    Args:
        path: A line a pair of `i-j`, `ipj` or `i?j`; NAACL's line a link; or GIZA++'s A3 file.
        corpus: The text, as the aligner saw it.
        base: Whether positions count from 0 or 1. By default the file decides, if it can.
        tokenizer: `spaces` if the aligner split on spaces, as most do; `words` as in `align`.
        encoding: The encoding of a file that is not UTF-8 and has no byte-order mark.
    """
    file = text_file(path, encoding, "links")
    links = parse_links(list(file_lines(file, encoding)), file.name, corpus, base, tokenizer)
    warn_about_links(corpus, links)
    return links
