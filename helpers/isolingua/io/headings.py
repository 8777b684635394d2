"""What the names of a table's columns say: which hold text, of which side, in which language."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from isolingua.errors import InputError
from isolingua.text.languages import label_is_short, language_of, matching_label


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_ROLES = {
    "source": _words("source src original input msgid quelle quelltext ausgangstext origine"),
    "target": _words(
        "target tgt trg translation translations translated output reference msgstr gloss meaning "
        "equivalent ziel zieltext übersetzung traduction traducción cible vertaling"
    ),
    # A word is the source only where no other column is.
    "word": _words("word words term terms headword lemma entry wort begriff mot terme"),
}
_LANGUAGE_WORDS = _words("lang language locale")
_TEXT_WORDS = _words("text texts sentence sentences string segment phrase content line")
_OTHER_WORDS = _words(
    "id nr number index key uid url note notes comment comments description definition context "
    "pos speech score confidence probability rank count frequency freq links domain category "
    "status date author title label example unnamed"
)
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|[\W_]+|\d+")
_BARE_CODE = re.compile(r"[A-Za-z]{2,3}")
_ID = re.compile(r"\S*\d\S*")


@dataclass(frozen=True)
class Heading:
    """A name that is understood."""

    kind: str  # "text"; "language", for a column of language codes; or "other"
    role: str | None = None  # a key of _ROLES
    language: str | None = None  # the label


Headings = Sequence[Heading | None]


def _parse(name: str) -> Heading | None:
    if not name or not label_is_short(name) or name.endswith((".", "!", "?")) and name != "No.":
        return None
    words = [word.lower() for word in _WORD_BREAK.split(name) if word]
    roles = [role for role, known in _ROLES.items() if not known.isdisjoint(words)]
    role = roles[0] if roles else None
    common = _TEXT_WORDS.union(_LANGUAGE_WORDS, *_ROLES.values())
    rest = [word for word in words if word not in common]
    if name in ("#", "No."):
        return Heading("other")
    if not words:
        return None
    if not rest:
        return Heading("text" if _LANGUAGE_WORDS.isdisjoint(words) else "language", role)
    is_nested = name.lower().startswith("translation.")  # as in translation.id, for Indonesian
    if name.lower() != "id" and not is_nested and not _OTHER_WORDS.isdisjoint(rest):
        return Heading("other")
    labels = [name] if rest == words else ["-".join(rest), " ".join(rest)]
    for label in labels:
        if language_of(label):
            return Heading("text", role, label)
    return None


def parse_headings(names: Sequence[str], body: Sequence[Sequence[str]] = ()) -> Headings:
    """Each column's heading, or None. The first rows settle a name that can mean two things."""
    headings = []
    for index, name in enumerate(names):
        heading = _parse(name.strip())
        values = [row[index].strip() for row in body if index < len(row) and row[index].strip()]
        holds_ids = bool(values) and all(_ID.fullmatch(value) for value in values)
        if name.strip().lower() in ("id", "no") and holds_ids:
            heading = Heading("other")
        elif heading and heading.kind == "language" and not all(map(language_of, values)):
            heading = replace(heading, kind="text")
        headings.append(heading)
    return headings


def text_headings(headings: Headings) -> dict[int, Heading]:
    """The headings of the columns that hold text, by their index."""
    return {
        index: heading
        for index, heading in enumerate(headings)
        if heading is not None and heading.kind == "text"
    }


def mean_the_same(first: Heading, second: Heading) -> bool:
    """As "No" and "No" do, or "word" and "Wort": such a row is a pair, and no header."""
    if first.language and second.language:
        is_variety = any(mark in first.language + second.language for mark in "-_( ")
        is_respelled = language_of(first.language) == language_of(second.language)
        return first.language.lower() == second.language.lower() or is_respelled and not is_variety
    return first == second and first.role is not None


def may_be_words(names: Sequence[str], is_word_list: bool) -> bool:
    """Whether language codes may as well be a pair of short words, as "it" and "es" may."""
    names = [name.strip() for name in names]
    if not all(_BARE_CODE.fullmatch(name) for name in names):
        return False
    folded = {name.lower() for name in names}
    if "in" in folded:
        return True
    if folded & {"en", "eng"}:
        return False
    return is_word_list or bool(folded & {"no", "hi"}) or any(name.istitle() for name in names)


def column_in_language(headings: Headings, language: str, where: str) -> int | None:
    labels = {
        index: heading.language
        for index, heading in text_headings(headings).items()
        if heading.language
    }
    label = matching_label(language, labels.values(), where)
    indices = [index for index in labels if labels[index] == label]
    if len(indices) > 1:
        raise InputError(f"{where}: several columns are in {label}; choose with `columns`")
    return indices[0] if indices else None


def columns_in_languages(
    headings: Headings, languages: tuple[str, str] | None, where: str
) -> tuple[int, int] | None:
    if languages is None:
        return None
    source = column_in_language(headings, languages[0], where)
    target = column_in_language(headings, languages[1], where)
    if source is None or target is None or source == target:
        return None
    return source, target


def _columns_with_role(columns: dict[int, Heading], role: str) -> list[int]:
    return [index for index, heading in columns.items() if heading.role == role]


def columns_by_role(headings: Headings) -> tuple[int, int] | None:
    """The source and the target, if the headings leave no choice."""
    columns = text_headings(headings)
    if len(columns) > 2:
        # Beside two other languages, these are a row's number and not Indonesian or Norwegian.
        columns = {
            index: heading
            for index, heading in columns.items()
            if (heading.language or "").lower() not in ("id", "no")
        }
    sources = _columns_with_role(columns, "source") or _columns_with_role(columns, "word")
    targets = _columns_with_role(columns, "target")
    if len(sources) == 1 and len(targets) == 1:
        return sources[0], targets[0]
    if len(columns) != 2:
        return None
    first, second = columns
    if targets == [first] or sources == [second]:
        return second, first
    return first, second


def english_first(indices: tuple[int, int], headings: Headings) -> tuple[int, int]:
    """The order of a record's fields means nothing, so English is the source unless they say."""
    first, second = indices
    columns = text_headings(headings)
    if first not in columns or second not in columns or columns[first].role != columns[second].role:
        return indices
    return (second, first) if language_of(columns[second].language or "") == "en" else indices


def in_asked_order(
    indices: tuple[int, int], headings: Headings, languages: tuple[str, str], where: str
) -> tuple[int, int]:
    """Two columns in the order of `languages`, which their headings must not contradict."""
    labels = [getattr(headings[index], "language", None) for index in indices]

    def agrees(order: Sequence[str]) -> bool:
        return all(
            label is None or matching_label(language, [label], where)
            for label, language in zip(labels, order, strict=True)
        )

    if agrees(languages):
        return indices
    if agrees(languages[::-1]):
        return indices[1], indices[0]
    raise InputError(
        f"{where}: the header names {' and '.join(filter(None, labels))}, not "
        f"{' and '.join(languages)}; correct `languages`, or set `columns` or `header`"
    )


def language_code_columns(headings: Headings) -> tuple[int, int] | None:
    """The columns that give each row's two languages, such as sourceLang and targetLang."""
    columns = {
        heading.role: index
        for index, heading in enumerate(headings)
        if heading is not None and heading.kind == "language"
    }
    if "source" in columns and "target" in columns:
        return columns["source"], columns["target"]
    return None
