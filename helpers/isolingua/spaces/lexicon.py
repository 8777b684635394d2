"""Translations ranked by the vectors and the links together, and the lexicon of them all."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from isolingua.spaces.mapping import SpaceMap
from isolingua.spaces.retrieval import Index


def ranked(
    mapping: SpaceMap,
    index: Index,
    words: Sequence[str],
    vectors: np.ndarray,
    top: int,
    link_weight: float,
) -> tuple[np.ndarray, np.ndarray]:
    """`index.search`, with each score raised by `link_weight` times the candidate's link share."""
    if not link_weight:
        return index.search(vectors, top)
    links = mapping.anchors.link_counts
    links = links.assign(
        share=links["links"] / links.groupby("word")["links"].transform("sum"),
        column=links["translation"].map(index.numbers),
    ).dropna()
    cells = pd.DataFrame({"word": words}).reset_index(names="row").merge(links)
    places = cells["row"], cells["column"].astype(int)
    bonus = csr_array((link_weight * cells["share"], places), (len(words), len(index.words)))
    return index.search(vectors, top, bonus)


def lexicon(mapping: SpaceMap, top: int = 3, link_weight: float = 0) -> pd.DataFrame:
    """The `top` translations of every word and sense, among the target words' own vectors.

    Columns: word, sense, rank, translation, score, `links` between the two, the word's
    `word_links` in all, and the occurrences `encoded` for the sense.
    """
    table = mapping.pairs.table
    index = mapping.index()
    vectors = mapping.map_source(mapping.pairs.x)
    words, scores = ranked(mapping, index, table["word"].tolist(), vectors, top, link_weight)
    rows = table.loc[table.index.repeat(words.shape[1])].rename(columns={"links": "word_links"})
    rows = rows.assign(
        rank=np.tile(np.arange(words.shape[1]) + 1, len(table)),
        translation=words.ravel(),
        score=scores.ravel().astype(float),
    ).merge(mapping.anchors.link_counts, how="left", on=["word", "translation"])
    rows["links"] = rows["links"].fillna(0).astype(int)
    return rows[["word", "sense", "rank", "translation", "score", "links", "word_links", "encoded"]]
