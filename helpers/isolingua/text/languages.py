"""The one place where the codes and names of languages are understood and matched."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from isolingua.errors import InputError

_CODE = re.compile(
    r"(?P<language>[a-z]{2,3})"
    r"(?:[-_](?P<script>[a-z]{4}))?"
    r"(?:[-_](?P<region>[a-z]{2}|[0-9]{3}))?"
    r"(?:[-_](?:[a-z]{4}[0-9]{4}|[0-9]{4}|valencia|x-[a-z0-9-]+))?"  # a variety
)
_NAME = re.compile(r"(?P<name>[^\d(),.!?]{2,30}?)(?: ?[(,] ?(?P<remark>[^()]{2,30})\)?)?")
_SCRIPTS = {"simplified": "hans", "traditional": "hant", "latin": "latn", "cyrillic": "cyrl"}
# Codes that the standard has, but that mean "unknown", "several" or "source" in practice.
_NOT_LANGUAGES = {"und", "mul", "zxx", "mis", "src", "tgt", "trg"}
_SHORTER = {"fil": "tl"}
_CLOSE = {"no": "nb", "nb": "no"}
_OTHER_NAMES = {"farsi": "fa", "mandarin": "zh", "bengali": "bn", "slovene": "sl"}
# A language is known by its name in each of these, besides English.
_NAMING_LANGUAGES = ("de", "fr", "es", "it", "pt", "nl", "pl", "ru", "tr", "ar", "zh", "ja")
# Each locale takes milliseconds to load, so only these languages' own names are looked up.
_SELF_NAMING = re.compile(
    "bg|bn|ca|cs|da|el|et|fa|fi|he|hi|hr|hu|id|is|ko|lt|lv|ms|no|ro|sk|sl|sr|sv|sw|ta|th|uk|ur|vi"
)


@dataclass(frozen=True)
class Language:
    """What a label says: the base code, and the script and region if it gives them."""

    code: str
    script: str | None = None
    region: str | None = None


def _folded(label: str) -> str:
    return unicodedata.normalize("NFC", label).strip().casefold()


@cache
def _english_names() -> dict[str, str]:
    """Each code's name in English."""
    from babel import Locale

    return dict(Locale("en").languages)


@cache
def _codes_by_english_name() -> dict[str, str]:
    codes = {_folded(name): code for code, name in _english_names().items()}
    return codes | _OTHER_NAMES


@cache
def _codes_by_foreign_name() -> dict[str, str]:
    from babel import Locale

    short_codes = [code for code in _english_names() if len(code) == 2]
    codes = {}
    for naming in _NAMING_LANGUAGES:
        names = Locale(naming).languages
        for code in short_codes:
            codes[_folded(names.get(code, code))] = code
    for code in short_codes:
        if _SELF_NAMING.fullmatch(code):
            codes[_folded(Locale(code).languages.get(code, code))] = code
    return codes


def _likely_script(code: str, region: str | None) -> str | None:
    from babel.core import get_global

    likely = get_global("likely_subtags")
    locale = likely.get(f"{code}_{(region or '').upper()}") or likely.get(code)
    return locale.split("_")[1].lower() if locale else None


def _from_code(label: str) -> Language | None:
    from babel import Locale
    from babel.core import get_global

    match = _CODE.fullmatch(label)
    if match is None or match["language"] in _NOT_LANGUAGES:
        return None
    script = match["script"]
    if script and script.title() not in Locale("en").scripts:
        return None
    alias = get_global("language_aliases").get(match["language"], match["language"])
    code = alias.partition("_")[0]
    # Thousands of three-letter words are the code of some language, so a rare one needs a script.
    is_rare = script is not None and _likely_script(code, None) is not None
    if code not in _english_names() and not is_rare:
        return None
    region = match["region"]
    if region == "xx":  # as in mBART's codes
        region = None
    if code == "zh" and region and not script:
        script = _likely_script(code, region)
    return Language(_SHORTER.get(code, code), script, region)


def _from_name(label: str) -> Language | None:
    match = _NAME.fullmatch(label)
    if match is None:
        return None
    name = match["name"]
    code = _codes_by_english_name().get(name)
    if code is None and name.count(" ") <= 1 and (len(name) > 3 or not name.isascii()):
        code = _codes_by_foreign_name().get(name)
    if code is None:
        return None
    language = _from_code(code.lower())
    remark = match["remark"]
    if language is None or remark is None:
        return language
    if remark in _SCRIPTS:
        return Language(language.code, _SCRIPTS[remark])
    remark_as_code = _from_code(remark)
    if remark_as_code is not None and remark_as_code.code == language.code:
        return remark_as_code
    return _in_region(language, remark)


def _in_region(language: Language, place: str) -> Language | None:
    from babel import Locale

    for region, name in Locale("en").territories.items():
        if place in (region.lower(), _folded(name)):
            return _from_code(f"{language.code}-{region.lower()}")
    return language


def label_is_short(label: str) -> bool:
    """Whether a text is short enough to be a label, and not a sentence."""
    return len(label) <= 40 and label.count(" ") <= 3


def parse_language(label: str) -> Language | None:
    """The language that a code or a name stands for, or None."""
    if not label_is_short(label):
        return None
    folded = _folded(label)
    return _from_code(folded) or _from_name(folded)


def language_of(label: str) -> str | None:
    """The short base code of a label: "en" for `eng`, `en-US`, `eng_Latn` or `English`."""
    language = parse_language(label)
    return None if language is None else language.code


def _distance(wanted: Language, found: Language) -> int | None:
    """How far a label is from the one that was asked for; None if it will not do."""
    if wanted.script and found.script and wanted.script != found.script:
        return None
    if wanted.code != found.code:
        return 4 if _CLOSE.get(wanted.code) == found.code else None
    if wanted.region and found.region and wanted.region != found.region:
        return 3
    is_romanized = found.script == "latn" and _likely_script(found.code, None) != "latn"
    if is_romanized and wanted.script is None and found.code != "sr":
        return 3
    return 1 if wanted == found else 2


def _ranked(wanted: str, labels: Iterable[str]) -> dict[str, int]:
    """The labels that will do, each with its distance, nearest first."""
    spelling = _folded(wanted).replace("_", "-")
    language = parse_language(wanted)
    distances = {}
    for label in labels:
        if _folded(label).replace("_", "-") == spelling:
            distances[label] = 0
            continue
        found = parse_language(label)
        distance = _distance(language, found) if language and found else None
        if distance is not None:
            distances[label] = distance
    return dict(sorted(distances.items(), key=lambda item: item[1]))


def _script_of(label: str) -> str | None:
    language = parse_language(label)
    if language is None:
        return None
    return language.script or _likely_script(language.code, None)


def _ambiguous(where: str, wanted: str, labels: Iterable[str]) -> InputError:
    return InputError(
        f"{where}: {wanted!r} could be {' or '.join(labels)}; name one with the `languages` option"
    )


def matching_labels(wanted: str, labels: Iterable[str], where: str) -> list[str]:
    """All the labels that stand for `wanted`, nearest first. Two scripts are never merged."""
    distances = _ranked(wanted, labels)
    if not distances:
        return []
    least = min(distances.values())
    nearest = [label for label, distance in distances.items() if distance == least]
    scripts = {_script_of(label) for label in nearest}
    if len(scripts) > 1:
        raise _ambiguous(where, wanted, nearest)
    return [
        label
        for label, distance in distances.items()
        if distance <= max(least, 2) and _script_of(label) in scripts
    ]


def matching_label(wanted: str, labels: Iterable[str], where: str) -> str | None:
    """The one label that is nearest to `wanted`, as of a column or a file. A tie is an error."""
    distances = _ranked(wanted, labels)
    if not distances:
        return None
    least = min(distances.values())
    nearest = [label for label, distance in distances.items() if distance == least]
    if len(nearest) > 1:
        raise _ambiguous(where, wanted, nearest)
    return nearest[0]
