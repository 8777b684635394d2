"""Select one language's texts from content of any kind, and line up those of several files."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import replace

from isolingua.errors import InputError, warn
from isolingua.io.content import (
    Content,
    DataFolder,
    FieldTable,
    TextLines,
    TextOptions,
    TranslationMemory,
)
from isolingua.io.folders import find_language_file
from isolingua.io.formats.delimited import split_csv, split_table
from isolingua.io.headers import drop_title_rows, find_text_layout, parse_first_row
from isolingua.io.line_ids import require_same_ids, split_ids
from isolingua.io.memories import select_memory_texts
from isolingua.io.readers import read_file
from isolingua.io.tables import SAMPLE_ROWS, column_values

_NO_DELIMITER = "\x1f"  # parses CSV's quotes, but leaves each row in one piece


def normalize_texts(texts: Iterable[str]) -> list[str]:
    """Compose each text to NFC, and strip its outer white space."""
    return [unicodedata.normalize("NFC", text).strip() for text in texts]


def _select_column(table: FieldTable, options: TextOptions) -> TextLines:
    layout = find_text_layout(table, options)
    return TextLines(table.name, normalize_texts(column_values(layout.body, layout.indices[0])))


def _parse_if_table(lines: TextLines, options: TextOptions) -> FieldTable | None:
    """Parse the lines as a table, unless their commas and quotes are those of running text."""
    is_csv = lines.suffix == ".csv"
    if options.column is not None and (is_csv or any("\t" in line for line in lines.texts)):
        return split_table(lines)
    if lines.suffix not in (".csv", ".tsv") or not any(lines.texts):
        return None
    try:
        table = split_table(lines)
        rows = drop_title_rows(table, options.header)
        is_even = len(rows) > 1 and len({len(fields) for _, fields in rows}) == 1
        has_header = len(rows[0][1]) > 1 and all(parse_first_row(rows))
        if is_even or has_header:
            return table
        if is_csv:
            return FieldTable(lines.name, split_csv(lines.texts, lines.name, _NO_DELIMITER))
        return None
    except InputError:  # quotes that CSV does not allow
        return None


def _warn_if_pairs(lines: TextLines) -> None:
    sample = [line.strip() for line in lines.texts[:SAMPLE_ROWS] if line.strip()]
    for separator, called in (("|||", "|||"), ("\t", "a tab")):
        if len(sample) > 1 and all(separator in line for line in sample):
            warn(
                f"{lines.name}: every line holds {called}, as a table's do, but is read as one text"
            )


def _select_from_lines(lines: TextLines, options: TextOptions) -> TextLines:
    if options.column is None and lines.suffix != ".csv":
        lines = split_ids(lines)
    table = _parse_if_table(lines, options)
    if table is not None:
        return _select_column(table, options)
    _warn_if_pairs(lines)
    body = lines.texts[1:] if options.header else lines.texts
    return replace(lines, texts=[line.strip() for line in body])


def select_texts(content: Content, options: TextOptions) -> TextLines:
    """Select one language's texts, in NFC and stripped."""
    if isinstance(content, DataFolder):
        if options.language is None:
            raise InputError(
                f"{content.name}: holds several files; choose with the `languages` option"
            )
        file = find_language_file(content, options.language)
        return select_texts(read_file(file, options.encoding), options)
    if isinstance(content, TranslationMemory):
        texts = select_memory_texts(content, options.language)
        return TextLines(content.name, normalize_texts(texts))
    if isinstance(content, FieldTable):
        return _select_column(content, options)
    if content.ids is not None:
        return replace(content, texts=normalize_texts(content.texts))
    return _select_from_lines(content, options)


def drop_surplus_blanks(lines: Sequence[str], count: int) -> list[str]:
    """Cut the lines to `count` if only blank ones follow, as editors often leave them."""
    return list(lines if any(map(str.strip, lines[count:])) else lines[:count])


def of_equal_length(texts: Sequence[list[str]], names: Sequence[str]) -> list[list[str]]:
    """Return several files' texts without surplus blank lines. Refuse unequal numbers of them."""
    for name, lines in zip(names, texts, strict=True):
        if not any(lines):
            raise InputError(f"{name}: is empty")
    fewest = min(map(len, texts), default=0)
    trimmed = [drop_surplus_blanks(lines, fewest) for lines in texts]
    for name, lines in zip(names, trimmed, strict=True):
        if len(lines) != len(trimmed[0]):
            raise InputError(
                f"{names[0]} has {len(trimmed[0]):,} lines but {name} has {len(lines):,}; "
                "parallel text needs one line a sentence in each"
            )
    return trimmed


def line_up(files: Sequence[TextLines]) -> list[list[str]]:
    """Return each file's texts, after checking that their ids and their numbers agree."""
    for other in files[1:]:
        require_same_ids(files[0], other)
    return of_equal_length([file.texts for file in files], [file.name for file in files])
