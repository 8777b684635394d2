"""Bilingual dictionaries: for each source word, the translations that count as right."""

import reprlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from isolingua.errors import InputError
from isolingua.text.words import word_key


@dataclass(frozen=True, repr=False, eq=False)
class Dictionary(Mapping[str, frozenset[str]]):
    """A read-only mapping from a word to the set of its translations, all in lower case.

    Attributes:
        entries: The mapping, as a dict.
        phrases: How many pairs are not in the mapping because a side has more than one word.
        phrase_entries: Those pairs, in the same form as the words.
        languages: The source's language and the target's, if they are known.
    """

    entries: dict[str, frozenset[str]]
    phrases: int = 0
    phrase_entries: Mapping[str, frozenset[str]] = field(default_factory=dict)
    languages: tuple[str, str] | None = None

    def __getitem__(self, word: str) -> frozenset[str]:
        return self.entries[word]

    def __iter__(self) -> Iterator[str]:
        return iter(self.entries)

    def __len__(self) -> int:
        return len(self.entries)

    def __repr__(self) -> str:
        pairs = sum(map(len, self.entries.values()))
        return f"Dictionary({len(self):,} words; {pairs:,} pairs; {self.phrases:,} phrases skipped)"


def _as_translations(word: object, given: object) -> list[str]:
    """Return one translation or several as a list, and refuse anything but strings."""
    translations = [given]
    if isinstance(given, Iterable) and not isinstance(given, str):
        translations = list(given)
    strings = [text for text in translations if isinstance(text, str)]
    if not isinstance(word, str) or len(strings) < len(translations):
        raise InputError(
            f"a dictionary must map words to translations, not {word!r} to {reprlib.repr(given)}"
        )
    return strings


def as_dictionary(entries: Mapping[str, str | Iterable[str]]) -> Dictionary:
    """Convert a mapping from words to one translation or several, keying each by `word_key`."""
    if not isinstance(entries, Mapping):
        raise InputError("a dictionary must map words to translations; see read_dictionary()")
    merged: dict[str, frozenset[str]] = {}
    for word, given in entries.items():
        translations = frozenset(map(word_key, _as_translations(word, given)))
        key = word_key(word)
        merged[key] = merged.get(key, frozenset()) | translations
    if isinstance(entries, Dictionary):
        return Dictionary(merged, entries.phrases, entries.phrase_entries, entries.languages)
    return Dictionary(merged)
