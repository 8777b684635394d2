"""Taking tags, placeholders and escapes out of sentences without moving their words.

Other aligners count the words between spaces, so their number must not change. Where markup was
all that stood between two spaces, a zero-width space holds its place. No tokenizer but `spaces`
takes that for a word, and it has no letter, so it never gets a vector or an entry.
"""

import re
from collections import Counter
from collections.abc import Sequence
from html import unescape
from html.entities import html5

GAP = "\u200b"
# All markup holds one of these signs, followed by this. Most text has none, and is passed over a
# block at a time: first by the sign alone, which is far the quickest to look for.
_SIGNS = {
    "<": re.compile("<"),
    "{": re.compile("{"),
    "&": re.compile(r"& ?(?:#|\w+ ?;)"),
    "%": re.compile(r"%(?:[\w(@]|\.\d)"),
    "$": re.compile(r"\$[A-Z]"),
    "[": re.compile(r"\[(?:/|[biu]\]|url|img|color|size|quote|[0-9;]*m)"),
    "@": re.compile(r"@[-,.]@"),
    "#": re.compile("##AT"),
    "B": re.compile(r"B-(?<=-[LR][RSC]B-)"),
    "\\": re.compile(r"\\[nt]"),
}
_BLOCK = 64

_ENTITY = re.compile(r"&(?:amp;)*(#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});")
# An entity that a tokenizer has cut up.
_SPACED_ENTITY = re.compile(r"& ?(amp|quot|apos|lt|gt|nbsp|# ?[0-9]{2,5}) ;")
_TOKEN_ESCAPES = {
    "@-@": "-",
    "@,@": ",",
    "@.@": ".",
    "##AT##-##AT##": "-",
    "-LRB-": "(",
    "-RRB-": ")",
    "-LSB-": "[",
    "-RSB-": "]",
    "-LCB-": "{",
    "-RCB-": "}",
}
_TOKEN_ESCAPE = re.compile("|".join(map(re.escape, _TOKEN_ESCAPES)))

_STYLES = "a|b|i|u|s|g|em|strong|span|font|sub|sup|code|small|big|color|size|url"
_BREAKS = "br|hr|p|div|li|ul|ol|td|th|tr|table|h[1-6]|img"
BREAKING_TAG = re.compile(rf"</?(?:{_BREAKS})\b", re.IGNORECASE)
_STYLE_TAG = re.compile(rf"[<\[]/?(?:{_STYLES})\b", re.IGNORECASE)
_ATTRIBUTE = r"""[ \t]+[\w:-]+ ?= ?(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+)"""
_PATTERNS = {
    "tags": re.compile(
        rf"(?<!<)</?(?:[A-Za-z][A-Za-z0-9_:-]*|[0-9]{{1,2}})(?:{_ATTRIBUTE})* ?/?>"
        rf"|< (?:/ ?)?(?i:{_STYLES}|{_BREAKS})(?: /)? >"  # cut up by a tokenizer
        r"|<!--[^<>]*-->"
        r"|\x1b\[[0-9;]*m"  # a terminal's colours
        r"|\[/?(?:b|i|u|url|img|color|size|quote)(?:=[^\s\[\]]+)?\](?![a-z]+\b(?!\[/))"
        r"|\{\\[^{}]{1,40}\}"  # in subtitles
    ),
    "placeholders": re.compile(
        r"\{\{ ?[-$#/.]?[\w.|: -]{1,60}\}\}"
        r"|[$%#]?\{ ?[-$]?[A-Za-z0-9_][\w.-]*(?:[:!][^\s{}]{1,12})? ?\}"
        r"|\{ ?\w+, ?(?:plural|select|selectordinal|number|date|time)\b[^{}]*[{}]"
        r"|(?<=\}) ?(?:=\d+|zero|one|two|few|many|other) ?\{"
        r"|%\(\w+\)[-#0-9.]*[a-z]|%\d+\$[-#0-9.]*l{0,2}[a-zA-Z@]"
        r"|%[A-Z][A-Z_]{2,}\b%?|\$[A-Z][A-Z_]+\$"
        r"|(?<![\d%])%(?:\d?\.\d|0\d)?(?:l{0,2}[dui]|[sSf@])(?!\w)"
        r"|(?<![:\\])\\[nt](?=\s|$|[A-Z\\])"
    ),
}
_BETWEEN_SPACES = re.compile(r"[^ \t]+")
_PLACE = "\0"  # where markup stood, until it is known whether a gap is needed
_PLACES = re.compile(r"\0+")


def _character(name: str) -> str | None:
    """What an entity stands for; None if it is none."""
    if not name.startswith("#"):
        return html5.get(f"{name};")
    return unescape(f"&{name};")


def unescaped(text: str) -> str:
    """The text with its entities written out. A bare & stays."""
    return _ENTITY.sub(lambda match: _character(match[1]) or match[0], text)


def _emptied(markup: str) -> str:
    return _BETWEEN_SPACES.sub(_PLACE, markup)


def _without_escapes(sentence: str, counts: Counter[str]) -> str:
    def written_out(match: re.Match[str]) -> str:
        character = _character(match[1].replace(" ", ""))
        if character is None:
            return match[0]
        counts["escapes"] += 1
        is_visible = character.strip() and character.isprintable()
        return (character if is_visible else _PLACE) + _emptied(match[0])[1:]

    sentence = _ENTITY.sub(written_out, sentence)
    sentence = _SPACED_ENTITY.sub(written_out, sentence)
    sentence, found = _TOKEN_ESCAPE.subn(lambda match: _TOKEN_ESCAPES[match[0]], sentence)
    counts["escapes"] += found
    return sentence


def _replacement(match: re.Match[str]) -> str:
    """A style may begin inside a word. Any other markup parts what is on either side of it."""
    before = match.string[match.start() - 1 : match.start()]
    after = match.string[match.end() : match.end() + 1]
    is_in_word = before.isalpha() and after.isalpha() and " " not in match[0]
    return "" if is_in_word and _STYLE_TAG.match(match[0]) else _emptied(match[0])


def _gap(match: re.Match[str]) -> str:
    before = match.string[match.start() - 1 : match.start()]
    after = match.string[match.end() : match.end() + 1]
    stands_alone = not before.strip() and not after.strip()
    parts_words = bool(before.strip()) and after.isalnum() and before not in "([\"'“„«"
    return GAP if stands_alone or parts_words else ""


def _without_markup(sentence: str, counts: Counter[str]) -> str:
    cleaned = _without_escapes(sentence, counts)
    for kind, pattern in _PATTERNS.items():
        cleaned, found = pattern.subn(_replacement, cleaned)
        counts[kind] += found
    return sentence if cleaned == sentence else _PLACES.sub(_gap, cleaned)


def remove_markup(sentences: Sequence[str]) -> tuple[list[str], Counter[str]]:
    """The sentences without markup, and how much there was of each kind."""
    cleaned = list(sentences)
    counts: Counter[str] = Counter()
    for start in range(0, len(cleaned), _BLOCK):
        block = cleaned[start : start + _BLOCK]
        joined = "\n".join(block)
        found = [hint for sign, hint in _SIGNS.items() if sign in joined and hint.search(joined)]
        if not found:
            continue
        for index, sentence in enumerate(block, start):
            if any(hint.search(sentence) for hint in found):
                cleaned[index] = _without_markup(sentence, counts)
    return cleaned, +counts
