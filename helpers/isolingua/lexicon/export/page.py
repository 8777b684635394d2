"""Show a table as HTML that a browser searches and sorts offline, in a file or in a notebook.

The browser gets each column as its distinct values and a code for each row. It searches and sorts
the distinct values, and draws one page of rows, so a large lexicon stays quick.
"""

import json
import math
from html import escape
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path

import pandas as pd

from isolingua.arguments import type_checked
from isolingua.errors import InputError
from isolingua.lexicon.export.cells import (
    DECIMALS,
    Metadata,
    column_kind,
    list_columns,
    replace_controls,
    rounded_cell_texts,
    written_forms,
)

# The rows that are drawn at a time: a few among a notebook's cells, and more on a page of its own.
_NOTEBOOK_ROWS = 10
_PAGE_ROWS = 50
_SIDES = ("word", "translation")
_EXAMPLES = ("example_source", "example_target")
# The columns that an entry shows before it is opened.
_ENTRY_COLUMNS = (*_SIDES, "sense", "rank", "confidence", "links")
_DOCUMENT = """\
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>{title}</title>
<body style="font-family: system-ui, sans-serif; max-width: 76rem; margin: auto; padding: 0 .6rem">
<h1 style="font-size: 1.3rem; overflow-wrap: anywhere">{title}</h1>
{table}
</body>
</html>
"""
# The two `ignore` classes keep MathJax from reading "$x$" as mathematics.
_TABLE = """\
<div class="isolingua-table tex2jax_ignore mathjax_ignore">
<style>{style}</style>
<script type="application/json">{content}</script>
<div class="view">{preview}</div>
</div>
<script>{script}</script>
"""


def _read_asset(name: str) -> str:
    """Read the page's style sheet or script."""
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _format_numbers(texts: list[str]) -> list[str]:
    """Give a column's numbers the same count of decimals, unless all are whole."""
    if all(text.lstrip("-").isdigit() for text in texts if text):
        return texts
    shown = []
    for text in texts:
        if text and math.isfinite(float(text)):
            text = f"{float(text):.{DECIMALS}f}"
        shown.append(text)
    return shown


def _encode_column(column: pd.Series) -> dict[str, object]:
    """Dictionary-encode a column for the script: its distinct values, and a code for each row."""
    kind = column_kind(column)
    texts = rounded_cell_texts(column)
    # The browser sorts by the language's rules far sooner if the order is nearly right already.
    distinct = sorted(dict.fromkeys(texts), key=str.lower)
    codes_by_text = {text: code for code, text in enumerate(distinct)}
    codes = [codes_by_text[text] for text in texts]
    values = [replace_controls(text) for text in distinct]
    return {
        "name": replace_controls(str(column.name)),
        "kind": kind,
        "values": _format_numbers(values) if kind == "number" else values,
        "codes": codes,
    }


def _is_lexicon(table: pd.DataFrame) -> bool:
    """Tell whether the table has words, translations and their examples."""
    return table.columns.is_unique and set(_SIDES + _EXAMPLES) <= set(table.columns)


def _arrange_entries(table: pd.DataFrame) -> pd.DataFrame:
    """Put written forms in place of the keys, and `_ENTRY_COLUMNS` first."""
    table = table.assign(
        word=written_forms(table, "word"),
        translation=written_forms(table, "translation"),
    )
    table = table.drop(columns=["word_written", "translation_written"], errors="ignore")
    first = [name for name in _ENTRY_COLUMNS if name in table]
    others = [name for name in table.columns if name not in first]
    return table[first + others]


def _render_preview(table: pd.DataFrame) -> str:
    """Render rows as plain HTML, for a viewer that runs no scripts."""
    names = "".join(f"<th>{escape(replace_controls(str(name)))}</th>" for name in table.columns)
    lines = [f"<tr>{names}</tr>"]
    columns = [rounded_cell_texts(column) for column in list_columns(table)]
    for row in zip(*columns, strict=True):
        cells = "".join(f'<td dir="auto">{escape(replace_controls(text))}</td>' for text in row)
        lines.append(f"<tr>{cells}</tr>")
    return f'<div class="scroller"><table>{"".join(lines)}</table></div>'


def _render_table(table: pd.DataFrame, metadata: Metadata, page_rows: int) -> str:
    """Render the table with its style and script.

    A lexicon's entry opens to show its example and its other columns. Any other table is shown
    with all its columns.
    """
    is_lexicon = _is_lexicon(table)
    shown = table.shape[1]
    if is_lexicon:
        table = _arrange_entries(table)
        shown = sum(name in table for name in _ENTRY_COLUMNS)
    content = {
        "columns": [_encode_column(column) for column in list_columns(table)],
        "rowCount": len(table),
        "shownColumns": shown,
        "pageRows": page_rows,
        "isLexicon": is_lexicon,
        "languages": metadata.language_tags(),
    }
    text = json.dumps(content, ensure_ascii=False, separators=(",", ":"))
    return _TABLE.format(
        style=_read_asset("page.css"),
        content=text.replace("<", "\\u003c"),  # so that no cell can end the script element
        preview=_render_preview(table.iloc[:_NOTEBOOK_ROWS, :shown]),
        script=_read_asset("page.js"),
    )


def write_page(table: pd.DataFrame, path: Path, metadata: Metadata) -> None:
    """Write one HTML file that holds every row."""
    title = metadata.title
    source, target = metadata.languages
    if source and target:
        title += f" ({source} → {target})"
    document = _DOCUMENT.format(
        title=escape(replace_controls(title)),
        table=_render_table(table, metadata, _PAGE_ROWS),
    )
    path.write_text(document, encoding="utf-8", newline="\n")


@type_checked
def show_table(table: pd.DataFrame, rows: int | None = 1500) -> None:
    """Display a table in a notebook, where it can be searched and sorted offline.

    An entry of a lexicon opens to show its example.

    Args:
        table: A lexicon's table, or any other.
        rows: How many of its first rows to show and store in the notebook. None shows them all.

    Example:
        >>> il.show_table(pd.DataFrame({"word": ["house"], "translation": ["Haus"]}))
        <IPython.core.display.HTML object>
    """
    # Any Jupyter will do, so the extra that builds the book is not required.
    if not find_spec("IPython"):
        raise InputError(
            "show_table draws in a notebook, and needs IPython; run: pip install ipython"
        )
    from IPython.display import HTML, display

    display(HTML(_render_table(table.iloc[:rows], Metadata(""), _NOTEBOOK_ROWS)))
