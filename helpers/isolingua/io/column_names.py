"""Parse the names of columns: which hold text, of which side, and in which language."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from isolingua.errors import InputError
from isolingua.text.languages import label_is_short, language_of, language_tag, matching_label


def _word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_ROLE_WORDS = {
    "source": _word_set("source src original input msgid quelle quelltext ausgangstext origine"),
    "target": _word_set(
        "target tgt trg translation translations translated output reference msgstr gloss meaning "
        "equivalent ziel zieltext übersetzung traduction traducción cible vertaling"
    ),
    # A column of words is the source only where no other column is.
    "word": _word_set("word words term terms headword lemma entry wort begriff mot terme"),
}
_LANGUAGE_WORDS = _word_set("lang language locale")
_TEXT_WORDS = _word_set("text texts sentence sentences string segment phrase content line")
_GENERIC_WORDS = _TEXT_WORDS.union(_LANGUAGE_WORDS, *_ROLE_WORDS.values())
_METADATA_WORDS = _word_set(
    "id nr number index key uid url note notes comment comments description definition context "
    "pos speech score confidence probability rank count frequency freq links domain category "
    "status date author title label example unnamed"
)
# These name a column of row numbers, but are also the codes of Indonesian and Norwegian.
_NUMBER_OR_LANGUAGE = ("id", "no")
_WORD_BOUNDARY = re.compile(r"(?<=[a-z])(?=[A-Z])|[\W_]+|\d+")
_ID = re.compile(r"\S*\d\S*")


@dataclass(frozen=True)
class ColumnName:
    """What a column's name says about it."""

    holds: Literal["text", "language codes", "metadata"]
    role: str | None = None  # a key of _ROLE_WORDS
    language: str | None = None  # the label as it is written


ParsedNames = Sequence[ColumnName | None]  # None for each name that is not understood


def _parse_name(name: str) -> ColumnName | None:
    if name in ("#", "No."):
        return ColumnName("metadata")
    if not label_is_short(name) or name.endswith((".", "!", "?")):
        return None
    words = [word.lower() for word in _WORD_BOUNDARY.split(name) if word]
    if not words:
        return None
    roles = [role for role, known in _ROLE_WORDS.items() if not known.isdisjoint(words)]
    role = roles[0] if roles else None
    other_words = [word for word in words if word not in _GENERIC_WORDS]
    if not other_words:
        return ColumnName("text" if _LANGUAGE_WORDS.isdisjoint(words) else "language codes", role)
    may_be_indonesian = name.lower() == "id" or name.lower().startswith("translation.")
    if not may_be_indonesian and not _METADATA_WORDS.isdisjoint(other_words):
        return ColumnName("metadata")
    labels = [name] if other_words == words else ["-".join(other_words), " ".join(other_words)]
    for label in labels:
        if language_of(label):
            return ColumnName("text", role, label)
    return None


def parse_names(names: Sequence[str], body: Sequence[Sequence[str]] = ()) -> ParsedNames:
    """Parse each name. Some rows of the table's `body` settle a name with two meanings."""
    parsed_names = []
    for index, name in enumerate(names):
        parsed = _parse_name(name.strip())
        values = [row[index].strip() for row in body if index < len(row) and row[index].strip()]
        holds_ids = bool(values) and all(_ID.fullmatch(value) for value in values)
        if name.strip().lower() in _NUMBER_OR_LANGUAGE and holds_ids:
            parsed = ColumnName("metadata")
        elif parsed and parsed.holds == "language codes" and not all(map(language_of, values)):
            parsed = replace(parsed, holds="text")  # as under "Source language"
        parsed_names.append(parsed)
    return parsed_names


def select_text_columns(names: ParsedNames) -> dict[int, ColumnName]:
    """Return the names of the columns that hold text, by their index."""
    return {index: name for index, name in enumerate(names) if name and name.holds == "text"}


def column_language(names: ParsedNames, index: int) -> str | None:
    """Return the label of a column's language, if its name gives one."""
    name = select_text_columns(names).get(index)
    return name.language if name else None


def column_tags(names: ParsedNames, indices: Sequence[int]) -> tuple[str, str] | None:
    """Return the tags of two columns' languages, if their names give both."""
    source, target = [column_language(names, index) for index in indices]
    return (language_tag(source), language_tag(target)) if source and target else None


def find_language_column(names: ParsedNames, language: str, where: str) -> int | None:
    """Return the index of the column in a language, if there is one."""
    columns = select_text_columns(names)
    labels = {index: name.language for index, name in columns.items() if name.language}
    label = matching_label(language, labels.values(), where)
    indices = [index for index in labels if labels[index] == label]
    if len(indices) > 1:
        raise InputError(f"{where}: several columns are in {label}; choose with `columns`")
    return indices[0] if indices else None


def match_by_language(
    names: ParsedNames, languages: tuple[str, str] | None, where: str
) -> tuple[int, int] | None:
    """Return the columns in the two languages, if each has one."""
    if languages is None:
        return None
    source = find_language_column(names, languages[0], where)
    target = find_language_column(names, languages[1], where)
    if source is None or target is None or source == target:
        return None
    return source, target


def _select_role(columns: dict[int, ColumnName], role: str) -> list[int]:
    return [index for index, name in columns.items() if name.role == role]


def match_by_role(names: ParsedNames) -> tuple[int, int] | None:
    """Return the source and target columns, if the names leave no choice."""
    columns = select_text_columns(names)
    if len(columns) > 2:
        columns = {
            index: name
            for index, name in columns.items()
            if (name.language or "").lower() not in _NUMBER_OR_LANGUAGE
        }
    sources = _select_role(columns, "source") or _select_role(columns, "word")
    targets = _select_role(columns, "target")
    if len(sources) == 1 and len(targets) == 1:
        return sources[0], targets[0]
    if len(columns) != 2:
        return None
    first, second = columns
    if targets == [first] or sources == [second]:
        return second, first
    return first, second


def put_english_first(indices: tuple[int, int], names: ParsedNames) -> tuple[int, int]:
    """Make the English column the source, unless the names give the two different roles."""
    first, second = indices
    columns = select_text_columns(names)
    if first not in columns or second not in columns or columns[first].role != columns[second].role:
        return indices
    return (second, first) if language_of(columns[second].language) == "en" else indices


def order_by_language(
    indices: tuple[int, int], names: ParsedNames, languages: tuple[str, str], where: str
) -> tuple[int, int]:
    """Put two columns in the order of `languages`. Refuse names that contradict them."""
    labels = [column_language(names, index) for index in indices]

    def labels_agree(order: Sequence[str]) -> bool:
        return all(
            label is None or matching_label(language, [label], where)
            for label, language in zip(labels, order, strict=True)
        )

    if labels_agree(languages):
        return indices
    if labels_agree(languages[::-1]):
        return indices[1], indices[0]
    raise InputError(
        f"{where}: the header names {' and '.join(filter(None, labels))}, not "
        f"{' and '.join(languages)}; correct `languages`, or set `columns` or `header`"
    )


def find_code_columns(names: ParsedNames) -> tuple[int, int] | None:
    """Return the columns that give each row's two languages, such as sourceLang and targetLang."""
    indices = {
        name.role: index
        for index, name in enumerate(names)
        if name and name.holds == "language codes"
    }
    if "source" in indices and "target" in indices:
        return indices["source"], indices["target"]
    return None
