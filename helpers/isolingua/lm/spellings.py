"""Check that the tokens which a server scored spell the text, and whether they spell its start.

A token may hold only some of a character's bytes. vLLM spells such a piece as U+FFFD or as nothing,
and may give the whole character to its last piece. Other servers show the bytes, or the entries of
the vocabulary.
"""

import glob
import re
import unicodedata
from fnmatch import fnmatchcase
from typing import Any

from isolingua.errors import InputError

UNKNOWN_TOKENS = ("<unk>", "[UNK]")
# A token that does not show which characters it stands for.
_UNSPELLED = re.compile(r"|<0x[0-9A-F]{2}>|bytes:.*\\x.*|<unk>|\[UNK\]")
# A byte-level vocabulary writes these bytes as the characters from U+0100, and others as Latin-1.
_SHIFTED_BYTES = [*range(0x21), *range(0x7F, 0xA1), 0xAD]
_BYTE_LEVEL = {byte: 0x100 + place for place, byte in enumerate(_SHIFTED_BYTES)}


def _simplify(text: str) -> str:
    """Fold the case, and remove controls, white space and vocabularies' signs for it."""
    visible = "".join(filter(str.isprintable, text))
    return re.sub("[ ▁ĠĊĉ]", "", visible).casefold()


def _as_pattern(spelling: str) -> str:
    """Turn a token into a glob pattern, with a star for whatever it does not show."""
    if _UNSPELLED.fullmatch(spelling):
        return "*"
    return glob.escape(_simplify(spelling)).replace("\ufffd", "*")


def first_token_is_scored(spellings: list[Any], text: str) -> bool | None:
    """Tell whether the scored tokens spell the whole text, or all but its start; None if unclear.

    Tokens that spell anything else are refused.
    """
    if not all(isinstance(token, str) and not token.startswith("token_id:") for token in spellings):
        return None
    normalized = unicodedata.normalize("NFKC", text)  # as SentencePiece leaves it
    byte_level = text.encode().decode("latin-1").translate(_BYTE_LEVEL)
    forms = [_simplify(form) for form in (text, normalized, byte_level)]
    spelled = _simplify("".join(spellings))
    if spelled in forms:
        return True

    # In ASCII an empty spelling hides nothing, but a line break may still be spelt <0x0A>.
    has_unspelled = any(_UNSPELLED.fullmatch(token) for token in spellings if token)
    has_pieces = has_unspelled or not text.isascii()
    pattern = "".join(map(_as_pattern, spellings)) if has_pieces else glob.escape(spelled)
    if not any(fnmatchcase(form, f"*{pattern}") for form in forms):
        raise InputError(f"scores {''.join(spellings)[:60]!r}, but its text is {text[:60]!r}")
    if pattern.startswith("*") or not _simplify(spellings[0]):
        return None  # the first scored token may be any piece of the first letter
    return any(fnmatchcase(form, pattern) for form in forms)
