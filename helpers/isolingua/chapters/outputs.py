"""What a chapter stores among its outputs: results, quoted values and warnings.

Each kind has a function that writes it in the kernel, and one that reads it from the notebook.
"""

import ast
import json
import os
import sys
import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from numbers import Integral, Real
from typing import Any

import pandas as pd
from IPython.display import display

from isolingua.errors import InputError, InputWarning

RESULTS_MIME = "application/vnd.isolingua.results+json"
FORMAT_VERSION = 1
REQUIRED_COLUMNS = ["metric", "value", "n"]
GLUE_PREFIX = "application/papermill.record/"  # MyST-NB's mark of outputs that prose can quote
WARNING_KEY = "isolingua_warning"  # in an output's metadata
# The runner sets this for a kernel whose standard error it forwards to a terminal.
TERMINAL_VARIABLE = "ISOLINGUA_TERMINAL"

Notebook = dict[str, Any]
Row = dict[str, Any]

_default_showwarning = warnings.showwarning


def all_outputs(notebook: Notebook) -> list[dict[str, Any]]:
    """Return the outputs of all cells, in order."""
    return [output for cell in notebook["cells"] for output in cell.get("outputs", ())]


def store_results(table: Any, metrics: Sequence[str] | None, labels: Mapping[str, Any]) -> None:
    """Store a table as rows of `metric`, `value`, `n` and the labels that tell the rows apart."""
    frame = pd.DataFrame(table).assign(**labels)
    if metrics:
        others = [column for column in frame if column not in metrics]
        frame = frame.melt(others, list(metrics), "metric")
    for column in REQUIRED_COLUMNS:
        if column not in frame:
            raise InputError(f"results need a column {column!r}")
    frame = frame.assign(format_version=FORMAT_VERSION)
    rows = []
    for row in json.loads(frame.to_json(orient="records")):
        rows.append({name: cell for name, cell in row.items() if cell is not None})
    display({RESULTS_MIME: rows, "text/plain": f"{len(rows):,} results recorded"}, raw=True)


def read_results(notebook: Notebook) -> list[Row]:
    """Return the rows that `store_results` stored."""
    rows = []
    for output in all_outputs(notebook):
        rows += output.get("data", {}).get(RESULTS_MIME, ())
    return rows


def results_table(rows: Sequence[Mapping[str, Any]], first: Sequence[str]) -> pd.DataFrame:
    """Build results.csv's table: the `first` columns, the required ones, then the rest by name."""
    leading = list(dict.fromkeys([*first, *REQUIRED_COLUMNS]))
    names = {name for row in rows for name in row}
    rest = sorted(names - {*leading, "format_version"})
    table = pd.DataFrame(rows, columns=[*leading, *rest], dtype=object)
    return table.assign(format_version=FORMAT_VERSION)


def _format_for_prose(value: object) -> str:
    """Format a number with thousands separators, and two decimals below 10 or one above."""
    if isinstance(value, Integral):
        return f"{int(value):,}"
    if isinstance(value, Real):
        decimals = 1 if abs(float(value)) >= 10 else 2
        return f"{float(value):,.{decimals}f}".replace("-", "−")
    return str(value)


def store_quote(name: str, value: object) -> None:
    """Store a value for the prose, in the form of MyST-NB's `glue`."""
    data = {f"{GLUE_PREFIX}text/plain": repr(_format_for_prose(value))}
    metadata = {"scrapbook": {"name": name, "mime_prefix": GLUE_PREFIX}}
    display(data, metadata=metadata, raw=True)


def _unquote(text: str) -> str:
    """Undo the `repr` in which `glue` stores a string."""
    if text.startswith(("'", '"')):
        with suppress(ValueError, SyntaxError):
            return str(ast.literal_eval(text))
    return text


def read_quotes(notebook: Notebook) -> dict[str, str]:
    """Return the values that `store_quote` or MyST-NB's `glue` stored, by name."""
    values = {}
    for output in all_outputs(notebook):
        scrap = output.get("metadata", {}).get("scrapbook", {})
        stored = output.get("data", {}).get(f"{scrap.get('mime_prefix', '')}text/plain")
        if "name" in scrap and stored is not None:
            values[scrap["name"]] = _unquote("".join(stored))
    return values


def echo_to_terminal(message: str) -> None:
    """Print a message in the terminal of `isolingua run`, if that is what runs the notebook."""
    if os.environ.get(TERMINAL_VARIABLE):
        print(message, file=sys.stderr, flush=True)


def store_input_warnings() -> None:
    """Show each later `InputWarning` once, as an output, since a page drops standard error."""
    shown: set[str] = set()

    def show(message: Warning | str, category: type[Warning], *where: Any, **more: Any) -> None:
        if not issubclass(category, InputWarning):
            _default_showwarning(message, category, *where, **more)
        elif str(message) not in shown:
            shown.add(str(message))
            text = f"Warning: {message}"
            display({"text/plain": text}, metadata={WARNING_KEY: str(message)}, raw=True)
            echo_to_terminal(text)

    warnings.showwarning = show


def read_warnings(notebook: Notebook) -> list[str]:
    """Return the messages that `store_input_warnings` stored."""
    all_metadata = [output.get("metadata", {}) for output in all_outputs(notebook)]
    return [metadata[WARNING_KEY] for metadata in all_metadata if WARNING_KEY in metadata]
