"""The fields of a word list that was typed, and the translations within one field."""

import re
from collections.abc import Sequence

from isolingua.errors import InputError
from isolingua.io.content import Options, Pairs, Row, Table
from isolingua.io.delimited import csv_rows, tsv_rows
from isolingua.text.languages import language_of

_ARROWS = r"\|\|\||::|<?[-=]{1,3}>|[→↔⇒]"
_SEPARATOR = re.compile(rf"{_ARROWS}| (?:[-=]{{1,3}}|[–—:|]) ")
_LONE_SEPARATOR = re.compile(rf"{_ARROWS}|[-=–—:|]")
# These part the two sides only in a file where most lines have them.
_WIDE_SPACE = re.compile(" {2,}")
_WEAK_SEPARATORS = [re.compile("="), re.compile(":"), re.compile(r"\|"), _WIDE_SPACE]
_SCORE = re.compile(r"[-+]?[\d.,]+(?:e[-+]?\d+)?%?", re.IGNORECASE)
_PART_OF_SPEECH = re.compile(
    r"[(\[]?(?:[nvmf]|n[mft]|v[tib]|noun|verb|adj|adv|adjective|adverb|prep|preposition|pron"
    r"|pronoun|conj|det|num|propn|adp|intj|subst|substantiv|nomen|adjektiv|nn[sp]?|jj|rb|pl)"
    r"\.?[)\]]?",
    re.IGNORECASE,
)
_ARTICLE = re.compile(r"the|an?|to|der|die|das|eine?|het|een|l[aeo]s?|el|il|une?", re.IGNORECASE)
_CELL = r'(?:"(?=[^"]*[,;\t])[^"\r]*"|[^"\t\r]*)'
_QUOTED_CELLS = re.compile(rf"{_CELL}(?:\t{_CELL})+")
_COMMENT = re.compile(r"(?:#+|//) +\w.*|#+\w\S* \S+ .*|#+")
_LIST_MARKS = {
    ";": re.compile(r"[;；؛|]"),
    ",": re.compile(r"(?<!\d),|,(?!\d)|[،、，]"),
    "/": re.compile(r"(?<![\d:/])/(?!/)"),
}
_ANY_LIST_MARK = re.compile(r"[;；؛|,،、，/]")
_LONGEST_LISTED = 3  # words in one translation of a list


def _is_remark(field: str) -> bool:
    return bool(_SCORE.fullmatch(field) or _PART_OF_SPEECH.fullmatch(field))


def _spaced_fields(line: str) -> list[str] | None:
    """Two words, perhaps with a score or a part of speech. None if the sides cannot be told."""
    words = line.split()
    if len(words) <= 2 or _SCORE.fullmatch(words[2]) or all(map(_is_remark, words[2:])):
        return words
    if all(word.endswith((",", ";")) for word in words[1:-1]):
        return [words[0], " ".join(words[1:])]
    if len(words) <= 4 and _ARTICLE.fullmatch(words[-2]):
        starts_with_article = bool(_ARTICLE.fullmatch(words[0]))
        if starts_with_article == (len(words) == 4):
            return [" ".join(words[:-2]), " ".join(words[-2:])]
    return None


def _is_comma_separated(lines: Sequence[str]) -> bool:
    """Whether most lines have a comma or a semicolon before their first space."""
    first_words = [line.split()[0] for line in lines if "\t" not in line]
    return sum("," in word or ";" in word for word in first_words) > len(lines) / 2


def _usual_separator(lines: Sequence[str]) -> re.Pattern[str]:
    for separator in (_SEPARATOR, *_WEAK_SEPARATORS):
        if sum(bool(separator.search(line)) for line in lines) > len(lines) / 2:
            return separator
    return _SEPARATOR


def _without_comments(lines: Sequence[str]) -> list[str]:
    return ["" if "\t" not in line and _COMMENT.fullmatch(line) else line for line in lines]


def _typed_fields(line: str, separator: re.Pattern[str], options: Options) -> list[str] | None:
    if line.count(" ") == 1 and line.replace(" ", "").isalpha():  # as most lines are
        return line.split()
    for pattern in (separator, _SEPARATOR):
        fields = pattern.split(line)
        if len(fields) < 2 or not fields[0]:
            continue
        # In "cat  Katze 0.9", the wide space is no more than a space.
        if pattern is not _WIDE_SPACE or not _is_remark(fields[1].rpartition(" ")[2]):
            return [field.strip() for field in fields]
    return line.split() if options.columns is not None else _spaced_fields(line)


def _without_quotes(fields: list[str]) -> list[str]:
    """A spreadsheet puts quotes around a cell that holds a comma or a tab."""
    line = "\t".join(fields)
    if '"' not in line or not _QUOTED_CELLS.fullmatch(line):
        return fields
    return [cell.strip('"') for cell in re.findall(rf"({_CELL})\t", f"{line}\t")]


def word_table(
    lines: Sequence[str], name: str, suffix: str, options: Options
) -> tuple[Table, list[int]]:
    """The rows, and the numbers of the lines of several words whose two sides cannot be told."""
    lines = _without_comments([line.strip(" ") for line in lines])
    sample = [line for line in lines[:1000] if line.strip()]
    if suffix == ".csv" or _is_comma_separated(sample):
        return Table(csv_rows(lines, name)), []
    separator = _usual_separator(sample)
    rows: list[Row] = []
    unsplit = []
    is_lined_up = options.columns is None and all(
        len(re.split(r"\t+", line.strip())) <= 2 for line in sample
    )
    for number, fields in tsv_rows(lines):
        fields = _without_quotes(fields)
        filled = [field.strip() for field in fields if field.strip()]
        if len(fields) == 1 and filled:
            typed = _typed_fields(filled[0], separator, options)
            if typed is None:
                unsplit.append(number)
                continue
            fields = typed
        elif len(filled) > 2 and _LONE_SEPARATOR.fullmatch(filled[1]):
            fields = [filled[0], *filled[2:]]
        elif is_lined_up and len(filled) == 2:  # with as many tabs as it takes
            fields = filled
        rows.append((number, fields))
    return Table(rows), unsplit


def require_words(pairs: Pairs, name: str) -> None:
    """Refuse a side that holds the parts of speech or the languages of the entries."""
    for side in (pairs.source, pairs.target):
        sample = [text for text in side[:200] if text]
        tags = sum(bool(_PART_OF_SPEECH.fullmatch(text)) for text in sample)
        is_constant = len(sample) > 1 and len(set(pairs.source)) + len(set(pairs.target)) == 2
        if len(sample) > 1 and tags > len(sample) / 2 and max(map(len, sample)) > 1:
            kind = "parts of speech"
        elif is_constant and language_of(sample[0]):
            kind = "languages"
        else:
            continue
        raise InputError(
            f"{name}: a column holds {kind} ({sample[-1]!r}), not words; choose others with the "
            "`columns` option"
        )


def alternatives(field: str, other_side: str) -> list[str]:
    """The words of a list such as "Haus, Heim". A mark that both sides have belongs to the term."""
    if not _ANY_LIST_MARK.search(field):
        return [field]
    found = [field]
    for mark, pattern in _LIST_MARKS.items():
        if mark != ";" and pattern.search(other_side):
            continue
        found = [part for text in found for part in _listed(text, mark, other_side)]
    return found


def _listed(text: str, mark: str, other_side: str) -> list[str]:
    parts = [part.strip() for part in _LIST_MARKS[mark].split(text) if part.strip()]
    if len(parts) < 2:
        return [text]
    longest = max(len(part.split()) for part in parts)
    if mark == "/":  # not km/h, and not "Arzt/Ärztin im Dienst"
        has_letter = any(len(part) == 1 and part.isascii() for part in parts)
        has_ending = any(part.startswith("-") for part in parts)
        is_list = " / " in text or not (has_letter or has_ending or longest > 1)
    else:
        is_short = longest <= _LONGEST_LISTED and len(other_side.split()) <= 2
        is_list = mark == ";" or is_short
    return parts if is_list else [text]
