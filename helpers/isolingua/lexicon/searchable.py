"""A table that can be searched and sorted in a notebook, with no network."""

from pathlib import Path

import pandas as pd

from isolingua.arguments import type_checked
from isolingua.atomic import replacing
from isolingua.lexicon.export.cells import Heading
from isolingua.lexicon.export.page import table_html, write_page

_PAGE_ROWS = 10


@type_checked
def show_table(table: pd.DataFrame, rows: int | None = 1500) -> None:
    """Show a table's first `rows` in the notebook, to search and sort. None shows them all.

    The rows are stored in the notebook. An entry of a lexicon opens to show its example.
    """
    from IPython.display import HTML, display

    display(HTML(table_html(table.iloc[:rows], Heading(""), _PAGE_ROWS)))


@type_checked
def searchable_table(table: pd.DataFrame, path: str | Path, rows: int | None) -> None:
    """Write the whole table as a page of its own, and show its first rows in the notebook."""
    path = Path(path).expanduser()
    with replacing(path) as scratch:
        write_page(table, scratch, Heading(path.stem))
    show_table(table, rows)
