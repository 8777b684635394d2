"""Select one language's texts from content of any kind, and line up those of several files."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

from isolingua.errors import InputError
from isolingua.io.content import (
    Content,
    DataFolder,
    FieldTable,
    TextLines,
    TextOptions,
    TranslationMemory,
)
from isolingua.io.folders import find_language_file
from isolingua.io.formats.delimited import split_bars, split_csv, split_table, split_tsv
from isolingua.io.headers import drop_title_rows, find_text_layout, parse_first_row
from isolingua.io.line_ids import join_catalogues, require_same_ids, split_ids
from isolingua.io.memories import select_memory_texts
from isolingua.io.readers import read_file
from isolingua.io.sheets import find_layouts
from isolingua.io.tables import SAMPLE_ROWS, column_values

_NO_DELIMITER = "\x1f"  # parses CSV's quotes, but leaves each row in one piece


def normalize_texts(texts: Iterable[str]) -> list[str]:
    """Compose each text to NFC, and strip its outer white space."""
    return [unicodedata.normalize("NFC", text).strip() for text in texts]


def _select_column(table: FieldTable, options: TextOptions) -> TextLines:
    wanted = [options.language] if options.language else []
    texts = []
    for layout in find_layouts(table, partial(find_text_layout, options=options), wanted):
        texts += column_values(layout.body, layout.indices[0])
    return TextLines(table.name, normalize_texts(texts))


def _parse_if_table(lines: TextLines, options: TextOptions) -> FieldTable | None:
    """Parse the lines as a table, unless their commas and quotes are those of running text."""
    is_csv = lines.suffix == ".csv"
    has_tabs = any("\t" in line for line in lines.texts)
    if options.column is not None and (is_csv or has_tabs):
        return split_table(lines)
    if options.column is not None and any("|||" in line for line in lines.texts):
        return split_bars(lines)
    if lines.suffix not in (".csv", ".tsv") or not any(lines.texts):
        return None
    try:
        table = split_table(lines)
        rows = drop_title_rows(table, options.header)
        is_even = len(rows) > 1 and len({len(fields) for _, fields in rows}) == 1
        has_header = len(rows[0][1]) > 1 and all(parse_first_row(rows))
        if has_header or (is_even and (is_csv or has_tabs)):
            return table
        if is_csv:
            return FieldTable(lines.name, split_csv(lines.texts, lines.name, _NO_DELIMITER))
    except InputError:  # quotes that CSV does not allow
        pass
    is_one_column = not is_csv and not has_tabs and len(lines.texts) > 1
    return FieldTable(lines.name, split_tsv(lines.texts)) if is_one_column else None


def _refuse_pairs(lines: TextLines) -> None:
    """Refuse lines that all have equally many fields, since they are a table and not texts."""
    sample = [line.strip() for line in lines.texts[:SAMPLE_ROWS] if line.strip()]
    for separator, called in (("|||", "|||"), ("\t", "a tab")):
        counts = {line.count(separator) for line in sample}
        if len(sample) > 1 and len(counts) == 1 and 0 not in counts:
            raise InputError(
                f"{lines.name}: every line holds {called}, as a table's do; choose the part that "
                "holds the text with the `column` option (`columns`, for two files)"
            )


def _select_from_lines(lines: TextLines, options: TextOptions) -> TextLines:
    if options.column is None and lines.suffix != ".csv":
        lines = split_ids(lines)
    table = _parse_if_table(lines, options)
    if table is not None:
        return _select_column(table, options)
    _refuse_pairs(lines)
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
        content = select_memory_texts(content, options.language)
    if isinstance(content, FieldTable):
        return _select_column(content, options)
    if content.ids is not None:
        return replace(content, texts=normalize_texts(content.texts))
    return _select_from_lines(content, options)


def drop_surplus_blanks(lines: Sequence[str], count: int) -> list[str]:
    """Cut the lines to `count` if only blank ones follow, as editors often leave them."""
    return list(lines if any(map(str.strip, lines[count:])) else lines[:count])


def count_to_last_text(*sides: Sequence[str]) -> int:
    """Count the lines up to the last one that has text on any side."""
    count = len(sides[0])
    while count and not any(side[count - 1] for side in sides):
        count -= 1
    return count


def match_lengths(texts: Sequence[list[str]], names: Sequence[str]) -> list[list[str]]:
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
                "parallel text needs one line a sentence in each. `isolingua sentences` pairs the "
                "lines of two such files"
            )
    return trimmed


def line_up(files: Sequence[TextLines]) -> list[list[str]]:
    """Return each file's texts, after checking that their ids and their numbers agree."""
    files = join_catalogues(files)
    for other in files[1:]:
        require_same_ids(files[0], other)
    return match_lengths([file.texts for file in files], [file.name for file in files])
