"""Read a bilingual dictionary: for each source word, the translations that count as right."""

from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path

from isolingua.arguments import type_checked
from isolingua.errors import InputError, warn
from isolingua.io.content import (
    Columns,
    Content,
    PairOptions,
    SelectedPairs,
    TextLines,
    check_pair_options,
)
from isolingua.io.formats.word_lists import require_words, split_alternatives, split_word_list
from isolingua.io.pairs import require_two_languages, select_pairs
from isolingua.io.readers import read_path
from isolingua.text.dictionary import Dictionary
from isolingua.text.markup import GAP, remove_markup
from isolingua.text.menu_keys import remove_menu_keys
from isolingua.text.words import word_key

_MAX_PAIRS_PER_LINE = 1000  # lists on both sides multiply, and could fill the memory


def _select_terms(content: Content, options: PairOptions) -> tuple[SelectedPairs, list[int]]:
    """Return the pairs of terms, and the numbers of the lines whose sides cannot be told apart."""
    ambiguous_lines: list[int] = []
    if isinstance(content, TextLines):
        require_two_languages(content)
        content, ambiguous_lines = split_word_list(content, options.columns is not None)
        if ambiguous_lines and not any(any(fields) for _, fields in content.rows):
            raise InputError(
                f"{content.name}, line {ambiguous_lines[0]}: has several words, as every line has; "
                "put a tab between the two sides, or choose two with the `columns` option"
            )
    pairs = select_pairs(content, options, is_word_list=True)
    if options.columns is None:
        require_words(pairs, content.name)
    return pairs, ambiguous_lines


def _clean_terms(terms: Sequence[str]) -> list[str]:
    """Remove markup and repeated spaces. A term that is nothing but markup stays as it is."""
    stripped_terms, _ = remove_markup(terms)
    cleaned = []
    for term, stripped in zip(terms, stripped_terms, strict=True):
        if stripped != term or stripped.endswith(GAP):
            stripped = stripped.replace(GAP, " ")
        cleaned.append(" ".join(stripped.split()) or term)
    return cleaned


def _expand_entries(
    pairs: SelectedPairs, languages: tuple[str, str] | None, name: str
) -> Iterator[tuple[int, str, str]]:
    """Yield (line number, word, translation) for every alternative, in lower case."""
    source_language, target_language = languages or (None, None)
    sources, targets, _ = remove_menu_keys(pairs.source, pairs.target)
    rows = zip(pairs.numbers, _clean_terms(sources), _clean_terms(targets), strict=True)
    incomplete_lines = []
    for number, source, target in rows:
        if not source and not target:
            continue
        if pairs.languages and not (source and target):  # usual where each language has a column
            incomplete_lines.append(number)
            continue
        words = split_alternatives(word_key(source, source_language), target)
        translations = split_alternatives(word_key(target, target_language), source)
        if not words[0] or not translations[0]:
            raise InputError(f"{name}, line {number}: needs a word and its translation")
        if len(words) * len(translations) > _MAX_PAIRS_PER_LINE:
            raise InputError(f"{name}, line {number}: lists over {_MAX_PAIRS_PER_LINE:,} pairs")
        for word, translation in product(words, translations):
            yield number, word, translation
    if incomplete_lines:
        warn(
            f"{name}: skipped {len(incomplete_lines):,} rows that lack a side, the first on line "
            f"{incomplete_lines[0]}"
        )


def _freeze(entries: dict[str, set[str]]) -> dict[str, frozenset[str]]:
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
    r"""Read a bilingual dictionary, from a word list or any file that `read_parallel` reads.

    Capitals, blank lines and further columns are ignored, and "Haus, Heim" is two translations.

    Args:
        path: The file. A word list has a pair a line, split by a tab, spaces, `=` or the like.
        columns: The columns of the words and of the translations, by name or zero-based number.
            By default a header says which they are, or else they are the first two.
        header: Whether the first row names the columns. By default it does if it holds
            languages, or words such as "source" and "translation".
        languages: The source and target languages. They pick the sides of a file that names its
            languages, and the rules for lower case.
        encoding: The encoding of a file that is not UTF-8 and does not name its own.

    Returns:
        Each source word's set of translations, in lower case. Phrases cannot be scored word by
        word: they are set apart in `.phrase_entries`, counted in `.phrases` and reported in a
        warning.

    Example:
        >>> _ = Path("words.txt").write_text("house = Haus, Heim\ncat = Katze\n")
        >>> sorted(il.read_dictionary("words.txt")["house"])
        ['haus', 'heim']
    """
    options = check_pair_options(columns, header, languages, encoding)
    content = read_path(path, encoding)
    name = content.name
    pairs, phrase_lines = _select_terms(content, options)
    source_language, target_language = options.languages or pairs.languages or (None, None)
    known_languages = None
    if source_language and target_language:
        known_languages = (source_language, target_language)
    entries: dict[str, set[str]] = {}
    phrase_entries: dict[str, set[str]] = {}
    for number, word, translation in _expand_entries(pairs, known_languages, name):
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
    return Dictionary(_freeze(entries), len(phrase_lines), _freeze(phrase_entries), known_languages)
