"""The lexicon of a mapping: the best translations of all its words and senses."""

import numpy as np
import pandas as pd

from isolingua.arguments import type_checked
from isolingua.spaces.ranking import ranked
from isolingua.spaces.space_map import SpaceMap

_COLUMNS = ["word", "sense", "rank", "translation", "score", "links", "word_links", "encoded"]


@type_checked
def lexicon(mapping: SpaceMap, top: int = 3, link_weight: float | None = 0) -> pd.DataFrame:
    """The `top` translations of every word and sense, among the target words' own vectors.

    Columns: word, sense, rank, translation, score, `links` between the two, the word's
    `word_links` in all, and the occurrences `encoded` for the sense.
    """
    translations, scores = ranked(mapping, mapping.index(), mapping.pairs, top, link_weight or 0)
    ranks = np.arange(translations.shape[1]) + 1
    senses = mapping.pairs.table.rename(columns={"links": "word_links"})
    entries = senses.loc[senses.index.repeat(len(ranks))]
    entries = entries.assign(
        rank=np.tile(ranks, len(senses)),
        translation=translations.ravel(),
        score=scores.ravel(),
    )
    entries = entries.merge(mapping.anchors.link_counts, how="left", on=["word", "translation"])
    entries["links"] = entries["links"].fillna(0).astype(int)
    return entries[_COLUMNS]
