"""The elements of an XML file in any encoding, and the text of a segment without its codes."""

import re
from collections.abc import Iterator
from html.entities import html5
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from isolingua.errors import InputError
from isolingua.io.decoding import file_chunks
from isolingua.io.files import File
from isolingua.io.forms import xml_encoding
from isolingua.text.markup import BREAKING_TAG

_FORBIDDEN = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_REFERENCE = re.compile(r"&(?!(?:lt|gt|amp|quot|apos);)(#x[0-9a-fA-F]{1,8}|#[0-9]{1,8}|\w{2,10});")
_LONGEST_REFERENCE = 12

# Inline elements of TMX and XLIFF that hold the original format's codes, not text.
_PAIRED_CODES = {"bpt", "ept", "bx", "ex", "sc", "ec", "sm", "em", "it"}
_STANDALONE_CODES = {"ph", "x", "ut", "cp"}
_GAP = "\0"  # where a code stood that parts two words; XML cannot hold it
_GAP_AT_PUNCTUATION = re.compile(r"\0+(?=[.,;:!?)\]])|(?<=[(\[])\0+")
_SPACES_WITH_A_BREAK = re.compile(r"[\s\0]+")


def _allowed_reference(match: re.Match[str]) -> str:
    """A space for a character that XML forbids, and numbers for an entity that only HTML has."""
    name = match[1]
    if not name.startswith("#"):
        characters = html5.get(f"{name};", "")
        return "".join(f"&#{ord(character)};" for character in characters) or match[0]
    code = int(name[2:], 16) if name.startswith("#x") else int(name[1:])
    is_character = code <= 0x10FFFF and not 0xD800 <= code <= 0xDFFF
    return match[0] if is_character and not _FORBIDDEN.match(chr(code)) else " "


class _Repaired:
    """A file's text for the parser, without the characters that tools write but XML forbids."""

    def __init__(self, chunks: Iterator[str]) -> None:
        self.chunks = chunks
        self.held_back = ""
        self.has_begun = False

    def read(self, size: int = -1) -> str:
        for chunk in self.chunks:
            text = self.held_back + chunk
            if not self.has_begun:
                text = text.lstrip("\ufeff \t\n")
                self.has_begun = bool(text)
            cut = text.rfind("&", -_LONGEST_REFERENCE)  # a reference may go on in the next chunk
            self.held_back = text[cut:] if cut >= 0 else ""
            text = text.removesuffix(self.held_back)
            if text:
                return _REFERENCE.sub(_allowed_reference, _FORBIDDEN.sub(" ", text))
        text = self.held_back
        self.held_back = ""
        return text


def tag_of(element: Element) -> str:
    """The name without its namespace."""
    return element.tag.rpartition("}")[2]


def children(element: Element, tag: str) -> list[Element]:
    return [child for child in element if tag_of(child) == tag]


def xml_events(file: File, encoding: str | None) -> Iterator[tuple[str, str, Element]]:
    """("start" or "end", the tag, the element), in the order of the file. No entity is read."""
    chunks = file_chunks(file, xml_encoding(file, encoding))
    try:
        for event, element in iterparse(_Repaired(chunks), events=("start", "end")):
            yield event, tag_of(element), element
    except ParseError as error:
        raise InputError(f"{file.name}, line {error.position[0]}: not valid XML: {error}") from None
    except DefusedXmlException:
        raise InputError(f"{file.name}: declares XML entities, which are never read") from None


def _pieces(segment: Element) -> Iterator[str]:
    """The text inside an element, in order, with a gap for each code that parts words."""
    pending: list[Element | str] = [segment]
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            yield item
        elif tag_of(item) in _STANDALONE_CODES:
            yield _GAP
        elif tag_of(item) in _PAIRED_CODES:
            yield _GAP if BREAKING_TAG.search(item.text or "") else ""
        elif not item.get("mtype", "").endswith("deleted"):
            yield item.text or ""
            for child in reversed(item):
                pending.append(child.tail or "")
                pending.append(child)


def _one_space(match: re.Match[str]) -> str:
    return " " if "\n" in match[0] or _GAP in match[0] else match[0]


def segment_text(segment: Element) -> str:
    """The text of a segment, with a space for a line break or a placeholder."""
    text = "".join(_pieces(segment))
    if _GAP not in text and "\n" not in text:
        return text
    text = _GAP_AT_PUNCTUATION.sub("", text)
    return _SPACES_WITH_A_BREAK.sub(_one_space, text)


def count_codes(segment: Element) -> int:
    return sum(1 for _ in segment.iter()) - 1
