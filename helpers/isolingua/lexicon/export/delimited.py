"""TSV for programs, and CSV for spreadsheets. In both, an entry is one line."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import TextIO

import pandas as pd

from isolingua.lexicon.export.cells import Heading, columns_of, kind_of, printable, texts_of

_BLOCK_ROWS = 10_000
_FORMULA_STARTS = ("=", "+", "-", "@")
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
_SHOWN_AS_WRITTEN = re.compile(r"0|[1-9][0-9]{0,10}")


def _without_formula(text: str) -> str:
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _tsv_field(text: str) -> str:
    text = _without_formula(printable(text))
    return _quoted(text) if '"' in text else text


def _tsv_fields(texts: list[str]) -> list[str]:
    """Most text needs no change, and finding that out in place spares millions of calls."""
    return [
        text if text[:1].isalnum() and text.isprintable() and '"' not in text else _tsv_field(text)
        for text in texts
    ]


def _csv_field(text: str) -> str:
    """Always in quotes, so that a spreadsheet that splits at semicolons finds no formula."""
    text = _without_formula(printable(text))
    if _CONVERTED.fullmatch(text.strip()) and not _SHOWN_AS_WRITTEN.fullmatch(text):
        text = f"\t{text}"  # quotes alone do not keep "007" from becoming 7
    return _quoted(text)


def _csv_fields(texts: list[str]) -> list[str]:
    return [_csv_field(text) for text in texts]


def _write_rows(
    table: pd.DataFrame,
    stream: TextIO,
    separator: str,
    as_fields: Callable[[list[str]], list[str]],
) -> None:
    names = as_fields([str(name) for name in table.columns])
    stream.write(separator.join(names) + "\n")
    kinds = [kind_of(column) for column in columns_of(table)]
    for start in range(0, len(table), _BLOCK_ROWS):
        block = table.iloc[start : start + _BLOCK_ROWS]
        fields = []
        for column, kind in zip(columns_of(block), kinds, strict=True):
            texts = texts_of(column)
            fields.append(as_fields(texts) if kind == "text" else texts)
        lines = map(separator.join, zip(*fields, strict=True))
        stream.write("\n".join(lines) + "\n")


def write_tsv(table: pd.DataFrame, path: Path, heading: Heading) -> None:
    """UTF-8. Text that would be a formula gains a leading apostrophe."""
    with path.open("w", encoding="utf-8", newline="\n") as stream:
        _write_rows(table, stream, "\t", _tsv_fields)


def write_csv(table: pd.DataFrame, path: Path, heading: Heading) -> None:
    """With the byte-order mark that Excel needs. Text that it would convert gains a leading tab."""
    with path.open("w", encoding="utf-8-sig", newline="\r\n") as stream:
        _write_rows(table, stream, ",", _csv_fields)
