"""What the XML formats share: safe parsing, and a segment's text without its inline codes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html.entities import html5
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from isolingua.errors import InputError
from isolingua.io.decoding import decode_chunks, resolve_declared_encoding
from isolingua.io.files import InputFile
from isolingua.text.markup import BREAKING_TAG, STYLE_TAG

_ROOT = re.compile(
    r"(?P<prolog>(?>\s+|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*(?:\[.*?\]\s*)?>)*+)"
    r"<(?:[\w.-]+:)?(?P<name>[\w.-]+)",
    re.IGNORECASE | re.DOTALL,
)
_MEMORY_ROOTS = ("tmx", "xliff")  # no sentence opens with these
_DECLARED_ENCODING = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w.:-]+)""")
# XML may be in UTF-16 without a byte-order mark. Its first "<" then gives the order.
_UTF16_STARTS = {b"<\0": "utf-16-le", b"\0<": "utf-16-be"}

_FORBIDDEN_CHARACTER = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_REFERENCE = re.compile(r"&(?!(?:lt|gt|amp|quot|apos);)(#x[0-9a-fA-F]{1,8}|#[0-9]{1,8}|\w{2,10});")
_MAX_REFERENCE_LENGTH = 12  # the longest match of _REFERENCE

# Inline elements of TMX and XLIFF that hold the original format's codes, not text.
_PAIRED_CODES = {"bpt", "ept", "bx", "ex", "sc", "ec", "sm", "em", "it"}
_CODES = {*_PAIRED_CODES, "ph", "x", "ut", "cp"}
# What shows that a standalone code only changes the style: its type, or the code in RTF or Trados.
_STYLE_TYPE = re.compile(
    r"(?:x-)?(?:html-)?(?:bold|italic|underlined?|su[bp]|[biu])|xlf:[biu]|font"
)
_STYLE_CODE = re.compile(r"\{?\\(?:[bi]0?|ul|sub|super)\b|\}$|\\-|&shy;|</?cf\b")
_NOTES = {"note", "prop"}
_WORD_BREAK = "\0"  # stands for a code that separates words, since XML cannot hold it
_BREAK_AT_PUNCTUATION = re.compile(r"\0+(?=[.,;:!?)\]])|(?<=[(\[])\0+")
_SPACES_AND_BREAKS = re.compile(r"[\s\0]+")


@dataclass(frozen=True)
class XmlRoot:
    """The first tag of a document, and what stands before it, both in lower case."""

    name: str
    prolog: str

    @property
    def is_declared(self) -> bool:
        """Whether the document has an XML declaration or a document type."""
        return "<?xml" in self.prolog or "<!doctype" in self.prolog


def find_xml_root(text: str) -> XmlRoot | None:
    """Return the tag that a text opens with, unless its line seems to be a sentence pair."""
    match = _ROOT.match(text)
    if match is None:
        return None
    root = XmlRoot(match["name"].lower(), match["prolog"].lower())
    rest_of_line = text[match.end() :].partition("\n")[0].strip()
    is_pair = "|||" in rest_of_line or "\t" in rest_of_line
    if is_pair and not root.is_declared and root.name not in _MEMORY_ROOTS:
        return None
    return root


def find_xml_encoding(start: bytes, encoding: str | None) -> str | None:
    """Return the encoding that XML's first bytes declare, or else the `encoding` option."""
    if start[:2] in _UTF16_STARTS:
        return _UTF16_STARTS[start[:2]]
    declaration = _DECLARED_ENCODING.match(start)
    return resolve_declared_encoding(declaration[1].decode() if declaration else None, encoding)


def _repair_reference(match: re.Match[str]) -> str:
    """Replace an entity that only HTML has by numbers, and a forbidden character by a space."""
    name = match[1]
    if not name.startswith("#"):
        characters = html5.get(f"{name};", "")
        return "".join(f"&#{ord(character)};" for character in characters) or match[0]
    code = int(name[2:], 16) if name.startswith("#x") else int(name[1:])
    is_character = code <= 0x10FFFF and not 0xD800 <= code <= 0xDFFF
    return match[0] if is_character and not _FORBIDDEN_CHARACTER.match(chr(code)) else " "


def _repair_chunks(chunks: Iterator[str]) -> Iterator[str]:
    """Remove what translation tools write but XML forbids. No chunk but the last is empty."""
    held_back = ""
    has_begun = False
    for chunk in chunks:
        text = held_back + chunk
        if not has_begun:
            text = text.lstrip("\ufeff \t\r\n")
            has_begun = bool(text)
        # A reference near the end may go on in the next chunk.
        cut = text.rfind("&", -_MAX_REFERENCE_LENGTH)
        held_back = text[cut:] if cut >= 0 else ""
        text = text.removesuffix(held_back)
        if text:
            yield _REFERENCE.sub(_repair_reference, _FORBIDDEN_CHARACTER.sub(" ", text))
    yield held_back


@dataclass(frozen=True)
class _ChunkReader:
    """Chunks of text as the file object that the parser takes."""

    chunks: Iterator[str]

    def read(self, size: int = -1) -> str:
        return next(self.chunks, "")


def local_name(element: Element) -> str:
    """Return the element's tag without its namespace."""
    return element.tag.rpartition("}")[2]


def local_attributes(element: Element) -> dict[str, str]:
    """Return the element's attributes, by their names without a namespace."""
    return {name.rpartition("}")[2]: value for name, value in element.items()}


def find_children(element: Element, tag: str) -> list[Element]:
    """Return the children with this tag, in any namespace."""
    return [child for child in element if local_name(child) == tag]


def parse_xml(file: InputFile, encoding: str | None) -> Iterator[tuple[str, str, Element]]:
    """Yield ("start" or "end", the tag, the element) in the file's order. Refuse entities."""
    encoding = find_xml_encoding(file.read_start(), encoding)
    try:
        with file.open() as stream:
            chunks = _repair_chunks(decode_chunks(stream, file.name, encoding))
            for event, element in iterparse(_ChunkReader(chunks), events=("start", "end")):
                yield event, local_name(element), element
    except ParseError as error:
        raise InputError(f"{file.name}, line {error.position[0]}: not valid XML: {error}") from None
    except DefusedXmlException:
        raise InputError(f"{file.name}: declares XML entities, which are never read") from None


def _separates_words(code: Element) -> bool:
    """Tell a break, or a placeholder that may stand for text, from a change of style."""
    content = code.text or ""
    if BREAKING_TAG.search(content):
        return True
    if local_name(code) in _PAIRED_CODES or STYLE_TAG.match(content) or _STYLE_CODE.match(content):
        return False
    return not any(
        _STYLE_TYPE.fullmatch(code.get(name, "")) for name in ("type", "ctype", "subType")
    )


def _is_text(element: Element) -> bool:
    """Tell text from a note, and from a deletion that Trados or memoQ has tracked."""
    attributes = local_attributes(element)
    is_deleted = (
        attributes.get("mtype", "").endswith("deleted") or attributes.get("tctype") == "del"
    )
    return not is_deleted and local_name(element) not in _NOTES


def _walk_text(segment: Element) -> Iterator[str]:
    """Yield the text inside an element, with a word break for each code that separates words."""
    pending: list[Element | str] = [segment]  # a stack, since tags may nest to any depth
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            yield item
        elif local_name(item) in _CODES:
            yield _WORD_BREAK if _separates_words(item) else ""
        elif _is_text(item):
            yield item.text or ""
            for child in reversed(item):
                pending.append(child.tail or "")
                pending.append(child)


def _collapse_break(match: re.Match[str]) -> str:
    return " " if "\n" in match[0] or _WORD_BREAK in match[0] else match[0]


def extract_text(segment: Element) -> str:
    """Return a segment's text, with one space for a line break or a placeholder."""
    text = "".join(_walk_text(segment))
    if _WORD_BREAK not in text and "\n" not in text:
        return text
    text = _BREAK_AT_PUNCTUATION.sub("", text)
    return _SPACES_AND_BREAKS.sub(_collapse_break, text)


def count_tags(segment: Element) -> int:
    """Count the inline elements of a segment."""
    return sum(1 for _ in segment.iter()) - 1
