"""Check texts where they enter, and check that the rows of several tables belong together."""

import os
import unicodedata
from collections.abc import Iterable, Mapping
from itertools import combinations
from pathlib import Path
from typing import Any

import pandas as pd

from isolingua.arguments import as_strings
from isolingua.errors import InputError


def _names_a_file(text: Any) -> bool:
    """Test for a path, or a string that is written like one and exists. A bare word is a text."""
    if not isinstance(text, str):
        return isinstance(text, os.PathLike)
    is_written_as_path = "/" in text or os.sep in text or len(Path(text).suffix) > 1
    if not is_written_as_path or not any(map(str.isalnum, text)):
        return False
    # Unlike pathlib, these raise no error for a long sentence, or one that starts with a tilde.
    return os.path.exists(os.path.expanduser(text))  # noqa: PTH110, PTH111


def as_texts(name: str, texts: Any, *, allow_one: bool = False) -> list[str]:
    """Return the texts as a list. Refuse names of files, and a dict, whose keys are no texts."""
    if isinstance(texts, Mapping):
        raise InputError(f"{name} must be a list of texts, not a dict; pass one language's texts")
    is_one = isinstance(texts, str | os.PathLike)
    is_many = isinstance(texts, Iterable) and not isinstance(texts, str | bytes | pd.DataFrame)
    items = list(texts) if is_many else [texts]
    if items and all(map(_names_a_file, items)):
        raise InputError(
            f"{name} must be the texts themselves, but {os.fspath(items[0])!r} names a file or a "
            "folder; read it with read_texts()"
        )
    return as_strings(name, items if is_many or is_one and allow_one else texts)


def compose(texts: list[str]) -> list[str]:
    """Put texts in NFC, as the readers do. A model pays far more for a detached accent."""
    return [unicodedata.normalize("NFC", text) for text in texts]


def row_ids(table: pd.Series | pd.DataFrame) -> pd.Index:
    """Return a table's ids: the column `line`, which chapter 13 writes, or else its index."""
    has_lines = isinstance(table, pd.DataFrame) and "line" in table
    return pd.Index(table["line"]) if has_lines else table.index


def require_same_ids(tables: Mapping[Any, Any]) -> None:
    """Refuse equally long tables whose ids show that pairing by position would mix up sentences.

    Lists and arrays have no ids, and two tables that share none say nothing about each other.
    """
    ids = {
        name: row_ids(table)
        for name, table in tables.items()
        if isinstance(table, pd.Series | pd.DataFrame)
    }
    for (first_name, first), (second_name, second) in combinations(ids.items(), 2):
        if first.equals(second) or set(first).isdisjoint(second):
            continue
        for row, (one, other) in enumerate(zip(first, second, strict=True)):
            if one != other:
                raise InputError(
                    f"{first_name} and {second_name} hold different sentences, or the same in "
                    f"different orders: row {row} has the id {one!r} in one and {other!r} in the "
                    "other. Select the same ids from each, with .loc[ids]"
                )
