"""The built-in, model-written sample."""

from pathlib import Path

import pandas as pd

from isolingua.datasets.resources import project_root
from isolingua.io.text import read_lines


def sample_folder() -> Path:
    return project_root() / "data" / "sample"


def sample_table(pattern: str) -> pd.DataFrame:
    """Read the sample's files that match a glob as one table, with a column for each language."""
    tables = []
    for file in sorted(sample_folder().glob(pattern)):
        rows = [line.split("\t") for line in read_lines(file)]
        tables.append(pd.DataFrame(rows[1:], columns=rows[0]))
    return pd.concat(tables, ignore_index=True)
