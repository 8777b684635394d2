"""Tables written so that a spreadsheet shows their text as text."""

from pathlib import Path
from typing import Any

import pandas as pd

from isolingua.atomic import replacing

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def _as_text(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell


def write_table(table: pd.DataFrame, path: Path) -> None:
    """CSV, or TSV if the name says so. Text that would be a formula gains a leading apostrophe."""
    safe = pd.DataFrame(
        [[_as_text(cell) for cell in row] for row in table.astype(object).to_numpy()],
        columns=[_as_text(name) for name in table.columns],
        dtype=object,
    )
    with replacing(path) as scratch:
        separator = "\t" if path.suffix == ".tsv" else ","
        safe.to_csv(scratch, sep=separator, index=False, lineterminator="\n")
