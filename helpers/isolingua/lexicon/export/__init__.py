"""Export a lexicon's table. To add a format, write its function and list it in `WRITERS`."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd

from isolingua.atomic import replacing
from isolingua.errors import InputError
from isolingua.lexicon.export.cells import Metadata
from isolingua.lexicon.export.delimited import write_csv, write_tsv
from isolingua.lexicon.export.page import write_page
from isolingua.lexicon.export.tbx import require_language_tags, write_tbx
from isolingua.lexicon.export.workbook import write_xlsx
from isolingua.text.links import Languages

WRITERS: dict[str, Callable[[pd.DataFrame, Path, Metadata], None]] = {
    ".tsv": write_tsv,
    ".csv": write_csv,
    ".xlsx": write_xlsx,
    ".tbx": write_tbx,
    ".html": write_page,
}


def check_path(path: str | Path) -> Path:
    """Return the path with `~` expanded, or refuse it if no lexicon can be saved there."""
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


def check_languages(paths: list[Path], languages: Languages) -> None:
    """Refuse, before any work, to make a termbase whose languages are not known."""
    if any(path.suffix.lower() == ".tbx" for path in paths):
        require_language_tags(Metadata("", languages))


def save_table(table: pd.DataFrame, path: str | Path, languages: Languages = (None, None)) -> None:
    """Write a lexicon's table as `.tsv`, `.csv`, `.xlsx`, `.tbx` or a searchable `.html` page.

    The file is written whole or not at all. `languages` are the codes of the two sides.
    """
    path = check_path(path)
    metadata = Metadata(path.stem, languages)
    write = WRITERS[path.suffix.lower()]
    try:
        with replacing(path) as scratch:
            write(table, scratch, metadata)
    except PermissionError as error:
        raise InputError(
            f"{path}: cannot be written ({error.strerror}); is it open in another program?"
        ) from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
