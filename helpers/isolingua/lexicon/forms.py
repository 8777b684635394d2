"""How a word or a term is looked up, how it is written, and its base form."""

from collections.abc import Sequence
from functools import cache

import regex
import simplemma

from isolingua.text.words import UNSPACED, split_words, word_key

_ELIDED = regex.compile(r"\p{L}['’]$")
_SIMPLEMMA_CODES = {"no": "nb", "hr": "hbs", "bs": "hbs", "sr": "hbs", "fil": "tl"}


def key_of(word: str, language: str | None) -> str:
    """`word_key`, with one kind of apostrophe and of hyphen."""
    key = word_key(word, language)
    return key if key.isascii() else key.replace("’", "'").replace("‐", "-").replace("‑", "-")


def join_words(words: Sequence[str]) -> str:
    """With spaces, except after an elision, around a hyphen, and in a script that has none."""
    text = words[0]
    for word in words[1:]:
        is_unspaced = UNSPACED.match(text[-1]) and UNSPACED.match(word)
        is_attached = _ELIDED.search(text[-2:]) or "-" in (text[-1], word)
        text += word if is_unspaced or is_attached else f" {word}"
    return text


def term_key(term: str, language: str | None) -> str:
    """The key of a word or a phrase as someone types it."""
    words = split_words(" ".join(term.split()), "icu", language)
    return join_words([key_of(word, language) or word for word in words]) if words else ""


@cache
def _simplemma_code(language: str | None) -> str | None:
    if language is None:
        return None
    code = _SIMPLEMMA_CODES.get(language, language)
    try:
        simplemma.is_known("a", code)
    except ValueError:
        return None
    return code


def has_base_forms(language: str | None) -> bool:
    return _simplemma_code(language) is not None


def is_common_word(word: str, language: str | None) -> bool:
    """Whether simplemma knows this lower-case word, and not as a name or a German noun."""
    code = _simplemma_code(language)
    if code is None or not simplemma.is_known(word, code):
        return False
    return simplemma.lemmatize(word, code).islower()


def base_form(word: str, language: str | None) -> str:
    """simplemma's base form of a written word. Abbreviations and names stay as they are."""
    code = _simplemma_code(language)
    if code == "en" and word.endswith(("'s", "’s")) and word[0].isupper():
        return word[:-2]
    if code is None or len(word) < 2 or not word[-1].isalpha() or word[1:] != word[1:].lower():
        return word
    base = simplemma.lemmatize(word, code)
    if base.lower() == word.lower() or not simplemma.is_known(base, code):
        return word
    if word[0].isupper() and not base[0].isupper():
        return word
    return base if word[0].isupper() else base.lower()
