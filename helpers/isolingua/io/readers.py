"""The table of file formats, and the functions that pick a file's reader from it.

To add a format, write a module in `formats/` with two functions, and list them in `FORMATS`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import webencodings

from isolingua.errors import InputError
from isolingua.io.content import Content, DataFolder, FileStart, TextLines
from isolingua.io.decoding import find_codec, read_file_lines
from isolingua.io.files import InputFile, is_folder, list_folder, locate_file
from isolingua.io.folders import select_data_files
from isolingua.io.formats import archives, po, records, tmx, wmt, workbook, xliff
from isolingua.io.formats.xml_text import find_xml_encoding
from isolingua.io.unsupported import refuse_unsupported_binary, refuse_unsupported_text


@dataclass(frozen=True)
class FileFormat:
    """How a format is detected and read."""

    name: str
    matches: Callable[[FileStart], bool]
    read: Callable[[InputFile, str | None], Content]  # takes the file and the `encoding` option
    suffixes: tuple[str, ...] = ()  # these decide only if no format matches the content
    is_binary: bool = False
    is_archive: bool = False


def _read_plain_text(file: InputFile, encoding: str | None) -> TextLines:
    return TextLines(file.name, list(read_file_lines(file, encoding)), suffix=file.suffix)


# The first format that matches is taken.
FORMATS = [
    FileFormat("XLSX", workbook.is_workbook, workbook.read_workbook, is_binary=True),
    FileFormat("ZIP", archives.is_zip, archives.read_zip, is_binary=True, is_archive=True),
    FileFormat("TAR", archives.is_tar, archives.read_tar, is_binary=True, is_archive=True),
    FileFormat("Parquet", records.is_parquet, records.read_parquet, is_binary=True),
    FileFormat("PO", po.is_po, po.read_po, suffixes=(".po", ".pot")),
    FileFormat("TMX", tmx.is_tmx, tmx.read_tmx_units, suffixes=(".tmx",)),
    FileFormat("XLIFF", xliff.is_xliff, xliff.read_xliff, suffixes=(".xlf", ".xliff")),
    FileFormat("WMT's XML", wmt.is_wmt_xml, wmt.read_wmt_xml),
    FileFormat("SGML", wmt.is_sgml, wmt.read_sgml),
    FileFormat("JSON", records.is_json, records.read_json, suffixes=(".json", ".jsonl", ".ndjson")),
]
# Any other file. Whether its lines are sentences, TSV, CSV or a word list depends on its use.
PLAIN_TEXT = FileFormat("plain text", lambda start: True, _read_plain_text)


def _read_start(file: InputFile, encoding: str | None) -> FileStart:
    data = file.read_start()
    codec = find_codec(find_xml_encoding(data, encoding), file.name)
    text, _ = webencodings.decode(data, codec, errors="replace")
    return FileStart(file, data, text.lstrip("\ufeff").replace("\r\n", "\n"))


def detect_format(file: InputFile, encoding: str | None) -> FileFormat:
    """Detect a file's format from its content, or else its suffix. Refuse an unsupported one."""
    start = _read_start(file, encoding)
    for file_format in FORMATS:
        if file_format.matches(start):
            return file_format
    refuse_unsupported_binary(start)
    refuse_unsupported_text(start)
    for file_format in FORMATS:
        if file.suffix in file_format.suffixes:
            return file_format
    return PLAIN_TEXT


def refuse_binary(file: InputFile) -> None:
    """Refuse a file in any binary format, supported or not."""
    start = _read_start(file, None)
    for file_format in FORMATS:
        if file_format.is_binary and file_format.matches(start):
            raise InputError(f"{file.name}: is {file_format.name}, not text; save it as UTF-8 text")
    refuse_unsupported_binary(start)


def read_file(file: InputFile, encoding: str | None) -> Content:
    """Read a file of any format. An archive with a single data file stands for that file."""
    content = detect_format(file, encoding).read(file, encoding)
    if isinstance(content, DataFolder) and len(content.files) == 1:
        return read_file(content.files[0], encoding)
    return content


def read_path(path: str | Path, encoding: str | None) -> Content:
    """Read the file, or list the folder, at a path."""
    if is_folder(path):
        files, subfolders = list_folder(path)
        return DataFolder(str(path), select_data_files(files), subfolders)
    return read_file(locate_file(path), encoding)


def find_plain_file(file: InputFile, encoding: str | None, purpose: str) -> InputFile:
    """Return the file, or an archive's single file, unless it is in one of `FORMATS`.

    Links and vectors have parsers of their own. `purpose` names them in the error.
    """
    file_format = detect_format(file, encoding)
    if file_format is PLAIN_TEXT:
        return file
    content = file_format.read(file, encoding) if file_format.is_archive else None
    if isinstance(content, DataFolder) and len(content.files) == 1:
        return find_plain_file(content.files[0], encoding, purpose)
    raise InputError(f"{file.name}: is {file_format.name}, which is not read as {purpose}")
