"""Remove tags, placeholders and escapes from sentences without moving their words.

Other aligners count the words between spaces, so their number must not change. Where markup was
all that stood between two spaces, a zero-width space holds its place. No tokenizer but `spaces`
takes that for a word, and it has no letter, so it never gets a vector or an entry.
"""

import re
from collections import Counter
from collections.abc import Sequence
from html import unescape
from html.entities import html5

import regex

from isolingua.text.words import TokenizedSentence

GAP = "\u200b"
# A quick filter, since most text has no markup. All markup holds one of these characters, and
# matches its pattern. A block of lines is searched for the character first, which is far quicker.
_HINTS = {
    "<": re.compile("<"),
    "{": re.compile("{"),
    "&": re.compile(r"& ?(?:#|\w+ ?;)"),
    "%": re.compile(r"%(?:[\w(@]|\.\d)"),
    "$": re.compile(r"\$[A-Z]"),
    "[": re.compile(r"\[(?:/|[biu]\]|url|img|color|size|quote|[0-9;]*m)"),
    "@": re.compile(r"@[-,.]@|@@ "),
    "#": re.compile(r"##\w"),
    "▁": re.compile("▁"),
    "B": re.compile(r"B-(?<=-[LR][RSC]B-)"),
    "\\": re.compile(r"\\[nt]"),
}
_BLOCK = 64  # lines that are filtered at a time

_ENTITY = re.compile(r"&(?:amp;)*(#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});")
# An entity that a tokenizer has cut up.
_SPACED_ENTITY = re.compile(r"& ?(amp|quot|apos|lt|gt|nbsp|# ?[0-9]{2,5}) ;")
# What Moses, the WMT data of Stanford and the Penn Treebank write for punctuation.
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
# A word in pieces, as subword-nmt, WordPiece and SentencePiece write it.
_PIECES = re.compile(
    r"(?<![^ \t])(?:(?:[^ \t]*[^ \t@]@@ )+[^ \t]+|[^ \t]+(?: ##(?!AT##)\w+)+"
    r"|▁(?![▁-█])[^ \t]*(?: [^ \t▁]+(?![^ \t]))*)"
)
_PIECE_JOINT = re.compile(r"@@ | ##| |^▁")
# Invisible characters that leave a word whole. The joiners spell Persian and Indic words.
_INVISIBLE = "\u00ad\u200e\u200f\u2060\ufeff"
_JOINERS = "\u200c\u200d"

# Tags that may stand inside a word, and tags that always part two words.
_STYLES = "a|b|i|u|s|g|em|strong|span|font|sub|sup|code|small|big|color|size|url|wbr"
_BREAKS = "br|hr|p|div|li|ul|ol|td|th|tr|table|h[1-6]|img"
BREAKING_TAG = re.compile(rf"</?(?:{_BREAKS})\b", re.IGNORECASE)
STYLE_TAG = re.compile(rf"[<\[]/?(?:{_STYLES})\b", re.IGNORECASE)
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
_WORD_CHARACTER = regex.compile(r"[\p{L}\p{M}\p{N}]")
_BETWEEN_SPACES = re.compile(r"[^ \t]+")
_MARKER = "\0"  # where markup stood, until it is known whether a gap is needed
_SOFT_MARKER = "\ufffe"  # the same, for markup that may stand inside a word
_MARKERS = re.compile(r"[\0\ufffe]+")


def _decode_entity(name: str) -> str | None:
    """Return the character that an HTML entity stands for, or None if there is no such entity."""
    if not name.startswith("#"):
        return html5.get(f"{name};")
    return unescape(f"&{name};")


def unescape_entities(text: str) -> str:
    """Replace HTML entities by their characters. A bare & stays."""
    return _ENTITY.sub(lambda match: _decode_entity(match[1]) or match[0], text)


def _blank_out(markup: str, marker: str = _MARKER) -> str:
    """Replace markup by markers, keeping its spaces so that later words keep their positions."""
    return _BETWEEN_SPACES.sub(marker, markup)


def _join_pieces(match: re.Match[str]) -> str:
    """Join a word's pieces, and put a marker in the position of each but the first."""
    word = _PIECE_JOINT.sub("", match[0]) or _MARKER
    return word + f" {_MARKER}" * match[0].count(" ")


def _replace_escapes(sentence: str, counts: Counter[str]) -> str:
    """Replace entities and tokenizers' escapes by their characters, and count them."""

    def replace_entity(match: re.Match[str]) -> str:
        character = _decode_entity(match[1].replace(" ", ""))
        if character is None:
            return match[0]
        counts["escapes"] += 1
        if character in _INVISIBLE:
            character = _SOFT_MARKER
        elif character not in _JOINERS and not (character.strip() and character.isprintable()):
            character = _MARKER
        return character + _blank_out(match[0])[1:]

    sentence, found = _PIECES.subn(_join_pieces, sentence)
    counts["subword marks"] += found
    sentence = _ENTITY.sub(replace_entity, sentence)
    sentence = _SPACED_ENTITY.sub(replace_entity, sentence)
    sentence, found = _TOKEN_ESCAPE.subn(lambda match: _TOKEN_ESCAPES[match[0]], sentence)
    counts["escapes"] += found
    return sentence


def _replace_markup(match: re.Match[str]) -> str:
    return _blank_out(match[0], _SOFT_MARKER if STYLE_TAG.match(match[0]) else _MARKER)


def _resolve_marker(match: re.Match[str]) -> str:
    """Return a `GAP` where markup was a word of its own or parted two words, or else nothing."""
    before = match.string[match.start() - 1 : match.start()]
    after = match.string[match.end() : match.end() + 1]
    stands_alone = not before.strip() and not after.strip()
    is_in_word = _WORD_CHARACTER.match(before) and _MARKER not in match[0]
    follows_word = bool(before.strip()) and before not in "([\"'“„«"
    parts_words = follows_word and after.isalnum() and not is_in_word
    return GAP if stands_alone or parts_words else ""


def _clean_sentence(sentence: str, counts: Counter[str]) -> str:
    if isinstance(sentence, TokenizedSentence):
        return TokenizedSentence([_clean_sentence(token, counts) for token in sentence.tokens])
    cleaned = _replace_escapes(sentence, counts)
    for kind, pattern in _PATTERNS.items():
        cleaned, found = pattern.subn(_replace_markup, cleaned)
        counts[kind] += found
    return sentence if cleaned == sentence else _MARKERS.sub(_resolve_marker, cleaned)


def remove_markup(sentences: Sequence[str]) -> tuple[list[str], Counter[str]]:
    """Return the sentences without markup, and the counts of tags, placeholders and escapes."""
    cleaned = list(sentences)
    counts: Counter[str] = Counter()
    for start in range(0, len(cleaned), _BLOCK):
        block = cleaned[start : start + _BLOCK]
        joined = "\n".join(block)
        found = [hint for sign, hint in _HINTS.items() if sign in joined and hint.search(joined)]
        if not found:
            continue
        for index, sentence in enumerate(block, start):
            if any(hint.search(sentence) for hint in found):
                cleaned[index] = _clean_sentence(sentence, counts)
    return cleaned, +counts
