"""Translations ranked by the vectors and the links together."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from isolingua.errors import InputError
from isolingua.spaces.anchors import Pairs
from isolingua.spaces.retrieval import Index
from isolingua.spaces.space_map import SpaceMap


def _link_shares(mapping: SpaceMap, queries: Pairs) -> pd.DataFrame:
    """For each query's `row`, the `share` of its links that go to each `translation`.

    The links of a split word would pull all its senses to one answer, so a sense gives the whole
    share to its own most frequent link.
    """
    links = mapping.anchors.link_counts
    word_totals = links.groupby("word")["links"].transform("sum")
    links = links.assign(share=links["links"] / word_totals)

    senses = mapping.pairs.table
    split_words = senses["word"][senses["sense"] > 1]
    rows = queries.table.reset_index(names="row")
    is_split = rows["word"].isin(split_words)
    of_words = rows.loc[~is_split, ["row", "word"]].merge(links, on="word")
    of_senses = rows[is_split].assign(share=1.0)
    return pd.concat([of_words, of_senses])


def ranked(
    mapping: SpaceMap, index: Index, queries: Pairs, top: int, link_weight: float
) -> tuple[np.ndarray, np.ndarray]:
    """`index.search`, with each score raised by `link_weight` times the candidate's link share."""
    vectors = mapping.map_source(queries.x)
    if not link_weight:
        return index.search(vectors, top)
    if not np.isfinite(link_weight):
        raise InputError(f"link_weight must be a finite number, not {link_weight}")
    shares = _link_shares(mapping, queries)
    shares = shares[shares["translation"].isin(index.words)]
    columns = shares["translation"].map(index.numbers).astype(int)
    bonus = csr_array(
        (link_weight * shares["share"], (shares["row"], columns)),
        shape=(len(queries), len(index.words)),
    )
    return index.search(vectors, top, bonus)
