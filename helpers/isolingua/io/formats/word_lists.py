"""Word lists as people type them: split lines into fields, and fields into translations."""

import re
from collections.abc import Sequence

from isolingua.errors import InputError
from isolingua.io.content import FieldTable, Row, SelectedPairs, TextLines
from isolingua.io.formats.delimited import split_csv, split_tsv
from isolingua.io.tables import SAMPLE_ROWS
from isolingua.text.languages import language_of

_SAMPLE_LINES = 1000  # from which the separator is chosen
_ARROWS = r"\|\|\||::|<?[-=]{1,3}>|[→↔⇒]"
_SEPARATOR = re.compile(rf"{_ARROWS}| (?:[-=]{{1,3}}|[–—:|]) ")
_SEPARATOR_FIELD = re.compile(rf"{_ARROWS}|[-=–—:|]")
# These separate the two sides only in a file where most lines have them.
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

# The marks between alternative translations, with their Arabic and Chinese equivalents.
_LIST_MARKS = {
    ";": re.compile(r"[;；؛|]"),
    ",": re.compile(r"(?<!\d),|,(?!\d)|[،、，]"),
    "/": re.compile(r"(?<![\d:/])/(?!/)"),
}
_ANY_LIST_MARK = re.compile(r"[;；؛|,،、，/]")
_MAX_ALTERNATIVE_WORDS = 3  # with more words between its commas, a field is a clause and no list


def _is_annotation(field: str) -> bool:
    """Tell whether a field is a score or a part of speech."""
    return bool(_SCORE.fullmatch(field) or _PART_OF_SPEECH.fullmatch(field))


def _split_at_spaces(line: str) -> list[str] | None:
    """Split a line that has only spaces between its sides. Return None if that is ambiguous."""
    words = line.split()
    if len(words) <= 2 or _SCORE.fullmatch(words[2]) or all(map(_is_annotation, words[2:])):
        return words
    if all(word.endswith((",", ";")) for word in words[1:-1]):  # house Haus, Heim
        return [words[0], " ".join(words[1:])]
    if len(words) <= 4 and _ARTICLE.fullmatch(words[-2]):  # house das Haus; the house das Haus
        starts_with_article = bool(_ARTICLE.fullmatch(words[0]))
        if starts_with_article == (len(words) == 4):
            return [" ".join(words[:-2]), " ".join(words[-2:])]
    return None


def _is_comma_separated(lines: Sequence[str]) -> bool:
    """Tell whether most lines have a comma or a semicolon before their first space."""
    first_words = [line.split()[0] for line in lines if "\t" not in line]
    return sum("," in word or ";" in word for word in first_words) > len(lines) / 2


def _choose_separator(lines: Sequence[str]) -> re.Pattern[str]:
    for separator in (_SEPARATOR, *_WEAK_SEPARATORS):
        if sum(bool(separator.search(line)) for line in lines) > len(lines) / 2:
            return separator
    return _SEPARATOR


def _blank_if_comment(line: str) -> str:
    return "" if "\t" not in line and _COMMENT.fullmatch(line) else line


def _split_tabless_line(
    line: str, separator: re.Pattern[str], has_chosen_columns: bool
) -> list[str] | None:
    """Split at the separator, or else at spaces. Return None if that is ambiguous."""
    if line.count(" ") == 1 and line.replace(" ", "").isalpha():  # as most lines are
        return line.split()
    for pattern in (separator, _SEPARATOR):
        fields = pattern.split(line)
        if len(fields) < 2 or not fields[0]:
            continue
        # In "cat  Katze 0.9", the wide space is no more than a space.
        if pattern is not _WIDE_SPACE or not _is_annotation(fields[1].rpartition(" ")[2]):
            return [field.strip() for field in fields]
    return line.split() if has_chosen_columns else _split_at_spaces(line)


def _unquote_cells(fields: list[str]) -> list[str]:
    """Remove the quotes that a spreadsheet puts around a cell with a comma or a tab."""
    line = "\t".join(fields)
    if '"' not in line or not _QUOTED_CELLS.fullmatch(line):
        return fields
    return [cell.strip('"') for cell in re.findall(rf"({_CELL})\t", f"{line}\t")]


def split_word_list(content: TextLines, has_chosen_columns: bool) -> tuple[FieldTable, list[int]]:
    """Return the list as a table, and the numbers of the lines whose sides cannot be told apart."""
    lines = [_blank_if_comment(line.strip(" ")) for line in content.texts]
    sample = [line for line in lines[:_SAMPLE_LINES] if line.strip()]
    if content.suffix == ".csv" or _is_comma_separated(sample):
        return FieldTable(content.name, split_csv(lines, content.name)), []
    separator = _choose_separator(sample)
    # Typists line the translations up with as many tabs as it takes.
    has_two_columns = all(len(re.split(r"\t+", line.strip())) <= 2 for line in sample)
    may_merge_tabs = has_two_columns and not has_chosen_columns
    rows: list[Row] = []
    ambiguous_lines = []
    for number, fields in split_tsv(lines):
        fields = _unquote_cells(fields)
        filled = [field.strip() for field in fields if field.strip()]
        if len(fields) == 1 and filled:
            split_fields = _split_tabless_line(filled[0], separator, has_chosen_columns)
            if split_fields is None:
                ambiguous_lines.append(number)
                continue
            fields = split_fields
        elif len(filled) > 2 and _SEPARATOR_FIELD.fullmatch(filled[1]):
            fields = [filled[0], *filled[2:]]
        elif may_merge_tabs and len(filled) == 2:
            fields = filled
        rows.append((number, fields))
    return FieldTable(content.name, rows), ambiguous_lines


def require_words(pairs: SelectedPairs, name: str) -> None:
    """Refuse a side that holds the entries' parts of speech, or their languages."""
    is_constant = len(set(pairs.source)) == len(set(pairs.target)) == 1
    for side in (pairs.source, pairs.target):
        sample = [text for text in side[:SAMPLE_ROWS] if text]
        if len(sample) < 2:
            continue
        tag_count = sum(bool(_PART_OF_SPEECH.fullmatch(text)) for text in sample)
        if tag_count > len(sample) / 2 and max(map(len, sample)) > 1:
            kind = "parts of speech"
        elif is_constant and language_of(sample[0]):
            kind = "languages"
        else:
            continue
        raise InputError(
            f"{name}: a column holds {kind} ({sample[-1]!r}), not words; choose others with the "
            "`columns` option"
        )


def _split_at_mark(text: str, mark: str, other_side: str) -> list[str]:
    """Split a text at one kind of mark, if the parts look like alternatives."""
    parts = [part.strip() for part in _LIST_MARKS[mark].split(text) if part.strip()]
    if len(parts) < 2:
        return [text]
    most_words = max(len(part.split()) for part in parts)
    if mark == "/":  # but not km/h, Lehrer/-in or "Arzt/Ärztin im Dienst"
        has_single_letter = any(len(part) == 1 and part.isascii() for part in parts)
        has_ending = any(part.startswith("-") for part in parts)
        is_list = " / " in text or not (has_single_letter or has_ending or most_words > 1)
    else:
        is_short = most_words <= _MAX_ALTERNATIVE_WORDS and len(other_side.split()) <= 2
        is_list = mark == ";" or is_short
    return parts if is_list else [text]


def split_alternatives(field: str, other_side: str) -> list[str]:
    """Split a list such as "Haus, Heim". A comma or slash on both sides belongs to the term."""
    terms = [field]
    if not _ANY_LIST_MARK.search(field):
        return terms
    for mark, pattern in _LIST_MARKS.items():
        if mark == ";" or not pattern.search(other_side):
            terms = [part for term in terms for part in _split_at_mark(term, mark, other_side)]
    return terms
