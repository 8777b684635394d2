"""What the writers share: a file's heading, and the cells of a column as plain values."""

import re
from dataclasses import dataclass

import pandas as pd
from pandas.api.types import infer_dtype

from isolingua.text.languages import parse_language

DECIMALS = 3
# Control characters, line separators, and the code points that neither UTF-8 nor XML can hold.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
_LANGUAGE_TAG = re.compile(r"[a-zA-Z]{2,3}(-[a-zA-Z0-9]{1,8})*")
_KINDS = {
    "boolean": "flag",
    "integer": "number",
    "floating": "number",
    "mixed-integer-float": "number",
}


@dataclass(frozen=True)
class Heading:
    """What a file says of itself."""

    title: str
    languages: tuple[str, str] | None = None

    def language_tags(self) -> list[str | None]:
        """Each side's language as XML and HTML name it, or None where it is not known."""
        if self.languages is None:
            return [None, None]
        return [_language_tag(label) for label in self.languages]


def _language_tag(label: str) -> str | None:
    language = parse_language(label)
    if language is None:
        tag = label.replace("_", "-")
        return tag if _LANGUAGE_TAG.fullmatch(tag) else None
    parts = [language.code]
    if language.script:
        parts.append(language.script.title())
    if language.region:
        parts.append(language.region.upper())
    return "-".join(parts)


def printable(text: str) -> str:
    """The text on one line, with a space for each control character."""
    return text if text.isprintable() else _UNPRINTABLE.sub(" ", text)


def columns_of(table: pd.DataFrame) -> list[pd.Series]:
    """The columns in order, even if two have one name."""
    return [column for _, column in table.items()]


def kind_of(column: pd.Series) -> str:
    """Whether a column holds a "number", a "flag" or "text". Its type decides, not its looks."""
    return _KINDS.get(infer_dtype(column, skipna=True), "text")


def texts_of(column: pd.Series) -> list[str]:
    """Every cell as a string, which is empty for a missing value."""
    if column.dtype == "float32":
        column = column.astype(str).where(column.notna())  # 0.1, and not 0.10000000149
    if column.hasnans:
        column = column.astype(object).where(column.notna(), "")
    return list(map(str, column.to_numpy(dtype=object).tolist()))


def rounded_texts_of(column: pd.Series) -> list[str]:
    """As `texts_of`, with no more decimals than a reader needs."""
    return texts_of(column.round(DECIMALS) if column.dtype.kind == "f" else column)


def as_written(table: pd.DataFrame, side: str) -> pd.Series:
    """The "word" or the "translation" as it is usually written, or else its key."""
    if f"{side}_written" not in table:
        return table[side]
    written = table[f"{side}_written"].astype(object)
    is_known = written.notna() & (written != "")
    return written.where(is_known, table[side].to_numpy(dtype=object))
