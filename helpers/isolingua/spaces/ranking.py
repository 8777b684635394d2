"""Translations ranked by the vectors and the links together."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from isolingua.spaces.anchors import Pairs
from isolingua.spaces.mapping import SpaceMap
from isolingua.spaces.retrieval import Index


def ranked(
    mapping: SpaceMap, index: Index, queries: Pairs, top: int, link_weight: float
) -> tuple[np.ndarray, np.ndarray]:
    """`index.search`, with each score raised by `link_weight` times the candidate's link share.

    The links of a split word would pull all its senses to one answer, so a sense gives the whole
    share to its own most frequent link.
    """
    vectors = mapping.map_source(queries.x)
    if not link_weight:
        return index.search(vectors, top)
    links, senses = mapping.anchors.link_counts, mapping.pairs.table
    links = links.assign(share=links["links"] / links.groupby("word")["links"].transform("sum"))
    asked = queries.table.reset_index(names="row")
    split = asked["word"].isin(senses["word"][senses["sense"] > 1])
    cells = pd.concat([asked[~split][["row", "word"]].merge(links), asked[split].assign(share=1.0)])
    cells = cells[cells["translation"].isin(index.words)]
    places = cells["row"], cells["translation"].map(index.numbers).astype(int)
    bonus = csr_array((link_weight * cells["share"], places), (len(queries), len(index.words)))
    return index.search(vectors, top, bonus)
