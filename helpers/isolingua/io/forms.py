"""Telling the form of a file, from its content first and its name second."""

import json
import re

from isolingua.errors import InputError
from isolingua.io.decoding import codec_name, marked_encoding, start_text
from isolingua.io.files import File, zip_members

_BINARY_FORMS = {
    rb"PK\x03\x04|PK\x05\x06": "zip",
    rb"PAR1[\x00-\x1f]": "parquet",
    rb"(?s:.{257})ustar[\x00 ].?\x00?[0\x00]": "tar",
}
_AS_TEXT = "save its text as UTF-8, a sentence a line"
_AS_TABLE = "save it as .xlsx or CSV"
_UNPACK = "unpack it yourself first"
# Forms that are not read: how each begins, and what to say.
_REFUSED_STARTS = {
    rb"%PDF-\d": f"a PDF document; {_AS_TEXT}",
    rb"\{\\rtf\d": f"an RTF document; {_AS_TEXT}",
    rb"\xd0\xcf\x11\xe0": f"an old or a locked Office file (.xls or .doc); {_AS_TABLE}",
    rb"7z\xbc\xaf\x27\x1c": f"a 7z archive; {_UNPACK}",
    rb"Rar!\x1a\x07": f"a RAR archive; {_UNPACK}",
    rb"\x04\x22\x4d\x18": f"an LZ4 archive; {_UNPACK}",
    rb"\x5d\x00\x00..\xff": f"an LZMA archive; {_UNPACK}",
    rb"\x1f\x9d": f"a .Z archive; {_UNPACK}",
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
_REFUSED_TEXTS = {
    r"\s*(?:[45]\d\d|(?i:error):? \d{3}):? (?i:not found|forbidden|unauthorized|bad gateway"
    r"|too many requests|service unavailable|internal server error)\W*$"
    r"|\s*(?i:(?:entry |file |page )?not found|access denied)\s*$": (
        "a server's error message; download the file again"
    ),
    r"WEBVTT\s|\s*\d+\s+\d\d:\d\d:\d\d[,.]\d{3} -->": f"a file of subtitles; {_AS_TEXT}",
    r"(?:#.*\n)*1\t(?:[^\t\n]+\t){8}[^\t\n]+\n2\t(?:[^\t\n]*\t){4}_\t\d": (
        f"a CoNLL file, with a word a line; {_AS_TEXT}"
    ),
}
# A member that marks a zip archive as a document.
_ZIPPED_DOCUMENTS = {
    "word/document.xml": f"a Word document (.docx); {_AS_TEXT}",
    "ppt/presentation.xml": f"a PowerPoint file (.pptx); {_AS_TEXT}",
    "xl/workbook.bin": f"a binary workbook (.xlsb); {_AS_TABLE}",
    "META-INF/container.xml": f"an EPUB book; {_AS_TEXT}",
    "META-INF/manifest.xml": f"an OpenDocument file (.ods or .odt); {_AS_TABLE}",
    "Index/Document.iwa": f"a Numbers or Pages file; {_AS_TABLE}",
}

_XML_FORMS = {
    "tmx": "tmx",
    "xliff": "xliff",
    "dataset": "wmt",
    "srcset": "sgml",
    "refset": "sgml",
    "tstset": "sgml",
    "mteval": "sgml",
}
_ERROR_PAGE = "perhaps a server's error page in place of the file; download it again"
_REFUSED_XML = {
    "html": f"an HTML page, {_ERROR_PAGE}",
    "head": f"an HTML page, {_ERROR_PAGE}",
    "error": f"an XML message, {_ERROR_PAGE}",
    "martif": f"a TBX term base; {_AS_TABLE}",
    "tbx": f"a TBX term base; {_AS_TABLE}",
    "cesalign": "an OPUS alignment file, which holds no text; download the Moses or TMX form",
    "workbook": f"a workbook in Excel 2003's XML; {_AS_TABLE}",
}
_ROOT = re.compile(
    r"(?P<prolog>(?>\s+|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*(?:\[.*?\]\s*)?>)*+)"
    r"<(?:[\w.-]+:)?(?P<name>[\w.-]+)",
    re.IGNORECASE | re.DOTALL,
)
_DECLARED_ENCODING = re.compile(r"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w.:-]+)""")
# What files that declare the first are often written in.
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949"}
_SUFFIX_FORMS = {".tmx": "tmx", ".xlf": "xliff", ".xliff": "xliff", ".po": "po", ".pot": "po"}
_PO_ENTRY = re.compile(r'^msgid\s+".*\n(?:(?:"|msgid_plural).*\n)*msgstr', re.MULTILINE)
_JSON_RECORD = re.compile(r'\s*\{\s*"[^"\n]*"\s*:')
_JSON_LIST = re.compile(r'\s*\[\s*(?:\{\s*"[^"\n]*"\s*:|\[\s*")')


def _refusal(file: File, description: str) -> InputError:
    return InputError(f"{file.name}: is {description}")


def _wide_xml_encoding(start: bytes) -> str | None:
    """UTF-16 without a byte-order mark, which XML allows."""
    if start.startswith(b"<\0"):
        return "utf-16-le"
    return "utf-16-be" if start.startswith(b"\0<") else None


def declared_encoding(declared: str | None, encoding: str | None, name: str) -> str | None:
    """The encoding that a file declares. Since UTF-8 is often declared in error, it gives way."""
    if declared is None:
        return encoding
    codec = codec_name(declared.lower().removeprefix("x-").replace("windows-31j", "cp932"), name)
    if codec.startswith(("utf", "ascii")):
        return encoding
    return _SUPERSETS.get(codec, codec)


def xml_encoding(file: File, encoding: str | None) -> str | None:
    start = file.start()
    if marked_encoding(start):
        return None
    declaration = _DECLARED_ENCODING.match(start.decode("latin-1"))
    declared = declaration[1] if declaration else None
    return _wide_xml_encoding(start) or declared_encoding(declared, encoding, file.name)


def _zip_form(file: File) -> str:
    paths = {member.inner_path for member in zip_members(file)}
    if "xl/workbook.xml" in paths:
        return "xlsx"
    for path, description in _ZIPPED_DOCUMENTS.items():
        if path in paths:
            raise _refusal(file, description)
    return "zip"


def _xml_form(file: File, text: str) -> str | None:
    root = _ROOT.match(text)
    if root is None:
        return None
    name = root["name"].lower()
    is_declared = "<?xml" in root["prolog"] or "<!doctype" in root["prolog"].lower()
    first_line = text[root.end() :].partition("\n")[0].strip()
    if not is_declared and ("|||" in first_line or "\t" in first_line):
        return _XML_FORMS.get(name) if name in ("tmx", "xliff") else None
    if name in _XML_FORMS:
        return _XML_FORMS[name]
    if name in ("doc", "seg") and re.search(r"<seg\b", text, re.IGNORECASE):
        return "sgml"
    if "<!doctype html" in root["prolog"].lower():
        name = "html"
    if name in _REFUSED_XML and (is_declared or f"</{name}>" in text.lower() or name == "html"):
        raise _refusal(file, _REFUSED_XML[name])
    if is_declared or file.suffix == ".xml":
        raise _refusal(file, f"XML with the root <{name}>, and not TMX, XLIFF or WMT's XML")
    return None


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def _json_form(file: File, text: str) -> str | None:
    first_line, _, rest = text.lstrip().partition("\n")
    is_named = file.suffix in (".json", ".jsonl", ".ndjson")
    is_list = bool(_JSON_LIST.match(text))
    if not (is_named or is_list or _JSON_RECORD.match(text)):
        return None
    if _is_json(first_line):
        return "json" if is_list and not rest.strip() else "jsonl"
    if not is_named and ("|||" in first_line or "\t" in first_line):
        return None
    is_spread = first_line.strip() in ("{", "[")
    return "json" if is_list or is_spread or file.suffix == ".json" else "jsonl"


def binary_form(file: File, start: bytes) -> str | None:
    """`zip`, `tar`, `xlsx`, `parquet` or None. A known form that is never read is refused."""
    for pattern, form in _BINARY_FORMS.items():
        if re.match(pattern, start):
            return _zip_form(file) if form == "zip" else form
    for pattern, description in _REFUSED_STARTS.items():
        if re.match(pattern, start):
            raise _refusal(file, description)
    return None


def form_of(file: File, encoding: str | None = None) -> str:
    """A key of `readers.READERS`. A known form that is never read is named in an error."""
    start = file.start()
    form = binary_form(file, start)
    if form is not None:
        return form
    text = start_text(start, file.name, _wide_xml_encoding(start) or encoding)
    text = text.replace("\r\n", "\n")
    for pattern, description in _REFUSED_TEXTS.items():
        if re.match(pattern, text):
            raise _refusal(file, description)
    if "msgid" in text and _PO_ENTRY.search(text):
        return "po"
    form = _xml_form(file, text) or _json_form(file, text)
    return form or _SUFFIX_FORMS.get(file.suffix, "text")
