"""Translation memories (TMX)."""

from collections.abc import Sequence
from pathlib import Path

from isolingua.io.content import Memory, checked_languages
from isolingua.io.files import File, file_at
from isolingua.io.memories import memory_pairs
from isolingua.io.xml_text import children, count_codes, segment_text, xml_events

_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"


def tmx_memory(file: File, encoding: str | None) -> Memory:
    units = []
    source = ""
    tags = 0
    for event, tag, element in xml_events(file, encoding):
        if event == "end" and tag == "header":
            source = element.get("srclang", "")
        elif event == "end" and tag == "tu":
            unit = {}
            for variant in element:
                for segment in children(variant, "seg"):
                    label = variant.get(_LANGUAGE) or variant.get("lang", "")
                    unit[label] = segment_text(segment)
                    tags += count_codes(segment)
            units.append(unit)
            element.clear()
    return Memory(units, source, tags=tags)


def read_tmx(path: str | Path, languages: Sequence[str] | None) -> tuple[list[str], list[str], int]:
    """The two sides, and the number of units skipped for lack of either language."""
    wanted = None if languages is None else checked_languages(languages)
    pairs = memory_pairs(tmx_memory(file_at(path), None), str(path), wanted)
    return pairs.source, pairs.target, sum(pairs.skipped.values())
