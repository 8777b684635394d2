"""The rows of an Excel workbook (.xlsx)."""

import warnings
from collections.abc import Iterable
from typing import IO

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from isolingua.errors import InputError, warn
from isolingua.io.content import Row, Table
from isolingua.io.files import File, too_large

_CELL_SIZE = 8  # bytes that even an empty cell counts for
_MAX_ROWS = 2**20  # Excel's own limit


def _text(value: object) -> str:
    if value is None:
        return ""
    return unescape(value) if isinstance(value, str) else str(value)


def _rows(values: Iterable[tuple], file: File, size: int) -> tuple[list[Row], int]:
    """A sheet's rows from the first filled one to the last, and the size of all cells so far.

    A text is stored once however many cells hold it, so the cells are held to the limit too.
    """
    rows: list[Row] = []
    for number, cells in enumerate(values, start=1):
        fields = [_text(value) for value in cells]
        size += sum(map(len, fields)) + len(fields) * _CELL_SIZE
        if size > file.limit or number > _MAX_ROWS:
            raise too_large(file.name)
        while fields and not fields[-1].strip():
            fields.pop()
        if fields or rows:
            rows.append((number, fields))
    while rows and not rows[-1][1]:
        rows.pop()
    return rows, size


def _filled_sheets(stream: IO[bytes], file: File) -> dict[str, list[Row]]:
    """The rows of each visible sheet that holds anything, by its title."""
    workbook = load_workbook(stream, read_only=True, data_only=True, keep_links=False)
    sheets = {}
    size = 0
    for sheet in workbook.worksheets:
        if sheet.sheet_state == "visible":
            sheet.reset_dimensions()  # some writers state a wrong size
            sheets[sheet.title], size = _rows(sheet.iter_rows(values_only=True), file, size)
    return {title: rows for title, rows in sheets.items() if rows}


def _width(rows: list[Row]) -> int:
    return max(len(fields) for _, fields in rows)


def _main_sheet(sheets: dict[str, list[Row]]) -> str:
    """The first with several columns, since a cover sheet has one; or else the longest."""
    for title, rows in sheets.items():
        if _width(rows) > 1:
            return title
    return max(sheets, key=lambda title: len(sheets[title]))


def workbook_table(file: File, encoding: str | None) -> Table:
    open_seekable = file.seekable()
    try:
        with open_seekable() as stream, warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # about styles
            sheets = _filled_sheets(stream, file)
    except InputError:
        raise
    except Exception as error:  # openpyxl has no error of its own for a damaged part
        raise InputError(f"{file.name}: the workbook is damaged: {error}") from None
    if not sheets:
        raise InputError(f"{file.name}: is empty")
    title = _main_sheet(sheets)
    rows = sheets.pop(title)
    if sheets:
        warn(f"{file.name}: read the sheet {title!r}, and not {', '.join(sheets)}")
    width = _width(rows)
    if width * len(rows) * _CELL_SIZE > file.limit:
        raise too_large(file.name)
    return Table([(number, fields + [""] * (width - len(fields))) for number, fields in rows])
