"""Tables written so that a spreadsheet shows their text as text."""

from pathlib import Path

import pandas as pd

from isolingua.arguments import type_checked
from isolingua.atomic import replacing

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell


@type_checked
def write_table(table: pd.DataFrame, path: str | Path) -> None:
    """CSV, or TSV if the name says so. Text that would be a formula gains a leading apostrophe."""
    safe = pd.DataFrame(
        [[_as_text(cell) for cell in row] for row in table.astype(object).to_numpy()],
        columns=[_as_text(name) for name in table.columns],
        dtype=object,
    )
    path = Path(path).expanduser()
    separator = "\t" if path.suffix == ".tsv" else ","
    with replacing(path) as scratch:
        safe.to_csv(scratch, sep=separator, index=False, lineterminator="\n")
