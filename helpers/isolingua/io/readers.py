"""The one way to open a file: unpack it, tell its form, and hand it to that form's reader."""

from collections.abc import Callable
from pathlib import Path
from pkgutil import resolve_name

from isolingua.errors import InputError
from isolingua.io.content import Content, Folder, Lines
from isolingua.io.decoding import file_lines
from isolingua.io.files import File, file_at, folder_members, is_folder, tar_members, zip_members
from isolingua.io.folders import data_files
from isolingua.io.forms import form_of

Reader = Callable[[File, str | None], Content]  # takes the file and the `encoding` option
ARCHIVES: dict[str, Callable[[File], list[File]]] = {"zip": zip_members, "tar": tar_members}


def _text_lines(file: File, encoding: str | None) -> Lines:
    return Lines(list(file_lines(file, encoding)))


def _imported_on_use(place: str) -> Reader:
    return lambda file, encoding: resolve_name(f"isolingua.io.{place}")(file, encoding)


# A new form is a module with its reader, a row here, and its marks in forms.py.
READERS: dict[str, Reader] = {
    "text": _text_lines,
    "tmx": _imported_on_use("tmx:tmx_memory"),
    "xliff": _imported_on_use("xliff:xliff_memory"),
    "po": _imported_on_use("po:po_memory"),
    "wmt": _imported_on_use("wmt:wmt_memory"),
    "sgml": _imported_on_use("wmt:sgml_segments"),
    "jsonl": _imported_on_use("records:jsonl_table"),
    "json": _imported_on_use("records:json_table"),
    "parquet": _imported_on_use("records:parquet_table"),
    "xlsx": _imported_on_use("workbook:workbook_table"),
}


def innermost(file: File, encoding: str | None = None) -> tuple[File, str]:
    """The file and its form; for an archive that holds a single file, that file."""
    form = form_of(file, encoding)
    if form in ARCHIVES:
        members = data_files(ARCHIVES[form](file))
        if len(members) == 1:
            return innermost(members[0], encoding)
    return file, form


def read_file(file: File, encoding: str | None) -> tuple[File, Content]:
    """What a file holds, beside the file that it was found in."""
    file, form = innermost(file, encoding)
    if form in ARCHIVES:
        return file, Folder(data_files(ARCHIVES[form](file)))
    return file, READERS[form](file, encoding)


def read_path(path: str | Path, encoding: str | None) -> tuple[str, str, Content]:
    """The name for messages, the suffix, and the content of a file or a folder."""
    if is_folder(path):
        return str(path), "", Folder(data_files(folder_members(path)))
    file, content = read_file(file_at(path), encoding)
    return file.name, file.suffix, content


def text_file(path: str | Path, encoding: str | None, wanted: str) -> File:
    """A file that must be plain, as links and vectors are. Any other form is named."""
    file, form = innermost(file_at(path), encoding)
    if form != "text":
        raise InputError(f"{file.name}: is {form.upper()}, which is not read as {wanted}")
    return file
