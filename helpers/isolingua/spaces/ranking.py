"""Translations ranked by the vectors and the links together."""

import numpy as np

from isolingua.spaces.anchors import Pairs
from isolingua.spaces.link_shares import link_bonus, sense_shares
from isolingua.spaces.retrieval import Index
from isolingua.spaces.space_map import SpaceMap


def ranked(
    mapping: SpaceMap, index: Index, queries: Pairs, top: int, link_weight: float
) -> tuple[np.ndarray, np.ndarray]:
    """`index.search`, with each score raised by `link_weight` times the candidate's link share."""
    bonus = None
    if link_weight:
        shares = sense_shares(mapping.anchors.link_counts, queries.table, mapping.pairs.table)
        bonus = link_bonus(shares, len(queries), index, link_weight)
    return index.search(mapping.map_source(queries.x), top, bonus)
