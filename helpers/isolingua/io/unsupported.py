"""Formats that are never read. Each is named in an error that says what to do instead."""

import re

from isolingua.errors import InputError
from isolingua.io.content import FileStart
from isolingua.io.files import InputFile
from isolingua.io.formats.xml_text import find_xml_root

_SAVE_AS_TEXT = "save its text as UTF-8, a sentence a line"
_SAVE_AS_TABLE = "save it as .xlsx or CSV"
_UNPACK = "unpack it yourself first"
_ERROR_PAGE = "perhaps a server's error page in place of the file; download it again"
_HTML_PAGE = f"an HTML page; {_SAVE_AS_TEXT}, unless a server sent it in place of the file"

_BY_FIRST_BYTES = {
    rb"%PDF-\d": f"a PDF document; {_SAVE_AS_TEXT}",
    rb"\{\\rtf\d": f"an RTF document; {_SAVE_AS_TEXT}",
    rb"\xff\xfe\x00\x00|\x00\x00\xfe\xff": "UTF-32 text; save it as UTF-8",
    rb"\xd0\xcf\x11\xe0": f"an old or a locked Office file (.xls or .doc); {_SAVE_AS_TABLE}",
    rb"7z\xbc\xaf\x27\x1c": f"a 7z archive; {_UNPACK}",
    rb"Rar!\x1a\x07": f"a RAR archive; {_UNPACK}",
    rb"\x04\x22\x4d\x18": f"an LZ4 archive; {_UNPACK}",
    rb"\x5d\x00\x00..\xff": f"an LZMA archive; {_UNPACK}",
    rb"\x1f\x9d": f"a .Z archive; {_UNPACK}",
    rb"[\x50-\x5f]\x2a\x4d\x18": f"an archive of pzstd; {_UNPACK}",
    rb"SQLite format 3\x00": "an SQLite database, such as a Trados memory; export it as TMX or CSV",
    rb"ARROW1\x00|\xff\xff\xff\xff": "an Arrow file; save it as Parquet or JSONL",
    rb"\xde\x12\x04\x95|\x95\x04\x12\xde": "a compiled gettext file (.mo); use its .po file",
    rb"\xba\x16\x4f\x2f": "a fastText .bin model; use the .vec file that goes with it",
    rb"\x93NUMPY": "a NumPy array, which holds no words",
    rb"\x89HDF": "an HDF5 file, not text",
    rb"\x80[\x02-\x05]": "a Python pickle, which is never loaded; save it as text",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "an image, not text",
    rb"version https://git-lfs": "a Git LFS pointer, not the data; fetch it with `git lfs pull`",
}
_BY_FIRST_LINES = {
    r"\s*(?:[45]\d\d|(?i:error):? \d{3}):? (?i:not found|forbidden|unauthorized|bad gateway"
    r"|too many requests|service unavailable|internal server error)\W*$"
    r"|\s*(?i:(?:entry |file |page )?not found|access denied)\s*$": (
        "a server's error message; download the file again"
    ),
    r"WEBVTT\s|\[Script Info\]|\s*(?:\d+\s+)?(?:\d+:)+\d\d[,.]\d+ ?(?:-->|,\d+:\d\d:)": (
        f"a file of subtitles; {_SAVE_AS_TEXT}"
    ),
    r"(?:#.*\n)*1\t(?:[^\t\n]+\t){8}[^\t\n]+\n2\t(?:[^\t\n]*\t){4}_\t\d": (
        f"a CoNLL file, with a word a line; {_SAVE_AS_TEXT}"
    ),
}
_BY_XML_ROOT = {
    "html": _HTML_PAGE,
    "head": _HTML_PAGE,
    "body": _HTML_PAGE,
    "error": f"an XML message, {_ERROR_PAGE}",
    "martif": f"a TBX term base; {_SAVE_AS_TABLE}",
    "tbx": f"a TBX term base; {_SAVE_AS_TABLE}",
    "cesalign": "an OPUS alignment file, which holds no text; download the Moses or TMX form",
    "workbook": f"a workbook in Excel 2003's XML; {_SAVE_AS_TABLE}",
}
_BY_ZIP_MEMBER = {
    "word/document.xml": f"a Word document (.docx); {_SAVE_AS_TEXT}",
    "ppt/presentation.xml": f"a PowerPoint file (.pptx); {_SAVE_AS_TEXT}",
    "xl/workbook.bin": f"a binary workbook (.xlsb); {_SAVE_AS_TABLE}",
    "META-INF/container.xml": f"an EPUB book; {_SAVE_AS_TEXT}",
    "META-INF/manifest.xml": f"an OpenDocument file (.ods or .odt); {_SAVE_AS_TABLE}",
    "Index/Document.iwa": f"a Numbers or Pages file; {_SAVE_AS_TABLE}",
}


def refuse_unsupported_binary(start: FileStart) -> None:
    """Refuse a file whose first bytes mark an unsupported format."""
    for pattern, description in _BY_FIRST_BYTES.items():
        if re.match(pattern, start.data):
            raise InputError(f"{start.file.name}: is {description}")


def refuse_zipped_document(archive: InputFile, members: list[InputFile]) -> None:
    """Refuse a zip archive that is really a document, as a .docx file is."""
    paths = {member.inner_path for member in members}
    for path, description in _BY_ZIP_MEMBER.items():
        if path in paths:
            raise InputError(f"{archive.name}: is {description}")


def _describe_xml(start: FileStart) -> str | None:
    """Describe an XML or HTML document. Return None for a sentence that opens with a tag."""
    root = find_xml_root(start.text)
    if root is None:
        return None
    name = "html" if "<!doctype html" in root.prolog else root.name
    is_document = root.is_declared or name == "html" or f"</{name}>" in start.text.lower()
    if start.file.suffix in (".html", ".htm", ".xhtml"):
        return _HTML_PAGE
    if name in _BY_XML_ROOT and is_document:
        return _BY_XML_ROOT[name]
    if root.is_declared or start.file.suffix == ".xml":
        return f"XML with the root <{name}>, and not TMX, XLIFF or WMT's XML"
    return None


def refuse_unsupported_text(start: FileStart) -> None:
    """Refuse text that would be misread as sentences, such as subtitles or an error page."""
    for pattern, description in _BY_FIRST_LINES.items():
        if re.match(pattern, start.text):
            raise InputError(f"{start.file.name}: is {description}")
    xml_description = _describe_xml(start)
    if xml_description is not None:
        raise InputError(f"{start.file.name}: is {xml_description}")
