"""Read word alignments in the formats of Pharaoh, the NAACL shared task and GIZA++."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from isolingua.arguments import type_checked
from isolingua.errors import InputError
from isolingua.io.decoding import read_file_lines
from isolingua.io.files import locate_file
from isolingua.io.readers import find_plain_file
from isolingua.io.sentences import drop_surplus_blanks
from isolingua.text.corpus import Corpus
from isolingua.text.link_checks import refuse_mismatched_links
from isolingua.text.links import Links
from isolingua.text.words import TokenizedSentence, split_words, tokenize

# The pair, the source and target positions, whether the link is sure, and its line in the file.
LinkRow = tuple[int, int, int, bool, int]

_PHARAOH_LINK = re.compile(r"([0-9]{1,9})([-p?])([0-9]{1,9})")
# Aligners may end a line with its scores, after tabs or |||.
_SCORES = re.compile(
    r"(?:(?:\t|\|\|\|) *[-+]?(?:[\d.]+(?:e[-+]?\d+)?|inf|nan) *){1,4}$", re.IGNORECASE
)
_NAACL_LINK = re.compile(
    r"\s*([0-9]{1,9})\s+([0-9]{1,9})\s+([0-9]{1,9})(?:\s+([SPsp]))?(?:\s+[0-9.]+)?\s*"
)
_UNUSUAL_SPACE = re.compile(r"[^\S \t]")
_GIZA_START = "# Sentence pair"
_GIZA_WORD = re.compile(r"(?<!\S)(\S+) \(\{((?: +[0-9]{1,9})*) *\}\)")


def _require_count(name: str, count: int, unit: str, corpus: Corpus) -> None:
    if count != len(corpus):
        raise InputError(f"{name} has {count:,} {unit} but the corpus has {len(corpus):,} pairs")


def _parse_pharaoh(lines: Sequence[str], name: str, corpus: Corpus) -> Iterator[LinkRow]:
    """Parse a line for each sentence pair, of `i-j`, `ipj` or `i?j`."""
    lines = drop_surplus_blanks([_SCORES.sub("", line) for line in lines], len(corpus))
    first_items = lines[0].split() if lines else []
    if not first_items or _PHARAOH_LINK.fullmatch(first_items[0]):
        _require_count(name, len(lines), "lines", corpus)
    for pair, line in enumerate(lines):
        is_sure_by_link: dict[tuple[int, int], bool] = {}
        for item in line.split():
            match = _PHARAOH_LINK.fullmatch(item)
            if match is None:
                raise InputError(f"{name}, line {pair + 1}: {item[:30]!r} is not i-j, ipj or i?j")
            link = int(match[1]), int(match[3])
            is_sure_by_link[link] = is_sure_by_link.get(link, False) or match[2] == "-"
        for (source, target), is_sure in is_sure_by_link.items():
            yield pair, source, target, is_sure, pair + 1


def _parse_naacl(lines: Sequence[str], name: str, corpus: Corpus, base: int) -> list[LinkRow]:
    """Parse a line for each link: `pair i j S|P`. A position below `base` is the null word."""
    found: dict[tuple[int, int, int], tuple[bool, int]] = {}  # whether it is sure, and its line
    for number, line in enumerate(lines, start=1):
        if not line.strip():
            continue
        match = _NAACL_LINK.fullmatch(line)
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


def _lists_target_words(blocks: list[tuple[list[str], list[str]]], corpus: Corpus) -> bool:
    """Tell whether the words that GIZA++ lists with their links are the target's."""
    source_overlap = 0
    target_overlap = 0
    for (listed, _), source, target in zip(blocks, corpus.source, corpus.target, strict=True):
        words = {word.lower() for word in listed}
        source_overlap += len(words.intersection(source.lower().split()))
        target_overlap += len(words.intersection(target.lower().split()))
    return target_overlap > source_overlap


def _parse_giza(lines: Sequence[str], name: str, corpus: Corpus) -> Iterator[LinkRow]:
    """Parse three lines a pair: a comment, one sentence, and the other with each word's links."""
    starts = [index for index, line in enumerate(lines) if line.startswith(_GIZA_START)]
    _require_count(name, len(starts), "pairs of GIZA++", corpus)
    blocks = []
    for start in starts:
        words = _GIZA_WORD.findall(lines[start + 2]) if start + 2 < len(lines) else []
        if not words or words[0][0] != "NULL":
            raise InputError(f"{name}, line {start + 3}: does not begin NULL ({{ }}), as in GIZA++")
        blocks.append(([word for word, _ in words[1:]], [links for _, links in words[1:]]))
    is_reversed = _lists_target_words(blocks, corpus)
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


def _parse_any_format(
    lines: Sequence[str], name: str, corpus: Corpus, base: int | None
) -> tuple[list[LinkRow], int | None]:
    """Return the links, and the base if it is given or the format fixes it."""
    first_line = next((line for line in lines if line.strip()), "")
    if first_line.startswith(_GIZA_START):
        return list(_parse_giza(lines, name, corpus)), 1
    if _NAACL_LINK.fullmatch(first_line):
        base = 1 if base is None else base
        return _parse_naacl(lines, name, corpus, base), base
    return list(_parse_pharaoh(lines, name, corpus)), base


def _infer_base(positions: np.ndarray, lengths: np.ndarray, name: str) -> int:
    """Infer whether positions count from 0 or from 1. Refuse if both would fit."""
    if positions.size == 0 or (positions == 0).any():
        return 0
    if not (positions >= lengths).any():
        raise InputError(
            f"{name}: could count from 0 or from 1; give `base` to read_links(), or use a file "
            "in which some position is 0"
        )
    return 1


def _first_word_with_space(sentence: str) -> float:
    """Return the position of the first word that holds an unusual space, or else infinity."""
    space = _UNUSUAL_SPACE.search(sentence)
    if space is None or isinstance(sentence, TokenizedSentence):
        return np.inf
    return len(split_words(sentence[: space.end()], "spaces")) - 1


def _require_clear_spaces(
    corpus: Corpus, pair: np.ndarray, positions: np.ndarray, lengths: np.ndarray, name: str
) -> None:
    """Refuse links whose aligner may have split at a no-break space, as Python's programs do.

    It did if a link in such a pair is out of range, and did not if any joins the two last words.
    """
    in_doubt = np.zeros(len(pair), dtype=bool)
    for side, sentences in enumerate((corpus.source, corpus.target)):
        first_words = np.array([_first_word_with_space(sentence) for sentence in sentences])
        in_doubt |= positions[:, side] >= first_words[pair]
    is_outside = (positions >= lengths).any(axis=1) & in_doubt
    joins_last_words = (positions == lengths - 1).all(axis=1) & in_doubt
    if is_outside.any() or (in_doubt.any() and not joins_last_words.any()):
        raise InputError(
            f"{name}: pair {pair[in_doubt][0] + 1} has a no-break space or the like, at which some "
            "aligners split words and others do not. If yours did, make those plain spaces in the "
            "text; if not, delete them. Or give read_parallel() the aligner's tokens as lists"
        )


def parse_links(
    lines: Sequence[str], name: str, corpus: Corpus, base: int | None, tokenizer: str
) -> Links:
    """Parse the lines of a links file, and refuse a link beyond the words of its sentences."""
    rows, base = _parse_any_format(lines, name, corpus, base)
    table = np.array(rows, dtype=np.int32).reshape(-1, 5)
    pair = table[:, 0]
    languages = corpus.languages or (None, None)
    source_lengths = tokenize(corpus.source, tokenizer, languages[0]).lengths
    target_lengths = tokenize(corpus.target, tokenizer, languages[1]).lengths
    lengths = np.stack([source_lengths, target_lengths], axis=1)[pair]
    if base is None:
        base = _infer_base(table[:, 1:3], lengths, name)
    positions = table[:, 1:3] - base
    if tokenizer == "spaces":
        _require_clear_spaces(corpus, pair, positions, lengths, name)
    out_of_range = np.flatnonzero(((positions < 0) | (positions >= lengths)).any(axis=1))
    if len(out_of_range):
        _, source, target, _, line = rows[out_of_range[0]]
        source_length, target_length = lengths[out_of_range[0]]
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
    r"""Read another aligner's word links for a corpus. Refuse links made for other words.

    Args:
        path: A line a pair of `i-j`, `ipj` or `i?j`; NAACL's line a link; or GIZA++'s A3 file.
        corpus: The text, as the aligner saw it.
        base: Whether positions count from 0 or 1. By default the file decides, if it can.
        tokenizer: `spaces` if the aligner split on spaces, as most do; `words` as in `align`.
        encoding: The encoding of a file that is not UTF-8 and has no byte-order mark.

    Returns:
        Each pair's links, as source and target positions that count from 0.

    Example:
        >>> corpus = il.read_parallel(["the blue house"], ["la maison bleue"])
        >>> _ = Path("text.links").write_text("0-0 1-2 2-1\n")
        >>> il.read_links("text.links", corpus)[0]
        [(0, 0), (1, 2), (2, 1)]
    """
    if base not in (None, 0, 1):
        raise InputError(f"base must be 0 or 1, not {base!r}")
    file = find_plain_file(locate_file(path), encoding, "links")
    lines = list(read_file_lines(file, encoding))
    links = parse_links(lines, file.name, corpus, base, tokenizer)
    refuse_mismatched_links(corpus, links)
    return links
