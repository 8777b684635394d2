"""Excel workbooks (.xlsx)."""

import warnings
from collections.abc import Iterable
from dataclasses import replace
from typing import IO

from isolingua.errors import InputError
from isolingua.io.content import FieldTable, FileStart, Row
from isolingua.io.files import InputFile, list_zip, too_large_error
from isolingua.io.formats.archives import is_zip
from isolingua.io.tables import CELL_SIZE, table_width

_MAX_ROWS = 2**20  # Excel's own limit


def is_workbook(start: FileStart) -> bool:
    if not is_zip(start):
        return False
    return any(member.inner_path == "xl/workbook.xml" for member in list_zip(start.file))


def _read_rows(values: Iterable[tuple], file: InputFile, size: int) -> tuple[list[Row], int]:
    """Return a sheet's rows from the first filled one to the last, and `size` plus their own.

    A text is stored once however many cells hold it, so the cells are held to the limit too.
    """
    from openpyxl.utils.escape import unescape

    rows: list[Row] = []
    for number, cells in enumerate(values, start=1):
        fields = ["" if value is None else unescape(str(value)) for value in cells]
        size += sum(map(len, fields)) + len(fields) * CELL_SIZE
        if size > file.size_limit or number > _MAX_ROWS:
            raise too_large_error(file.name)
        while fields and not fields[-1].strip():
            fields.pop()
        if fields or rows:
            rows.append((number, fields))
    while rows and not rows[-1][1]:
        rows.pop()
    return rows, size


def _read_sheets(stream: IO[bytes], file: InputFile) -> dict[str, list[Row]]:
    """Return the rows of each visible sheet that holds anything, by its title."""
    from openpyxl import load_workbook  # slow to import

    workbook = load_workbook(stream, read_only=True, data_only=True, keep_links=False)
    sheets = {}
    size = 0
    for sheet in workbook.worksheets:
        if sheet.sheet_state == "visible":
            sheet.reset_dimensions()  # some writers state a wrong size
            rows, size = _read_rows(sheet.iter_rows(values_only=True), file, size)
            if rows:
                sheets[sheet.title] = rows
    return sheets


def _pad_sheet(title: str, rows: list[Row], file: InputFile) -> FieldTable:
    """Make a table whose rows are all as wide as its widest."""
    width = table_width(rows)
    if width * len(rows) * CELL_SIZE > file.size_limit:
        raise too_large_error(file.name)
    padded_rows = [(number, fields + [""] * (width - len(fields))) for number, fields in rows]
    return FieldTable(file.name, padded_rows, title=title)


def read_workbook(file: InputFile, encoding: str | None) -> FieldTable:
    """Read the visible sheets that hold anything: the first, with the rest in `other_sheets`."""
    open_seekable = file.seekable_opener()
    try:
        with open_seekable() as stream, warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # about styles
            sheets = _read_sheets(stream, file)
    except InputError:
        raise
    except Exception as error:  # openpyxl has no error of its own for a damaged part
        raise InputError(f"{file.name}: the workbook is damaged: {error}") from None
    if not sheets:
        raise InputError(f"{file.name}: is empty")
    tables = [_pad_sheet(title, rows, file) for title, rows in sheets.items()]
    return replace(tables[0], other_sheets=tables[1:])
