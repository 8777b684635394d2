"""Read and write labelled text with a word a line: CoNLL 2002 and 2003, xSID's form and CoNLL-U."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from isolingua.arguments import type_checked
from isolingua.atomic import replacing
from isolingua.errors import InputError
from isolingua.io.text import read_lines
from isolingua.text.labels import LabelledText, Labels, find_fault, find_spans

_SUFFIX = re.compile(r"\.(conll\w*|iob2?|bio)(\.\w+)?$", re.IGNORECASE)
DOCUMENT_START = "-DOCSTART-"
CONLLU_COLUMNS = 10
UPOS_COLUMN = 3
FEWEST_IOB1_SPANS = 5  # fewer that begin with I- are taken for mistakes
_SPAN_TAG = re.compile(r"[BIESLU]-.+|O", re.IGNORECASE)
# BIOES and BILOU also mark the last word of a span, and a span of one word.
_BIO_PREFIXES = {"B": "B", "S": "B", "U": "B", "I": "I", "E": "I", "L": "I", "O": "O"}
_COLUMN_NAME = re.compile(r"(id|word|token|form|pos|chunk|ner|ner_tag|label|tag)s?", re.IGNORECASE)
_NO_WORD_ID = re.compile(r"\d+[-.]\d+")  # CoNLL-U's contractions and empty nodes


class Row(NamedTuple):
    line: int
    fields: list[str]


def _split_rows(lines: Sequence[str]) -> list[list[Row]]:
    """Split lines into fields, and into sentences at blank lines. Drop comments and a header."""
    plain = [line.strip() for line in lines if line.strip() and not line.startswith("#")]
    has_tabs = 2 * sum("\t" in line for line in plain) > len(plain)
    last_fields = {line.split()[-1] for line in plain}
    sentences: list[list[Row]] = [[]]
    for number, line in enumerate(lines, start=1):
        # A word may be a no-break space, so only ASCII white space separates.
        fields = re.split(" *\t+ *" if has_tabs else "[ \t]+", line.strip(" \t"))
        if not line.strip() or line.startswith(DOCUMENT_START):
            sentences.append([])
            continue
        is_word = len(fields) > 1 and (fields[-1] in last_fields or _SPAN_TAG.fullmatch(fields[-1]))
        if line.startswith("#") and not sentences[-1] and (not is_word or " = " in line):
            continue
        sentences[-1].append(Row(number, fields))
    first = next(filter(None, sentences), [])
    if first and len(first[0].fields) > 1 and all(map(_COLUMN_NAME.fullmatch, first[0].fields)):
        del first[0]
    return [rows for rows in sentences if rows]


def _require_one_width(sentences: list[list[Row]], name: str) -> int:
    """Return the number of columns, or refuse a row that has another."""
    rows = [row for rows in sentences for row in rows]
    if not rows:
        raise InputError(f"{name}: holds no words")
    ((width, _),) = Counter(len(row.fields) for row in rows).most_common(1)
    for row in rows:
        if len(row.fields) != width:
            raise InputError(
                f"{name}, line {row.line}: has {len(row.fields)} columns, where most lines have "
                f"{width}; give a word and its label a line, and a blank line after each sentence"
            )
    return width


def _is_numbered(sentences: list[list[Row]], width: int) -> bool:
    """Tell whether the first column numbers the words, as in CoNLL-U and xSID."""
    first_fields = (row.fields[0] for rows in sentences for row in rows)
    return width > 2 and all(
        field.isdecimal() or _NO_WORD_ID.fullmatch(field) for field in first_fields
    )


def _label_column(sentences: list[list[Row]], width: int, word_column: int) -> int:
    """Choose CoNLL-U's part of speech; else the last column of spans, or the last of all."""
    if word_column and width == CONLLU_COLUMNS:
        return UPOS_COLUMN
    for column in reversed(range(word_column + 1, width)):
        if _holds_spans(row.fields[column] for rows in sentences for row in rows):
            return column
    return width - 1


def _holds_spans(labels: Iterable[str]) -> bool:
    """Tell whether these labels are those of spans: one begins a span, or most are such."""
    counts = Counter(labels)
    matching = [label for label in counts if _SPAN_TAG.fullmatch(label)]
    has_opening = any(label[:2] == "B-" for label in matching)
    return has_opening or 2 * sum(counts[label] for label in matching) > counts.total()


def _with_bio_prefix(label: str) -> str:
    return _BIO_PREFIXES[label[0].upper()] + label[1:] if _SPAN_TAG.fullmatch(label) else label


def _is_iob1(labels: Labels, is_conll_2003: bool) -> bool:
    """Tell whether spans begin with I-, and B- only parts two of a kind, as in CoNLL 2003."""
    openings = []
    for row in labels:
        for start, _, kind in find_spans(row):
            if start == 0 or row[start - 1][2:] != kind:
                openings.append(row[start][0])
    return "B" not in openings and (is_conll_2003 or len(openings) >= FEWEST_IOB1_SPANS)


def _as_bio(labels: Labels, sentences: list[list[Row]], name: str, is_conll_2003: bool) -> Labels:
    """Convert labels of any scheme to BIO, or refuse the first that is malformed."""
    labels = [[_with_bio_prefix(label) for label in row] for row in labels]
    is_iob1 = _is_iob1(labels, is_conll_2003)
    for row, lines in zip(labels, sentences, strict=True):
        for start, _, kind in find_spans(row) if is_iob1 else ():
            row[start] = f"B-{kind}"
        fault = find_fault(row)
        if fault:
            position, cause = fault
            raise InputError(f"{name}, line {lines[position].line}: {cause}")
    return labels


def _read_rows(path: str | Path, encoding: str | None) -> tuple[list[list[Row]], int, int]:
    """Return the rows of words by sentence, the number of columns, and the words' column."""
    sentences = _split_rows(read_lines(path, encoding))
    width = _require_one_width(sentences, str(path))
    if not _is_numbered(sentences, width):
        return sentences, width, 0
    words = [[row for row in rows if row.fields[0].isdecimal()] for rows in sentences]
    return words, width, 1


def is_conll(path: str | Path, lines: Sequence[str]) -> bool:
    """Tell a file with a word a line from one with a sentence a line, by its name or its lines."""
    filled = [line for line in lines if line.strip() and not line.startswith("#")]
    in_columns = sum("\t" in line or bool(_SPAN_TAG.fullmatch(line.split()[-1])) for line in filled)
    return bool(_SUFFIX.search(str(path))) or 2 * in_columns > len(filled)


def read_words(path: str | Path, encoding: str | None) -> tuple[list[list[str]], list[int]]:
    """Read the words of a CoNLL file, whatever its labels, and the line of each sentence."""
    sentences, _, column = _read_rows(path, encoding)
    words = [[row.fields[column] for row in rows] for rows in sentences]
    return words, [rows[0].line for rows in sentences]


@type_checked
def read_labelled(
    path: str | Path, *, column: int | None = None, encoding: str | None = None
) -> LabelledText:
    r"""Read text with a word a line: CoNLL 2002 or 2003, xSID's form, or CoNLL-U.

    Spans in IOB1, BIOES or BILOU are converted to BIO. Malformed BIO is refused, with its line.

    Args:
        path: The file, which may be compressed. Tabs or spaces part its columns, and a blank line
            its sentences.
        column: The labels' column, from 0. By default CoNLL-U's universal part of speech. In
            other files, the last column that holds spans, or else the last of all.
        encoding: The encoding of a file that is not UTF-8.

    Returns:
        The `words` and the `labels`, each with a list for every sentence.

    Example:
        >>> _ = Path("en.conll").write_text("In O\nNew B-LOC\nYork I-LOC\n\nHello O\n")
        >>> text = il.read_labelled("en.conll")
        >>> text.words, text.labels
        ([['In', 'New', 'York'], ['Hello']], [['O', 'B-LOC', 'I-LOC'], ['O']])
    """
    sentences, width, word_column = _read_rows(path, encoding)
    if width == 1:
        raise InputError(
            f"{path}, line {sentences[0][0].line}: has no label; part each word from its label "
            "by a tab or a space"
        )
    if column is None:
        column = _label_column(sentences, width, word_column)
    if not word_column < column < width:
        raise InputError(f"{path}: its labels can be in columns {word_column + 1} to {width - 1}")
    words = [[row.fields[word_column] for row in rows] for rows in sentences]
    labels = [[row.fields[column] for row in rows] for rows in sentences]
    if _holds_spans(label for row in labels for label in row):
        labels = _as_bio(labels, sentences, str(path), is_conll_2003=(width, word_column) == (4, 0))
    return LabelledText(words, labels)


def write_conll(
    words: Iterable[Sequence[str]], labels: Iterable[Sequence[str]], path: Path
) -> None:
    """Write a word, a tab and its label a line, and a blank line after each sentence.

    Most readers part columns at any white space, so that within a word becomes an underscore.
    """
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as stream:
        for sentence, row in zip(words, labels, strict=True):
            for word, label in zip(sentence, row, strict=True):
                stream.write(f"{'_'.join(word.split()) or '_'}\t{label}\n")
            stream.write("\n")
