"""Two encoders given in the wrong order."""

import re
from functools import cache

import pytest

import isolingua as il
from isolingua.datasets.corpora import load_corpus
from isolingua.encoding.encoders import load_encoder
from isolingua.spaces.building import plan_anchors
from isolingua.spaces.encoder_order import pieces_per_word, require_order, seems_swapped
from isolingua.spaces.word_rules import WordRules

ENGLISH = "google-bert/bert-base-uncased"
GERMAN = "google-bert/bert-base-german-cased"
MULTILINGUAL = "google-bert/bert-base-multilingual-cased"
XLM_ROBERTA = "FacebookAI/xlm-roberta-base"

pytestmark = pytest.mark.filterwarnings("error::isolingua.errors.InputWarning")


def test_the_error_gives_the_pieces_a_word_both_ways(corpus, links, berts):
    english, german = berts
    with pytest.raises(il.InputError, match="seem to be swapped") as caught:
        plan_anchors(corpus, links, german, english, subwords=True)
    message = str(caught.value)
    numbers = re.search(r"take (\S+) and (\S+) pieces a word, against (\S+) and (\S+) ", message)
    given_source, given_target, swapped_source, swapped_target = map(float, numbers.groups())
    assert given_source > 2 > swapped_source >= 1
    assert given_target > 2 > swapped_target >= 1
    assert f"source_model={english!r}" in message


def test_the_right_order_and_one_encoder_for_both_sides_are_accepted(corpus, links, berts):
    english, german = berts
    assert plan_anchors(corpus, links, english, german).pieces > 0
    assert plan_anchors(corpus, links, german, german, subwords=True).pieces > 0


def test_a_script_that_the_encoder_lacks_does_not_look_cheap(berts):
    assert pieces_per_word(load_encoder(berts[0]), {"house": 3, "بيت": 1}) == (3 * 1 + 6) / 4


@pytest.mark.parametrize(
    "given, swapped, expected",
    [
        ([1.86, 2.09], [1.04, 1.20], True),  # two monolingual encoders
        ([1.10, 1.83], [1.01, 1.36], True),  # an English and a multilingual one
        ([1.12, 4.26], [1.13, 1.63], True),  # one side gains a great deal, and the other is even
        ([1.12, 2.15], [1.10, 1.63], False),  # two multilingual ones
        ([1.01, 4.26], [1.80, 2.15], False),  # a gain on one side that the other pays for
    ],
)
def test_what_counts_as_a_swap(given, swapped, expected):
    assert seems_swapped(given, swapped) == expected


@cache
def real_encoder(name):
    return load_encoder(name)


def alarms(corpus, source_model, target_model):
    encoders = [real_encoder(source_model), real_encoder(target_model)]
    try:
        require_order(corpus, encoders, [WordRules(), WordRules()])
    except il.InputError:
        return True
    return False


@pytest.mark.slow
@pytest.mark.parametrize(
    "name, language, target_model",
    [
        ("sample", "de", GERMAN),
        ("wmt-news", "de", GERMAN),
        ("sample", "nl", MULTILINGUAL),
        ("ted", "nl", MULTILINGUAL),
        ("sample", "ar", MULTILINGUAL),
        ("tico19", "ar", MULTILINGUAL),
    ],
)
def test_real_encoders_are_refused_only_when_swapped(mirror, name, language, target_model):
    corpus = load_corpus([name], "en", language)
    assert not alarms(corpus, ENGLISH, target_model)
    assert not alarms(corpus, ENGLISH, XLM_ROBERTA)
    assert not alarms(corpus, XLM_ROBERTA, target_model)
    assert alarms(corpus, target_model, ENGLISH)
    assert alarms(corpus, XLM_ROBERTA, ENGLISH)
