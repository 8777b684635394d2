"""An Excel workbook, in which text is stored as text and numbers as numbers."""

import math
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from isolingua.errors import warn
from isolingua.lexicon.export.cells import Heading, columns_of, kind_of, printable, texts_of

if TYPE_CHECKING:
    from xlsxwriter import Workbook
    from xlsxwriter.worksheet import Worksheet

SHEET_ROWS = 1_048_575  # Excel's limit, less the header
CELL_LENGTH = 32_767  # in UTF-16 code units
_WIDEST_COLUMN = 60

Cell = str | float | bool | None


def _fitted(text: str) -> str:
    """As much of the text as a cell holds."""
    units = text.encode("utf-16-le")
    return units[: 2 * CELL_LENGTH].decode("utf-16-le", errors="ignore")


def _cells(column: pd.Series) -> list[Cell]:
    kind = kind_of(column)
    texts = texts_of(column)
    if kind == "flag":
        return [text == "True" if text else None for text in texts]
    if kind == "number":
        return [float(text) if text and math.isfinite(float(text)) else text for text in texts]
    cells: list[Cell] = []
    shortened = 0
    for text in map(printable, texts):
        fitted = _fitted(text) if len(text) > CELL_LENGTH // 2 else text
        shortened += fitted != text
        cells.append(fitted)
    if shortened:
        warn(
            f"{shortened:,} cells of {column.name!r} are cut to Excel's {CELL_LENGTH:,} characters"
        )
    return cells


def _write_cell(sheet: "Worksheet", row: int, column: int, cell: Cell) -> None:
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


def _width(column: pd.Series) -> int:
    """Wide enough for the heading with its filter button, and for the first cells."""
    lengths = [len(str(column.name)) + 3]
    if kind_of(column) == "text":
        lengths += map(len, texts_of(column.iloc[:200]))
    return min(max(lengths) + 1, _WIDEST_COLUMN)


def _write_sheet(workbook: "Workbook", name: str, table: pd.DataFrame) -> None:
    sheet = workbook.add_worksheet(name)
    text_format = workbook.add_format({"num_format": "@"})  # "007" survives an edit of its cell
    columns = columns_of(table)
    sheet.set_row(0, None, workbook.add_format({"bold": True}))
    for index, column in enumerate(columns):
        style = text_format if kind_of(column) == "text" else None
        sheet.set_column(index, index, _width(column), style)
        _write_cell(sheet, 0, index, printable(str(column.name)))
    sheet.freeze_panes(1, 0)
    if columns:
        sheet.autofilter(0, 0, len(table), len(columns) - 1)
    cells = [_cells(column) for column in columns]
    for row, entry in enumerate(zip(*cells, strict=True), start=1):
        for index, cell in enumerate(entry):
            _write_cell(sheet, row, index, cell)


def write_xlsx(table: pd.DataFrame, path: Path, heading: Heading) -> None:
    """Entries that do not fit on one sheet go on to further sheets."""
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    starts = range(0, max(len(table), 1), SHEET_ROWS)
    if len(starts) > 1:
        warn(
            f"a sheet holds {SHEET_ROWS:,} entries, so these {len(table):,} are on "
            f"{len(starts)} sheets"
        )
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        workbook = Workbook(path, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
        workbook.set_properties({"title": printable(heading.title)})
        for number, start in enumerate(starts, start=1):
            name = "Lexicon" if number == 1 else f"Lexicon {number}"
            _write_sheet(workbook, name, table.iloc[start : start + SHEET_ROWS])
        try:
            workbook.close()
        except FileCreateError as error:
            raise error.args[0] from None  # the OSError, as from any other writer
