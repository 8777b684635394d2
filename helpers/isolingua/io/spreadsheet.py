"""Write CSV and TSV files in which a spreadsheet finds no formula."""

import csv
from pathlib import Path

import pandas as pd

from isolingua.arguments import type_checked
from isolingua.atomic import replacing

_FORMULA_STARTS = ("=", "+", "-", "@")


def guard_formula(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run, even after leading spaces.

    A CSV file must also quote all its text, for a spreadsheet that splits `x;=1+1` at semicolons.
    """
    is_formula = text.startswith(("\t", "\r")) or text.lstrip().startswith(_FORMULA_STARTS)
    return f"'{text}" if is_formula else text


def _guard_cell(cell: object) -> object:
    """Guard a cell that holds text, and leave a number as it is."""
    return guard_formula(cell) if isinstance(cell, str) else cell


@type_checked
def write_table(table: pd.DataFrame, path: str | Path) -> None:
    """Write a table as CSV or TSV in UTF-8, so that a spreadsheet shows its text as text.

    Text that would be a formula gains a leading apostrophe. In CSV all text stands in quotes.

    Args:
        table: Any table. Its index is not written.
        path: The file to write or replace: TSV if its name ends in `.tsv`, and otherwise CSV.

    Example:
        >>> il.write_table(pd.DataFrame({"word": ["=1+1", "house"], "gain": [-1, 2]}), "a.csv")
        >>> print(Path("a.csv").read_text(), end="")
        "word","gain"
        "'=1+1",-1
        "house",2
    """
    rows = [[_guard_cell(cell) for cell in row] for row in table.astype(object).to_numpy()]
    names = [_guard_cell(name) for name in table.columns]
    guarded = pd.DataFrame(rows, columns=names, dtype=object)
    path = Path(path).expanduser()
    is_tsv = path.suffix == ".tsv"
    # Python 3.11 does not quote a lone carriage return, at which a reader would start a new row.
    has_return = any("\r" in str(cell) for row in [names, *rows] for cell in row)
    with replacing(path) as scratch:
        guarded.to_csv(
            scratch,
            sep="\t" if is_tsv else ",",
            quoting=csv.QUOTE_MINIMAL if is_tsv and not has_return else csv.QUOTE_NONNUMERIC,
            index=False,
            lineterminator="\n",
        )
