"""Bilingual dictionaries: for each source word, the translations that count as right."""

from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path

from isolingua.arguments import type_checked
from isolingua.errors import InputError, warn
from isolingua.io.content import Columns, Lines, Options, Pairs, checked_options
from isolingua.io.pairs import plain_lines, structured_pairs
from isolingua.io.readers import read_path
from isolingua.io.word_lists import alternatives, require_words, word_table
from isolingua.text.dictionary import Dictionary
from isolingua.text.markup import GAP, remove_markup
from isolingua.text.words import word_key

_MOST_ALTERNATIVES = 1000  # pairs from one line


def _read_pairs(path: str | Path, options: Options) -> tuple[str, Pairs, list[int]]:
    """The file's name, its pairs, and the lines of phrases whose sides cannot be told."""
    name, suffix, content = read_path(path, options.encoding)
    unsplit: list[int] = []
    if isinstance(content, Lines):
        content, unsplit = word_table(plain_lines(content, name), name, suffix, options)
        if unsplit and not any(any(fields) for _, fields in content.rows):
            raise InputError(
                f"{name}, line {unsplit[0]}: has several words, as every line has; put a tab "
                "between the two sides, or choose two with the `columns` option"
            )
    pairs = structured_pairs(name, content, options, is_word_list=True)
    if options.columns is None:
        require_words(pairs, name)
    return name, pairs, unsplit


def _incomplete(name: str, number: int) -> InputError:
    return InputError(f"{name}, line {number}: needs a word and its translation")


def _plain(texts: Sequence[str]) -> list[str]:
    """Without markup, and with single spaces. A side that is nothing but markup stays as it is."""
    cleaned, _ = remove_markup(texts)
    plain = []
    for text, cleaned_text in zip(texts, cleaned, strict=True):
        if cleaned_text != text:
            cleaned_text = cleaned_text.replace(GAP, " ")
        plain.append(" ".join(cleaned_text.split()) or text)
    return plain


def _keyed_pairs(
    pairs: Pairs, languages: tuple[str, str] | None, name: str
) -> Iterator[tuple[int, str, str]]:
    """Each line's number with a word and one translation, as keys."""
    source_language, target_language = languages or (None, None)
    rows = zip(pairs.numbers, _plain(pairs.source), _plain(pairs.target), strict=True)
    gaps = []
    for number, source, target in rows:
        if not source and not target:
            continue
        if pairs.languages and not (source and target):  # usual where a column is a language
            gaps.append(number)
            continue
        words = alternatives(word_key(source, source_language), target)
        translations = alternatives(word_key(target, target_language), source)
        if not words[0] or not translations[0]:
            raise _incomplete(name, number)
        if len(words) * len(translations) > _MOST_ALTERNATIVES:
            raise InputError(f"{name}, line {number}: lists over {_MOST_ALTERNATIVES:,} pairs")
        for word, translation in product(words, translations):
            yield number, word, translation
    if gaps:
        warn(f"{name}: skipped {len(gaps):,} rows that lack a side, the first on line {gaps[0]}")


def _frozen(entries: dict[str, set[str]]) -> dict[str, frozenset[str]]:
    return {word: frozenset(translations) for word, translations in entries.items()}


@type_checked
def read_dictionary(
    path: str | Path,
    *,
    columns: Columns | None = None,
    header: bool | None = None,
    languages: Sequence[str] | None = None,
    encoding: str | None = None,
) -> Dictionary:
    """Read words and their translations, from a word list or any file that `read_parallel` reads.

    Capitals, blank lines and further columns are ignored, and "Haus, Heim" is two translations.
    Phrases cannot be scored word by word: they are set apart in `.phrase_entries`, counted in
    `.phrases` and reported in a warning.

    Args:
        path: The file. A word list has a pair a line, split by a tab, spaces, `=` or the like.
        columns: The columns of the words and of the translations, by name or zero-based number.
            By default a header says which they are, or else they are the first two.
        header: Whether the first row names the columns. By default it does if it holds
            languages, or words such as "source" and "translation".
        languages: The source and target languages. They pick the sides of a file that names its
            languages, and the rules for lower case.
        encoding: The encoding of a file that is not UTF-8 and does not name its own.
    """
    options = checked_options(columns, header, languages, encoding)
    name, pairs, phrase_lines = _read_pairs(path, options)
    known_languages = options.languages or pairs.languages
    entries: dict[str, set[str]] = {}
    phrase_entries: dict[str, set[str]] = {}
    for number, word, translation in _keyed_pairs(pairs, known_languages, name):
        if " " in word or " " in translation:
            phrase_entries.setdefault(word, set()).add(translation)
            phrase_lines.append(number)
        else:
            entries.setdefault(word, set()).add(translation)
    if not entries and not phrase_entries:
        raise InputError(f"{name}: holds no word with a translation")
    if phrase_lines:
        warn(
            f"{name}: skipped {len(phrase_lines):,} phrases, the first on line {min(phrase_lines)}"
        )
    for reason, count in pairs.skipped.items():
        warn(f"{name}: skipped {count:,} entries: {reason}")
    return Dictionary(_frozen(entries), len(phrase_lines), _frozen(phrase_entries), known_languages)
