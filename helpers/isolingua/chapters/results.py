"""The rows of results that a notebook stores among its outputs."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from isolingua.errors import InputError

MIME = "application/vnd.isolingua.results+json"
FORMAT_VERSION = 1
REQUIRED = ["metric", "value", "n"]
Notebook = dict[str, Any]
Row = dict[str, Any]


def outputs(notebook: Notebook) -> list[dict[str, Any]]:
    return [output for cell in notebook["cells"] for output in cell.get("outputs", ())]


def result_bundle(
    table: Any, metrics: Sequence[str] | None, labels: Mapping[str, Any]
) -> dict[str, Any]:
    """The output for flat rows of `metric`, `value`, `n` and whatever tells them apart."""
    frame = pd.DataFrame(table).assign(**labels)
    if metrics:
        others = [column for column in frame if column not in metrics]
        frame = frame.melt(others, list(metrics), "metric")
    for column in REQUIRED:
        if column not in frame:
            raise InputError(f"results need a column {column!r}")
    frame = frame.assign(format_version=FORMAT_VERSION)
    rows = []
    for row in json.loads(frame.to_json(orient="records")):
        rows.append({name: cell for name, cell in row.items() if cell is not None})
    return {MIME: rows, "text/plain": f"{len(rows):,} results recorded"}


def read_results(notebook: Notebook) -> list[Row]:
    return [row for output in outputs(notebook) for row in output.get("data", {}).get(MIME, ())]


def results_table(rows: Sequence[Mapping[str, Any]], first: Sequence[str]) -> pd.DataFrame:
    """The `first` columns and the three that all rows have, then the rest."""
    leading = list(dict.fromkeys([*first, *REQUIRED]))
    names = {name for row in rows for name in row}
    rest = sorted(names - {*leading, "format_version"})
    table = pd.DataFrame(rows, columns=[*leading, *rest], dtype=object)
    return table.assign(format_version=FORMAT_VERSION)
