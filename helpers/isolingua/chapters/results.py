"""The rows of results that a notebook stores among its outputs."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from isolingua.runner.notebooks import Notebook

MIME = "application/vnd.isolingua.results+json"
FORMAT_VERSION = 1


def result_bundle(
    table: Any, metrics: Sequence[str] | None, labels: Mapping[str, Any]
) -> dict[str, Any]:
    """The output for flat rows of `metric`, `value`, `n` and whatever tells them apart."""
    frame = pd.DataFrame(table).assign(**labels)
    if metrics:
        others = [column for column in frame if column not in metrics]
        frame = frame.melt(others, list(metrics), "metric")
    if missing := {"metric", "value", "n"} - set(frame):
        raise ValueError(f"results need a column {missing.pop()!r}")
    rows = json.loads(frame.assign(format_version=FORMAT_VERSION).to_json(orient="records"))
    rows = [{name: cell for name, cell in row.items() if cell is not None} for row in rows]
    return {MIME: rows, "text/plain": f"{len(rows):,} results recorded"}


def read_results(notebook: Notebook) -> list[dict[str, Any]]:
    outputs = (out for cell in notebook["cells"] for out in cell.get("outputs", ()))
    return [row for out in outputs for row in out.get("data", {}).get(MIME, ())]


def results_table(rows: Sequence[Mapping[str, Any]], first: Sequence[str]) -> pd.DataFrame:
    """The `first` columns and the three that all rows have, then the rest."""
    leading = [*first, "metric", "value", "n"]
    rest = sorted({name for row in rows for name in row} - {*leading, "format_version"})
    table = pd.DataFrame(rows, columns=[*leading, *rest], dtype=object)
    return table.assign(format_version=FORMAT_VERSION)
