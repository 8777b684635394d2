"""Check texts and scores where they enter, and that the rows of several tables belong together."""

import os
import unicodedata
from collections.abc import Iterable, Mapping
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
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
    is_list = isinstance(texts, Iterable) and not isinstance(texts, str | bytes | pd.DataFrame)
    items = list(texts) if is_list else [texts]
    if items and all(map(_names_a_file, items)):
        raise InputError(
            f"{name} must be the texts themselves, but {os.fspath(items[0])!r} names a file or a "
            "folder; read it with read_texts()"
        )
    is_one_text = allow_one and isinstance(texts, str)
    return as_strings(name, items if is_list or is_one_text else texts)


def compose(texts: list[str]) -> list[str]:
    """Put texts in NFC, as the readers do. A model pays far more for a detached accent."""
    return [unicodedata.normalize("NFC", text) for text in texts]


def as_scores(name: str, scores: Any) -> np.ndarray:
    """Convert a column or a table of scores to floats, with NaN for a missing one."""
    try:
        if isinstance(scores, pd.Series | pd.DataFrame):
            scores = scores.astype(float)  # NumPy cannot convert pandas' own missing value
        return np.asarray(scores, dtype=float)
    except (TypeError, ValueError):
        raise InputError(
            f"`{name}` must hold numbers, such as the `bpc` of score(), in rows of one length; "
            "mark a missing one with NaN"
        ) from None


def as_paired_scores(reference: Any, name: str, versions: Any) -> tuple[np.ndarray, np.ndarray]:
    """Convert each sentence's score, and the table `name` with the scores of its k versions."""
    vector = as_scores("reference", reference)
    table = as_scores(name, versions)
    if vector.ndim != 1 or table.ndim != 2 or len(vector) != len(table):
        raise InputError(
            "needs shapes (n,) and (n, k), with a score for each of n sentences and of its k "
            f"{name}, not {vector.shape} and {table.shape}"
        )
    require_same_ids({"`reference`": reference, f"`{name}`": versions})
    return vector, table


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
                    "other. Select the same ids from each, with .loc[ids]; or, if the rows are in "
                    "step as they stand, give both the same ids"
                )
