"""XLIFF 1.2 and 2, the formats in which translation jobs are exchanged."""

from xml.etree.ElementTree import Element

from isolingua.io.content import UNNAMED_SOURCE, UNNAMED_TARGET, FileStart, TranslationMemory
from isolingua.io.files import InputFile
from isolingua.io.formats.xml_text import (
    count_tags,
    extract_text,
    find_children,
    find_xml_root,
    local_name,
    parse_xml,
)

_UNTRANSLATED_STATES = ("new", "needs-translation")


def is_xliff(start: FileStart) -> bool:
    root = find_xml_root(start.text, own_tags=("xliff",))
    return root is not None and root.name == "xliff"


def _read_labels(element: Element) -> tuple[str, str]:
    """Return the source and target languages, from the attributes of either version."""
    source = element.get("source-language") or element.get("srcLang") or UNNAMED_SOURCE
    target = element.get("target-language") or element.get("trgLang") or UNNAMED_TARGET
    return (UNNAMED_SOURCE, UNNAMED_TARGET) if source == target else (source, target)


def _find_marked_sentences(element: Element) -> dict[str | None, Element]:
    """Return the sentences that a tool has marked inside an element, by their ids."""
    marks = [mark for mark in element.iter() if local_name(mark) == "mrk"]
    return {mark.get("mid"): mark for mark in marks if mark.get("mtype") == "seg"}


def _pair_segments(unit: Element) -> list[tuple[Element, Element]]:
    """Pair a unit's source and target, sentence by sentence if both sides have them marked."""
    sources = find_children(unit, "source")
    targets = find_children(unit, "target")
    if not sources or not targets or unit.get("translate") == "no":
        return []
    if targets[0].get("state") in _UNTRANSLATED_STATES:
        return []
    for segmented_source in find_children(unit, "seg-source"):
        source_marks = _find_marked_sentences(segmented_source)
        target_marks = _find_marked_sentences(targets[0])
        if source_marks and source_marks.keys() == target_marks.keys():
            return [(source_marks[key], target_marks[key]) for key in source_marks]
    return [(sources[0], targets[0])]


def read_xliff(file: InputFile, encoding: str | None) -> TranslationMemory:
    """Read the translated segments, and count the others."""
    units = []
    source_label = UNNAMED_SOURCE
    target_label = UNNAMED_TARGET
    untranslated = 0
    tag_count = 0
    for event, tag, element in parse_xml(file, encoding):
        if event == "start" and ("source-language" in element.attrib or tag == "xliff"):
            source_label, target_label = _read_labels(element)
        elif event == "end" and tag in ("trans-unit", "segment"):
            pairs = _pair_segments(element)
            if not pairs:
                untranslated += 1
            for source, target in pairs:
                unit = {source_label: extract_text(source), target_label: extract_text(target)}
                units.append(unit)
                tag_count += count_tags(source) + count_tags(target)
            element.clear()
    skipped = {"not translated": untranslated} if untranslated else {}
    return TranslationMemory(file.name, units, skipped=skipped, tag_count=tag_count)
