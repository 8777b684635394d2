"""Find a table's title rows, its header, and the columns that hold its text.

Every table goes through here, whether it holds parallel text, text to score or a dictionary.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from isolingua.errors import InputError, warn
from isolingua.io.column_names import (
    ColumnName,
    ParsedNames,
    find_language_column,
    match_by_language,
    match_by_role,
    order_by_language,
    parse_names,
    put_english_first,
    select_text_columns,
)
from isolingua.io.content import Columns, FieldTable, PairOptions, Row, TextOptions
from isolingua.io.tables import (
    column_values,
    ends_as_sentence,
    find_column,
    holds_sentences,
    list_filled_columns,
    quote_names,
    require_even_rows,
)
from isolingua.text.languages import language_of

_MAX_TITLE_ROWS = 10  # a header is sought only among this many rows at the top
_PEEK_ROWS = 20  # the rows at the top that show what a name with two meanings stands for
_MAX_CODE_LENGTH = 3  # a language's label that is no longer may as well be a short word
_BARE_CODE = re.compile(r"[A-Za-z]{2,3}")


@dataclass(frozen=True)
class TableLayout:
    """Where a table's text is."""

    indices: tuple[int, ...]  # of the source and target columns, or of the one column of texts
    names: ParsedNames | None  # from the header, if there is one
    body: list[Row]  # the rows below the header, with the blank ones
    where: str  # the file and its first row's line, for messages
    header: Sequence[str] = ()  # its fields, in lower case


def _are_title_rows(top: list[Row], rest: list[Row], header: bool | None) -> bool:
    """Tell whether the rows of one cell at the top are a title, and not pairs that lack a side."""
    last_line, last_fields = top[-1]
    next_line, next_fields = rest[0]
    if next_line > last_line + 1 or last_fields[0].startswith("# "):
        return True
    if header or len(select_text_columns(parse_names(next_fields))) > 1:
        return True
    first_cells = column_values(top, list_filled_columns(rest)[0])
    are_headings = all(cell.strip() and not ends_as_sentence(cell) for cell in first_cells)
    return are_headings and holds_sentences(rest)


def drop_title_rows(table: FieldTable, header: bool | None) -> list[Row]:
    """Return the rows that hold anything, without the rows of one cell that make a title."""
    rows = [(number, fields) for number, fields in table.rows if any(map(str.strip, fields))]
    if not rows:
        raise InputError(f"{table.name}: is empty")
    if header is False or table.has_field_names:
        return rows
    for start, (_, fields) in enumerate(rows[:_MAX_TITLE_ROWS]):
        cells = [field.strip() for field in fields if field.strip()]
        if len(cells) > 1:
            has_title = start > 0 and _are_title_rows(rows[:start], rows[start:], header)
            return rows[start:] if has_title else rows
        if cells[0].lower() in ("text", "sentence") and len(list_filled_columns(rows)) == 1:
            return rows[start:]
    return rows


def parse_first_row(rows: list[Row]) -> ParsedNames:
    """Parse the first row as a header."""
    return parse_names(rows[0][1], [fields for _, fields in rows[1:_PEEK_ROWS]])


def _make_layout(
    table: FieldTable, rows: list[Row], indices: tuple[int, ...], has_header: bool, where: str
) -> TableLayout:
    if not has_header:
        top = table.rows.index(rows[0])
        has_title = any(field.strip() for _, fields in table.rows[:top] for field in fields)
        return TableLayout(indices, None, table.rows[top if has_title else 0 :], where)
    header_line = rows[0][0]
    body = [(number, fields) for number, fields in table.rows if number > header_line]
    header = [field.strip().lower() for field in rows[0][1]]
    return TableLayout(indices, parse_first_row(rows), body, where, header)


def _are_synonyms(first: ColumnName, second: ColumnName) -> bool:
    """Tell whether two names mean the same, as "word" and "Wort" do. They are then a pair."""
    if not (first.language and second.language):
        return first == second and first.role is not None
    if first.language.lower() == second.language.lower():
        return True
    names_variety = any(mark in first.language + second.language for mark in "-_( ")
    return language_of(first.language) == language_of(second.language) and not names_variety


def _are_column_names(fields: Sequence[str]) -> bool:
    """Tell whether every field names a language, a side or the like, and no two the same."""
    if len({field.strip().lower() for field in fields}) < len(fields):
        return False
    names = parse_names(fields)
    if None in names:
        return False
    name_pairs = combinations(select_text_columns(names).values(), 2)
    return not any(_are_synonyms(first, second) for first, second in name_pairs)


def _may_be_short_words(fields: Sequence[str], is_word_list: bool) -> bool:
    """Tell whether language codes may as well be a pair of words, as "it" and "es" may."""
    fields = [field.strip() for field in fields]
    if not all(_BARE_CODE.fullmatch(field) for field in fields):
        return False
    codes = {field.lower() for field in fields}
    if "in" in codes:
        return True
    if codes & {"en", "eng"}:
        return False
    return is_word_list or bool(codes & {"no", "hi"}) or any(map(str.istitle, fields))


def _is_surely_header(fields: Sequence[str], is_word_list: bool) -> bool:
    return _are_column_names(fields) and not _may_be_short_words(fields, is_word_list)


def _may_be_header(rows: list[Row], indices: tuple[int, int], is_word_list: bool) -> bool:
    """Tell whether a first row that was read as a pair deserves a warning."""
    sources, targets = [column_values(rows[:6], index) for index in indices]
    fields = [sources[0].strip(), targets[0].strip()]
    if fields[0].lower() == fields[1].lower():
        return False
    names = [name for name in parse_names(fields) if name]
    if len(names) == 2:
        return _are_column_names(fields)
    if any(name.role or len(name.language or "") > _MAX_CODE_LENGTH for name in names):
        return True
    if is_word_list:
        return False
    # Two single words above rows of sentences.
    pairs = zip(sources, targets, strict=True)
    is_two_words = [" " not in source.strip() + target.strip() for source, target in pairs]
    return len(is_two_words) > 2 and is_two_words[0] and not any(is_two_words[1:])


def _find_chosen_columns(fields: Sequence[str], columns: Columns, where: str) -> tuple[int, int]:
    return find_column(fields, columns[0], where), find_column(fields, columns[1], where)


def _match_header(
    rows: list[Row], options: PairOptions, header: bool | None, is_word_list: bool, where: str
) -> tuple[int, int] | None:
    """Return the columns that the first row names, if it is a header that is understood."""
    if header is False:
        return None
    names = parse_first_row(rows)
    indices = match_by_language(names, options.languages, where)
    if indices is not None:
        return indices
    indices = match_by_role(names)
    if indices is None:
        return None
    fields = [rows[0][1][index] for index in indices]
    return indices if header or _is_surely_header(fields, is_word_list) else None


def _default_columns(
    rows: list[Row], header: bool | None, is_word_list: bool, where: str
) -> tuple[int, int]:
    """Return the only two columns; or the first two of a word list, if no name says otherwise."""
    fields = rows[0][1]
    filled = list_filled_columns(rows)
    if len(filled) == 1 and len(fields) > 1:
        filled = [0, 1]
    if len(filled) < 2:
        raise InputError(f"{where}: has one column ({quote_names(fields)}); a pair needs two")
    is_ambiguous = len(filled) > 2 and not is_word_list
    if header is not False:
        names = parse_first_row(rows)
        understood = [index for index, name in enumerate(names) if name]
        if len(understood) > 1 and understood != filled[:2]:
            is_ambiguous = True
        if header and len(filled) == 2 and any(name and name.holds != "text" for name in names):
            is_ambiguous = True
    if is_ambiguous:
        raise InputError(
            f"{where}: has {len(filled)} columns ({quote_names(fields)}); choose the two that hold "
            "the text with the `columns` option, by name or zero-based number, or with `languages`"
        )
    return filled[0], filled[1]


def _find_pair_columns(
    rows: list[Row], options: PairOptions, header: bool | None, is_word_list: bool, where: str
) -> tuple[tuple[int, int], bool]:
    """Return the source and target columns, and whether the first row is a header."""
    fields = rows[0][1]
    if options.columns is not None:
        indices = _find_chosen_columns(fields, options.columns, where)
        if any(isinstance(column, str) for column in options.columns):
            return indices, True
        if header is None:
            return indices, _is_surely_header([fields[index] for index in indices], is_word_list)
        return indices, header
    named_indices = _match_header(rows, options, header, is_word_list, where)
    indices = named_indices or _default_columns(rows, header, is_word_list, where)
    has_header = bool(named_indices or header)
    if has_header and options.languages and max(indices) < len(fields):
        indices = order_by_language(indices, parse_first_row(rows), options.languages, where)
    return indices, has_header


def find_pair_layout(table: FieldTable, options: PairOptions, is_word_list: bool) -> TableLayout:
    """Find the source and target columns. Only a word list may have uneven rows."""
    header = table.has_field_names or options.header
    rows = drop_title_rows(table, header)
    if not is_word_list:
        require_even_rows(rows, table.name)
    where = table.name if table.has_field_names else f"{table.name}, line {rows[0][0]}"
    indices, has_header = _find_pair_columns(rows, options, header, is_word_list, where)
    if table.has_field_names and options.columns is None and options.languages is None:
        indices = put_english_first(indices, parse_first_row(rows))  # fields have no order
    if header is None and not has_header and _may_be_header(rows, indices, is_word_list):
        warn(f"{where}: read as a pair, but it may be a header; set `header`")
    return _make_layout(table, rows, indices, has_header, where)


def find_frame_columns(fields: Sequence[str], options: PairOptions, where: str) -> tuple[int, int]:
    """Return the source and target columns of a pandas frame, from its columns' names."""
    if options.columns is not None:
        return _find_chosen_columns(fields, options.columns, where)
    names = parse_names(fields)
    indices = match_by_language(names, options.languages, where)
    if indices is not None:
        return indices
    if len(fields) != 2:
        raise InputError(
            f"{where} has {len(fields)} columns ({quote_names(fields)}); give pairs, or choose two "
            "with `columns`"
        )
    indices = match_by_role(names) or (0, 1)
    if options.languages is None:
        return indices
    return order_by_language(indices, names, options.languages, where)


def _match_text_column(
    rows: list[Row], options: TextOptions, header: bool | None, where: str
) -> int | None:
    """Return the column of texts that the first row names, if it is a header that is understood."""
    if header is False:
        return None
    fields = rows[0][1]
    names = parse_first_row(rows)
    index = find_language_column(names, options.language, where) if options.language else None
    if index is not None:
        return index
    if "text" in fields:
        return fields.index("text")
    columns = select_text_columns(names)
    if len(columns) > 1:
        columns = {index: columns[index] for index in columns if fields[index].lower() != "id"}
    if len(columns) != 1:
        return None
    index, name = columns.popitem()
    if name.language:
        # It is not the language that was asked for, or another column may be a language too.
        filled = list_filled_columns(rows)
        if options.language or any(other >= len(names) or not names[other] for other in filled):
            return None
    return index if header or len(fields[index]) > _MAX_CODE_LENGTH else None


def _refuse_ids(rows: list[Row], index: int, where: str) -> None:
    """Refuse a table's only column if it is named `id` or the like, and holds no sentence."""
    heading, *values = [value.strip() for value in column_values(rows, index)]
    name = parse_first_row(rows)[index]
    # A list of words may begin with "number" or "note".
    are_words = sum(map(str.isalpha, values)) > len(values) / 2
    is_metadata = name is not None and name.holds == "metadata" and not are_words
    names_ids = is_metadata or heading.lower() == "id"
    if names_ids and all(value.isascii() and " " not in value for value in values):
        raise InputError(f"{where}: its only column, {heading!r}, holds ids and not text")


def _find_text_column(
    rows: list[Row], options: TextOptions, header: bool | None, where: str
) -> tuple[int, bool]:
    """Return the column of texts, and whether the first row is a header."""
    fields = rows[0][1]
    if options.column is not None:
        chosen = find_column(fields, options.column, where)
        if header or isinstance(options.column, str):
            return chosen, True
        names_text = header is None and chosen in select_text_columns(parse_first_row(rows))
        return chosen, names_text and len(fields[chosen]) > _MAX_CODE_LENGTH
    filled = list_filled_columns(rows)
    if len(filled) == 1 and header is not False:
        _refuse_ids(rows, filled[0], where)
    named = _match_text_column(rows, options, header, where)
    if named is not None:
        return named, True
    if len(filled) == 1:
        return filled[0], bool(header)
    raise InputError(
        f"{where}: has the fields {quote_names(fields)}; choose the one that holds the text with "
        "the `column` option (`columns`, for two files), or with `languages`"
    )


def find_text_layout(table: FieldTable, options: TextOptions) -> TableLayout:
    """Find the column that holds one language's texts."""
    header = table.has_field_names or options.header
    rows = drop_title_rows(table, header)
    require_even_rows(rows, table.name)
    index, has_header = _find_text_column(rows, options, header, table.name)
    return _make_layout(table, rows, (index,), has_header, table.name)
