import errno
import sqlite3

import numpy as np
import pytest

import isolingua as il
from isolingua.compute import cache
from isolingua.datasets.download import download, download_head
from isolingua.encoding.encoded_text import EncodedText
from isolingua.encoding.encoders import load_encoder
from isolingua.lm.recipe import Recipe
from isolingua.lm.training import train_language_model

RECIPE = Recipe(vocabulary=260, layers=1, width=8, feed_forward=8, block=16, epochs=1, saves=1)


@pytest.fixture
def make_read_only(monkeypatch, empty_cache):
    """File modes do not bind the superuser, so locks and databases refuse in their place."""
    connect = sqlite3.connect

    def refuse(path):
        raise OSError(errno.EROFS, "Read-only file system", str(path))

    def connect_to_read(path):
        return connect(f"{path.as_uri()}?mode=ro", uri=True)

    def make_read_only():
        monkeypatch.setattr(cache, "FileLock", refuse)
        monkeypatch.setattr(sqlite3, "connect", connect_to_read)

    return make_read_only


def word_vectors(sentence, model):
    text = EncodedText([sentence], load_encoder(model), subwords=True)
    text.encode(np.array([0]))
    return text.vectors(np.arange(2))


def test_vectors_are_read_and_a_missing_one_gets_a_clear_error(berts, make_read_only):
    expected = word_vectors("the river", berts[0])
    make_read_only()
    assert np.array_equal(word_vectors("the river", berts[0]), expected)
    with pytest.raises(OSError, match="cannot write to the cache.*Read-only.*ISOLINGUA_CACHE"):
        word_vectors("the house", berts[0])


def test_trained_models_and_their_scores_are_read(corpus, make_read_only):
    def scores():
        trained = train_language_model(corpus.source[:10], RECIPE)
        return il.score(["The river."], trained.final)

    expected = scores()
    make_read_only()
    assert scores().equals(expected)


def test_downloads_are_read(server, write, make_read_only):
    write("served/text", "one\ntwo\n")
    download(f"{server}/text", None)
    download_head(f"{server}/text", 1)
    make_read_only()
    assert download(f"{server}/text", None).read_text() == "one\ntwo\n"
    assert download_head(f"{server}/text", 1).read_text() == "one\n"
