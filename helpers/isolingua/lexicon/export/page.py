"""A table that a browser searches and sorts, with no network.

The browser gets each column as its distinct values and a code for each row. It searches and sorts
the distinct values, and draws one page of rows, so a large lexicon stays quick.
"""

import json
import math
from html import escape
from importlib.resources import files
from pathlib import Path

import pandas as pd

from isolingua.lexicon.export.cells import (
    DECIMALS,
    Heading,
    as_written,
    columns_of,
    kind_of,
    printable,
    rounded_texts_of,
)

_PREVIEW_ROWS = 10
_PAGE_ROWS = 50
_SIDES = ("word", "translation")
_EXAMPLES = ("example_source", "example_target")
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


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _number_texts(texts: list[str]) -> list[str]:
    """The numbers of a column, with the same count of decimals unless all are whole."""
    if all(text.lstrip("-").isdigit() for text in texts if text):
        return texts
    shown = []
    for text in texts:
        if text and math.isfinite(float(text)):
            text = f"{float(text):.{DECIMALS}f}"
        shown.append(text)
    return shown


def _packed(column: pd.Series) -> dict[str, object]:
    kind = kind_of(column)
    texts = rounded_texts_of(column)
    # The browser sorts by the language's rules far sooner if the order is nearly right already.
    distinct = sorted(dict.fromkeys(texts), key=str.lower)
    codes_by_text = {text: code for code, text in enumerate(distinct)}
    codes = [codes_by_text[text] for text in texts]
    values = [printable(text) for text in distinct]
    return {
        "name": printable(str(column.name)),
        "kind": kind,
        "values": _number_texts(values) if kind == "number" else values,
        "codes": codes,
    }


def _has_examples(table: pd.DataFrame) -> bool:
    return table.columns.is_unique and set(_SIDES + _EXAMPLES) <= set(table.columns)


def _for_reading(table: pd.DataFrame) -> pd.DataFrame:
    """A lexicon with each side as it is written, and the columns of an entry's line first."""
    table = table.assign(
        word=as_written(table, "word"),
        translation=as_written(table, "translation"),
    )
    table = table.drop(columns=["word_written", "translation_written"], errors="ignore")
    first = [name for name in _ENTRY_COLUMNS if name in table]
    others = [name for name in table.columns if name not in first]
    return table[first + others]


def _preview(table: pd.DataFrame) -> str:
    """Some rows as plain HTML, for a reader whose viewer runs no scripts."""
    names = "".join(f"<th>{escape(printable(str(name)))}</th>" for name in table.columns)
    lines = [f"<tr>{names}</tr>"]
    columns = [rounded_texts_of(column) for column in columns_of(table)]
    for row in zip(*columns, strict=True):
        cells = "".join(f'<td dir="auto">{escape(printable(text))}</td>' for text in row)
        lines.append(f"<tr>{cells}</tr>")
    return f'<div class="scroller"><table>{"".join(lines)}</table></div>'


def table_html(table: pd.DataFrame, heading: Heading, page_rows: int) -> str:
    """The table with its style and script, to stand in a page or in a notebook's output.

    A lexicon's entry opens to show its example and its other columns. Any other frame is shown
    with all its columns.
    """
    is_lexicon = _has_examples(table)
    shown = table.shape[1]
    if is_lexicon:
        table = _for_reading(table)
        shown = sum(name in table for name in _ENTRY_COLUMNS)
    content = {
        "columns": [_packed(column) for column in columns_of(table)],
        "rowCount": len(table),
        "shownColumns": shown,
        "pageRows": page_rows,
        "isLexicon": is_lexicon,
        "languages": heading.language_tags(),
    }
    text = json.dumps(content, ensure_ascii=False, separators=(",", ":"))
    return _TABLE.format(
        style=_asset("page.css"),
        content=text.replace("<", "\\u003c"),  # so that no cell can end the script element
        preview=_preview(table.iloc[:_PREVIEW_ROWS, :shown]),
        script=_asset("page.js"),
    )


def write_page(table: pd.DataFrame, path: Path, heading: Heading) -> None:
    """One file that holds every row."""
    title = heading.title
    if heading.languages is not None:
        title += f" ({' → '.join(heading.languages)})"
    document = _DOCUMENT.format(
        title=escape(printable(title)),
        table=table_html(table, heading, _PAGE_ROWS),
    )
    path.write_text(document, encoding="utf-8", newline="\n")
