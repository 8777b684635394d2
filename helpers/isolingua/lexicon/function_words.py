"""Find the function words: articles, pronouns, prepositions, conjunctions and auxiliaries.

Stop lists are made for search, and hold words such as "case", "state" and "interest". So the
book's languages have short lists of their own, and of any other stop list only a part is used.
"""

import json
from functools import cache
from importlib.resources import files

import numpy as np
from stop_words import safe_get_stop_words

# Function words are short or frequent. So a word of a stop list counts only if it has at most so
# many letters, or is among so many of the text's most frequent words.
MAX_SHORT_LENGTH = 3
MOST_FREQUENT = 100
# A list fits a text of unknown language if it covers this share of the tokens. A language's own
# function words cover about half.
MIN_LIST_COVERAGE = 0.2
# With no list, a short word needs this share of the tokens. It needs this count too, since in a
# small text every word has a large share.
MIN_SHARE = 0.005
MIN_COUNT = 20


@cache
def _load_lists() -> dict[str, frozenset[str]]:
    """Read the package's lists of function words, by language."""
    path = files("isolingua.lexicon") / "data" / "function_words.json"
    lists = json.loads(path.read_text(encoding="utf-8"))
    return {language: frozenset(words.split()) for language, words in lists.items()}


def _vocabulary_mask(vocabulary: list[str], words: frozenset[str]) -> np.ndarray:
    """Mark the vocabulary's entries that are among the words."""
    return np.array([word in words for word in vocabulary], bool)


def function_word_mask(
    vocabulary: list[str], counts: np.ndarray, language: str | None
) -> np.ndarray:
    """Mark the vocabulary's function words. `counts` is 0 for numbers and punctuation."""
    lists = _load_lists()
    if language in lists:
        return _vocabulary_mask(vocabulary, lists[language])
    if language is None:
        masks = [_vocabulary_mask(vocabulary, words) for words in lists.values()]
        best = max(masks, key=lambda mask: counts[mask].sum())
        if counts[best].sum() > MIN_LIST_COVERAGE * counts.sum():
            return best

    is_short = np.array([len(word) <= MAX_SHORT_LENGTH for word in vocabulary], bool)
    stop_words = frozenset(safe_get_stop_words(language) if language else ())
    if not stop_words:
        return is_short & (counts >= max(MIN_COUNT, MIN_SHARE * counts.sum()))
    is_frequent = np.zeros(len(counts), bool)
    is_frequent[np.argsort(-counts, kind="stable")[:MOST_FREQUENT]] = True
    return _vocabulary_mask(vocabulary, stop_words) & (is_short | is_frequent)
