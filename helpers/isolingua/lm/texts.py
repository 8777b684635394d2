"""The texts that a caller hands in to be scored or counted."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from isolingua.errors import InputError


def checked_texts(texts: str | Iterable[str], name: str = "texts") -> list[str]:
    """A list of strings that can be written as UTF-8. One string is one text."""
    if isinstance(texts, pd.DataFrame | Path | bytes):
        raise InputError(f"{name} must be strings, not a {type(texts).__name__}")
    texts = [texts] if isinstance(texts, str) else list(texts)
    for number, text in enumerate(texts):
        if not isinstance(text, str):
            raise InputError(f"{name}[{number}] is {text!r}, not a string")
        try:
            text.encode()
        except UnicodeEncodeError as error:
            raise InputError(
                f"{name}[{number}] holds {text[error.start]!r}, which is no character; "
                "was its file read in the wrong encoding?"
            ) from None
    return texts
