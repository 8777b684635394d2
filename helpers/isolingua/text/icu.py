"""The `icu` tokenizer: ICU's word boundaries, with rules for hyphens, initials and elision."""

import regex
from icu4py.breakers import WordBreaker

# The text between separators: white space, control characters, the zero-width space, and halves of
# surrogate pairs.
_UNSEPARATED = regex.compile(r"[^\s\p{Cc}\p{Cs}\u200b]+")
_INVISIBLE = regex.compile(r"\p{Cf}+")
_DIRECTION_MARKS = "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\ufeff"
_HYPHENS = frozenset("-\u2010\u2011")

# Most of a corpus is a plain word with a mark of punctuation or none, which needs no breaker.
_PLAIN = regex.compile(
    r"""([("“„«]?)([A-Za-zÀ-ÖØ-öø-ɏΑ-Ρα-ωЀ-ѿء-ي]+)([)"“”»]?)([.,;:!?،]?)""",
)
_INITIALS = regex.compile(r"(?:\p{L}{1,2}\.)+\p{L}")  # U.S, z.B and Ph.D, before the last stop
_SPACED_LETTER = r"[\p{L}\p{M}--\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_COMPOUND_PART = regex.compile(rf"\d|{_SPACED_LETTER}", regex.V1)

# The words that lose their vowel before another word, as le does in l'homme.
_FRENCH = "[cçdjlmnst]|qu|jusqu|lorsqu|puisqu|quoiqu"
_ITALIAN = (
    "[cdlmnstv]|gl|un|(?:a|co|da|de|ne|su)ll|quest|quell|bell|sant|grand|buon|nessun|ciascun|alcun"
    "|qualcun|qualcos|tutt|senz|mezz|anch|neanch|nient|dov|com|cos|quand|quant|ch|[a-z]+[ae]nt"
)
_CATALAN = "[dlmnst]"
_VOWEL = r"[aeiouyhàáâäæèéêëìíîïòóôöœùúûü]"


def _compile_proclitic(forms: str, before: str) -> regex.Pattern[str]:
    """Compile a pattern for an elided word and its apostrophe, where `before` follows."""
    return regex.compile(rf"(?:{forms})['’](?={before})", regex.IGNORECASE)


# Without a language, a vowel must follow, so that c'mon and all's stay whole.
_PROCLITICS = {
    "fr": _compile_proclitic(_FRENCH, r"\w|$"),
    "it": _compile_proclitic(_ITALIAN, r"\w|$"),
    "ca": _compile_proclitic(_CATALAN, r"\w|$"),
    "oc": _compile_proclitic(_FRENCH, r"\w|$"),
    "lb": _compile_proclitic("d", r"\w|$"),
    None: _compile_proclitic(f"{_FRENCH}|{_ITALIAN}", _VOWEL),
}
_CATALAN_ENCLITIC = regex.compile(r"(?<=\p{L}{2})['’](?:[lmnst]|ls|ns|hi|ho)$", regex.IGNORECASE)
_FIXED_EXPRESSION = regex.compile(r"c['’]est-à-dire", regex.IGNORECASE)


def _break_words(text: str, language: str | None) -> list[str]:
    """Cut text at ICU's word boundaries, and drop the invisible segments."""
    segments = []
    for segment in WordBreaker(text, language or ""):
        if segment.isascii():
            segments.append(segment)
        elif not _INVISIBLE.fullmatch(segment):
            segments.append(segment.strip(_DIRECTION_MARKS))
    return segments


def _is_compound(left: str, right: str) -> bool:
    """Tell whether a hyphen joins these two: peut-être and COVID-19, but not 1914-1918."""
    if left[-1].isdigit() and right[0].isdigit():
        return False
    return bool(_COMPOUND_PART.match(left[-1]) and _COMPOUND_PART.match(right[0]))


def _is_proclitic(word: str, language: str | None) -> bool:
    return language in _PROCLITICS and bool(_PROCLITICS[language].fullmatch(word))


def _rejoin(segments: list[str], language: str | None) -> list[str]:
    """Put back together the compounds, abbreviations and elided words that ICU cuts."""
    words: list[str] = []
    for segment in segments:
        if segment == "." and words and _ends_in_initials(words[-1]):
            words[-1] += segment
        elif segment in "'’" and words and _is_proclitic(words[-1] + segment, language):
            words[-1] += segment  # no letter follows: l'8, or l' homme in tokenized text
        elif len(words) > 1 and words[-1] in _HYPHENS and _is_compound(words[-2], segment):
            hyphen = words.pop()
            words[-1] += hyphen + segment
        else:
            words.append(segment)
    return words


def _ends_in_initials(word: str) -> bool:
    """Tell whether the word lacks only its last stop, as U.S, anti-U.S and l'O.N.U do."""
    if "." not in word:
        return False
    last_part = regex.split(r"[-'’]", word)[-1]
    return bool(_INITIALS.fullmatch(last_part))


def _split_clitics(word: str, language: str | None) -> list[str]:
    """Split elided articles and pronouns off a word: l'homme gives l' and homme."""
    if language not in _PROCLITICS or _FIXED_EXPRESSION.fullmatch(word):
        return [word]
    parts = []
    start = 0
    proclitic = _PROCLITICS[language].match(word)
    while proclitic:
        parts.append(proclitic.group())
        start = proclitic.end()
        proclitic = _PROCLITICS[language].match(word, start)
    enclitic = _CATALAN_ENCLITIC.search(word, start) if language == "ca" else None
    if enclitic:
        return [*parts, word[start : enclitic.start()], enclitic.group()]
    return [*parts, word[start:]] if start < len(word) else parts


def split_chunk(chunk: str, language: str | None) -> list[str]:
    """Split text that holds no space into words, by the rules of the language with this code."""
    plain = _PLAIN.fullmatch(chunk)
    if plain:
        return [part for part in plain.groups() if part]
    words = []
    for text in _UNSEPARATED.findall(chunk):
        for word in _rejoin(_break_words(text, language), language):
            if "'" in word or "’" in word:
                words += _split_clitics(word, language)
            else:
                words.append(word)
    return words
