"""A table that can be searched and sorted in a browser, with no network."""

from pathlib import Path
from typing import Any

import itables
import pandas as pd
from IPython.display import HTML, display
from itables.javascript import generate_init_offline_itables_html

from isolingua.atomic import replacing

_OPTIONS: dict[str, Any] = {
    "connected": False,
    "allow_html": False,
    "showIndex": False,
    "maxBytes": 0,
}


def searchable_table(table: pd.DataFrame, path: Path, rows: int) -> None:
    """Write the whole table as a page of its own, and show its first rows in the notebook."""
    table, library = table.round(3), generate_init_offline_itables_html(itables.options.dt_bundle)
    head = f'<!doctype html><meta charset="utf-8"><title>{path.stem}</title>'
    with replacing(path) as scratch:
        whole = itables.to_html_datatable(table, **_OPTIONS)
        scratch.write_text(f'{head}<body style="font-family: sans-serif">{library}{whole}', "utf-8")
    display(HTML(library + itables.to_html_datatable(table[:rows], **_OPTIONS)))
