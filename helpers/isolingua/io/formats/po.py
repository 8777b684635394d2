"""Gettext's PO catalogues: a program's messages and their translations."""

import gettext
import re
from collections import Counter

import polib

from isolingua.errors import InputError
from isolingua.io.content import FileStart, TranslationMemory, label_sides
from isolingua.io.decoding import read_file_lines, resolve_declared_encoding
from isolingua.io.files import InputFile
from isolingua.io.unfinished import FUZZY, UNTRANSLATED

_ENTRY = re.compile(r'^msgid\s+".*\n(?:(?:"|msgid_plural).*\n)*msgstr', re.MULTILINE)
_CHARSET = re.compile(rb"Content-Type:[^\n]*charset=([\w-]+)")
_FLAGS_OR_OBSOLETE = re.compile(r"(#[,~]) *([^| ].*)")
_LANGUAGE_LABEL = re.compile(r"(?P<code>[^\W_]+)(?P<region>[\w-]*)[^@]*(?:@(?P<modifier>\w+))?")
_SCRIPTS = {"latin": "-Latn", "cyrillic": "-Cyrl"}  # by the modifier, as in sr@latin
_PLURAL_RULE = re.compile(r"plural\s*=([^;]+)")
_PLURAL_COUNT = 3  # the least count that takes a true plural in languages with a dual


def is_po(start: FileStart) -> bool:
    return "msgid" in start.text and bool(_ENTRY.search(start.text))


def _prepare_line(line: str) -> str:
    """Adapt a line to polib, which splits at U+2028 and refuses a comment without its space."""
    line = " ".join(line.splitlines()).strip()
    if not line.startswith("#"):
        return line
    kept = _FLAGS_OR_OBSOLETE.fullmatch(line)
    return f"{kept[1]} {kept[2]}" if kept else ""


def _parse_catalogue(file: InputFile, encoding: str | None) -> polib.POFile:
    charset = _CHARSET.search(file.read_start())
    encoding = resolve_declared_encoding(charset[1].decode() if charset else None, encoding)
    text = "".join(f"{_prepare_line(line)}\n" for line in read_file_lines(file, encoding))
    try:
        return polib.pofile(text)
    except OSError as error:
        raise InputError(f"{file.name}: not valid PO: {error}") from None


def _read_label(catalogue: polib.POFile, field: str) -> str | None:
    label = _LANGUAGE_LABEL.match(catalogue.metadata.get(field, ""))
    if label is None:
        return None
    return label["code"] + _SCRIPTS.get(label["modifier"], "") + label["region"]


def _find_plural_forms(catalogue: polib.POFile, name: str) -> tuple[int, int]:
    """Return the indices of the singular and a plural. Arabic's first form, say, is for zero."""
    rule = _PLURAL_RULE.search(catalogue.metadata.get("Plural-Forms", ""))
    form_count = max((len(entry.msgstr_plural) for entry in catalogue), default=0)
    if form_count == 1 and rule and rule[1].strip() == "0":  # as in Chinese or Japanese
        return 0, 0
    if form_count <= 2:
        return 0, 1
    try:
        form_for_count = gettext.c2py(rule[1] if rule else "")
        return form_for_count(1), form_for_count(_PLURAL_COUNT)
    except (ValueError, ZeroDivisionError):
        raise InputError(
            f"{name}: has several plural forms, but no valid Plural-Forms in its header"
        ) from None


def _join_lines(text: str) -> str:
    return " ".join(line.strip() for line in text.split("\n"))


def read_po(file: InputFile, encoding: str | None) -> TranslationMemory:
    """Read the translated messages, and count the others. One with a plural gives two units."""
    catalogue = _parse_catalogue(file, encoding)
    source_label, target_label = label_sides(
        _read_label(catalogue, "X-Source-Language"), _read_label(catalogue, "Language")
    )
    singular, plural = _find_plural_forms(catalogue, file.name)
    units = []
    skipped: Counter[str] = Counter()
    for entry in catalogue:
        if entry.obsolete or not entry.msgid:
            continue
        pairs = [(entry.msgid, entry.msgstr or entry.msgstr_plural.get(singular, ""))]
        if entry.msgid_plural:
            pairs.append((entry.msgid_plural, entry.msgstr_plural.get(plural, "")))
        for source, target in pairs:
            if not target:
                skipped[UNTRANSLATED] += 1
            elif entry.fuzzy:
                skipped[FUZZY] += 1
            else:
                units.append(
                    [(source_label, _join_lines(source)), (target_label, _join_lines(target))]
                )
    return TranslationMemory(file.name, units, source_label, dict(skipped))
