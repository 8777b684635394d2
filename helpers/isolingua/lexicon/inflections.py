"""Merge the entries of inflected forms: houses → maisons joins house → maison.

A lemmatizer ignores context, and takes French *selles* for a form of *seller*. So its lemmas only
propose which entries belong together. A merged entry always shows a form that the text has.
"""

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from isolingua.errors import InputError
from isolingua.lexicon.confidence import load_weights, predict_logit
from isolingua.lexicon.edits import settle_edits
from isolingua.lexicon.entries import COLUMNS, renumber_ranks
from isolingua.lexicon.headwords import lemma_key
from isolingua.lexicon.phrase_pairs import PAIR_COLUMNS
from isolingua.text.links import Languages

# The least inflected variant of a phrase is often a slip in agreement, if it is linked only once.
MIN_PHRASE_LINKS = 2
# The confidence is rounded, and a logit must be finite.
_ROUNDING = 0.0005
# Gives entries without links a weight in a mean.
_MIN_WEIGHT = 0.01
_FIGURES = ["confidence", "links", "word_count", "translation_count"]
_MAPPING_COLUMNS = ["sense", "score", "word_links", "encoded"]
_ENTRY = ["headword", "shown"]


def _choose_headwords(forms: pd.DataFrame) -> pd.Series:
    """Return each row's headword: its word's lemma if the text has it, else the commonest form.

    A word joins it only if the first translation of either also translates the other. So the noun
    *meeting* does not become *meet*.
    """
    words = forms.drop_duplicates("word").sort_values("word_count", ascending=False, kind="stable")
    lemmas = words["word_lemma"]
    commonest = words.groupby("word_lemma")["word"].transform("first")
    leaders = lemmas.where(lemmas.isin(words["word"]), commonest)
    first_choices = dict(zip(words["word"], words["translation_lemma"], strict=True))
    linked = forms[forms["links"] > 0]
    links = set(zip(linked["word"], linked["translation_lemma"], strict=True))
    headwords = {}
    for word, leader in zip(words["word"], leaders, strict=True):
        agrees = (leader, first_choices[word]) in links or (word, first_choices[leader]) in links
        headwords[word] = leader if agrees else word
    return forms["word"].map(headwords).map(headwords)  # findings joins finding, which joins find


def _choose_translations(forms: pd.DataFrame) -> pd.Series:
    """Return the form that each row's translation is shown in: its lemma, or the most linked."""
    links = forms.groupby(["headword", "translation"])["links"].transform("sum")
    min_links = np.where(forms["translation"].str.contains(" "), MIN_PHRASE_LINKS, 1)
    is_lemma = (forms["translation"] == forms["translation_lemma"]) & (links >= min_links)
    ranked = forms.assign(is_lemma=is_lemma, links=links)
    ranked = ranked.sort_values(["is_lemma", "links", "confidence"], ascending=False)
    return ranked.groupby(["headword", "translation_lemma"])["translation"].transform("first")


def _logit_of_counts(table: pd.DataFrame) -> np.ndarray:
    """Return the part of each entry's confidence, as a logit, that its counts and forms explain."""
    candidates = table.assign(
        soft_count=table["links"],
        best_soft_count=table.groupby("word")["links"].transform("max"),
        word_count=table["word_count"].clip(lower=1),
        translation_count=table["translation_count"].clip(lower=1),
        word_is_base=table["word"] == table["word_lemma"],
        translation_is_base=table["translation"] == table["translation_lemma"],
        exclusive=0,
        spelling=0,
        word_is_content=True,
        translation_is_content=True,
    )
    return predict_logit(candidates, load_weights()["hmm"])


def _sum_over_forms(forms: pd.DataFrame, side: str, groups: list[str]) -> pd.Series:
    """Sum the occurrences of one side's distinct forms in each row's group."""
    counts = forms[f"{side}_count"].mask(forms.duplicated([*groups, side]), 0)
    return counts.groupby([forms[name] for name in groups]).transform("sum")


def _merge_rows(forms: pd.DataFrame) -> pd.DataFrame:
    """Make one row of each entry's forms, and score it from their summed counts.

    What the counts leave unexplained of each form's confidence is averaged, weighted by its links.
    """
    entries = [forms[name] for name in _ENTRY]
    confidence = forms["confidence"].clip(_ROUNDING, 1 - _ROUNDING)
    weights = forms["links"] + _MIN_WEIGHT
    weights /= weights.groupby(entries).transform("sum")
    unexplained = weights * (logit(confidence) - _logit_of_counts(forms))
    rows = forms.assign(
        unexplained=unexplained.groupby(entries).transform("sum"),
        links=forms["links"].groupby(entries).transform("sum"),
        word_count=_sum_over_forms(forms, "word", ["headword"]),
        translation_count=_sum_over_forms(forms, "translation", _ENTRY),
        is_headword=forms["word"] == forms["headword"],
    )
    rows = rows[rows["translation"] == rows["shown"]]
    merged = rows.sort_values("is_headword", ascending=False, kind="stable").drop_duplicates(_ENTRY)

    words = forms.drop_duplicates("word").set_index("word")
    for column in ("word_written", "word_lemma"):
        inherited = merged["headword"].map(words[column])
        merged[column] = merged[column].where(merged["is_headword"], inherited)
    merged["word"] = merged["headword"]
    merged["word_base"] = merged["word_written"]
    merged["translation_base"] = merged["translation_written"]
    confidence = expit(merged["unexplained"] + _logit_of_counts(merged)).round(3)
    merged["confidence"] = confidence.where(merged["confidence"] + merged["links"] > 0, 0.0)
    return merged


def merge_inflections(table: pd.DataFrame, languages: Languages) -> pd.DataFrame:
    """Merge the entries that are forms of one word and one translation, and rank them again."""
    needed = [*_FIGURES, *(name for name in COLUMNS if name.endswith(("written", "base")))]
    missing = [name for name in needed if name not in table]
    if missing:
        raise InputError(f"base forms need the columns {', '.join(missing)}, which the table lacks")
    table = settle_edits(table, languages).drop(columns=_MAPPING_COLUMNS, errors="ignore")
    table = table.drop_duplicates(PAIR_COLUMNS, ignore_index=True)
    is_added = table[_FIGURES].isna().any(axis=1)  # by a person, and so left as it is
    if is_added.all():
        return table

    forms = table[~is_added].sort_values("confidence", ascending=False, kind="stable")
    forms = forms.astype(dict.fromkeys(_FIGURES, float))
    for side, language in zip(PAIR_COLUMNS, languages, strict=True):
        pairs = zip(forms[side], forms[f"{side}_base"], strict=True)
        forms[f"{side}_lemma"] = [lemma_key(key, base, language) for key, base in pairs]
    forms["headword"] = _choose_headwords(forms)
    forms["shown"] = _choose_translations(forms)
    merged = _merge_rows(forms)[table.columns].astype(table.dtypes)

    order = ["word_count", "word", "confidence", "links"]
    merged = merged.sort_values(order, ascending=[False, True, False, False])
    return renumber_ranks(pd.concat([table[is_added], merged]).assign(rank=0))
