"""TMX, the format in which translation memories are exchanged."""

from collections import Counter
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from isolingua.io.content import FileStart, TranslationMemory
from isolingua.io.files import InputFile
from isolingua.io.formats.xml_text import (
    count_tags,
    extract_text,
    find_children,
    find_xml_root,
    parse_xml,
)
from isolingua.io.unfinished import UNFINISHED, is_unfinished_state

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"


def is_tmx(start: FileStart) -> bool:
    root = find_xml_root(start.text)
    return root is not None and root.name == "tmx"


def _is_unfinished(unit: Element) -> bool:
    """TMX has no states, but Trados exports its own. To it, all aligned text is a draft."""
    properties = {prop.get("type"): prop.text or "" for prop in find_children(unit, "prop")}
    is_aligned = properties.get("x-Origin") == "Alignment"
    return not is_aligned and is_unfinished_state(properties.get("x-ConfirmationLevel", ""))


def _list_segments(unit: Element) -> Iterator[tuple[str, Element]]:
    """Yield each variant's language and its <seg>, which some writers leave out."""
    for variant in find_children(unit, "tuv"):
        label = variant.get(_XML_LANG) or variant.get("lang", "")  # `lang` in TMX 1.1
        for segment in find_children(variant, "seg") or [variant]:
            yield label, segment


def read_tmx_units(file: InputFile, encoding: str | None) -> TranslationMemory:
    """Read every finished translation unit, in all its languages."""
    units = []
    source_label = ""
    skipped: Counter[str] = Counter()
    tag_count = 0
    for event, tag, element in parse_xml(file, encoding):
        if event == "end" and tag == "header":
            source_label = element.get("srclang", "")
        elif event == "end" and tag == "tu":
            if _is_unfinished(element):
                skipped[UNFINISHED] += 1
            else:
                segments = list(_list_segments(element))
                units.append([(label, extract_text(segment)) for label, segment in segments])
                tag_count += sum(count_tags(segment) for _, segment in segments)
            element.clear()
    return TranslationMemory(file.name, units, source_label, dict(skipped), tag_count)
