"""A lexicon's table as a file, in the form that the file's suffix names."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd

from isolingua.arguments import type_checked
from isolingua.atomic import replacing
from isolingua.errors import InputError
from isolingua.lexicon.export.cells import Heading
from isolingua.lexicon.export.delimited import write_csv, write_tsv
from isolingua.lexicon.export.page import write_page
from isolingua.lexicon.export.tbx import write_tbx
from isolingua.lexicon.export.workbook import write_xlsx

WRITERS: dict[str, Callable[[pd.DataFrame, Path, Heading], None]] = {
    ".tsv": write_tsv,
    ".csv": write_csv,
    ".xlsx": write_xlsx,
    ".tbx": write_tbx,
    ".html": write_page,
}


@type_checked
def check_path(path: str | Path) -> Path:
    """The path with `~` expanded, or an `InputError` if no lexicon can be saved under it."""
    path = Path(path).expanduser()
    if path.suffix.lower() not in WRITERS:
        raise InputError(
            f"{path}: the name of a lexicon's file must end in one of {', '.join(WRITERS)}"
        )
    if path.is_dir():
        raise InputError(f"{path}: is a folder; give the name of a file")
    for parent in path.parents:
        if parent.is_file():
            raise InputError(f"{path}: cannot be written, since {parent} is a file")
    return path


def _checked_languages(languages: tuple[str, str] | None) -> tuple[str, str] | None:
    if languages is None:
        return None
    is_pair = not isinstance(languages, str) and len(languages) == 2
    if not is_pair or not all(isinstance(language, str) for language in languages):
        raise InputError(f"`languages` must be two codes, such as ('en', 'de'), not {languages!r}")
    source, target = languages
    return source, target


@type_checked
def save_table(
    table: pd.DataFrame, path: str | Path, languages: tuple[str, str] | None = None
) -> None:
    """Write a lexicon's table as `.tsv`, `.csv`, `.xlsx`, `.tbx` or a searchable `.html` page.

    The file is written whole or not at all. `languages` are the codes of the two sides.
    """
    path = check_path(path)
    heading = Heading(path.stem, _checked_languages(languages))
    write = WRITERS[path.suffix.lower()]
    try:
        with replacing(path) as scratch:
            write(table, scratch, heading)
    except PermissionError as error:
        raise InputError(
            f"{path}: cannot be written ({error.strerror}); is it open in another program?"
        ) from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
