"""Write TSV for programs, and CSV for spreadsheets. In both, an entry is one line."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import TextIO

import pandas as pd

from isolingua.io.spreadsheet import guard_formula
from isolingua.lexicon.export.cells import (
    Metadata,
    cell_texts,
    column_kind,
    list_columns,
    replace_controls,
)

# The rows that are converted at a time, so that a large table is not held twice in memory.
_BLOCK_ROWS = 2_000
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
# What a spreadsheet turns into a truth value, an error, a number, a time or a date.
_CONVERTED = re.compile(
    rf"""
    true | false | \#[a-z/0]+[!?]?
    | [($€£¥.,]* \ ? \d [\d\ .,:/-]* (?: e[+-]?\d+ | [ap]m? | [%)$€£¥] )?
    | \d{{1,4}} [\ ./-]* {_MONTH} [\d\ .,/-]*
    | {_MONTH} [\ ./-]* \d [\d\ .,/-]*
    """,
    re.IGNORECASE | re.VERBOSE,
)
# The whole numbers that look the same after that conversion.
_SHOWN_AS_WRITTEN = re.compile(r"0|[1-9][0-9]{0,10}")


def _quote(text: str) -> str:
    """Put the text in double quotes, as RFC 4180 does."""
    return '"' + text.replace('"', '""') + '"'


def _tsv_field(text: str) -> str:
    """Guard text for TSV, and quote it only if it holds a quote."""
    if text.isalpha():  # most cells, and far quicker to tell
        return text
    text = guard_formula(replace_controls(text))
    return _quote(text) if '"' in text else text


def _csv_field(text: str) -> str:
    """Guard and quote text for CSV. Text that a spreadsheet would convert gains a leading tab."""
    text = guard_formula(replace_controls(text))
    if _CONVERTED.fullmatch(text.strip()) and not _SHOWN_AS_WRITTEN.fullmatch(text):
        text = f"\t{text}"  # quotes alone do not keep "007" from becoming 7
    return _quote(text)


def _write_rows(
    table: pd.DataFrame,
    stream: TextIO,
    separator: str,
    as_field: Callable[[str], str],
) -> None:
    """Write the header and the rows, with text converted by `as_field`."""
    names = [as_field(str(name)) for name in table.columns]
    stream.write(separator.join(names) + "\n")
    kinds = [column_kind(column) for column in list_columns(table)]
    for start in range(0, len(table), _BLOCK_ROWS):
        block = table.iloc[start : start + _BLOCK_ROWS]
        fields = []
        for column, kind in zip(list_columns(block), kinds, strict=True):
            texts = cell_texts(column)
            if kind == "text":
                converted = {text: as_field(text) for text in set(texts)}  # most cells repeat
                texts = list(map(converted.__getitem__, texts))
            fields.append(texts)
        lines = map(separator.join, zip(*fields, strict=True))
        stream.write("\n".join(lines) + "\n")


def write_tsv(table: pd.DataFrame, path: Path, metadata: Metadata) -> None:
    """Write TSV in UTF-8."""
    with path.open("w", encoding="utf-8", newline="\n") as stream:
        _write_rows(metadata.add_languages(table), stream, "\t", _tsv_field)


def write_csv(table: pd.DataFrame, path: Path, metadata: Metadata) -> None:
    """Write CSV in UTF-8, with the byte-order mark that Excel needs."""
    with path.open("w", encoding="utf-8-sig", newline="\r\n") as stream:
        _write_rows(metadata.add_languages(table), stream, ",", _csv_field)
