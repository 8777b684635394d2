"""Tokenizers, the normalized form of a word, and a tokenized corpus as an array of ids."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import chain, count, repeat
from typing import Self, TypeVar

import numpy as np
import regex

from isolingua.arguments import as_strings, require_type, type_checked
from isolingua.errors import InputError
from isolingua.text.languages import language_of

# A run of letters, marks and digits, which joiners and soft hyphens do not break; or one symbol.
_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}\u00ad\u200c\u200d]*|[^\s\p{Cf}\p{Cc}]")
_STOPS = ".,;:!?"
_FIELD = regex.compile(r"[^ \t]+")
# Arabic vowel marks and tatweel, the soft hyphen, and direction marks.
_OPTIONAL = regex.compile(r"[\u064b-\u0652\u0670\u0640\u00ad\u200e\u200f]")
# A character of a script that is written without spaces between words.
UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")
FIRST_UNSPACED = "\u0e00"  # Thai, the first of these in Unicode; lower code points need no search

# Turkish, Azeri, Crimean Tatar and Gagauz, in which the capital of ı is I and that of i is İ.
_DOTLESS_I_LANGUAGES = frozenset({"tr", "az", "azj", "crh", "gag"})
_DOTLESS_I_SHARE = 0.05  # of the distinct words; Turkish has ı in about a third of them

# Segmented Thai has words of about 4 characters and Chinese of 2; clauses are far longer.
MAX_MEAN_WORD_LENGTH = 8
# ICU cuts the words of segmented text into 1.1 to 1.3 parts, and even short clauses into this many.
_MIN_PARTS_PER_CLAUSE = 2
_OPENING_WORDS = 20_000  # judged apart too, since only the start of a long text may be unsegmented
# Texts that are split, and expanded, at a time. Both bound the memory of the work.
_SPLIT_BLOCK = 256
_EXPAND_BLOCK = 4096

Option = TypeVar("Option")
Tokenizer = Callable[[str, str | None], list[str]]


class TokenizedSentence(str):
    """A sentence that was given as tokens. Every tokenizer returns those very tokens.

    Its text is the tokens joined by spaces. It keeps them in any list, but a string that is made
    from it, by a slice or a substitution, is plain text.
    """

    tokens: tuple[str, ...]

    def __new__(cls, tokens: Sequence[str]) -> Self:
        sentence = super().__new__(cls, " ".join(tokens))
        sentence.tokens = tuple(tokens)
        return sentence

    def __getnewargs__(self) -> tuple:
        return (self.tokens,)


def as_given(sentences: Iterable[str]) -> list[str | tuple[str, ...]]:
    """Return each sentence's tokens if it was given so, or else its text, for a cache's key."""
    return [getattr(sentence, "tokens", sentence) for sentence in sentences]


_language_code = lru_cache(maxsize=256)(language_of)


def _split_at_symbols(text: str, language: str | None) -> list[str]:
    """Split by `_WORD`. The two commonest cases skip the regular expression, for speed."""
    if text.isalpha():
        return [text]
    if text[:-1].isalpha() and text[-1] in _STOPS:
        return [text[:-1], text[-1]]
    return _WORD.findall(text)


def _split_at_spaces(text: str, language: str | None) -> list[str]:
    if text and " " not in text and "\t" not in text:
        return [text]
    return _FIELD.findall(text)


def _split_by_language(text: str, language: str | None) -> list[str]:
    """Split with ICU. The two commonest cases skip it, for speed."""
    if text.isascii():
        if text.isalpha():
            return [text]
        if text[:-1].isalpha() and text[-1] in _STOPS:
            return [text[:-1], text[-1]]
    return _icu_splitter(language)(text)


@lru_cache(maxsize=256)
def _icu_splitter(language: str | None) -> Callable[[str], list[str]]:
    from isolingua.text.icu import split_chunk  # ICU's data is loaded only when it is used

    return partial(split_chunk, language=_language_code(language))


# Each takes a text and a language. None makes a word that holds a space or depends on what lies
# beyond one, so a sentence may be split chunk by chunk.
TOKENIZERS: dict[str, Tokenizer] = {
    "words": _split_at_symbols,
    "spaces": _split_at_spaces,
    "icu": _split_by_language,
}


def require_tokenizer(tokenizer: str) -> None:
    if tokenizer not in TOKENIZERS:
        raise InputError(f"tokenizer must be one of {', '.join(TOKENIZERS)}, not {tokenizer!r}")


def without_optional_marks(word: str) -> str:
    """Put a word in NFC and remove the marks that writers may leave out. Its case stays."""
    if word.isascii():
        return word
    return _OPTIONAL.sub("", unicodedata.normalize("NFC", word))


def word_key(word: str, language: str | None = None) -> str:
    """Normalize a word to the form under which it is counted and looked up.

    Args:
        word: The word as it is written.
        language: A code or a name. Case is then folded by that language's rules.

    Returns:
        The word in NFC and lower case, without Arabic vowel marks, tatweel, soft hyphens or
        direction marks. Accents stay: schön is not schon.

    Example:
        >>> il.word_key("Schön"), il.word_key("Işık", "tr")
        ('schön', 'ışık')
    """
    # This runs once a word of a vocabulary, where `type_checked` would cost more than the work.
    if not isinstance(word, str) or not (language is None or isinstance(language, str)):
        require_type("word_key(): `word`", word, str)
        require_type("word_key(): `language`", language, str | None)
    word = without_optional_marks(word)
    if language is not None:
        word = word.replace("İ", "i")
        if "I" in word and _language_code(language) in _DOTLESS_I_LANGUAGES:
            word = word.replace("I", "ı")
    return word.lower()


@type_checked
def split_words(sentence: str, tokenizer: str = "words", language: str | None = None) -> list[str]:
    """Tokenize one sentence into the words that the positions of links count.

    Args:
        sentence: The text to split. One that `read_parallel` was given as tokens keeps them.
        tokenizer: `words` splits off every symbol, `spaces` splits at spaces and tabs only, and
            `icu` knows languages and segments Chinese, Japanese and Thai.
        language: A code or a name. Only `icu` uses it.

    Returns:
        The words, in NFC and in their own case.

    Example:
        >>> il.split_words("L'homme, peut-être")
        ['L', "'", 'homme', ',', 'peut', '-', 'être']
        >>> il.split_words("L'homme, peut-être", "icu", "fr")
        ["L'", 'homme', ',', 'peut-être']
    """
    require_tokenizer(tokenizer)
    return _split_sentence(TOKENIZERS[tokenizer], sentence, language)


def _split_sentence(split: Tokenizer, sentence: str, language: str | None) -> list[str]:
    if isinstance(sentence, TokenizedSentence):
        return list(sentence.tokens)
    words = []
    for chunk in unicodedata.normalize("NFC", sentence).split(" "):
        words += split(chunk, language)
    return words


@dataclass(frozen=True, eq=False)
class Tokens:
    """Tokenized text as one array of word ids. Sentence `s` is `ids[offsets[s]:offsets[s + 1]]`."""

    vocabulary: list[str]
    ids: np.ndarray
    offsets: np.ndarray
    tokenizer: str = "words"
    language: str | None = None

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, sentence: int) -> list[str]:
        ids = self.ids[self.offsets[sentence] : self.offsets[sentence + 1]]
        return [self.vocabulary[index] for index in ids]

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    @property
    def key_language(self) -> str | None:
        """The language to give `word_key` to look a word up among the `keyed` words."""
        return self.language if self.tokenizer == "icu" else None

    def keyed(self) -> "Tokens":
        """Return the same sentences with every word replaced by its `word_key`."""
        language = self.key_language
        index = _new_vocabulary()
        new_ids = [index[word_key(word, language)] for word in self.vocabulary]
        ids = np.array(new_ids, dtype=np.int32)[self.ids]
        return replace(self, vocabulary=list(index), ids=ids)

    def sentence_sums(self, values: np.ndarray) -> np.ndarray:
        """Sum, over the words of each sentence, a value that is given for each vocabulary entry."""
        totals = np.concatenate([[0], np.cumsum(values[self.ids])])
        return np.diff(totals[self.offsets])


def _new_vocabulary() -> dict[str, int]:
    """Make a dict that gives each new key the next id."""
    return defaultdict(count().__next__)


def _split_all(
    texts: list[str], split: Callable[[str, Option], list[str]], option: Option
) -> Tokens:
    """Split each text and give its parts ids. The inner loops are left to `map`, for speed."""
    index = _new_vocabulary()
    ids = [np.zeros(0, dtype=np.int32)]
    lengths = [0]
    for first in range(0, len(texts), _SPLIT_BLOCK):
        parts = list(map(split, texts[first : first + _SPLIT_BLOCK], repeat(option)))
        lengths.extend(map(len, parts))
        numbers = map(index.__getitem__, chain.from_iterable(parts))
        ids.append(np.fromiter(numbers, dtype=np.int32))
    return Tokens(list(index), np.concatenate(ids), np.cumsum(lengths, dtype=np.int64))


def _expand_chunks(chunks: Tokens, words: Tokens) -> tuple[np.ndarray, np.ndarray]:
    """Replace each chunk `c` by its words, `words[c]`, and return the new ids and offsets."""
    ids = np.empty(np.bincount(chunks.ids, minlength=len(words)) @ words.lengths, dtype=np.int32)
    offsets = np.zeros_like(chunks.offsets)
    word_counts = words.lengths
    for first in range(0, len(chunks), _EXPAND_BLOCK):
        block = slice(first, first + _EXPAND_BLOCK + 1)
        bounds = chunks.offsets[block]
        chunk_ids = chunks.ids[bounds[0] : bounds[-1]]
        sizes = word_counts[chunk_ids]
        starts = np.concatenate([[0], np.cumsum(sizes)])
        places = np.repeat(words.offsets[chunk_ids] - starts[:-1], sizes) + np.arange(starts[-1])
        done = offsets[first]
        ids[done : done + len(places)] = words.ids[places]
        offsets[block] = done + starts[bounds - bounds[0]]
    return ids, offsets


def _has_dotless_i(vocabulary: list[str]) -> bool:
    return sum("ı" in word for word in vocabulary) > _DOTLESS_I_SHARE * len(vocabulary)


@type_checked
def tokenize(
    sentences: Iterable[str], tokenizer: str = "words", language: str | None = None
) -> Tokens:
    """Split sentences into words, by the rule `"words"`, `"spaces"` or `"icu"`.

    Only `"icu"` uses the `language`, a code or a name. Without one it splits the elisions of French
    and Italian before a vowel, and takes text in which ı is common for Turkish.
    """
    require_tokenizer(tokenizer)
    lines = as_strings("sentences", sentences)
    split = TOKENIZERS[tokenizer]
    if TokenizedSentence in map(type, lines):
        words = _split_all(lines, partial(_split_sentence, split), language)
        ids, offsets = words.ids, words.offsets
    else:
        # A corpus repeats itself, so each distinct chunk between spaces is split once.
        chunks = _split_all(lines, str.split, " ")
        words = _split_all(chunks.vocabulary, split, language)
        ids, offsets = _expand_chunks(chunks, words)
    if tokenizer == "icu" and language is None and _has_dotless_i(words.vocabulary):
        language = "tr"
    return Tokens(words.vocabulary, ids, offsets, tokenizer, language)


def _count_unspaced(tokens: Tokens) -> np.ndarray:
    """Count each vocabulary entry's characters of scripts that are written without spaces."""
    runs = np.zeros(len(tokens.vocabulary), dtype=np.int64)
    for index, word in enumerate(tokens.vocabulary):
        if not word.isascii() and max(word) >= FIRST_UNSPACED:
            runs[index] = len(UNSPACED.findall(word))
    return runs


def _is_unsegmented(ids: np.ndarray, runs: np.ndarray, sizes: np.ndarray) -> bool:
    """Tell whether most characters are of unspaced scripts, and on average lie in long runs."""
    counts = np.bincount(ids, minlength=len(runs))
    unspaced = counts @ runs
    return unspaced > counts @ sizes / 2 and counts @ runs**2 > MAX_MEAN_WORD_LENGTH * unspaced


def _has_long_runs(tokens: Tokens, runs: np.ndarray) -> bool:
    """Tell whether the whole text, or its opening, is unsegmented."""
    if runs.max(initial=0) <= MAX_MEAN_WORD_LENGTH:
        return False
    sizes = np.array([len(word) for word in tokens.vocabulary])
    opening = tokens.ids[:_OPENING_WORDS]
    return _is_unsegmented(tokens.ids, runs, sizes) or _is_unsegmented(opening, runs, sizes)


def needs_segmenting(tokens: Tokens) -> bool:
    """Tell whether these tokens are clauses of raw Chinese, Japanese or Thai, which `icu` cuts."""
    runs = _count_unspaced(tokens)
    if tokens.tokenizer == "icu" or not runs.any():
        return False
    if _has_long_runs(tokens, runs):
        return True
    opening = tokens.ids[:_OPENING_WORDS]
    words = [tokens.vocabulary[index] for index in opening]
    if runs[opening].sum() <= sum(map(len, words)) / 2:
        return False
    unspaced = [word for word in words if UNSPACED.search(word)]
    return len(tokenize(unspaced, "icu").ids) >= _MIN_PARTS_PER_CLAUSE * len(unspaced)


def require_segmented(tokens: Tokens, side: str) -> None:
    """Refuse text that is mostly in a script written without spaces, and is not cut into words."""
    if tokens.tokenizer == "icu":
        return
    runs = _count_unspaced(tokens)
    if not _has_long_runs(tokens, runs):
        return
    is_long = tokens.sentence_sums(runs**2) > MAX_MEAN_WORD_LENGTH * tokens.sentence_sums(runs)
    raise InputError(
        f"the {side} text has no spaces between its words, first at line "
        f'{is_long.argmax() + 1:,}; use tokenizer="icu", which segments it, or segment it '
        "first (with jieba, fugashi or PyThaiNLP, say) and join the words with spaces"
    )
