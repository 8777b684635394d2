"""WMT's test sets: SGML with a file a language, and XML with all languages in one."""

import re

from isolingua.errors import InputError
from isolingua.io.content import Lines, Memory
from isolingua.io.decoding import file_text
from isolingua.io.files import File
from isolingua.io.forms import xml_encoding
from isolingua.io.xml_text import segment_text, tag_of, xml_events
from isolingua.text.markup import unescaped

# These files are seldom valid XML: a bare & or < is usual in their text.
_TAG = re.compile(r"<(?P<name>doc|seg|/seg)\b(?P<attributes>[^<>]*)>", re.IGNORECASE)
_ID = re.compile(r"""\b(?:doc)?id\s*=\s*["']?([^"'\s]*)""", re.IGNORECASE)


def sgml_segments(file: File, encoding: str | None) -> Lines:
    text = file_text(file, xml_encoding(file, encoding))
    texts = []
    ids = []
    document = ""
    opening = None
    for tag in _TAG.finditer(text):
        name = tag["name"].lower()
        found = _ID.search(tag["attributes"])
        tag_id = found[1] if found else ""
        if opening is not None and name != "/seg":
            break
        if name == "doc":
            document = tag_id
        elif name == "seg":
            ids.append(f"{document} {tag_id}")
            if tag["attributes"].endswith("/"):
                texts.append("")
            else:
                opening = tag
        elif opening is not None:
            segment = text[opening.end() : tag.start()]
            texts.append(unescaped(" ".join(line.strip() for line in segment.split("\n"))))
            opening = None
    if opening is not None:
        line = text.count("\n", 0, opening.start()) + 1
        raise InputError(f"{file.name}, line {line}: this <seg> is never closed")
    return Lines(texts, ids)


def wmt_memory(file: File, encoding: str | None) -> Memory:
    """The source and the first reference in each language. Systems' outputs are left out."""
    units: list[dict[str, str]] = []
    source = ""
    for event, tag, document in xml_events(file, encoding):
        if event != "end" or tag != "doc":
            continue
        by_id: dict[str | None, dict[str, str]] = {}
        for version in document:
            if tag_of(version) not in ("src", "ref"):
                continue
            label = version.get("lang", "")
            if tag_of(version) == "src":
                source = source or label
            segments = [element for element in version.iter() if tag_of(element) == "seg"]
            for number, segment in enumerate(segments):
                unit = by_id.setdefault(segment.get("id", str(number)), {})
                unit.setdefault(label, segment_text(segment))
        units += by_id.values()
        document.clear()
    return Memory(units, source)
