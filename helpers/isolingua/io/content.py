"""What readers take and return, and the options that select a part of a file's content.

Each kind of content carries the `name` by which error messages call its file.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from numbers import Integral

from isolingua.arguments import as_strings
from isolingua.errors import InputError
from isolingua.io.files import InputFile
from isolingua.text.links import Languages

Columns = Sequence[int | str]
Row = tuple[int, list[str]]  # the number of the line that it starts on, and its fields
Unit = list[tuple[str, str]]  # each text, after its language's label; a language may have several

# The labels of a translation memory's two sides, where the file does not name their languages.
UNNAMED_SOURCE = "the source"
UNNAMED_TARGET = "the target"


def label_sides(source: str | None, target: str | None) -> tuple[str, str]:
    """Return two different labels for a file's sides, from the languages that it declares."""
    if source == target:
        return UNNAMED_SOURCE, UNNAMED_TARGET
    return source or UNNAMED_SOURCE, target or UNNAMED_TARGET


@dataclass(frozen=True)
class FileStart:
    """The first chunk of a file, from which its format is detected."""

    file: InputFile
    data: bytes
    text: str  # the same, decoded leniently and with LF endings


@dataclass(frozen=True)
class TextLines:
    """Lines of plain text, which may yet be split into a table; or one language's segments."""

    name: str
    texts: list[str]
    ids: list[str] | None = None  # given only for segments
    suffix: str = ""  # of the file, since only its name marks a CSV file
    is_catalogue: bool = False  # whether the ids are the messages that the texts translate


@dataclass(frozen=True)
class FieldTable:
    """Rows of fields."""

    name: str
    rows: list[Row]
    has_field_names: bool = False  # whether the format itself makes the first row a header
    title: str = ""  # of a workbook's sheet
    other_sheets: Sequence["FieldTable"] = ()


@dataclass(frozen=True)
class TranslationMemory:
    """Translation units."""

    name: str
    units: list[Unit]
    source_label: str = ""  # if the file says which language is its source
    skipped: dict[str, int] = field(default_factory=dict)  # units left out, by the reason
    tag_count: int = 0  # inline codes left out of the text


@dataclass(frozen=True)
class DataFolder:
    """The data files of a folder or an archive."""

    name: str
    files: list[InputFile]
    subfolders: Sequence[str] = ()  # their names, for error messages


Content = TextLines | FieldTable | TranslationMemory | DataFolder


@dataclass(frozen=True)
class SelectedPairs:
    """The source and target texts that were selected from some content."""

    source: list[str]
    target: list[str]
    numbers: Sequence[int] = ()  # each pair's line, or its position among the units
    languages: Languages | None = None
    skipped: dict[str, int] = field(default_factory=dict)
    tag_count: int = 0


@dataclass(frozen=True)
class TextOptions:
    """The options that select one language's texts."""

    language: str | None = None
    column: int | str | None = None
    header: bool | None = None
    encoding: str | None = None


@dataclass(frozen=True)
class PairOptions:
    """The options that select a source and a target."""

    columns: Columns | None
    header: bool | None
    languages: tuple[str, str] | None
    encodings: tuple[str | None, str | None]

    def for_side(self, side: int) -> TextOptions:
        """Return the options for the source's own file (0) or the target's (1)."""
        return TextOptions(
            language=self.languages[side] if self.languages else None,
            column=self.columns[side] if self.columns else None,
            header=self.header,
            encoding=self.encodings[side],
        )


def _check_languages(languages: Sequence[str] | None) -> tuple[str, str] | None:
    if languages is None:
        return None
    labels = as_strings("languages", languages)
    if len(labels) != 2 or not all(labels):
        raise InputError("languages must be two codes, such as ('en', 'de')")
    return labels[0], labels[1]


def _check_columns(columns: Columns | None) -> Columns | None:
    if columns is None:
        return None
    is_pair = not isinstance(columns, str) and len(columns) == 2
    if not is_pair or not all(isinstance(column, str | Integral) for column in columns):
        raise InputError("columns must be two names or zero-based numbers, such as (2, 3)")
    return tuple(columns)


def _check_encodings(encoding: str | Sequence[str | None] | None) -> tuple[str | None, str | None]:
    if encoding is None or isinstance(encoding, str):
        return encoding, encoding
    if len(encoding) != 2 or not all(isinstance(name, str | None) for name in encoding):
        raise InputError("encoding must be one name, or two such as ('utf-8', 'cp1252')")
    source, target = encoding
    return source, target


def check_pair_options(
    columns: Columns | None,
    header: bool | None,
    languages: Sequence[str] | None,
    encoding: str | Sequence[str | None] | None,
) -> PairOptions:
    """Check the options that `read_parallel` and `read_dictionary` share."""
    return PairOptions(
        columns=_check_columns(columns),
        header=None if header is None else bool(header),
        languages=_check_languages(languages),
        encodings=_check_encodings(encoding),
    )
