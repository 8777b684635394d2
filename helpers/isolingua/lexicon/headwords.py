"""Normalize words and phrases to headwords: lookup keys, and base forms (lemmas)."""

from collections.abc import Sequence
from functools import cache, partial

import regex
import simplemma

from isolingua.text.words import UNSPACED, split_words, word_key

_ELISION = regex.compile(r"\p{L}['’]$")
# The languages that simplemma lists under another code.
_SIMPLEMMA_CODES = {"no": "nb", "hr": "hbs", "bs": "hbs", "sr": "hbs", "fil": "tl"}
# Its packed word lists give the same answers, and save over 100 MB for German alone.
_is_known = partial(simplemma.is_known, low_memory=True)
_lemmatize = partial(simplemma.lemmatize, low_memory=True)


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
