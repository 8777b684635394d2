"""A table that can be searched and sorted in a browser, with no network."""

import html
from pathlib import Path

import itables
import pandas as pd
from IPython.display import HTML, display
from itables.javascript import generate_init_offline_itables_html

from isolingua.arguments import type_checked
from isolingua.atomic import replacing


def _table_html(table: pd.DataFrame) -> str:
    """Every row, however many, with the cells as text and never as markup."""
    return itables.to_html_datatable(
        table, connected=False, allow_html=False, showIndex=False, maxBytes=0
    )


@type_checked
def searchable_table(table: pd.DataFrame, path: str | Path, rows: int | None) -> None:
    """Write the whole table as a page of its own, and show its first rows in the notebook."""
    path = Path(path).expanduser()
    table = table.round(3)
    library = generate_init_offline_itables_html(itables.options.dt_bundle)
    head = f'<!doctype html><meta charset="utf-8"><title>{html.escape(path.stem)}</title>'
    body = f'<body style="font-family: sans-serif">{library}{_table_html(table)}'
    with replacing(path) as scratch:
        scratch.write_text(head + body, encoding="utf-8")
    display(HTML(library + _table_html(table[:rows])))
