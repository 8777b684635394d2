"""Translation jobs (XLIFF 1.2 and 2)."""

from xml.etree.ElementTree import Element

from isolingua.io.content import UNNAMED_SOURCE, UNNAMED_TARGET, Memory
from isolingua.io.files import File
from isolingua.io.xml_text import children, count_codes, segment_text, tag_of, xml_events

_UNTRANSLATED_STATES = ("new", "needs-translation")


def _labels(element: Element) -> tuple[str, str]:
    source = element.get("source-language") or element.get("srcLang") or UNNAMED_SOURCE
    target = element.get("target-language") or element.get("trgLang") or UNNAMED_TARGET
    return (UNNAMED_SOURCE, UNNAMED_TARGET) if source == target else (source, target)


def _marked_segments(element: Element) -> dict[str | None, Element]:
    marks = [mark for mark in element.iter() if tag_of(mark) == "mrk"]
    return {mark.get("mid"): mark for mark in marks if mark.get("mtype") == "seg"}


def _segment_pairs(unit: Element) -> list[tuple[Element, Element]]:
    """A unit's source and target; or its sentences, where a tool has marked them on both sides."""
    sources = children(unit, "source")
    targets = children(unit, "target")
    if not sources or not targets or unit.get("translate") == "no":
        return []
    if targets[0].get("state") in _UNTRANSLATED_STATES:
        return []
    for segmented in children(unit, "seg-source"):
        source_marks = _marked_segments(segmented)
        target_marks = _marked_segments(targets[0])
        if source_marks and source_marks.keys() == target_marks.keys():
            return [(source_marks[key], target_marks[key]) for key in source_marks]
    return [(sources[0], targets[0])]


def xliff_memory(file: File, encoding: str | None) -> Memory:
    units = []
    source_label = UNNAMED_SOURCE
    target_label = UNNAMED_TARGET
    untranslated = 0
    tags = 0
    for event, tag, element in xml_events(file, encoding):
        if event == "start" and ("source-language" in element.attrib or tag == "xliff"):
            source_label, target_label = _labels(element)
        elif event == "end" and tag in ("trans-unit", "segment"):
            pairs = _segment_pairs(element)
            untranslated += not pairs
            for source, target in pairs:
                units.append(
                    {source_label: segment_text(source), target_label: segment_text(target)}
                )
                tags += count_codes(source) + count_codes(target)
            element.clear()
    skipped = {"not translated": untranslated} if untranslated else {}
    return Memory(units, skipped=skipped, tags=tags)
