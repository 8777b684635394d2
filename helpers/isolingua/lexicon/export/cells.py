"""What the writers share: a file's metadata, and the conversion of cells to text."""

import re
from dataclasses import dataclass

import pandas as pd
from pandas.api.types import infer_dtype

from isolingua.text.languages import language_tag
from isolingua.text.links import Languages

# A confidence is rounded to as many.
DECIMALS = 3
# TSV and CSV have no other place for the languages, and a column survives any spreadsheet.
LANGUAGE_COLUMNS = ["source_language", "target_language"]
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
class Metadata:
    """The title of an exported file, and the codes of its source and target languages."""

    title: str
    languages: Languages = (None, None)

    def language_tags(self) -> list[str | None]:
        """Return each language's BCP 47 tag, for XML and HTML, or None where it is not known."""
        return [label and _language_tag(label) for label in self.languages]

    def add_languages(self, table: pd.DataFrame) -> pd.DataFrame:
        """Return the table with a last column for each language that is known."""
        labels = zip(LANGUAGE_COLUMNS, self.languages, strict=True)
        return table.assign(**{column: label for column, label in labels if label})


def _language_tag(label: str) -> str | None:
    """Convert a language's name or code to a BCP 47 tag, or return None if it has none."""
    tag = language_tag(label).replace("_", "-")
    return tag if _LANGUAGE_TAG.fullmatch(tag) else None


def replace_controls(text: str) -> str:
    """Replace each control character with a space, so that the text is one line."""
    return text if text.isprintable() else _UNPRINTABLE.sub(" ", text)


def list_columns(table: pd.DataFrame) -> list[pd.Series]:
    """List the columns in order, even if two have one name."""
    return [column for _, column in table.items()]


def column_kind(column: pd.Series) -> str:
    """Classify a column as "number", "flag" or "text", by its values' type."""
    return _KINDS.get(infer_dtype(column, skipna=True), "text")


def cell_texts(column: pd.Series) -> list[str]:
    """Convert every cell to a string, which is empty for a missing value."""
    if column.dtype == "float32":
        column = column.astype(str).where(column.notna())  # 0.1, and not 0.10000000149
    if column.hasnans:
        column = column.astype(object).where(column.notna(), "")
    return list(map(str, column.to_numpy(dtype=object).tolist()))


def rounded_cell_texts(column: pd.Series) -> list[str]:
    """Convert every cell to a string, with numbers rounded to `DECIMALS`."""
    return cell_texts(column.round(DECIMALS) if column.dtype.kind == "f" else column)


def written_forms(table: pd.DataFrame, side: str) -> pd.Series:
    """Return the "word" or the "translation" as it is usually written, or else its key."""
    if f"{side}_written" not in table:
        return table[side]
    written = table[f"{side}_written"].astype(object)
    is_known = written.notna() & (written != "")
    return written.where(is_known, table[side].to_numpy(dtype=object))
