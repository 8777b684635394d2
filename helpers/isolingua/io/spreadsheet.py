"""Write CSV and TSV files in which a spreadsheet finds no formula."""

import csv
import re
from pathlib import Path

import pandas as pd

from isolingua.arguments import type_checked
from isolingua.atomic import replacing
from isolingua.errors import InputError

# A formula may follow spaces and quotes. Apostrophes count too, so that a guard can be undone.
_PADDING = r"""'*(?:"|[^\S\r\n])*"""
_FORMULA = rf"(?={_PADDING}[=+@-])"
# A spreadsheet that splits at another separator than the file's does not see its quotes, so a cell
# may begin inside the text. After a comma, a sign or an @ is too common in prose to be changed.
_CELL_START = rf"[;\r\n]{_FORMULA}|,(?={_PADDING}=)"
_UNGUARDED = re.compile(_CELL_START)
_GUARDED = re.compile(rf"({_CELL_START})'")
_SEPARATORS = {".csv": ",", ".tsv": "\t", ".txt": ",", "": ","}


def guard_formula(text: str) -> str:
    """Put an apostrophe before whatever a spreadsheet could run: in `=1+1`, and in `x;=1+1`."""
    has_sign = "-" in text or "=" in text or "+" in text or "@" in text
    if not has_sign:  # most text, and far quicker to tell than by the pattern
        return text
    return _UNGUARDED.sub(lambda match: f"{match[0]}'", f"\n{text}")[1:]


def unguard_formula(text: str) -> str:
    """Remove the apostrophes that `guard_formula` added."""
    return _GUARDED.sub(r"\1", f"\n{text}")[1:] if "'" in text else text


def _guard_cell(cell: object) -> object:
    """Guard a cell that holds text, and leave a number as it is."""
    return guard_formula(cell) if isinstance(cell, str) else cell


@type_checked
def write_table(table: pd.DataFrame, path: str | Path) -> None:
    """Write a table as CSV or TSV in UTF-8, so that a spreadsheet shows its text as text.

    Text that could be a formula gains an apostrophe, at its start or after a separator. In CSV all
    text stands in quotes.

    Args:
        table: Any table. Its index is not written.
        path: The file to write or replace. Its suffix, `.csv` or `.tsv`, gives the format. With
            `.txt` or none it is CSV, and any other is refused.

    Example:
        >>> il.write_table(pd.DataFrame({"word": ["=1+1", "house"], "gain": [-1, 2]}), "a.csv")
        >>> print(Path("a.csv").read_text(), end="")
        "word","gain"
        "'=1+1",-1
        "house",2
    """
    path = Path(path).expanduser()
    separator = _SEPARATORS.get(path.suffix.lower())
    if separator is None:
        raise InputError(
            f"{path}: write_table writes only .csv and .tsv files; use pandas for other formats, "
            "and Lexicon.save for a lexicon"
        )
    rows = [[_guard_cell(cell) for cell in row] for row in table.astype(object).to_numpy()]
    names = [_guard_cell(name) for name in table.columns]
    guarded = pd.DataFrame(rows, columns=names, dtype=object)
    is_tsv = separator == "\t"
    # Python 3.11 does not quote a lone carriage return, at which a reader would start a new row.
    has_return = any("\r" in str(cell) for row in [names, *rows] for cell in row)
    with replacing(path) as scratch:
        guarded.to_csv(
            scratch,
            sep=separator,
            quoting=csv.QUOTE_MINIMAL if is_tsv and not has_return else csv.QUOTE_NONNUMERIC,
            index=False,
            lineterminator="\n",
        )
