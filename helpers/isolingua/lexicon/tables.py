"""Changes to the table of a lexicon. Each gives a new table, with its ranks counted from 1."""

import pandas as pd

from isolingua.lexicon.forms import key_of
from isolingua.text.links import Languages


def reranked(table: pd.DataFrame) -> pd.DataFrame:
    """Number the rows of each word or sense in the order in which they stand."""
    senses = ["word", "sense"] if "sense" in table else ["word"]
    return table.assign(rank=table.groupby(senses).cumcount() + 1).reset_index(drop=True)


def _by_confidence(table: pd.DataFrame) -> pd.DataFrame:
    order = ["word_count", "word", "confidence", "links"]
    return reranked(table.sort_values(order, ascending=[False, True, False, False]))


def _without_senses(table: pd.DataFrame) -> pd.DataFrame:
    table = table.drop(columns=["sense", "score", "word_links", "encoded"], errors="ignore")
    return table.drop_duplicates(["word", "translation"])


def filtered(
    table: pd.DataFrame,
    languages: Languages,
    min_confidence: float,
    min_count: int,
    left_out: list[str],
    top: int | None,
) -> pd.DataFrame:
    keep = (table["confidence"] >= min_confidence) & (table["word_count"] >= min_count)
    table = reranked(table[keep & ~table["kind"].isin(left_out)])
    return table if top is None else table[table["rank"] <= top].reset_index(drop=True)


def by_base_form(table: pd.DataFrame, languages: Languages) -> pd.DataFrame:
    """One row for each pair of base forms, with the example of its most confident member."""
    table = _without_senses(table).sort_values("confidence", ascending=False, kind="stable")
    merged = table.copy()
    for column, language in zip(("word", "translation"), languages, strict=True):
        bases = table[f"{column}_base"]
        merged[column] = pd.Series([key_of(base, language) for base in bases], bases.index, str)
        merged[f"{column}_written"] = bases
        forms = table[[column, f"{column}_count"]].assign(base=merged[column]).drop_duplicates()
        counts = forms.groupby("base")[f"{column}_count"].sum()
        merged[f"{column}_count"] = merged[column].map(counts)
    merged["links"] = merged.groupby(["word", "translation"])["links"].transform("sum")
    return _by_confidence(merged.drop_duplicates(["word", "translation"]))
