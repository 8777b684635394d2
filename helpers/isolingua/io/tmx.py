"""Sentence pairs from a translation memory (TMX)."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from isolingua.errors import InputError
from isolingua.io.text import open_bytes

_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_MARKUP = {"bpt", "ept", "ph", "it", "ut"}  # these hold the original format's codes, not text


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _text(element: Element) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        if _tag(child) not in _MARKUP:
            yield from _text(child)
        yield child.tail or ""


def _code(language: str) -> str:
    return language.lower().replace("_", "-")


def _units(path: str | Path) -> tuple[list[dict[str, str]], str]:
    """Each unit's text by language code, and the source language that the header declares."""
    units, declared = [], ""
    with open_bytes(path) as stream:
        try:
            for _, element in iterparse(stream):
                if _tag(element) == "header":
                    declared = _code(element.get("srclang", "")).partition("-")[0]
                elif _tag(element) == "tu":
                    units.append(
                        {
                            _code(variant.get(_LANG) or variant.get("lang", "")): re.sub(
                                r"\s*\n\s*", " ", "".join(_text(segment))
                            )
                            for variant in element
                            for segment in variant
                            if _tag(segment) == "seg"
                        }
                    )
                    element.clear()
        except ParseError as error:
            raise InputError(f"{path}, line {error.position[0]}: not valid XML: {error}") from None
        except DefusedXmlException:
            raise InputError(f"{path}: declares XML entities, which are never read") from None
    return units, declared


def _pick(unit: dict[str, str], language: str) -> str | None:
    related = (text for code, text in unit.items() if code.startswith(f"{language}-"))
    return unit[language] if language in unit else next(related, None)


def read_tmx(path: str | Path, languages: Sequence[str] | None) -> tuple[list[str], list[str], int]:
    """The two sides, and the number of units skipped for lack of either language."""
    units, declared = _units(path)
    found = list(Counter(code.partition("-")[0] for unit in units for code in unit))
    if languages is None and len(found) == 2:
        languages = sorted(found, key=lambda code: code != declared)
    picked = [[_pick(unit, _code(code)) for code in languages or ()] for unit in units]
    pairs = [(p[0], p[1]) for p in picked if p and p[0] is not None and p[1] is not None]
    if not pairs:
        raise InputError(
            f"{path}: its units are in {', '.join(found) or 'no language'}; name two that occur "
            "together with the `languages` option"
        )
    return [pair[0] for pair in pairs], [pair[1] for pair in pairs], len(units) - len(pairs)
