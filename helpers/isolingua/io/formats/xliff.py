"""XLIFF 1.2 and 2, the formats in which translation jobs are exchanged."""

from collections import Counter
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from isolingua.io.content import FileStart, TranslationMemory, label_sides
from isolingua.io.files import InputFile
from isolingua.io.formats.xml_text import (
    count_tags,
    extract_text,
    find_children,
    find_xml_root,
    local_attributes,
    local_name,
    parse_xml,
)
from isolingua.io.unfinished import (
    NOT_TO_TRANSLATE,
    UNFINISHED,
    UNTRANSLATED,
    reason_to_skip_xliff,
)

_GETTEXT_HEADER = "x-gettext-domain-header"  # the unit that holds a converted PO file's header

Segment = tuple[Element, Element, list[Element]]  # a source, its target, and Trados's notes on them


def is_xliff(start: FileStart) -> bool:
    root = find_xml_root(start.text)
    return root is not None and root.name == "xliff"


def _read_labels(element: Element) -> tuple[str, str]:
    """Return the source and target languages, from the attributes of either version."""
    source = element.get("source-language") or element.get("srcLang")
    target = element.get("target-language") or element.get("trgLang")
    return label_sides(source, target)


def _find_marked_sentences(element: Element) -> dict[str, Element]:
    """Return the sentences that a tool has marked inside an element, by their ids."""
    marks = [mark for mark in element.iter() if local_name(mark) == "mrk"]
    sentences = [mark for mark in marks if mark.get("mtype") == "seg"]
    return {mark.get("mid", "").replace("_x0020_", " "): mark for mark in sentences}


def _pair_segments(unit: Element, source: Element, target: Element) -> list[Segment]:
    """Pair a unit's source and target, sentence by sentence if both sides have them marked."""
    notes = {note.get("id"): note for group in find_children(unit, "seg-defs") for note in group}
    for segmented_source in find_children(unit, "seg-source"):
        sources = _find_marked_sentences(segmented_source)
        targets = _find_marked_sentences(target)
        if sources and sources.keys() == targets.keys():
            return [
                (sources[key], targets[key], [notes[key]] if key in notes else [])
                for key in sources
            ]
    return [(source, target, list(notes.values()))]


def _finished_segments(unit: Element, skipped: Counter[str]) -> Iterator[tuple[Element, Element]]:
    """Yield the source and target of each finished segment of a unit, and count the others."""
    sources = find_children(unit, "source")
    targets = find_children(unit, "target")
    if not sources or not targets:
        skipped[UNTRANSLATED] += 1
        return
    reason = reason_to_skip_xliff(local_attributes(unit) | local_attributes(targets[0]))
    for source, target, notes in _pair_segments(unit, sources[0], targets[0]):
        if not extract_text(target).strip():
            skipped[UNTRANSLATED] += 1
        elif reason or any(reason_to_skip_xliff(note.attrib) for note in notes):
            skipped[reason or UNFINISHED] += 1
        else:
            yield source, target


def read_xliff(file: InputFile, encoding: str | None) -> TranslationMemory:
    """Read the finished segments, and count the others."""
    units = []
    source_label, target_label = label_sides(None, None)
    skipped: Counter[str] = Counter()
    tag_count = 0
    translate_values = ["yes"]  # of each open element, which inherits its parent's
    for event, tag, element in parse_xml(file, encoding):
        if event == "start":
            translate_values.append(element.get("translate", translate_values[-1]))
            if "source-language" in element.attrib or tag == "xliff":
                source_label, target_label = _read_labels(element)
            continue
        translate = translate_values.pop()
        if tag not in ("trans-unit", "segment"):
            continue
        if translate == "no" or element.get("restype") == _GETTEXT_HEADER:
            skipped[NOT_TO_TRANSLATE] += 1
        else:
            for source, target in _finished_segments(element, skipped):
                units.append(
                    [(source_label, extract_text(source)), (target_label, extract_text(target))]
                )
                tag_count += count_tags(source) + count_tags(target)
        element.clear()
    return TranslationMemory(file.name, units, source_label, dict(skipped), tag_count)
