"""Remove the marks of menu keys from a program's messages: _Print, Se&ttings, ~Open and 打印(_P).

The same characters belong to R&D, file_name and giáo_viên. So they are taken for marks only in a
corpus that plainly uses them so, and then one to a message.
"""

from collections.abc import Container, Sequence

import regex

from isolingua.text.markup import GAP
from isolingua.text.words import TokenizedSentence

MIN_MARKED_SHARE = 0.01  # of the pairs; a program with menus has keys in about a tenth
MIN_MARKED_PAIRS = 2

# A word with one mark, before a letter or as in _1. It is no part of a placeholder or an entity.
_MARKED_WORD = regex.compile(
    r"(?<![\w&~%{$\\]|%\()(?P<head>[\p{L}\p{M}]*)(?P<mark>[_&~])"
    r"(?P<tail>(?:\p{L}|(?<=^_)\d)[\p{L}\p{M}\d]*+)(?![_&~;=}])"
)
# Languages in other scripts add the key after the text.
_ADDED_KEY = regex.compile(r"[(（](?P<mark>[_&~])[A-Za-z0-9][)）]")


def _find_source_key(source: str, target: str) -> regex.Match[str] | None:
    """Return the source's word that has the mark of a key, and is not a name such as file_name."""
    for word in _MARKED_WORD.finditer(source):
        if not word["head"]:
            return word
        if word["tail"][0].isupper():  # R&D, MAX_SIZE
            continue
        # A label begins with a capital, and a translator moves its key but copies a name.
        is_moved = word["mark"] in target and word[0] not in target
        if word["head"].istitle() or (is_moved and not source[0].islower()):
            return word
    return None


def _is_plain_key(key: regex.Match[str], target: str) -> bool:
    """Tell whether a key can be little else. Some languages, such as Arabic, leave theirs out."""
    if key.string.count(key["mark"]) > 1 or key[0] in target:
        return False
    if key["mark"] in target:
        return not key["head"] or key["head"].istitle()
    return key["tail"][0].isupper()


def _find_target_key(
    target: str, source: str, marks: set[str], names: set[str]
) -> regex.Match[str] | None:
    """Return the target's key. A word in `names` or in the source has none inside it."""
    added = _ADDED_KEY.search(target)
    if added and added["mark"] in marks:
        return added
    words = [word for word in _MARKED_WORD.finditer(target) if word["mark"] in marks]
    initial = [word for word in words if not word["head"]]
    inner = [word for word in words if word[0].lower() not in names and word[0] not in source]
    if initial:
        return initial[0]
    return inner[0] if len(inner) == 1 else None


def _without_key(text: str, key: regex.Match[str] | None) -> str:
    """Remove a key's mark, and leave every word at its position."""
    if key is None:
        return text
    if key.re is _MARKED_WORD:
        return text[: key.start("mark")] + text[key.end("mark") :]
    before = text[: key.start()]
    after = text[key.end() :]
    stands_alone = not before[-1:].strip() and not after[:1].strip()
    return before + (GAP if stands_alone else "") + after


def _find_names(target: list[str], keyed_pairs: Container[int]) -> set[str]:
    """Find words such as giáo_viên, which keep their mark even where the source has no key."""
    unkeyed = " ".join(
        text for index, text in enumerate(target) if index not in keyed_pairs
    ).lower()
    plain_words = set(regex.findall(r"\w+", " ".join(target).lower()))
    marked_words = _MARKED_WORD.finditer(unkeyed)
    return {word[0] for word in marked_words if word["head"] + word["tail"] not in plain_words}


def _has_mark(text: str) -> bool:
    return "_" in text or "&" in text or "~" in text


def remove_menu_keys(
    source: Sequence[str], target: Sequence[str]
) -> tuple[list[str], list[str], int]:
    """Return both sides without the marks of menu keys, and the number of those."""
    source = list(source)
    target = list(target)
    marked = [index for index, text in enumerate(source) if _has_mark(text)]
    found = {index: _find_source_key(source[index], target[index]) for index in marked}
    plain_marks = [
        key["mark"] for index, key in found.items() if key and _is_plain_key(key, target[index])
    ]
    least = max(min(MIN_MARKED_PAIRS, len(source)), MIN_MARKED_SHARE * len(source))
    if len(plain_marks) < least or TokenizedSentence in map(type, source + target):
        return source, target, 0
    used_marks = set(plain_marks)
    keys = {index: key for index, key in found.items() if key and key["mark"] in used_marks}
    names = _find_names(target, keys)
    count = 0
    for index in range(len(source)):
        source_key = keys.get(index)
        marks = {source_key["mark"]} if source_key else used_marks
        source[index] = _without_key(source[index], source_key)
        target_key = _find_target_key(target[index], source[index], marks, names)
        target[index] = _without_key(target[index], target_key)
        count += bool(source_key) + bool(target_key)
    return source, target, count
