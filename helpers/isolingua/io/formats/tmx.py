"""TMX, the format in which translation memories are exchanged."""

from isolingua.io.content import FileStart, TranslationMemory
from isolingua.io.files import InputFile
from isolingua.io.formats.xml_text import (
    count_tags,
    extract_text,
    find_children,
    find_xml_root,
    parse_xml,
)

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"


def is_tmx(start: FileStart) -> bool:
    root = find_xml_root(start.text, own_tags=("tmx",))
    return root is not None and root.name == "tmx"


def read_tmx_units(file: InputFile, encoding: str | None) -> TranslationMemory:
    """Read every translation unit, in all its languages."""
    units = []
    source_label = ""
    tag_count = 0
    for event, tag, element in parse_xml(file, encoding):
        if event == "end" and tag == "header":
            source_label = element.get("srclang", "")
        elif event == "end" and tag == "tu":
            unit = {}
            for variant in element:
                label = variant.get(_XML_LANG) or variant.get("lang", "")  # `lang` in TMX 1.1
                for segment in find_children(variant, "seg"):
                    unit[label] = extract_text(segment)
                    tag_count += count_tags(segment)
            units.append(unit)
            element.clear()
    return TranslationMemory(file.name, units, source_label, tag_count=tag_count)
