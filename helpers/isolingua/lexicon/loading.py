"""Read an exported lexicon back, as a person or a spreadsheet has left it."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import pandas as pd
import webencodings

from isolingua.arguments import type_checked
from isolingua.errors import InputError
from isolingua.io.content import Row
from isolingua.io.decoding import find_codec, read_file_lines
from isolingua.io.files import InputFile, list_zip, locate_file
from isolingua.io.formats.delimited import split_csv
from isolingua.io.spreadsheet import unguard_formula
from isolingua.io.tables import table_width
from isolingua.lexicon.edits import require_both_sides, settle_edits
from isolingua.lexicon.entries import COLUMNS
from isolingua.lexicon.export.cells import LANGUAGE_COLUMNS
from isolingua.lexicon.export.workbook import SHEET_NAME
from isolingua.lexicon.glossary import Lexicon
from isolingua.lexicon.language_pair import language_codes, resolve_languages
from isolingua.text.links import Languages

_SUFFIXES = (".tsv", ".csv", ".xlsx", ".txt")  # Excel saves TSV as .txt
# The header may stand under a title, but no lower than this.
_HEADER_ROWS = 20
_COUNTS = ("sense", "rank", "links", "word_links", "encoded", "word_count", "translation_count")
_FRACTIONS = ("confidence", "score")
_KNOWN_COLUMNS = {*COLUMNS, *_COUNTS, *_FRACTIONS, *LANGUAGE_COLUMNS}
_FORM_COLUMNS = ["word", "word_written", "translation", "translation_written"]


def _is_header(fields: Sequence[str]) -> bool:
    """Tell whether a row names the columns of a word and of its translation."""
    names = {field.strip(' "').lower().removesuffix("_written") for field in fields}
    return {"word", "translation"} <= names


def _find_delimiter(file: InputFile, encoding: str | None) -> str | None:
    """Return the delimiter of a text file's header, or None if it has no lexicon's header."""
    start, _ = webencodings.decode(file.read_start(), find_codec(encoding, file.name), "replace")
    for line in start.splitlines()[:_HEADER_ROWS]:
        for delimiter in "\t,;":
            if _is_header(line.split(delimiter)):
                return delimiter
    return None


def _unguard_rows(rows: list[Row]) -> list[Row]:
    """Undo the guards of TSV and CSV: tabs against conversion, apostrophes against formulas."""
    return [(line, [unguard_formula(field.strip()) for field in fields]) for line, fields in rows]


def _read_sheets(file: InputFile, max_rows: int | None = None) -> Iterator[list[Row]]:
    """Yield the rows of each of a workbook's sheets, with every cell as text."""
    list_zip(file)  # refuses an archive that is damaged, or unpacks without end
    try:
        with file.seekable_opener()() as stream, warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # about styles
            sheets = pd.read_excel(
                stream, None, header=None, nrows=max_rows, dtype=object, na_filter=False
            )
    except Exception as error:  # openpyxl has no error of its own for a damaged part
        raise InputError(f"{file.name}: the workbook is damaged: {error}") from None
    for title, sheet in sheets.items():
        cells = sheet.fillna("").to_numpy().tolist()
        rows = [(line, [str(cell).strip() for cell in row]) for line, row in enumerate(cells, 1)]
        # A sheet of another name may have been a CSV file, with its guards.
        yield rows if title.startswith(SHEET_NAME) else _unguard_rows(rows)


def _read_text(file: InputFile, encoding: str | None) -> Iterator[list[Row]]:
    """Yield the rows of a TSV or CSV file as its one sheet, if it has a lexicon's header."""
    delimiter = _find_delimiter(file, encoding)
    if delimiter is not None:
        yield _unguard_rows(split_csv(list(read_file_lines(file, encoding)), file.name, delimiter))


def _find_header(rows: list[Row]) -> int | None:
    """Return the index of the row that names a lexicon's columns, if there is one."""
    headers = (index for index, row in enumerate(rows[:_HEADER_ROWS]) if _is_header(row[1]))
    return next(headers, None)


def _as_frame(rows: list[Row]) -> pd.DataFrame:
    """Make a frame of text from a header and its rows. The index is their numbers in the file."""
    width = table_width(rows)
    padded = [fields + [""] * (width - len(fields)) for _, fields in rows]
    frame = pd.DataFrame(padded, [line for line, _ in rows], dtype=str)
    frame = frame.loc[:, (frame != "").any()]
    names = [name or f"column {column + 1}" for column, name in frame.iloc[0].items()]
    names = [name.lower() if name.lower() in _KNOWN_COLUMNS else name for name in names]
    for name in names:
        if names.count(name) > 1:
            raise InputError(f"row {rows[0][0]}: two columns are named {name!r}; rename one")
    is_header = (frame == frame.iloc[0]).all(axis=1)  # joined files repeat it
    frame = frame[~is_header].set_axis(names, axis=1)
    return frame[(frame.filter(_FORM_COLUMNS) != "").any(axis=1)]


def _parse_numbers(cells: pd.Series) -> pd.Series:
    """Convert a column to numbers, written with decimal points or commas. Some may be missing."""
    numbers = pd.to_numeric(cells.str.replace(",", "."), errors="coerce").astype(float)
    if cells.name in _COUNTS:
        expected, is_valid = "a whole number", numbers % 1 == 0
    elif cells.name == "confidence":
        expected, is_valid = "a number from 0 to 1", numbers.between(0, 1)
    else:
        expected, is_valid = "a number", numbers.notna()
    wrong = cells[~is_valid & (cells != "")]
    if len(wrong):
        raise InputError(
            f"row {wrong.index[0]}: `{cells.name}` is {wrong.iloc[0]!r}, not {expected}"
        )
    if cells.name in _FRACTIONS:
        return numbers
    return numbers.astype("Int64" if numbers.hasnans else "int64")


def _parse_attested(table: pd.DataFrame) -> pd.Series:
    """Convert `attested` to truth values, which a spreadsheet may save in its own language."""
    cells = table["attested"].str.lower()
    figures = table.filter(["confidence", "links", "example_source"]).astype(object)
    is_guess = figures.isin([0, ""]).all(axis=1) & (figures.shape[1] > 0)
    return cells.isin(["true", ""]) | ((cells != "false") & ~is_guess)


def _stated_languages(table: pd.DataFrame) -> Languages:
    """Return the languages that the table's own columns name."""
    languages = []
    for column in LANGUAGE_COLUMNS:
        labels = sorted(set(table.get(column, ())) - {""})
        if len(labels) > 1:
            raise InputError(f"`{column}` holds {' and '.join(labels[:2])}; a lexicon has only one")
        languages.append(labels[0] if labels else None)
    return languages[0], languages[1]


def _parse_lexicon(sheets: list[list[Row]], languages: Sequence[str | None] | None) -> Lexicon:
    """Make a lexicon of the sheets that have its header."""
    frames = []
    for rows in sheets:
        header = _find_header(rows)
        if header is not None:
            frames.append(_as_frame(rows[header:]))
    if not frames:
        raise InputError(
            "is no exported lexicon: no row names the columns `word` and `translation`"
        )
    table = pd.concat(frames).fillna("")
    labels = resolve_languages(languages, _stated_languages(table))
    table = table.drop(columns=LANGUAGE_COLUMNS, errors="ignore")
    for name in table.columns.intersection([*_COUNTS, *_FRACTIONS]):
        table[name] = _parse_numbers(table[name])
    if "attested" in table:
        table["attested"] = _parse_attested(table)
    table = settle_edits(table, language_codes(labels))
    require_both_sides(table)
    return Lexicon(table.reset_index(drop=True), labels)


def is_exported_lexicon(path: str, encoding: str | None) -> bool:
    """Tell from its first rows whether a file is a lexicon, and not a corpus."""
    with suppress(InputError, RuntimeError):  # the reader of corpora says what is wrong
        if Path(path).expanduser().is_file():  # a pipe can be read only once
            file = locate_file(path)
            if file.suffix == ".xlsx":
                sheets = _read_sheets(file, _HEADER_ROWS)
                return any(_find_header(rows) is not None for rows in sheets)
            return file.suffix in _SUFFIXES and _find_delimiter(file, encoding) is not None
    return False


@type_checked
def load_lexicon(
    path: str | Path, languages: Sequence[str | None] | None = None, *, encoding: str | None = None
) -> Lexicon:
    """Read a lexicon that `Lexicon.save` wrote, with any edits that a person has made.

    Rows and columns may have been changed, added, deleted or reordered, and the file saved again
    by a spreadsheet.

    Args:
        path: A TSV, CSV or XLSX file, with columns for the word and the translation.
        languages: The two sides' languages, such as `("en", "de")`; by default the file's own.
        encoding: The encoding of a TSV or CSV file that is not UTF-8.

    Returns:
        A `Lexicon` with the file's rows, in their order. It holds no corpus, so it cannot be
        reversed or given a mapping.

    Example:
        >>> _ = Path("reviewed.csv").write_text("word;translation;confidence\\nzero;null;0,9\\n")
        >>> lexicon = il.load_lexicon("reviewed.csv", ("en", "de"))
        >>> lexicon.translate("Zero")
           word translation  confidence
        0  zero        null         0.9
        >>> lexicon.save("reviewed.tbx")
    """
    file = locate_file(path)
    if file.suffix not in _SUFFIXES:
        raise InputError(f"{file.name}: a lexicon is read only from .tsv, .csv and .xlsx files")
    sheets = list(_read_sheets(file) if file.suffix == ".xlsx" else _read_text(file, encoding))
    try:
        return _parse_lexicon(sheets, languages)
    except InputError as error:
        raise InputError(f"{file.name}: {error}") from None
