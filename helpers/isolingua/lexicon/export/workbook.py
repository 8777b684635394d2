"""Write an Excel workbook, in which text is stored as text and numbers as numbers.

XlsxWriter is called directly. pandas holds every cell in memory and writes "=1+1" as a formula, and
openpyxl does far more work for each cell that is formatted as text.
"""

import math
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from isolingua.errors import InputError, warn
from isolingua.lexicon.export.cells import (
    Metadata,
    cell_texts,
    column_kind,
    list_columns,
    replace_controls,
)

if TYPE_CHECKING:
    from xlsxwriter import Workbook
    from xlsxwriter.worksheet import Worksheet

SHEET_NAME = "Lexicon"
SHEET_ROWS = 1_048_575  # Excel's limit, less the header
CELL_LENGTH = 32_767  # Excel's limit, in UTF-16 code units
# A column is as wide as its first rows need, but an example must not fill the screen.
_WIDTH_SAMPLE_ROWS = 200
_MAX_COLUMN_WIDTH = 60

Cell = str | float | bool | None


def _typed_cells(column: pd.Series) -> list[Cell]:
    """Convert a column to truth values, numbers or text. Refuse text that no cell can hold."""
    kind = column_kind(column)
    texts = cell_texts(column)
    if kind == "flag":
        return [text == "True" if text else None for text in texts]
    if kind == "number":
        return [float(text) if text and math.isfinite(float(text)) else text for text in texts]
    for text in texts:
        if len(text.encode("utf-16-le", "replace")) > 2 * CELL_LENGTH:
            raise InputError(
                f"a cell of {column.name!r} is longer than Excel's {CELL_LENGTH:,} characters; "
                "save the lexicon as TSV"
            )
    return list(map(replace_controls, texts))


def _write_cell(sheet: "Worksheet", row: int, column: int, cell: Cell) -> None:
    """Write a cell by its type, so that text never becomes a formula, number or link."""
    if cell is None or cell == "":
        return
    if isinstance(cell, bool):
        sheet.write_boolean(row, column, cell)
    elif isinstance(cell, float):
        sheet.write_number(row, column, cell)
    elif cell.startswith("<r>") and cell.endswith("</r>"):
        # XlsxWriter takes such a string for its own markup, unless it comes in pieces.
        sheet.write_rich_string(row, column, cell[:1], cell[1:2], cell[2:])
    else:
        sheet.write_string(row, column, cell)


def _column_width(column: pd.Series) -> int:
    """Return a width that fits the header with its filter button, and the first cells."""
    lengths = [len(str(column.name)) + 3]
    if column_kind(column) == "text":
        lengths += map(len, cell_texts(column.iloc[:_WIDTH_SAMPLE_ROWS]))
    return min(max(lengths) + 1, _MAX_COLUMN_WIDTH)


def _write_sheet(workbook: "Workbook", name: str, table: pd.DataFrame) -> None:
    """Add a sheet with a bold, frozen header and a filter on each column."""
    sheet = workbook.add_worksheet(name)
    text_format = workbook.add_format({"num_format": "@"})  # "007" survives an edit of its cell
    columns = list_columns(table)
    sheet.set_row(0, None, workbook.add_format({"bold": True}))
    for index, column in enumerate(columns):
        style = text_format if column_kind(column) == "text" else None
        sheet.set_column(index, index, _column_width(column), style)
        _write_cell(sheet, 0, index, replace_controls(str(column.name)))
    sheet.freeze_panes(1, 0)
    if columns:
        sheet.autofilter(0, 0, len(table), len(columns) - 1)
    cells = [_typed_cells(column) for column in columns]
    for row, entry in enumerate(zip(*cells, strict=True), start=1):
        for index, cell in enumerate(entry):
            _write_cell(sheet, row, index, cell)


def write_xlsx(table: pd.DataFrame, path: Path, metadata: Metadata) -> None:
    """Write a workbook. Entries that do not fit on one sheet go on to further sheets."""
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    table = metadata.add_languages(table)
    starts = range(0, max(len(table), 1), SHEET_ROWS)
    if len(starts) > 1:
        warn(
            f"a sheet holds {SHEET_ROWS:,} entries, so these {len(table):,} are on "
            f"{len(starts)} sheets"
        )
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        workbook = Workbook(path, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
        workbook.set_properties({"title": replace_controls(metadata.title)})
        for number, start in enumerate(starts, start=1):
            name = SHEET_NAME if number == 1 else f"{SHEET_NAME} {number}"
            _write_sheet(workbook, name, table.iloc[start : start + SHEET_ROWS])
        try:
            workbook.close()
        except FileCreateError as error:
            raise error.args[0] from None  # the OSError, as from any other writer
