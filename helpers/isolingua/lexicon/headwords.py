"""Normalize words and phrases to headwords: lookup keys, and base forms (lemmas)."""

import re
from collections.abc import Sequence
from functools import cache

import regex
import simplemma

from isolingua.text.words import FIRST_UNSPACED, UNSPACED, split_words, word_key

_ELISION = regex.compile(r"\p{L}['’]$")
_MAY_ATTACH = re.compile(f"[-'{FIRST_UNSPACED}-\U0010ffff]")  # ’ is in this range too
# The languages that simplemma lists under another code.
_SIMPLEMMA_CODES = {"no": "nb", "hr": "hbs", "bs": "hbs", "sr": "hbs", "fil": "tl"}


def _is_known(word: str, code: str) -> bool:
    """Look a word up in simplemma's list.

    Its packed lists are slower, but save over 100 MB for German alone. English's is small anyway.
    """
    return simplemma.is_known(word, code, low_memory=code != "en")


def _lemmatize(word: str, code: str) -> str:
    """Lemmatize a word with the same list as `_is_known`."""
    return simplemma.lemmatize(word, code, low_memory=code != "en")


def lookup_key(word: str, language: str | None) -> str:
    """Return the word's `word_key`, with ASCII apostrophes and hyphens."""
    key = word_key(word, language)
    return key if key.isascii() else key.replace("’", "'").replace("‐", "-").replace("‑", "-")


def lemma_key(key: str, base: str, language: str | None) -> str:
    """Return the lookup key of a word's base form. An acronym's key keeps its capitals."""
    base_key = lookup_key(base, language)
    return key if key == base_key or lookup_key(key, language) == base_key else base_key


def join_words(words: Sequence[str]) -> str:
    """Join words with spaces, except after an elision, at a hyphen, and in unspaced scripts."""
    spaced = " ".join(words)
    if len(words) == 1 or not _MAY_ATTACH.search(spaced):
        return spaced
    text = words[0]
    for word in words[1:]:
        is_unspaced = UNSPACED.match(text[-1]) and UNSPACED.match(word)
        is_attached = _ELISION.search(text[-2:]) or "-" in (text[-1], word)
        text += word if is_unspaced or is_attached else f" {word}"
    return text


def term_key(term: str, language: str | None) -> str:
    """Return the lookup key of a word or phrase that a user typed."""
    words = split_words(" ".join(term.split()), "icu", language)
    keys = [lookup_key(word, language) or word for word in words]
    return join_words(keys) if keys else ""


@cache
def simplemma_code(language: str | None) -> str | None:
    """Return simplemma's code for the language, or None if it cannot lemmatize it."""
    if language is None:
        return None
    code = _SIMPLEMMA_CODES.get(language, language)
    try:
        _is_known("a", code)
    except ValueError:
        return None
    return code


def is_lower_case_word(word: str, language: str | None) -> bool:
    """Tell whether simplemma lists the word in lower case, unlike a name or a German noun."""
    code = simplemma_code(language)
    if code is None or not _is_known(word, code):
        return False
    return _lemmatize(word, code).islower()


def base_form(word: str, language: str | None) -> str:
    """Lemmatize a written word with simplemma. Acronyms and names stay as they are."""
    code = simplemma_code(language)
    if code == "en" and word.endswith(("'s", "’s")) and word[0].isupper():
        return word[:-2]
    if code is None or len(word) < 2 or not word[-1].isalpha() or word[1:] != word[1:].lower():
        return word
    base = _lemmatize(word, code)
    if base.lower() == word.lower() or not _is_known(base, code):
        return word
    if word[0].isupper() and not base[0].isupper():
        return word
    return base if word[0].isupper() else base.lower()
