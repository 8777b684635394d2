"""Load sentences with an ambiguous word, to score senses on."""

import hashlib
import json

import pandas as pd

from isolingua.arguments import type_checked
from isolingua.checked import require
from isolingua.datasets.catalogue import dataset
from isolingua.datasets.sample import sample_table
from isolingua.io.text import read_lines
from isolingua.text.words import split_words

COLUMNS = ["word", "right", "wrong", "en", "de"]
# An English word, its right German translation in one sense, and the wrong one.
SAMPLE_SENSES = [
    ("bank", "bank", "ufer"),
    ("bank", "ufer", "bank"),
    ("hard", "schwer", "hart"),
    ("hard", "hart", "schwer"),
]


def is_held_out(sentence: str) -> bool:
    """Tell whether a sentence is in MuCoW's held-out half. Published results rest on this rule."""
    checksum = hashlib.sha256(json.dumps([sentence]).encode()).digest()
    return checksum[15] % 2 == 1


def _sample_senses() -> pd.DataFrame:
    table = sample_table("text/senses.tsv")
    rows = []
    for english, german in zip(table["en"], table["de"], strict=True):
        english_words = split_words(english.lower())
        german_words = split_words(german.lower())
        for word, right, wrong in SAMPLE_SENSES:
            if word in english_words and right in german_words:
                rows.append((word, right, wrong, english, german))
    return pd.DataFrame(rows[::3], columns=COLUMNS)


def _mucow_lines(content: str) -> list[str]:
    path = dataset("mucow").paths(content)["en-de"]
    return [line.strip() for line in read_lines(path)]


def _mucow_senses() -> pd.DataFrame:
    lines = zip(_mucow_lines("en"), _mucow_lines("de"), _mucow_lines("senses"), strict=True)
    rows = []
    for english, german, key in lines:
        if is_held_out(english):
            word, right, wrong = key.split("\t")[2:5]
            rows.append((word, right, wrong, english, german))
    return pd.DataFrame(rows, columns=COLUMNS)


@type_checked
def load_sense_test(name: str) -> pd.DataFrame:
    """Load English sentences with an ambiguous word, and its German translations in each.

    Args:
        name: `mucow` gives the half of MuCoW that `load_corpus` holds out, picked by a hash of the
            English sentence. `sample` gives a third of the sample's sentences with "bank" and
            "hard"; remove those from its corpus with `Corpus.without`.

    Returns:
        A row for each sentence pair `en` and `de`, with the `word`, and its `right` and `wrong`
        translations, separated by spaces.

    Example:
        >>> sorted(set(il.load_sense_test("sample")["word"]))
        ['bank', 'hard']
    """
    require("sense test", name, ["mucow", "sample"])
    if name == "sample":
        return _sample_senses()
    return _mucow_senses()
