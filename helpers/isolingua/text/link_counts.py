"""Count how often each two words are linked."""

import numpy as np
import pandas as pd

from isolingua.arguments import type_checked
from isolingua.errors import InputError
from isolingua.text.corpus import Corpus
from isolingua.text.links import Links
from isolingua.text.words import Tokens, tokenize

_OTHER_CORPUS = "these links were not made for this corpus"


def _word_keys_at(tokens: Tokens, sentences: np.ndarray, positions: np.ndarray) -> pd.Categorical:
    """Return the word key of the token at each sentence and position."""
    if (positions >= tokens.lengths[sentences]).any():
        raise InputError(_OTHER_CORPUS)
    keyed = tokens.keyed()
    ids = keyed.ids[keyed.offsets[sentences] + positions]
    return pd.Categorical.from_codes(ids, pd.Index(keyed.vocabulary))


@type_checked
def count_links(corpus: Corpus, links: Links) -> pd.DataFrame:
    """Count how often the links join each two words.

    Args:
        corpus: The parallel text.
        links: Its word links.

    Returns:
        A row for each `word` and `translation`, in lower case, with their number of `links`. The
        most frequent come first, so `drop_duplicates("word")` leaves each word's commonest link.

    Example:
        >>> rows = [("red", "rojo"), ("car", "coche"), ("Red car", "coche rojo")] * 3
        >>> corpus = il.read_parallel(rows)
        >>> il.count_links(corpus, il.align(corpus)).values.tolist()
        [['red', 'rojo', 6], ['car', 'coche', 6]]
    """
    if len(links) != len(corpus):
        raise InputError(_OTHER_CORPUS)
    source = tokenize(corpus.source, links.tokenizer, links.languages[0])
    target = tokenize(corpus.target, links.tokenizer, links.languages[1])
    linked = pd.DataFrame(
        {
            "word": _word_keys_at(source, links.pair, links.source),
            "translation": _word_keys_at(target, links.pair, links.target),
        }
    )
    counts = linked.groupby(["word", "translation"], sort=False, observed=True).size()
    table = counts.sort_values(ascending=False, kind="stable").reset_index(name="links")
    return table.astype({"word": str, "translation": str})
