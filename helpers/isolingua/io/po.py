"""The messages of a program and their translations (gettext's PO)."""

import re
from collections import Counter

from babel.messages.pofile import PoFileError, read_po

from isolingua.errors import InputError
from isolingua.io.content import UNNAMED_SOURCE, UNNAMED_TARGET, Memory
from isolingua.io.decoding import file_lines
from isolingua.io.files import File
from isolingua.io.forms import declared_encoding

_CHARSET = re.compile(rb"Content-Type:[^\n]*charset=(?!CHARSET)([\w-]+)")
_HEADER_FIELD = re.compile(r'(?:"|\\n)(Language|X-Source-Language): *([\w@-]+)')
# Babel refuses a file for a malformed value in any of these, and none is needed here.
_UNUSED_FIELD = re.compile(
    r'("|\\n)(?:POT-Creation-Date|PO-Revision-Date|Plural-Forms|Content-Type|Language):'
)


def _as_tuple(text: str | tuple[str, ...] | list[str] | None) -> tuple[str, ...]:
    return (text,) if isinstance(text, str) else tuple(text or ())


def po_memory(file: File, encoding: str | None) -> Memory:
    """A message with plural forms gives two units: the singular and the first plural."""
    charset = _CHARSET.search(file.start())
    declared = charset[1].decode() if charset else None
    lines = list(file_lines(file, declared_encoding(declared, encoding, file.name)))
    starts = [number for number, line in enumerate(lines) if line.lstrip().startswith("msgid ")]
    header_end = starts[1] if len(starts) > 1 else len(lines)
    fields = dict(_HEADER_FIELD.findall("\n".join(lines[:header_end])))
    lines[:header_end] = [_UNUSED_FIELD.sub(r"\1X-Unused:", line) for line in lines[:header_end]]
    try:
        catalog = read_po(lines, abort_invalid=True, ignore_obsolete=True)
    except PoFileError as error:
        raise InputError(f"{file.name}, line {error.lineno + 1}: not valid PO: {error}") from None
    except (ValueError, IndexError) as error:
        raise InputError(f"{file.name}: not valid PO: {error}") from None

    source_label = fields.get("X-Source-Language", UNNAMED_SOURCE)
    target_label = fields.get("Language", UNNAMED_TARGET).partition("@")[0]
    units = []
    skipped: Counter[str] = Counter()
    for message in catalog:
        if not message.id:
            continue
        for source, target in zip(_as_tuple(message.id), _as_tuple(message.string), strict=False):
            if not target:
                skipped["not translated"] += 1
            elif message.fuzzy:
                skipped["marked fuzzy"] += 1
            else:
                units.append({source_label: _one_line(source), target_label: _one_line(target)})
    return Memory(units, source_label, dict(skipped))


def _one_line(text: str) -> str:
    return " ".join(line.strip() for line in text.split("\n"))
