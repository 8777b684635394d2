"""Bilingual dictionaries: for each source word, the translations that count as right."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from isolingua.errors import InputError
from isolingua.text.words import word_key


@dataclass(frozen=True, repr=False, eq=False)
class Dictionary(Mapping[str, frozenset[str]]):
    """A read-only mapping from a word to the set of its translations, all in lower case."""

    entries: dict[str, frozenset[str]]
    phrases: int = 0  # entries left out because a side has more than one word

    def __getitem__(self, word: str) -> frozenset[str]:
        return self.entries[word]

    def __iter__(self) -> Iterator[str]:
        return iter(self.entries)

    def __len__(self) -> int:
        return len(self.entries)

    def __repr__(self) -> str:
        pairs = sum(map(len, self.entries.values()))
        return f"Dictionary({len(self):,} words; {pairs:,} pairs; {self.phrases:,} phrases skipped)"


def as_dictionary(entries: Mapping) -> Dictionary:
    """Accept a plain mapping from words to one translation or several."""
    if not isinstance(entries, Mapping):
        raise InputError("a dictionary must map words to translations; see read_dictionary()")
    merged: dict[str, frozenset[str]] = {}
    for word, right in entries.items():
        keys = frozenset(map(word_key, [right] if isinstance(right, str) else right))
        merged[word_key(word)] = merged.get(word_key(word), frozenset()) | keys
    return Dictionary(merged)
