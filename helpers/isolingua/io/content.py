"""What a reader finds in a file, and the options that say which part of it is wanted."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from numbers import Integral

from isolingua.errors import InputError
from isolingua.io.files import File

Columns = Sequence[int | str]
Row = tuple[int, list[str]]  # the line it starts on, and its fields

# The labels of a memory's two sides, where the file does not name their languages.
UNNAMED_SOURCE = "the source"
UNNAMED_TARGET = "the target"


@dataclass(frozen=True)
class Lines:
    """Plain text, which may yet be a table, or the segments of one language."""

    texts: list[str]
    ids: list[str] | None = None  # given only for segments


@dataclass(frozen=True)
class Table:
    """Rows of fields."""

    rows: list[Row]
    is_named: bool = False  # whether the form itself says that the first row names the columns


@dataclass(frozen=True)
class Memory:
    """Units that each hold one meaning, by the label of its language."""

    units: list[dict[str, str]]
    source: str = ""  # the label that the file calls its source
    skipped: dict[str, int] = field(default_factory=dict)
    tags: int = 0  # inline codes that were left out of the text


@dataclass(frozen=True)
class Folder:
    """The files of a folder or an archive."""

    files: list[File]


Content = Lines | Table | Memory | Folder


@dataclass(frozen=True)
class Pairs:
    """The two sides that were picked from a file."""

    source: list[str]
    target: list[str]
    numbers: Sequence[int] = ()  # each pair's line, or its place among the units
    languages: tuple[str, str] | None = None
    skipped: dict[str, int] = field(default_factory=dict)
    tags: int = 0


@dataclass(frozen=True)
class Options:
    """The options that the readers of pairs share."""

    columns: Columns | None = None
    header: bool | None = None
    languages: tuple[str, str] | None = None
    encoding: str | None = None


def checked_columns(columns: Columns) -> Columns:
    is_pair = not isinstance(columns, str) and len(columns) == 2
    if not is_pair or not all(isinstance(column, str | Integral) for column in columns):
        raise InputError("columns must be two names or zero-based numbers, such as (2, 3)")
    return tuple(columns)


def checked_languages(languages: Sequence[str]) -> tuple[str, str]:
    is_pair = not isinstance(languages, str) and len(languages) == 2
    if not is_pair or not all(isinstance(label, str) and label for label in languages):
        raise InputError("languages must be two codes, such as ('en', 'de')")
    source, target = languages
    return source, target


def checked_options(
    columns: Columns | None,
    header: bool | None,
    languages: Sequence[str] | None,
    encoding: str | None,
) -> Options:
    return Options(
        columns=None if columns is None else checked_columns(columns),
        header=None if header is None else bool(header),
        languages=None if languages is None else checked_languages(languages),
        encoding=encoding,
    )
