"""Parse language codes and names, and match the one that a user asks for to those of a file.

A label is whatever stands for a language: `de`, `deu_Latn`, `de-AT`, `German` or `Deutsch`. Labels
come from column headings and file names too, so an ordinary word must not pass for one.
"""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cache

import langcodes
from langcodes.data_dicts import MACROLANGUAGES

from isolingua.errors import InputError

# The part of BCP 47 that labels use. The whole of it would admit headings such as "no-value".
_CODE = re.compile(
    r"(?P<language>[a-z]{2,3})"
    r"(?:[-_](?P<script>[a-z]{4}))?"
    r"(?:[-_](?P<region>[a-z]{2}|[0-9]{3}))?"
    r"(?:[-_](?:[a-z]{4}[0-9]{4}|[0-9]{4}|valencia|x-[a-z0-9-]+))?"  # a variety
)
# A name with an optional qualifier: "German (Austria)" or "Chinese, Simplified".
_NAME = re.compile(r"(?P<name>[^\d(),.!?]{2,30}?)(?: ?[(,] ?(?P<qualifier>[^()]{2,30})\)?)?")

# Codes that the standard has, but that mean "unknown", "several" or "source" in practice.
_NOT_LANGUAGES = {"und", "mul", "zxx", "mis", "src", "tgt", "trg"}
# Corpora say `tl` for Filipino, and `no` and `nb` alike for Norwegian Bokmål.
_CODES_OF_CORPORA = {"fil": "tl"}
_NEAR_SYNONYMS = {"no": "nb", "nb": "no"}
# Names in common use that are not CLDR's first choice.
_OTHER_NAMES = {
    "farsi": "fa",
    "mandarin": "zh",
    "bengali": "bn",
    "slovene": "sl",
    "indonesia": "id",
    "melayu": "ms",
}
# A language is also known by its name in these. With all of CLDR's, many words would be names.
_NAMING_LANGUAGES = ("de", "fr", "es", "it", "pt", "nl", "pl", "ru", "tr", "ar", "zh", "ja")


@dataclass(frozen=True)
class LanguageTag:
    """A language's shortest code, with the script and the region if its label gives them."""

    code: str
    script: str | None = None
    region: str | None = None

    def __str__(self) -> str:
        """Return the BCP 47 tag, such as `zh-Hant-TW`."""
        return "-".join(filter(None, (self.code, self.script, self.region)))

    @property
    def likely_script(self) -> str | None:
        """The script that is given, or else the one that the language is usually written in."""
        return self.script or langcodes.get(self.code).maximize().script


class _Distance(IntEnum):
    """How far a label is from the one that was asked for."""

    SAME_SPELLING = 0
    SAME_TAG = 1
    COMPATIBLE = 2  # one gives a script or a region that the other leaves open
    ROMANIZED = 3
    NEAR_SYNONYM = 4


def _fold(label: str) -> str:
    return unicodedata.normalize("NFC", label).strip().casefold()


def _cldr_names() -> dict[str, dict[str, str]]:
    """Return each code's names, by the language that they are in."""
    from language_data.name_data import CODE_TO_NAMES  # 30 MB, which two-letter codes do without

    return CODE_TO_NAMES


def _is_well_known(code: str) -> bool:
    """Tell whether CLDR translates the name, as it does for 650 of ISO 639's 8,000 languages."""
    if len(code) == 2:
        return langcodes.tag_is_valid(code)
    return len(_cldr_names().get(code, ())) > 1


def _parse_code(label: str, may_be_rare: bool = False) -> LanguageTag | None:
    match = _CODE.fullmatch(label)
    if match is None or match["language"] in _NOT_LANGUAGES:
        return None
    code = langcodes.get(match["language"]).prefer_macrolanguage().language
    script = match["script"] and match["script"].title()
    region = match["region"] and match["region"].upper()
    if script and not langcodes.tag_is_valid(f"{code}-{script}"):
        return None
    # Most words of three letters are the code of some language, so a rare one needs its script.
    if code is None or not (script or may_be_rare or _is_well_known(code)):
        return None
    if region == "XX":  # mBART's codes have it for "no region"
        region = None
    if code == "zh" and region and not script:
        script = langcodes.get(f"zh-{region}").maximize().script
    return LanguageTag(_CODES_OF_CORPORA.get(code, code), script, region)


@cache
def _codes_by_name() -> dict[str, str]:
    """Index the well-known languages by name. `langcodes.find` would take "Germany" for German."""
    english = {}
    foreign = {}
    for code, names in _cldr_names().items():
        if not code[0].islower() or "en" not in names or not _is_well_known(code):
            continue
        english[_fold(names["en"])] = code.lower()
        if len(code) == 2:
            for language in names.keys() & {*_NAMING_LANGUAGES, code}:
                foreign[_fold(names[language])] = code
    long_enough = {name: foreign[name] for name in foreign if len(name) > 3 or not name.isascii()}
    return long_enough | english | _OTHER_NAMES


def _qualify(language: LanguageTag, qualifier: str) -> LanguageTag:
    """Add the script or the region that follows a name. Any other remark is ignored."""
    repeated = _parse_code(qualifier)
    if repeated and repeated.code == language.code:
        return repeated
    with suppress(LookupError):
        found = langcodes.find_name("script", qualifier, "en")
        if _fold(found.script_name()) == qualifier:
            return replace(language, script=found.script)
    with suppress(LookupError, ValueError):
        if len(qualifier) == 2 or qualifier.isdigit():
            found = langcodes.get(f"und-{qualifier}")
        else:
            found = langcodes.find_name("territory", qualifier, "en")
        if found.is_valid():
            return _parse_code(f"{language.code}-{found.territory}".lower()) or language
    return language


def _parse_name(label: str) -> LanguageTag | None:
    match = _NAME.fullmatch(label)
    if match is None or match["name"] not in _codes_by_name():
        return None
    language = _parse_code(_codes_by_name()[match["name"]])
    if language and match["qualifier"]:
        return _qualify(language, match["qualifier"])
    return language


def label_is_short(label: str) -> bool:
    """Tell whether a text is short enough to be a label, and not a sentence."""
    return len(label) <= 40 and label.count(" ") <= 3


def parse_language(label: str) -> LanguageTag | None:
    """Return the language that a code or a name stands for, or None."""
    if not label_is_short(label):
        return None
    folded = _fold(label)
    return _parse_code(folded) or _parse_name(folded)


def _parse_known_label(label: str) -> LanguageTag | None:
    """Parse what is known to be a label, so that a rare code such as `hne` counts too."""
    return parse_language(label) or _parse_code(_fold(label), may_be_rare=True)


def language_of(label: str | None) -> str | None:
    """Return a label's shortest code: "en" for `eng`, `en-US`, `eng_Latn` or `English`."""
    language = parse_language(label) if label else None
    return None if language is None else language.code


def language_tag(label: str) -> str:
    """Return a label's BCP 47 tag, such as `pt-BR` for `por_br`. An unknown label stays as it is.

    As BCP 47 advises, a language's only usual script is left out: `deu_Latn` is `de`.
    """
    language = _parse_known_label(label)
    if language is None:
        return label
    is_script_inferred = language.region and _fold(language.script or "") not in _fold(label)
    script = None if is_script_inferred else language.script
    tag = langcodes.Language.make(language.code, script=script, territory=language.region)
    return tag.simplify_script().to_tag()


def language_name(code: str) -> str:
    """Return a language's English name. A label that is no known code stays as it is."""
    if not code[:1].islower():  # the table also names regions and scripts
        return code
    return _cldr_names().get(code.replace("_", "-"), {}).get("en", code)


def _varieties_clash(first: LanguageTag, second: LanguageTag) -> bool:
    """Tell whether two tags give different scripts or different regions."""
    scripts = {first.script, second.script} - {None}
    regions = {first.region, second.region} - {None}
    return len(scripts) > 1 or len(regions) > 1


def labels_conflict(first: str | None, second: str | None) -> bool:
    """Tell whether two labels cannot describe one text. `ar` and `arz` can, and so can unknowns."""
    first_tag = parse_language(first or "")
    second_tag = parse_language(second or "")
    if first_tag is None or second_tag is None:
        return False
    families = {MACROLANGUAGES.get(tag.code, tag.code) for tag in (first_tag, second_tag)}
    return len(families) > 1 or _varieties_clash(first_tag, second_tag)


def _distance(wanted: LanguageTag, found: LanguageTag) -> _Distance | None:
    """Rate how well one tag stands in for another. None means that it will not do."""
    if _varieties_clash(wanted, found):
        return None
    if wanted.code != found.code:
        return _Distance.NEAR_SYNONYM if _NEAR_SYNONYMS.get(wanted.code) == found.code else None
    # Serbian is at home in both of its scripts.
    is_usually_latin = found.code == "sr" or LanguageTag(found.code).likely_script == "Latn"
    if found.script == "Latn" and wanted.script is None and not is_usually_latin:
        return _Distance.ROMANIZED
    return _Distance.SAME_TAG if wanted == found else _Distance.COMPATIBLE


def _rank_labels(wanted: str, labels: Iterable[str]) -> dict[str, _Distance]:
    """Return the labels that will do, each with its distance, nearest first."""
    spelling = _fold(wanted).replace("_", "-")
    language = _parse_known_label(wanted)
    distances = {}
    for label in labels:
        if _fold(label).replace("_", "-") == spelling:
            distances[label] = _Distance.SAME_SPELLING
            continue
        found = _parse_known_label(label)
        distance = _distance(language, found) if language and found else None
        if distance is not None:
            distances[label] = distance
    return dict(sorted(distances.items(), key=lambda item: item[1]))


def _nearest_labels(distances: dict[str, _Distance]) -> list[str]:
    least = min(distances.values(), default=None)
    return [label for label, distance in distances.items() if distance == least]


def _script_of(label: str) -> str | None:
    language = parse_language(label)
    return None if language is None else language.likely_script


def _ambiguity_error(where: str, wanted: str, labels: Iterable[str]) -> InputError:
    return InputError(
        f"{where}: {wanted!r} could be {' or '.join(labels)}; name one with the `languages` option"
    )


def matching_labels(wanted: str, labels: Iterable[str], where: str) -> list[str]:
    """Return all labels that stand for `wanted`, nearest first. Refuse two scripts or regions."""
    distances = _rank_labels(wanted, labels)
    nearest = _nearest_labels(distances)
    scripts = {_script_of(label) for label in nearest}
    if len(scripts) > 1:
        raise _ambiguity_error(where, wanted, nearest)
    matching = [
        label
        for label, distance in distances.items()
        if (label in nearest or distance <= _Distance.COMPATIBLE) and _script_of(label) in scripts
    ]
    regions = {language.region for language in map(_parse_known_label, matching) if language}
    if len(regions - {None}) > 1:
        raise _ambiguity_error(where, wanted, matching)
    return matching


def matching_label(wanted: str, labels: Iterable[str], where: str) -> str | None:
    """Return the label of a column or a file that is nearest to `wanted`. A tie is an error."""
    nearest = _nearest_labels(_rank_labels(wanted, labels))
    if len(nearest) > 1:
        raise _ambiguity_error(where, wanted, nearest)
    return nearest[0] if nearest else None
