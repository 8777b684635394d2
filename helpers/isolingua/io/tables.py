"""Two columns of sentences from a TSV or CSV file, or from a frame."""

import csv
import re
import warnings
from collections import Counter
from collections.abc import Sequence

from isolingua.errors import InputError, InputWarning
from isolingua.io.text import MAX_LINE

Columns = Sequence[int | str]
Row = tuple[int, list[str]]  # the line it starts on, and its fields

_URL = re.compile(r"(?:[a-z]+://\S+|www\.\S+|(?:[\w-]+\.)+[a-z]{2,}/\S*)", re.IGNORECASE)
_NUMBER = re.compile(r"[-+]?\d[\d.,]*")
_QUOTED = re.compile(r'"(?:[^"]|"")*"')
_LANGUAGE_CODE = re.compile(r"[a-z]{2}(?:[-_][a-z]{2,4})?|[a-z]{3}_[a-z]{4}")
_HEADINGS = (  # noqa: SIM905
    "source target src tgt trg text sentence translation original english german deutsch dutch "
    "arabic french spanish italian polish russian chinese eng deu nld ara fra spa ita pol"
).split()


def tsv_rows(lines: Sequence[str]) -> list[Row]:
    """A line is always a row, and quotes are text, unless a spreadsheet has added them."""
    rows = [(number, line.split("\t")) for number, line in enumerate(lines, start=1)]
    quoted = [field for _, fields in rows for field in fields if '"' in field]
    # A spreadsheet wraps every field that holds a quote and doubles the quotes inside, or else
    # wraps every field. Speech in quotation marks does neither.
    wrapped = quoted and all(_QUOTED.fullmatch(field) for field in quoted)
    everywhere = len(quoted) == sum(bool(field) for _, fields in rows for field in fields)
    if wrapped and (everywhere and len(rows) > 1 or any('""' in field[1:-1] for field in quoted)):
        for _, fields in rows:
            fields[:] = [f[1:-1].replace('""', '"') if '"' in f else f for f in fields]
    return rows


def csv_rows(lines: Sequence[str], name: str) -> list[Row]:
    """Rows split by commas, semicolons or tabs, whichever gives the most even table."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    lines = [line.replace("\r", " ") + "\n" for line in lines]

    def evenness(delimiter: str) -> int:
        widths = Counter(len(row) for row in csv.reader(lines[:200], delimiter=delimiter))
        return max((count for width, count in widths.items() if width > 1), default=0)

    if declared := re.fullmatch(r"sep=(.)\n", lines[0]):  # Excel's own first line
        delimiter, skipped = declared[1], 1
    else:
        delimiter, skipped = max("\t;,", key=evenness), 0
    reader = csv.reader(lines[skipped:], delimiter=delimiter, strict=True, skipinitialspace=True)
    rows: list[Row] = []
    start = skipped + 1
    try:
        for fields in reader:
            rows.append((start, fields))
            start = reader.line_num + skipped + 1
    except csv.Error as error:
        raise InputError(
            f"{name}, line {start}: a quote is not closed properly ({error})"
        ) from None
    return rows


def looks_like_header(fields: Sequence[str]) -> bool:
    names = [field.strip().lower() for field in fields]
    return all(
        _LANGUAGE_CODE.fullmatch(name)
        or (parts := re.split(r"[\s_.-]+", name))
        and all(part in _HEADINGS or len(parts) > 1 and len(part) == 2 for part in parts)
        and any(part in _HEADINGS for part in parts)
        for name in names
    )


def column_indices(names: Sequence[str], columns: Columns, where: str) -> list[int]:
    if isinstance(columns, str) or len(columns) != 2:
        raise InputError("columns must be two names or zero-based numbers, such as (2, 3)")
    folded = [name.strip().lower() for name in names]
    indices = []
    for column in columns:
        if isinstance(column, int) and 0 <= column < len(names):
            indices.append(column)
        elif isinstance(column, str) and folded.count(column.strip().lower()) == 1:
            indices.append(folded.index(column.strip().lower()))
        else:
            shown = ", ".join(repr(name[:30]) for name in names)
            raise InputError(f"{where}: no single column {column!r} among {shown}")
    return indices


def select_columns(
    rows: list[Row],
    name: str,
    columns: Columns | None,
    header: bool | None,
    languages: Sequence[str] | None,
) -> tuple[list[str], list[str]]:
    """The two sides. A blank row is an empty pair; a row of another width is an error."""
    filled = [(number, fields) for number, fields in rows if any(map(str.strip, fields))]
    if not filled:
        raise InputError(f"{name}: holds no sentences")
    if header is not False:
        filled = _below_title(filled)
        columns = columns or _named_sides(filled[0][1], languages)
    line, first = filled[0]
    used = max(max(i for i, f in enumerate(fields) if f.strip()) for _, fields in filled) + 1
    width = Counter(len(fields) for _, fields in filled).most_common(1)[0][0]
    for number, fields in filled:
        if any(map(str.strip, fields[width:])) or len(fields) < min(width, used):
            raise InputError(
                f"{name}, line {number}: has {len(fields)} fields where most rows have {width}"
            )
    if width < 2:
        raise InputError(f"{name}, line {line}: has one column; a pair needs two")
    if columns is None and used > 2:
        raise InputError(
            f"{name}, line {line}: has {used} columns; choose the two that hold sentences with "
            "the `columns` option, by name or zero-based number"
        )
    columns = (0, 1) if columns is None else columns
    indices = column_indices(first, columns, f"{name}, line {line}")
    if any(isinstance(column, str) for column in columns):
        header = True
    elif header is None:
        header = looks_like_header([first[index] for index in indices])
        if not header and _short_above_long(filled, indices):
            warnings.warn(
                f"{name}, line {line}: read as a pair, but it may be a header; set `header`",
                InputWarning,
                stacklevel=2,
            )
    body = [fields for number, fields in rows if not header or number > line]
    source, target = ([row[i] if i < len(row) else "" for row in body] for i in indices)
    for index, side in zip(indices, (source, target), strict=True):
        require_sentences(side, f"{name}, line {line}", index)
    return source, target


def _below_title(rows: list[Row]) -> list[Row]:
    """Without any rows of one cell that stand above a header."""
    for start, (_, fields) in enumerate(rows[:10]):
        if len(cells := [field for field in fields if field.strip()]) > 1:
            return rows[start:] if looks_like_header(cells) else rows
    return rows


def _named_sides(fields: Sequence[str], languages: Sequence[str] | None) -> Columns | None:
    names = {field.strip().lower() for field in fields}
    choices = (languages, ("source", "target"), ("src", "tgt"))
    return next((pair for pair in choices if pair and names >= set(map(str.lower, pair))), None)


def _short_above_long(rows: list[Row], indices: list[int]) -> bool:
    single = [all(" " not in fields[i].strip() for i in indices) for _, fields in rows[:6]]
    return len(single) > 2 and single[0] and not any(single[1:])


def require_sentences(texts: Sequence[str], where: str, column: int) -> None:
    sample = [text.strip() for text in texts[:200] if text.strip()]
    for pattern, kind in ((_URL, "URLs"), (_NUMBER, "numbers")):
        if sum(bool(pattern.fullmatch(text)) for text in sample) > len(sample) / 2:
            raise InputError(
                f"{where}: column {column} holds {kind}, not sentences; choose others with the "
                "`columns` option"
            )
