import numpy as np
import pandas as pd
import pytest
from scipy.stats import ortho_group

from isolingua.spaces.anchors import Anchors, Pairs
from isolingua.text.vectors import Vectors


@pytest.fixture
def planted():
    """A perfect rotation from the words e0, e1, ... to f0, f1, ...

    The aligner has misnamed the targets of the first five words.
    """
    x = np.random.default_rng(0).normal(size=(200, 16)).astype(np.float32)
    y = (x @ ortho_group.rvs(16, random_state=0)).astype(np.float32)
    source_words = [f"e{number}" for number in range(200)]
    target_words = [f"f{number}" for number in range(200)]
    table = pd.DataFrame(
        {
            "word": source_words,
            "sense": 1,
            "translation": target_words[100:105] + target_words[5:],
            "links": 5,
            "encoded": 5,
        }
    )
    return Anchors(
        words=Pairs(table, x, y),
        splits=None,
        targets=Vectors(target_words, y),
        link_counts=table[["word", "translation", "links"]],
        settings={
            "source_model": "a",
            "target_model": "b",
            "disjoint": False,
            "subwords": False,
            "quota": 5,
        },
        report={},
    )


@pytest.fixture
def held_out():
    """A test dictionary for the first twenty planted words."""
    return {f"e{number}": f"f{number}" for number in range(20)}
