"""Split off the ids or numbers that some files put before each sentence, and compare them."""

import re
from collections.abc import Sequence
from dataclasses import replace

from isolingua.errors import InputError, warn
from isolingua.io.content import TextLines

# An id before a tab, or the tag of the NAACL shared task: neither can be part of a sentence.
_ID_AND_TAB = re.compile(r" *(?P<id>[\w.:#-]{0,40}\d[\w.:#-]{0,40})\t(?P<text>.*)", re.DOTALL)
_NAACL_TAG = re.compile(r"<s snum=\"?(?P<id>\d+)\"?>(?P<text>.*)</s>\s*", re.DOTALL)
# A typed number can be, so it is dropped only if the numbers count the lines.
_NUMBER = re.compile(r" *[(\[]?(?P<id>\d{1,9})(?:[.):\]|,;]| +\|\|\||(?= ))(?P<text>.*)", re.DOTALL)
_MIN_NUMBERED_LINES = 3  # "1 cup" and "2 eggs" may count up by chance


def _match_every_line(pattern: re.Pattern[str], texts: Sequence[str]) -> list[re.Match[str] | None]:
    """Return each line's match, or an empty list unless all but the blank lines match."""
    matches = []
    for text in texts:
        match = pattern.fullmatch(text)
        if match is None and text.strip():
            return []
        matches.append(match)
    return matches if any(matches) else []


def _numbers_count_lines(matches: list[re.Match[str] | None]) -> bool:
    numbers = [int(match["id"]) for match in matches if match]
    if len(numbers) < _MIN_NUMBERED_LINES:
        return False
    return numbers[0] <= 1 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))


def split_ids(lines: TextLines) -> TextLines:
    """Move the ids out of the texts, if every line begins with one."""
    matches = _match_every_line(_ID_AND_TAB, lines.texts)
    matches = matches or _match_every_line(_NAACL_TAG, lines.texts)
    if not matches:
        matches = _match_every_line(_NUMBER, lines.texts)
        if not _numbers_count_lines(matches):
            return lines
        warn(f"{lines.name}: its lines are numbered; the numbers were dropped")
    texts = [match["text"].strip() if match else "" for match in matches]
    ids = [match["id"] if match else "" for match in matches]
    return replace(lines, texts=texts, ids=ids)


def join_catalogues(files: Sequence[TextLines]) -> Sequence[TextLines]:
    """Put catalogues in one order, with an empty text for each message that one of them lacks.

    Any other files stay as they are, and so do catalogues in which a message occurs twice.
    """
    catalogues = []
    for file in files:
        if not file.is_catalogue or file.ids is None or len(set(file.ids)) < len(file.ids):
            return files
        catalogues.append(dict(zip(file.ids, file.texts, strict=True)))
    ids = list(dict.fromkeys(message for catalogue in catalogues for message in catalogue))
    return [
        TextLines(file.name, [catalogue.get(message, "") for message in ids], ids)
        for file, catalogue in zip(files, catalogues, strict=True)
    ]


def require_same_ids(first: TextLines, second: TextLines) -> None:
    """Refuse two files that share ids, but give them in different orders."""
    if first.ids is None or second.ids is None:
        return
    shared_ids = set(first.ids) & set(second.ids)
    if not any(shared_ids):
        return
    for number, (first_id, second_id) in enumerate(zip(first.ids, second.ids, strict=False), 1):
        if first_id != second_id:
            raise InputError(
                f"{first.name}, sentence {number}: has the id {first_id!r}, but {second_id!r} in "
                f"{second.name}; put both files in the same order"
            )
