"""The lexicon of a mapping: the best translations of all its words and senses."""

import numpy as np
import pandas as pd

from isolingua.spaces.mapping import SpaceMap
from isolingua.spaces.ranking import ranked


def lexicon(mapping: SpaceMap, top: int = 3, link_weight: float = 0) -> pd.DataFrame:
    """The `top` translations of every word and sense, among the target words' own vectors.

    Columns: word, sense, rank, translation, score, `links` between the two, the word's
    `word_links` in all, and the occurrences `encoded` for the sense.
    """
    table = mapping.pairs.table
    words, scores = ranked(mapping, mapping.index(), mapping.pairs, top, link_weight)
    rows = table.loc[table.index.repeat(words.shape[1])].rename(columns={"links": "word_links"})
    rows = rows.assign(
        rank=np.tile(np.arange(words.shape[1]) + 1, len(table)),
        translation=words.ravel(),
        score=scores.ravel().astype(float),
    ).merge(mapping.anchors.link_counts, how="left", on=["word", "translation"])
    rows["links"] = rows["links"].fillna(0).astype(int)
    return rows[["word", "sense", "rank", "translation", "score", "links", "word_links", "encoded"]]
