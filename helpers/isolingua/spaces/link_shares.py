"""The share of a word's links that goes to each translation, as a bonus to the vectors' scores."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from isolingua.errors import InputError
from isolingua.spaces.retrieval import Index


def word_shares(link_counts: pd.DataFrame, queries: pd.DataFrame) -> pd.DataFrame:
    """List, for each query's `row`, the `share` of its word's links to each `translation`."""
    word_totals = link_counts.groupby("word")["links"].transform("sum")
    links = link_counts.assign(share=link_counts["links"] / word_totals)
    return queries[["word"]].reset_index(names="row").merge(links, on="word")


def sense_shares(
    link_counts: pd.DataFrame, queries: pd.DataFrame, senses: pd.DataFrame
) -> pd.DataFrame:
    """List the shares as `word_shares` does, for queries that are rows of the table `senses`.

    The links of a split word would pull all its senses to one answer, so a sense gives the whole
    share to its own most frequent link.
    """
    split_words = senses["word"][senses["sense"] > 1]
    is_split = queries["word"].isin(split_words)
    of_words = word_shares(link_counts, queries[~is_split])
    of_senses = queries[is_split].reset_index(names="row").assign(share=1.0)
    return pd.concat([of_words, of_senses])


def link_bonus(
    shares: pd.DataFrame, query_count: int, index: Index, link_weight: float
) -> csr_array:
    """Build the sparse bonus for `index.search`: each share, times `link_weight`."""
    if not np.isfinite(link_weight):
        raise InputError(f"link_weight must be a finite number, not {link_weight}")
    shares = shares[shares["translation"].isin(index.words)]
    columns = shares["translation"].map(index.columns).astype(int)
    return csr_array(
        (link_weight * shares["share"], (shares["row"], columns)),
        shape=(query_count, len(index.words)),
    )
