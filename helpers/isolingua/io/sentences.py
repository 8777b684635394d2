"""The texts of one language, from a file of any form."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

from isolingua.errors import InputError, warn
from isolingua.io.content import Content, Folder, Lines, Memory, Table
from isolingua.io.delimited import csv_rows
from isolingua.io.files import File
from isolingua.io.folders import file_in_language, files_by_label
from isolingua.io.headings import column_in_language, text_headings
from isolingua.io.memories import memory_texts
from isolingua.io.numbering import without_numbers
from isolingua.io.readers import read_file
from isolingua.io.tables import (
    column_index,
    column_of,
    delimited_table,
    filled_rows,
    first_headings,
    listed,
    require_even,
    used_columns,
)

_NO_DELIMITER = "\x1f"


@dataclass(frozen=True)
class Wanted:
    """Which texts to take, where a file holds more than one kind."""

    language: str | None = None
    column: int | str | None = None
    header: bool | None = None
    encoding: str | None = None


def composed(texts: Sequence[str]) -> list[str]:
    """In NFC, and without outer white space."""
    return [unicodedata.normalize("NFC", text).strip() for text in texts]


def without_surplus(lines: Sequence[str], count: int) -> list[str]:
    """The first `count` lines, if only blank ones follow, as editors often leave; else all."""
    return list(lines if any(map(str.strip, lines[count:])) else lines[:count])


def _text_column(table: Table, name: str, wanted: Wanted) -> tuple[int, bool]:
    """The index of the column that holds the texts, and whether it has a header."""
    header = table.is_named or wanted.header
    rows = filled_rows(table, name, header)
    require_even(rows, name)
    names = rows[0][1]
    headings = [] if header is False else first_headings(rows)
    columns = text_headings(headings)
    if wanted.column is not None:
        index = column_index(names, wanted.column, name)
        is_named = isinstance(wanted.column, str) or index in columns and len(names[index]) > 3
        return index, bool(header or is_named)
    in_language = column_in_language(headings, wanted.language, name) if wanted.language else None
    if in_language is not None:
        return in_language, True
    if "text" in names and header is not False:
        return names.index("text"), True
    used = used_columns(rows)
    if len(columns) > 1:
        columns = {index: columns[index] for index in columns if names[index].lower() != "id"}
    if len(columns) == 1:
        index, heading = columns.popitem()
        is_other_language = wanted.language and heading.language
        unknown = [other for other in used if other >= len(names) or not headings[other]]
        is_understood = not unknown or heading.language is None
        if is_understood and not is_other_language and (header or len(names[index]) > 3):
            return index, True
    if len(used) == 1:
        return used[0], bool(header)
    raise InputError(
        f"{name}: has the fields {listed(names)}; choose the one that holds the text with the "
        "`column` option (`columns`, for two files), or with `languages`"
    )


def _from_table(table: Table, name: str, wanted: Wanted) -> list[str]:
    index, has_header = _text_column(table, name, wanted)
    rows = filled_rows(table, name, table.is_named or wanted.header)
    body = [row for row in table.rows if not has_header or row[0] > rows[0][0]]
    return column_of(body, index)


def _as_table(lines: list[str], name: str, suffix: str, wanted: Wanted) -> Table | None:
    """The lines as a table, unless their commas and quotes are those of running text."""
    if wanted.column is not None and (suffix == ".csv" or any("\t" in line for line in lines)):
        return delimited_table(lines, name, suffix)
    if suffix not in (".csv", ".tsv") or not any(lines):
        return None
    try:
        table = delimited_table(lines, name, suffix)
        rows = filled_rows(table, name, wanted.header)
        is_even = len(rows) > 1 and len({len(fields) for _, fields in rows}) == 1
        has_header = len(rows[0][1]) > 1 and all(first_headings(rows))
        if is_even or has_header:
            return table
        return Table(csv_rows(lines, name, _NO_DELIMITER)) if suffix == ".csv" else None
    except InputError:
        return None


def _warn_of_pairs(lines: list[str], name: str) -> None:
    sample = [line.strip() for line in lines[:100] if line.strip()]
    for mark, called in (("|||", "|||"), ("\t", "a tab")):
        if len(sample) > 1 and all(mark in line for line in sample):
            warn(f"{name}: every line holds {called}, as a table's do, but is read as one text")


def _from_lines(lines: list[str], name: str, suffix: str, wanted: Wanted) -> Lines:
    found = Lines(lines)
    if wanted.column is None and suffix != ".csv":
        found = without_numbers(lines, name)
    table = _as_table(found.texts, name, suffix, wanted)
    if table is not None:
        return Lines(composed(_from_table(table, name, wanted)))
    _warn_of_pairs(found.texts, name)
    start = 1 if wanted.header else 0
    return Lines(list(map(str.strip, found.texts[start:])), found.ids)


def texts_in(name: str, suffix: str, content: Content, wanted: Wanted) -> Lines:
    """One language's texts, in NFC and stripped."""
    if isinstance(content, Folder):
        if wanted.language is None:
            raise InputError(f"{name}: holds several files; choose with the `languages` option")
        file = file_in_language(files_by_label(content.files), wanted.language, name)
        return file_texts(file, wanted)
    if isinstance(content, Memory):
        return Lines(composed(memory_texts(content, name, wanted.language)))
    if isinstance(content, Table):
        return Lines(composed(_from_table(content, name, wanted)))
    if content.ids is not None:
        return replace(content, texts=composed(content.texts))
    return _from_lines(content.texts, name, suffix, wanted)


def file_texts(file: File, wanted: Wanted) -> Lines:
    file, content = read_file(file, wanted.encoding)
    return texts_in(file.name, file.suffix, content, wanted)


def of_equal_length(texts: Sequence[list[str]], names: Sequence[str]) -> list[list[str]]:
    """The texts of several files, which must have equally many but for blank lines at the end."""
    fewest = min(map(len, texts), default=0)
    trimmed = [without_surplus(lines, fewest) for lines in texts]
    for name, lines in zip(names, texts, strict=True):
        if not any(lines):
            raise InputError(f"{name}: is empty")
    for name, lines in zip(names, trimmed, strict=True):
        if len(lines) != len(trimmed[0]):
            raise InputError(
                f"{names[0]} has {len(trimmed[0]):,} lines but {name} has {len(lines):,}; "
                "parallel text needs one line a sentence in each"
            )
    return trimmed
