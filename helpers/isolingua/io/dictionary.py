"""Bilingual dictionaries: for each source word, the translations that count as right."""

import re
import warnings
from pathlib import Path

from isolingua.errors import InputError, InputWarning
from isolingua.io import tables
from isolingua.io.text import read_lines
from isolingua.text.dictionary import Dictionary
from isolingua.text.words import word_key

_HEADERS = (["source", "target"], ["src", "tgt"], ["word", "translation"])


def _spaced_fields(line: str) -> list[str]:
    """Two words, perhaps with a score after them. Anything longer can only be a phrase."""
    fields = line.split()
    if len(fields) > 2 and not re.fullmatch(r"[-+]?[\d.,]+(e-?\d+)?", fields[2]):
        return [" ".join(fields[:-1]), fields[-1]]
    return fields


def read_dictionary(path: str | Path, *, encoding: str | None = None) -> Dictionary:
    """Read one `word translation` pair a line, split by a tab or spaces, or a .csv file.

    Capitals, blank lines and further columns are ignored. Phrases cannot be scored word by word:
    they are left out, counted in `.phrases` and reported in a warning.
    """
    lines = read_lines(path, encoding)
    if lines and ".csv" in Path(str(path).lower()).suffixes:
        rows = tables.csv_rows(lines, str(path))
    else:
        rows = [
            (number, fields if len(fields) > 1 else _spaced_fields(fields[0]))
            for number, fields in tables.tsv_rows([line.strip() for line in lines])
        ]
    rows = [(number, fields) for number, fields in rows if any(map(str.strip, fields))]
    # A third word on every line is a column (a part of speech, say), not a phrase.
    if len(rows) > 1 and all(len(lines[n - 1].split()) == 3 for n, _ in rows):
        rows = [(n, f if "\t" in lines[n - 1] else " ".join(f).split()) for n, f in rows]
    if rows and [f.strip().lower() for f in rows[0][1][:2]] in _HEADERS:
        rows = rows[1:]

    entries: dict[str, set[str]] = {}
    phrases = []
    for number, fields in rows:
        pair = [word_key(field.strip()) for field in fields[:2]]
        if len(pair) < 2 or not all(pair):
            raise InputError(f"{path}, line {number}: needs a word and its translation")
        if any(len(side.split()) > 1 for side in pair):
            phrases.append(number)
        else:
            entries.setdefault(pair[0], set()).add(pair[1])
    if not entries:
        raise InputError(f"{path}: holds no pair of single words")
    if phrases:
        warnings.warn(
            f"{path}: skipped {len(phrases):,} phrases, the first on line {phrases[0]}",
            InputWarning,
            stacklevel=2,
        )
    return Dictionary({word: frozenset(right) for word, right in entries.items()}, len(phrases))
