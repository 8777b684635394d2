import numpy as np

from isolingua.spaces.senses import knee_senses, translation_senses

TRUTH = np.repeat([0, 1, 2], [60, 40, 20])
X = np.random.default_rng(0).normal(size=(120, 200)) + 25 * np.eye(200)[TRUTH]


def test_the_knee_finds_planted_clusters_largest_first():
    assert knee_senses(X).tolist() == TRUTH.tolist()
    assert not knee_senses(np.ones((50, 4))).any()


def test_clusters_stay_apart_only_if_their_translations_differ():
    linked = np.array(["schwer", "schwere", "hart"])[TRUTH]
    assert translation_senses(X, linked).tolist() == (TRUTH == 2).tolist()
    assert not translation_senses(X, ["prozent"] * 120).any()
    assert not translation_senses(X, ["auto", "wagen"] * 60).any()
