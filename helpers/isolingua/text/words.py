"""What counts as a word, and a compact form for a whole corpus of them."""

import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import count

import numpy as np
import regex

from isolingua.errors import InputError

# A run of letters, marks and digits, which joiners and soft hyphens do not break; or one symbol.
_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}\u00ad\u200c\u200d]*|[^\s\p{Cf}\p{Cc}]")
# Arabic vowel marks and tatweel, the soft hyphen, and direction marks.
_OPTIONAL = regex.compile(r"[\u064b-\u0652\u0670\u0640\u00ad\u200e\u200f]")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")

TOKENIZERS: dict[str, Callable[[str], list[str]]] = {
    "words": _WORD.findall,
    "spaces": regex.compile(r"[^ \t]+").findall,
}


def bare(word: str) -> str:
    """The word in NFC, in its own case, without the marks that writers may leave out."""
    return word if word.isascii() else _OPTIONAL.sub("", unicodedata.normalize("NFC", word))


def word_key(word: str) -> str:
    """The form under which a word is counted and looked up. Accents stay: schön is not schon."""
    return bare(word).lower()


def split_words(sentence: str) -> list[str]:
    return TOKENIZERS["words"](unicodedata.normalize("NFC", sentence))


@dataclass(frozen=True, eq=False)
class Tokens:
    """Sentences as one array of ids. Sentence `s` is `ids[offsets[s]:offsets[s + 1]]`."""

    vocabulary: list[str]
    ids: np.ndarray
    offsets: np.ndarray

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, sentence: int) -> list[str]:
        ids = self.ids[self.offsets[sentence] : self.offsets[sentence + 1]]
        return [self.vocabulary[index] for index in ids]

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    def keyed(self) -> "Tokens":
        """The same sentences with every word replaced by its `word_key`."""
        index: dict[str, int] = defaultdict(count().__next__)
        renamed = np.array([index[word_key(word)] for word in self.vocabulary], dtype=np.int32)
        return Tokens(list(index), renamed[self.ids], self.offsets)


def tokenize(sentences: Iterable[str], tokenizer: str = "words") -> Tokens:
    if tokenizer not in TOKENIZERS:
        raise InputError(f"tokenizer must be one of {', '.join(TOKENIZERS)}, not {tokenizer!r}")
    split = TOKENIZERS[tokenizer]
    index: dict[str, int] = defaultdict(count().__next__)
    ids, offsets = array("i"), array("q", [0])
    for sentence in sentences:
        ids.extend(map(index.__getitem__, split(sentence)))
        offsets.append(len(ids))
    return Tokens(list(index), np.array(ids, dtype=np.int32), np.array(offsets, dtype=np.int64))


def require_segmented(tokens: Tokens, side: str) -> None:
    """Refuse text in a script written without spaces, unless it has been cut into words."""
    sample = [tokens.vocabulary[index] for index in tokens.ids[:20_000]]
    runs = [size for word in sample if (size := len(_UNSPACED.findall(word)))]
    mostly_unspaced = sum(runs) > sum(map(len, sample)) / 2
    # Segmented Thai has words of about 4 characters and Chinese of 2; clauses are far longer.
    if mostly_unspaced and np.average(runs, weights=runs) > 8:
        raise InputError(
            f"the {side} text has no spaces between its words; segment it first "
            "(with jieba, fugashi or PyThaiNLP, say) and join the words with spaces"
        )
