"""Articles, pronouns, prepositions, conjunctions and auxiliaries: what no term begins or ends with.

Stop lists are made for search, and hold words such as "case", "state" and "interest". So the
book's languages have short lists of their own, and of any other stop list only a part is used.
"""

import json
from functools import cache
from importlib.resources import files

import numpy as np
from stop_words import safe_get_stop_words

from isolingua.text.words import Tokens

SHORT = 3  # letters
COMMONEST = 100  # words of a text, among which a longer stop word counts
RECOGNIZED_SHARE = 0.2  # of a text's words; a language's function words are about half of them
COMMON_SHARE = 0.005  # of a text's words
FEWEST_TO_JUDGE = 20  # occurrences


@cache
def _lists() -> dict[str, frozenset[str]]:
    path = files("isolingua.lexicon") / "data" / "function_words.json"
    lists = json.loads(path.read_text(encoding="utf-8"))
    return {language: frozenset(words.split()) for language, words in lists.items()}


def _among(vocabulary: list[str], words: frozenset[str]) -> np.ndarray:
    return np.array([word in words for word in vocabulary], bool)


def function_words(keys: Tokens, counts: np.ndarray, language: str | None) -> np.ndarray:
    """For each word of the vocabulary, whether it is one. `counts` is 0 for punctuation."""
    if language in _lists():
        return _among(keys.vocabulary, _lists()[language])
    if language is None:
        masks = [_among(keys.vocabulary, words) for words in _lists().values()]
        best = max(masks, key=lambda mask: counts[mask].sum())
        if counts[best].sum() > RECOGNIZED_SHARE * counts.sum():
            return best

    is_short = np.array([len(word) <= SHORT for word in keys.vocabulary], bool)
    stop_words = frozenset(safe_get_stop_words(language) if language else ())
    if not stop_words:
        return is_short & (counts >= max(FEWEST_TO_JUDGE, COMMON_SHARE * counts.sum()))
    is_common = np.zeros(len(counts), bool)
    is_common[np.argsort(-counts, kind="stable")[:COMMONEST]] = True
    return _among(keys.vocabulary, stop_words) & (is_short | is_common)
