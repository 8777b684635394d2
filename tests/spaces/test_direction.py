"""A dictionary that runs from the target language to the source."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import isolingua as il
from isolingua.datasets.corpora import load_corpus
from isolingua.datasets.dictionaries import load_dictionary
from isolingua.spaces.direction import require_direction
from isolingua.text.words import tokenize


def turned(dictionary):
    result = {}
    for word, translations in dictionary.items():
        for translation in [translations] if isinstance(translations, str) else translations:
            result.setdefault(translation, set()).add(word)
    return result


def with_words(anchors, source_words, target_words):
    """The anchors under other words, with word `n` linked to word `n`."""
    table = pd.DataFrame(
        {"word": source_words, "sense": 1, "translation": target_words, "links": 5, "encoded": 5}
    )
    x = np.resize(anchors.words.x, (len(table), 16))
    y = np.resize(anchors.words.y, (len(table), 16))
    return replace(anchors, words=il.Pairs(table, x, y), targets=il.Vectors(target_words, y))


@pytest.fixture
def names(planted):
    """Anchors in which 150 of the 200 words are spelt alike in both languages."""
    shared = [f"name{number}" for number in range(150)]
    source_words = shared + [f"e{number}" for number in range(50)]
    target_words = shared + [f"f{number}" for number in range(50)]
    return with_words(planted, source_words, target_words)


def full_dictionary(anchors):
    table = anchors.words.table
    return dict(zip(table["word"], table["translation"], strict=True))


def test_a_test_of_which_only_the_words_spelt_alike_fit_is_refused_with_both_counts(names):
    test = {word: right for word, right in full_dictionary(names).items() if word.endswith("7")}
    mapping = il.fit_mapping(names, exclude=test)
    with pytest.raises(il.InputError, match="wrong direction.* covers 15 .* reversed 20 .*0 and 5"):
        il.evaluate(mapping, turned(test))


@pytest.mark.parametrize("queries", [None, ["e7"], ["f7"]])
def test_the_error_of_no_queries_has_both_counts(planted, held_out, queries):
    mapping = il.fit_mapping(planted, exclude=held_out)
    with pytest.raises(il.InputError, match="wrong direction.* covers 0 .* reversed 20"):
        il.evaluate(mapping, turned(held_out), queries=queries)


def test_one_entry_is_enough_if_nothing_fits_as_given(planted):
    with pytest.raises(il.InputError, match="covers 0 .* reversed 1 "):
        il.evaluate(il.fit_mapping(planted), {"F7": "E7"})


def test_a_seed_dictionary_that_confirms_no_anchor_is_refused(planted, held_out):
    with pytest.raises(il.InputError, match="wrong direction.*reversed 20"):
        il.fit_mapping(planted, dictionary=turned(held_out))


def test_words_spelt_alike_raise_no_alarm(names):
    dictionary = full_dictionary(names)
    only_names = {word: word for word in dictionary if word.startswith("name")}
    both_ways = dictionary | turned(dictionary)
    for seeds in (dictionary, only_names, both_ways):
        assert len(il.fit_mapping(names, dictionary=seeds).fitted) >= 150


def test_a_dictionary_of_other_languages_is_not_called_reversed(planted):
    with pytest.raises(il.InputError, match="none of the 1 test words") as caught:
        il.evaluate(il.fit_mapping(planted), {"chat": "gato"})
    assert "wrong direction" not in str(caught.value)


def frequent_words(sentences, count):
    tokens = tokenize(sentences).keyed()
    return [tokens.vocabulary[index] for index, _ in Counter(tokens.ids).most_common(count)]


def check_both_ways(planted, corpus, dictionaries, language, vocabulary_size):
    source_words = frequent_words(corpus.source, vocabulary_size)
    target_words = frequent_words(corpus.target, vocabulary_size)
    anchors = with_words(planted, source_words, target_words)
    for part in ("train", "test"):
        dictionary = load_dictionary(dictionaries, part, "en", language)
        require_direction(dictionary, anchors)
        with pytest.raises(il.InputError, match="wrong direction"):
            require_direction(turned(dictionary), anchors)


@pytest.mark.parametrize("language", ["de", "nl", "ar"])
def test_the_samples_dictionaries_are_told_from_their_reverses(planted, language):
    corpus = load_corpus(["sample"], "en", language)
    check_both_ways(planted, corpus, "sample", language, vocabulary_size=800)


@pytest.mark.slow
@pytest.mark.parametrize(
    "name, language", [("wmt-news", "de"), ("ted", "nl"), ("tico19", "ar"), ("ted", "de")]
)
def test_muse_is_told_from_its_reverse(planted, mirror, name, language):
    corpus = load_corpus([name], "en", language)
    check_both_ways(planted, corpus, "muse", language, vocabulary_size=5000)
