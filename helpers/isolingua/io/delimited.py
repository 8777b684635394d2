"""The rows of TSV and CSV text."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from functools import partial

from isolingua.errors import InputError
from isolingua.io.content import Row
from isolingua.io.decoding import MAX_LINE

_QUOTED = re.compile(r'"(?:[^"]|"")*"')
_DECLARED_DELIMITER = re.compile(r"sep=([^\s\"]|\t)\n")  # Excel's own first line


def _quoted_by_a_spreadsheet(rows: list[Row]) -> bool:
    """A spreadsheet wraps every field that holds a quote and doubles the quotes inside, or else
    wraps every field. Speech in quotation marks does neither."""
    quoted = [field for _, fields in rows for field in fields if '"' in field]
    if not quoted or not all(_QUOTED.fullmatch(field) for field in quoted):
        return False
    filled = sum(bool(field) for _, fields in rows for field in fields)
    is_everywhere = len(quoted) == filled and len(rows) > 1
    return is_everywhere or any('""' in field[1:-1] for field in quoted)


def _unquoted(field: str) -> str:
    return field[1:-1].replace('""', '"') if '"' in field else field


def tsv_rows(lines: Sequence[str]) -> list[Row]:
    """A line is always a row, and quotes are text, unless a spreadsheet has added them."""
    rows = [(number, line.split("\t")) for number, line in enumerate(lines, start=1)]
    if lines and lines[0] == "sep=\t":
        rows = rows[1:]
    if _quoted_by_a_spreadsheet(rows):
        return [(number, [_unquoted(field) for field in fields]) for number, fields in rows]
    return rows


def _evenness(lines: Sequence[str], delimiter: str) -> int:
    """The most rows that have the same number of fields, if that is two or more."""
    widths = Counter(len(row) for row in csv.reader(lines[:200], delimiter=delimiter))
    return max((count for width, count in widths.items() if width > 1), default=0)


def csv_rows(lines: Sequence[str], name: str, delimiter: str | None = None) -> list[Row]:
    """Rows split by commas, semicolons, tabs or bars, whichever gives the most even table."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    lines = [line.replace("\r", " ") + "\n" for line in lines]
    declared = _DECLARED_DELIMITER.fullmatch(lines[0]) if lines else None
    skipped = 1 if declared else 0
    rows: list[Row] = []
    start = skipped + 1
    try:
        if declared:
            delimiter = declared[1]
        elif delimiter is None:
            delimiter = max("\t;,|", key=partial(_evenness, lines))
        reader = csv.reader(
            lines[skipped:], delimiter=delimiter, strict=True, skipinitialspace=True
        )
        for fields in reader:
            rows.append((start, fields))
            start = reader.line_num + skipped + 1
    except csv.Error as error:
        raise InputError(
            f"{name}, line {start}: a quote is not closed properly ({error})"
        ) from None
    return rows
