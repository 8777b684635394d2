"""Carry a person's edit of a word or a translation over to its other columns.

Each side of an entry stands in a table twice, as a key and as it is written. Either may be edited,
in Python or in a spreadsheet. The entry's example and base form show which one is the original.
"""

import re
from difflib import SequenceMatcher

import pandas as pd

from isolingua.errors import InputError
from isolingua.lexicon.headwords import base_form, lookup_key
from isolingua.text.links import Languages
from isolingua.text.words import UNSPACED

EXAMPLE_COLUMNS = {"word": "example_source", "translation": "example_target"}
# Two words that have less than this share of their letters in common are not forms of each other.
MIN_RESEMBLANCE = 0.5


def text_cells(table: pd.DataFrame, column: str) -> list[str]:
    """Return a column as strings, which are empty where it or a value is missing."""
    if column not in table:
        return [""] * len(table)
    return list(map(str, table[column].astype(object).fillna("")))


def _fold(text: str) -> str:
    """Fold case so that a word equals its key in any language, Turkish included."""
    return lookup_key(text, "tr").replace("ı", "i").replace("\u0307", "").casefold()


def _originality(form: str, example: str, base: str, language: str | None) -> tuple[bool, float]:
    """Rate a form as the original: by whether the example has it, then by likeness to `base`."""
    if not form:
        return False, 0
    edge = "" if UNSPACED.search(form) else r"\b"
    is_in_example = re.search(edge + re.escape(_fold(form)) + edge, _fold(example)) is not None
    spellings = (form, base_form(form, language))
    likeness = max(SequenceMatcher(None, _fold(text), _fold(base)).ratio() for text in spellings)
    return is_in_example, likeness if likeness >= MIN_RESEMBLANCE else 0


def _edited_form(
    key: str, written: str, example: str, base: str, language: str | None
) -> str | None:
    """Return whichever of two differing forms a person typed, or None if that cannot be told."""
    if not written:
        return key
    if _fold(key) == _fold(written):
        capitalized = {word for word in key.split() if word != word.lower()}
        return written if capitalized <= set(written.split()) else key
    of_key = _originality(key, example, base, language)
    of_written = _originality(written, example, base, language)
    if of_key == of_written:
        return None if key else written
    return key if of_written > of_key else written


def _settle_side(table: pd.DataFrame, side: str, language: str | None) -> dict[str, list[str]]:
    """Return one side's key, written form and base form, in agreement with each other."""
    keys = text_cells(table, side)
    forms = text_cells(table, f"{side}_written")
    bases = text_cells(table, f"{side}_base")
    examples = text_cells(table, EXAMPLE_COLUMNS[side])
    for row, (key, written) in enumerate(zip(keys, forms, strict=True)):
        form = _edited_form(key, written, examples[row], bases[row], language)
        if form is None:
            raise InputError(
                f"row {table.index[row]}: `{side}` is {key!r} but `{side}_written` is {written!r}, "
                f"and nothing shows which is meant; make them agree, or empty `{side}_written`"
            )
        forms[row] = form
        if _fold(form) != _fold(key):
            keys[row] = lookup_key(form, language)
        if written and _fold(key) != _fold(written):
            bases[row] = form and base_form(form, language)
    return {side: keys, f"{side}_written": forms, f"{side}_base": bases}


def settle_edits(table: pd.DataFrame, languages: Languages) -> pd.DataFrame:
    """Return the table with each edited word or translation in all the columns that hold it."""
    for side, language in zip(EXAMPLE_COLUMNS, languages, strict=True):
        if f"{side}_written" not in table:
            continue
        if side not in table:
            table = table.assign(**{side: ""})
        keys = table[side].astype("string").fillna("")
        written = table[f"{side}_written"].astype("string").fillna("")
        differs = ((keys != written) & (keys != written.str.lower())).to_numpy(bool)
        rows = table[differs]
        for name, values in _settle_side(rows, side, language).items():
            if name in table and values != text_cells(rows, name):
                cells = pd.Series(text_cells(table, name), table.index, str)
                cells[differs] = values
                table = table.assign(**{name: cells})
    return table


def require_both_sides(table: pd.DataFrame) -> None:
    """Refuse an entry that lacks its word or its translation."""
    for side in EXAMPLE_COLUMNS:
        cells = [cell.strip() for cell in text_cells(table, side)]
        if "" in cells:
            row = table.index[cells.index("")]
            raise InputError(f"row {row}: has no {side}; fill it in, or delete the row")
