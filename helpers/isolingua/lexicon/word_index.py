"""Find the rows of a word in a lexicon's table, however the word is typed."""

import pandas as pd

from isolingua.lexicon.headwords import term_key


class WordIndex:
    """An index of a table's `word` column.

    Attributes:
        words: A copy of the column, which shows whether the table has been edited since.
        rows: The positions of each word's rows.
    """

    def __init__(self, words: pd.Series, language: str | None) -> None:
        self.words = words.copy()
        self.rows = words.groupby(words.to_numpy()).indices
        self._language = language
        # These may differ from their keys: acronyms, and what a person typed.
        unusual = [word for word in map(str, self.rows) if not (word.isalpha() and word.islower())]
        self._words_by_key = {term_key(word, language): word for word in unusual}

    def spelling(self, typed: str) -> str:
        """Return the table's own spelling of a word, or else its key. WHO is found before who."""
        key = term_key(typed, self._language)
        for spelling in (" ".join(typed.split()), key):
            if spelling in self.rows:
                return spelling
        return self._words_by_key.get(key, key)
