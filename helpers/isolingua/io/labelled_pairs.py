"""Read a CoNLL file and its translation as parallel text."""

from collections.abc import Sequence
from dataclasses import replace

from isolingua.errors import InputError
from isolingua.io.conll import is_conll, read_words
from isolingua.io.content import check_pair_options
from isolingua.io.corpus import read_parallel
from isolingua.io.file_names import languages_of_files
from isolingua.io.text import read_lines
from isolingua.text.corpus import Corpus


def _read_translations(
    path: str, encoding: str | None, expected: int
) -> tuple[Sequence[str | list[str]], list[int]]:
    """Return a file's sentences, and the line of each."""
    lines = read_lines(path, encoding)
    if is_conll(path, lines):
        return read_words(path, encoding)
    numbered = dict(enumerate(lines, start=1))
    if len(lines) != expected:  # else a blank line stands for a missing translation
        numbered = {number: line for number, line in numbered.items() if line.strip()}
    return list(numbered.values()), list(numbered)


def read_translated(
    source: str,
    target: str,
    languages: Sequence[str] | None,
    encoding: str | Sequence[str | None] | None,
) -> Corpus:
    """Pair a CoNLL file's sentences with those of another, or with the lines of a text file."""
    options = check_pair_options(None, None, languages, encoding)
    tags = languages_of_files(source, target, options.languages)
    words, source_lines = read_words(source, options.encodings[0])
    translations, target_lines = _read_translations(target, options.encodings[1], len(words))
    if len(words) != len(translations):
        name, lines = (
            (source, source_lines) if len(words) > len(translations) else (target, target_lines)
        )
        surplus = lines[min(len(words), len(translations))]
        raise InputError(
            f"{source} has {len(words):,} sentences but {target} has {len(translations):,}, so "
            f"there is no partner for {name}, line {surplus}; give one translation for each "
            "sentence, in order"
        )
    return replace(read_parallel(words, translations), languages=tags)
