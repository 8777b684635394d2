"""The numbers or ids that some files put before each sentence."""

import re
from collections.abc import Sequence

from isolingua.errors import InputError, warn
from isolingua.io.content import Lines

# An id before a tab, or the tag of the NAACL shared task: neither can be part of a sentence.
_ID = re.compile(r" *(?P<id>[\w.:#-]{0,40}\d[\w.:#-]{0,40})\t(?P<text>.*)", re.DOTALL)
_TAGGED = re.compile(r"<s snum=\"?(?P<id>\d+)\"?>(?P<text>.*)</s>\s*", re.DOTALL)
_NUMBER = re.compile(r" *[(\[]?(?P<id>\d{1,9})(?:[.):\]|,;]| +\|\|\||(?= ))(?P<text>.*)", re.DOTALL)
_FEWEST_COUNTED = 3


def _matches(pattern: re.Pattern[str], texts: Sequence[str]) -> list[re.Match[str] | None]:
    """A match for each line that is not blank; or an empty list, if one of them has none."""
    matches = []
    for text in texts:
        match = pattern.fullmatch(text)
        if match is None and text.strip():
            return []
        matches.append(match)
    return matches if any(matches) else []


def _count_up(matches: list[re.Match[str] | None]) -> bool:
    numbers = [int(match["id"]) for match in matches if match]
    if len(numbers) < _FEWEST_COUNTED:
        return False
    return numbers[0] <= 1 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))


def without_numbers(texts: list[str], name: str) -> Lines:
    """The lines without the id that every one of them begins with, if they do."""
    matches = _matches(_ID, texts) or _matches(_TAGGED, texts)
    if not matches:
        matches = _matches(_NUMBER, texts)
        if not _count_up(matches):
            return Lines(texts)
        warn(f"{name}: its lines are numbered; the numbers were dropped")
    sentences = [match["text"].strip() if match else "" for match in matches]
    ids = [match["id"] if match else "" for match in matches]
    return Lines(sentences, ids)


def require_same_ids(source: Lines, target: Lines, source_name: str, target_name: str) -> None:
    """Two files that share ids must give them in the same order."""
    if source.ids is None or target.ids is None:
        return
    if not set(source.ids) & set(target.ids) - {""}:
        return
    for number, ids in enumerate(zip(source.ids, target.ids, strict=False), start=1):
        if ids[0] != ids[1]:
            raise InputError(
                f"{source_name}, sentence {number}: has the id {ids[0]!r}, but {ids[1]!r} in "
                f"{target_name}; put both files in the same order"
            )
