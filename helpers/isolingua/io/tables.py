"""Two columns of text from a table, whatever form it was saved in."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from isolingua.errors import InputError, warn
from isolingua.io.content import (
    Columns,
    Memory,
    Options,
    Pairs,
    Row,
    Table,
    checked_columns,
    checked_options,
)
from isolingua.io.delimited import csv_rows, tsv_rows
from isolingua.io.headings import (
    Headings,
    columns_by_role,
    columns_in_languages,
    english_first,
    in_asked_order,
    language_code_columns,
    may_be_words,
    mean_the_same,
    parse_headings,
    text_headings,
)
from isolingua.io.memories import memory_pairs
from isolingua.text.languages import language_of

_NOT_SENTENCES = {
    "URLs": re.compile(r"[a-z]+://\S+|www\.\S+|(?:[\w-]+\.)+[a-z]{2,}/\S*", re.IGNORECASE),
    "numbers": re.compile(r"[-+]?\d[\d.,]*"),
}
_SAMPLE_ROWS = 200
_TITLE_ROWS = 10


@dataclass(frozen=True)
class Layout:
    """Where a table's two sides are."""

    indices: tuple[int, int]
    has_header: bool


def delimited_table(lines: Sequence[str], name: str, suffix: str) -> Table:
    return Table(csv_rows(lines, name) if suffix == ".csv" else tsv_rows(lines))


def looks_like_header(fields: Sequence[str]) -> bool:
    """Whether every field names a language, a side or the like, and no two name the same."""
    if len({field.strip().lower() for field in fields}) < len(fields):
        return False
    headings = parse_headings(fields)
    if None in headings:
        return False
    pairs = combinations(text_headings(headings).values(), 2)
    return not any(mean_the_same(first, second) for first, second in pairs)


def column_index(names: Sequence[str], column: int | str, where: str) -> int:
    """A column by number or by name. `de` also finds the nested field `translation.de`."""
    if isinstance(column, str):
        wanted = column.strip().lower()
        folded = [name.strip().lower() for name in names]
        if wanted not in folded:
            folded = [name.rpartition(".")[2] for name in folded]
        if folded.count(wanted) == 1:
            return folded.index(wanted)
    elif 0 <= column < len(names):
        return int(column)
    raise InputError(f"{where}: no single column {column!r} among {listed(names)}")


def column_indices(names: Sequence[str], columns: Columns, where: str) -> list[int]:
    return [column_index(names, column, where) for column in checked_columns(columns)]


def listed(names: Sequence[str]) -> str:
    return ", ".join(repr(name[:30]) for name in names[:40])


def require_sentences(texts: Sequence[str], where: str, column: int) -> None:
    sample = [text.strip() for text in texts[:_SAMPLE_ROWS] if text.strip()]
    for kind, pattern in _NOT_SENTENCES.items():
        if sum(bool(pattern.fullmatch(text)) for text in sample) > len(sample) / 2:
            raise InputError(
                f"{where}: column {column} holds {kind}, not text; choose others with the "
                "`columns` option"
            )


def filled_rows(table: Table, name: str, header: bool | None) -> list[Row]:
    """The rows that hold anything, without any rows of one cell that stand above a header."""
    rows = [(number, fields) for number, fields in table.rows if any(map(str.strip, fields))]
    if not rows:
        raise InputError(f"{name}: is empty")
    if header is False or table.is_named:
        return rows
    for start, (_, fields) in enumerate(rows[:_TITLE_ROWS]):
        cells = [field for field in fields if field.strip()]
        if len(cells) > 1:
            is_header = start > 0 and (header or len(text_headings(parse_headings(cells))) > 1)
            return rows[start:] if is_header else rows
        if cells[0].strip().lower() in ("text", "sentence") and len(used_columns(rows)) == 1:
            return rows[start:]
    return rows


def first_headings(rows: list[Row]) -> Headings:
    """The first row, read as a header."""
    return parse_headings(rows[0][1], [fields for _, fields in rows[1:20]])


def column_of(rows: Sequence[Row], index: int) -> list[str]:
    return [fields[index] if index < len(fields) else "" for _, fields in rows]


def used_columns(rows: list[Row]) -> list[int]:
    """The columns that hold anything."""
    width = max(len(fields) for _, fields in rows)
    return [
        index
        for index in range(width)
        if any(index < len(fields) and fields[index].strip() for _, fields in rows)
    ]


def require_even(rows: list[Row], name: str) -> None:
    needed = used_columns(rows)[-1] + 1
    width = Counter(len(fields) for _, fields in rows).most_common(1)[0][0]
    for number, fields in rows:
        if any(map(str.strip, fields[width:])) or len(fields) < min(width, needed):
            raise InputError(
                f"{name}, line {number}: has {len(fields)} fields where most rows have {width}"
            )


def _is_header(names: Sequence[str], is_word_list: bool) -> bool:
    return looks_like_header(names) and not may_be_words(names, is_word_list)


def _choose_columns(names: Sequence[str], count: int, where: str) -> InputError:
    return InputError(
        f"{where}: has {count} columns ({listed(names)}); choose the two that hold the text with "
        "the `columns` option, by name or zero-based number, or with `languages`"
    )


def _chosen_layout(
    rows: list[Row], columns: Columns, header: bool | None, is_word_list: bool, where: str
) -> Layout:
    names = rows[0][1]
    source, target = column_indices(names, columns, where)
    if any(isinstance(column, str) for column in columns):
        header = True
    elif header is None:
        header = _is_header([names[source], names[target]], is_word_list)
    return Layout((source, target), header)


def _named_layout(
    rows: list[Row], options: Options, is_word_list: bool, where: str
) -> Layout | None:
    """The layout that the first row gives, if it is a header that is understood."""
    headings = first_headings(rows)
    indices = columns_in_languages(headings, options.languages, where)
    if indices is not None:
        return Layout(indices, True)
    indices = columns_by_role(headings)
    if indices is None:
        return None
    names = [rows[0][1][index] for index in indices]
    if not (options.header or _is_header(names, is_word_list)):
        return None
    return Layout(indices, True)


def _plain_layout(rows: list[Row], header: bool | None, is_word_list: bool, where: str) -> Layout:
    """The only two columns; or, in a word list with no header, the first two."""
    names = rows[0][1]
    used = used_columns(rows)
    if len(used) == 1 and len(names) > 1:
        used = [0, 1]
    if len(used) < 2:
        raise InputError(f"{where}: has one column ({listed(names)}); a pair needs two")
    if header is not False:
        headings = first_headings(rows)
        understood = [index for index, heading in enumerate(headings) if heading]
        is_half_understood = len(understood) > 1 and understood != used[:2]
        names_no_text = any(heading and heading.kind != "text" for heading in headings)
        if is_half_understood or (header and names_no_text and len(used) == 2):
            raise _choose_columns(names, len(used), where)
    if len(used) > 2 and not is_word_list:
        raise _choose_columns(names, len(used), where)
    return Layout((used[0], used[1]), bool(header))


def _may_be_header(rows: list[Row], indices: tuple[int, int], is_word_list: bool) -> bool:
    names = [column_of(rows[:1], index)[0].strip() for index in indices]
    if names[0].lower() == names[1].lower():
        return False
    headings = [heading for heading in parse_headings(names) if heading]
    if len(headings) == 2:
        return looks_like_header(names)
    if any(heading.role or len(heading.language or "") > 3 for heading in headings):
        return True
    if is_word_list:
        return False
    source, target = indices
    pairs = zip(column_of(rows[:6], source), column_of(rows[:6], target), strict=True)
    is_short = [" " not in first.strip() + second.strip() for first, second in pairs]
    return len(is_short) > 2 and is_short[0] and not any(is_short[1:])


def _layout(rows: list[Row], options: Options, is_word_list: bool, where: str) -> Layout:
    if options.columns is not None:
        return _chosen_layout(rows, options.columns, options.header, is_word_list, where)
    layout = None
    if options.header is not False:
        layout = _named_layout(rows, options, is_word_list, where)
    layout = layout or _plain_layout(rows, options.header, is_word_list, where)
    if layout.has_header and options.languages and max(layout.indices) < len(rows[0][1]):
        indices = in_asked_order(layout.indices, first_headings(rows), options.languages, where)
        return Layout(indices, True)
    return layout


def _with_languages(
    pairs: Pairs, header: Headings, layout: Layout, body: list[Row], name: str, options: Options
) -> Pairs:
    """The pairs with the languages that the header names, or that columns of codes give."""
    code_columns = language_code_columns(header)
    if code_columns is None or options.columns is not None:
        columns = text_headings(header)
        labels = [getattr(columns.get(index), "language", None) for index in layout.indices]
        source, target = [language_of(label or "") for label in labels]
        return replace(pairs, languages=(source, target)) if source and target else pairs
    source_labels = column_of(body, code_columns[0])
    target_labels = column_of(body, code_columns[1])
    units = []
    for row in range(len(body)):
        unit = {source_labels[row].strip(): pairs.source[row]}
        unit[target_labels[row].strip()] = pairs.target[row]
        unit.pop("", None)
        units.append(unit)
    picked = memory_pairs(Memory(units), name, options.languages)
    return replace(picked, numbers=[pairs.numbers[unit - 1] for unit in picked.numbers])


def table_pairs(table: Table, name: str, options: Options, is_word_list: bool = False) -> Pairs:
    """The two sides. A blank row is an empty pair. Only a word list may have uneven rows."""
    if table.is_named:
        options = replace(options, header=True)
    rows = filled_rows(table, name, options.header)
    if not is_word_list:
        require_even(rows, name)
    line = rows[0][0]
    where = name if table.is_named else f"{name}, line {line}"
    layout = _layout(rows, options, is_word_list, where)
    if table.is_named and options.columns is None and options.languages is None:
        layout = Layout(english_first(layout.indices, first_headings(rows)), True)
    is_guessed = options.header is None and not layout.has_header
    if is_guessed and _may_be_header(rows, layout.indices, is_word_list):
        warn(f"{where}: read as a pair, but it may be a header; set `header`")
    body = [row for row in table.rows if not layout.has_header or row[0] > line]
    sides = [column_of(body, index) for index in layout.indices]
    if not is_word_list or options.columns is None:
        for index, side in zip(layout.indices, sides, strict=True):
            require_sentences(side, where, index)
    pairs = Pairs(sides[0], sides[1], [number for number, _ in body])
    if not layout.has_header:
        return pairs
    return _with_languages(pairs, first_headings(rows), layout, body, name, options)


def select_columns(
    rows: list[Row],
    name: str,
    columns: Columns | None,
    header: bool | None,
    languages: Sequence[str] | None,
) -> tuple[list[str], list[str]]:
    """The two sides of some rows."""
    pairs = table_pairs(Table(rows), name, checked_options(columns, header, languages, None))
    return pairs.source, pairs.target
