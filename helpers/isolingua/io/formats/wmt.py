"""WMT's test sets: SGML with a file a language, and XML with all languages in one file."""

import re

from isolingua.errors import InputError
from isolingua.io.content import FileStart, TextLines, TranslationMemory, Unit
from isolingua.io.decoding import read_file_text
from isolingua.io.files import InputFile
from isolingua.io.formats.xml_text import (
    extract_text,
    find_xml_encoding,
    find_xml_root,
    local_name,
    parse_xml,
)
from isolingua.text.markup import unescape_entities

_SGML_ROOTS = ("srcset", "refset", "tstset", "mteval")
# The SGML files are seldom valid XML, since a bare & or < is usual in their text.
_SGML_TAG = re.compile(r"<(?P<name>doc|seg|/seg)\b(?P<attributes>[^<>]*)>", re.IGNORECASE)
_ID_ATTRIBUTE = re.compile(r"""\b(?:doc)?id\s*=\s*["']?([^"'\s]*)""", re.IGNORECASE)


def is_sgml(start: FileStart) -> bool:
    root = find_xml_root(start.text)
    if root is None:
        return False
    has_segments = bool(re.search(r"<seg\b", start.text, re.IGNORECASE))
    return root.name in _SGML_ROOTS or (root.name in ("doc", "seg") and has_segments)


def read_sgml(file: InputFile, encoding: str | None) -> TextLines:
    """Read the segments, each with an id made of its document's and its own."""
    text = read_file_text(file, find_xml_encoding(file.read_start(), encoding))
    texts = []
    ids = []
    document_id = ""
    open_tag = None
    for tag in _SGML_TAG.finditer(text):
        tag_name = tag["name"].lower()
        id_attribute = _ID_ATTRIBUTE.search(tag["attributes"])
        tag_id = id_attribute[1] if id_attribute else ""
        if open_tag is not None and tag_name != "/seg":
            break
        if tag_name == "doc":
            document_id = tag_id
        elif tag_name == "seg":
            ids.append(f"{document_id} {tag_id}")
            if tag["attributes"].endswith("/"):
                texts.append("")
            else:
                open_tag = tag
        elif open_tag is not None:
            lines = text[open_tag.end() : tag.start()].split("\n")
            texts.append(unescape_entities(" ".join(line.strip() for line in lines)))
            open_tag = None
    if open_tag is not None:
        line_number = text.count("\n", 0, open_tag.start()) + 1
        raise InputError(f"{file.name}, line {line_number}: this <seg> is never closed")
    return TextLines(file.name, texts, ids)


def is_wmt_xml(start: FileStart) -> bool:
    root = find_xml_root(start.text)
    return root is not None and root.name == "dataset"


def read_wmt_xml(file: InputFile, encoding: str | None) -> TranslationMemory:
    """Read the source and the first reference in each language, but no system's output."""
    units: list[Unit] = []
    source_label = ""
    for event, tag, document in parse_xml(file, encoding):
        if event != "end" or tag != "doc":
            continue
        units_by_id: dict[str, dict[str, str]] = {}
        for version in document:
            if local_name(version) not in ("src", "ref"):
                continue
            label = version.get("lang", "")
            if local_name(version) == "src":
                source_label = source_label or label
            segments = [element for element in version.iter() if local_name(element) == "seg"]
            for position, segment in enumerate(segments):
                unit = units_by_id.setdefault(segment.get("id", str(position)), {})
                unit.setdefault(label, extract_text(segment))
        units += [list(unit.items()) for unit in units_by_id.values()]
        document.clear()
    return TranslationMemory(file.name, units, source_label)
