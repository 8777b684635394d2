"""TSV and CSV: split lines of plain text into fields."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from functools import partial

from isolingua.errors import InputError
from isolingua.io.content import FieldTable, Row, TextLines
from isolingua.io.decoding import MAX_LINE

_QUOTED_FIELD = re.compile(r'"(?:[^"]|"")*"')
_DECLARED_DELIMITER = re.compile(r"sep=([^\s\"]|\t)\n")  # Excel's own first line
_DELIMITERS = "\t;,|"  # in a tie the earlier wins, as it is rarer in running text
_SAMPLE_LINES = 200  # from which the delimiter is chosen


def _is_quoted_by_spreadsheet(rows: list[Row]) -> bool:
    """Tell a spreadsheet's quotes from those of quoted speech.

    A spreadsheet wraps every field, or else each that holds a quote, which it then doubles.
    """
    quoted = [field for _, fields in rows for field in fields if '"' in field]
    if not quoted or not all(_QUOTED_FIELD.fullmatch(field) for field in quoted):
        return False
    filled_count = sum(bool(field) for _, fields in rows for field in fields)
    wraps_every_field = len(quoted) == filled_count and len(rows) > 1
    return wraps_every_field or any('""' in field[1:-1] for field in quoted)


def _unquote(field: str) -> str:
    return field[1:-1].replace('""', '"') if '"' in field else field


def split_tsv(lines: Sequence[str]) -> list[Row]:
    """Split each line at tabs. Quotes are text, unless a spreadsheet has added them."""
    rows = [(number, line.split("\t")) for number, line in enumerate(lines, start=1)]
    if lines and lines[0] == "sep=\t":
        rows = rows[1:]
    if _is_quoted_by_spreadsheet(rows):
        return [(number, [_unquote(field) for field in fields]) for number, fields in rows]
    return rows


def _count_even_rows(lines: Sequence[str], delimiter: str) -> int:
    """Count the rows that have the commonest number of fields, among those with several."""
    widths = Counter(len(row) for row in csv.reader(lines[:_SAMPLE_LINES], delimiter=delimiter))
    return max((count for width, count in widths.items() if width > 1), default=0)


def split_csv(lines: Sequence[str], name: str, delimiter: str | None = None) -> list[Row]:
    """Parse CSV. The default delimiter is the one that gives the most rows of equal width."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    lines = [line.replace("\r", " ") + "\n" for line in lines]
    declaration = _DECLARED_DELIMITER.fullmatch(lines[0]) if lines else None
    skipped_lines = 1 if declaration else 0
    rows: list[Row] = []
    line_number = skipped_lines + 1
    try:
        if declaration:
            delimiter = declaration[1]
        elif delimiter is None:
            delimiter = max(_DELIMITERS, key=partial(_count_even_rows, lines))
        reader = csv.reader(
            lines[skipped_lines:], delimiter=delimiter, strict=True, skipinitialspace=True
        )
        for fields in reader:
            rows.append((line_number, fields))
            line_number = skipped_lines + reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{name}, line {line_number}: a quote is not closed properly ({error})"
        ) from None
    return rows


def split_bars(lines: TextLines) -> FieldTable:
    """Split each line at every |||."""
    rows = [(number, line.split("|||")) for number, line in enumerate(lines.texts, start=1)]
    return FieldTable(lines.name, rows)


def split_table(lines: TextLines) -> FieldTable:
    """Parse lines as CSV if their file is named so or they hold no tab, and else as TSV."""
    if lines.suffix == ".csv" or not any("\t" in line for line in lines.texts):
        return FieldTable(lines.name, split_csv(lines.texts, lines.name))
    return FieldTable(lines.name, split_tsv(lines.texts))
