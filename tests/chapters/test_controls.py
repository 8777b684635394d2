"""The studies behind chapter 7: the choice of a map, unseen words, and the test of senses."""

from dataclasses import replace

import numpy as np
import pytest

import isolingua as il
from isolingua.chapters import LanguagePair, MapChoice, SenseTest, UnseenWords
from isolingua.chapters.profiles import resolve
from isolingua.chapters.sense_test import by_nearest_sense, is_listed
from isolingua.spaces.mapping_methods import METHODS
from isolingua.spaces.plan import first_half


@pytest.fixture(scope="module")
def pair(tiny_profile):
    return LanguagePair(resolve({"profile": tiny_profile}))


def with_vectors(anchors, x, y):
    words = il.Pairs(anchors.words.table, x.astype(np.float32), y.astype(np.float32))
    targets = il.Vectors(anchors.targets.words, np.resize(words.y, (len(anchors.targets), 8)))
    return replace(anchors, words=words, splits=None, targets=targets)


def test_a_choice_is_made_on_the_rarest_training_words(pair, anchors):
    choice = MapChoice(pair, anchors, "linked")
    links = anchors.words.table.set_index("word")["links"]
    training = links[links.index.isin(pair.train) & ~links.index.isin(pair.test)]
    is_held_out = training.index.isin(choice.held_out)
    assert is_held_out.sum() == len(choice.held_out)
    assert is_held_out.mean() == pytest.approx(0.25, abs=0.01)
    assert training[is_held_out].max() <= training[~is_held_out].min()


def test_the_scores_are_those_of_fits_without_the_held_out_words(pair, anchors):
    choice = MapChoice(pair, anchors, "independent")
    assert list(choice.scores.index.unique("method")) == list(METHODS)
    mapping = il.fit_mapping(
        anchors,
        dictionary=pair.train,
        exclude=[*pair.test, *choice.held_out],
        level="word",
        method="whitened",
        strength=3,
    )
    expected = il.evaluate(mapping, choice.held_out, protocol="independent")
    assert choice.scores["whitened", 3] == expected.p1
    assert choice.scores[choice.method, choice.strength(choice.method)] == choice.scores.max()
    assert choice.link_weight == 2  # the tiny encoders are random, so links are all that helps


def test_a_rotation_is_kept_unless_the_spaces_need_more(pair, anchors):
    random = np.random.default_rng(0)
    x = random.normal(size=(len(anchors.words), 8))
    rotation, _ = np.linalg.qr(random.normal(size=(8, 8)))
    methods = ["procrustes", "whitened"]
    rotated = MapChoice(pair, with_vectors(anchors, x, x @ rotation), "linked", methods)
    assert rotated.name == "procrustes"

    stretched = x * np.geomspace(1, 10, 8) @ rotation
    choice = MapChoice(pair, with_vectors(anchors, x, stretched), "linked", methods)
    assert choice.name == "whitened (0.3)"


def test_the_test_words_have_no_say_and_enter_no_fit(pair, anchors):
    is_test = anchors.words.table["word"].isin(pair.test).to_numpy()[:, None]
    noise = np.random.default_rng(0).normal(size=anchors.words.x.shape).astype(np.float32)
    words = replace(anchors.words, x=np.where(is_test, noise, anchors.words.x))
    seeded = MapChoice(pair, anchors, "linked", ["procrustes"])
    on_all = MapChoice(pair, anchors, "linked", ["procrustes"], all_anchors=True)
    spoiled = MapChoice(pair, replace(anchors, words=words), "linked", ["procrustes"], True)

    mapping = on_all.fit("procrustes")
    assert np.array_equal(mapping.matrix, spoiled.fit("procrustes").matrix)
    assert mapping.fitted == set(anchors.words.table["word"]) - set(pair.test)
    assert seeded.fit("procrustes").fitted < mapping.fitted
    assert seeded.fit("procrustes").fitted & seeded.held_out.keys()


def test_unseen_words_split_the_whole_first_half(pair, corpus, gold):
    def has_test_word(sentence):
        return any(il.word_key(word) in gold for word in il.split_words(sentence))

    half = np.array(corpus.source)[first_half(corpus)].tolist()
    unseen = UnseenWords(pair.changed(quota=1))
    assert unseen.deleted == [sentence for sentence in half if has_test_word(sentence)]
    assert list(unseen.rest.corpus.source) == [text for text in half if not has_test_word(text)]
    assert gold.keys().isdisjoint(unseen.rest.anchors(senses=False).words.table["word"])

    word, translations = next(iter(gold.items()))
    assert unseen.hits([word, word], [min(translations), "wrong"]) == [True, False]


def test_a_test_word_is_found_before_a_comma_though_a_links_file_counts_by_spaces(pair, write):
    lines = [
        f"{word}, {number} ||| Wort {number}" for word in ("door", "key") for number in range(20)
    ]
    own = pair.changed(
        source_file=str(write("text", "\n".join(lines))),
        links_file=str(write("links", "0-0 1-1\n" * len(lines))),
        test_dictionary=str(write("words", "door tür\n")),
    )
    unseen = UnseenWords(own)
    assert {sentence.split()[0] for sentence in unseen.deleted} == {"door,"}
    assert {sentence.split()[0] for sentence in unseen.rest.corpus.source} == {"key,"}


def test_a_text_of_nothing_but_test_words_is_refused(pair, write):
    lines = [f"door {number} ||| Tür {number}" for number in range(20)]
    own = pair.changed(
        source_file=str(write("text", "\n".join(lines))),
        test_dictionary=str(write("words", "door tür\n")),
    )
    with pytest.raises(il.InputError, match="every sentence of the first half holds a test word"):
        UnseenWords(own)


@pytest.mark.parametrize(
    "answer, expected",
    [("ufer", True), ("ufern", True), ("strandes", True), ("uferweg", False), ("", False)],
)
def test_an_answer_may_have_a_short_ending(answer, expected):
    assert is_listed(answer, "ufer strand") == expected


def test_an_occurrence_gets_the_usual_translation_of_the_nearest_sense():
    occurrences = np.array([[0, 1], [0, 2], [0, 3], [9, 0], [7, 0]])
    translations = np.array(["bank", "kasse", "bank", "ufer", "ufer"])
    senses = np.array([0, 0, 0, 1, 1])
    vectors = np.array([[6, 1], [0, 2]])
    answers = by_nearest_sense(vectors, occurrences, translations, senses)
    assert answers.tolist() == ["ufer", "bank"]


@pytest.mark.slow
def test_senses_are_scored_on_sentences_that_the_links_never_saw(pair):
    test = SenseTest(pair.changed(aligner="hmm"))
    assert set(test.sentences["word"]) == {"bank", "hard"}
    assert set(test.sentences["en"]).isdisjoint(test.pair.corpus.source)
    assert list(test.pair.links) == list(il.align(test.pair.corpus, method="hmm"))

    counts = test.pair.count_links(test.pair.links.one_to_one())
    for word, answers in test.answers.groupby(test.sentences["word"]):
        linked = counts.loc[counts["word"] == word, "translation"]
        assert set(answers["most frequent link"]) <= set(linked[:2])
        assert answers["map, among links"].isin(linked).all()

    table = test.table()
    baseline = test.answers["most frequent link"] == test.sentences["right"]
    assert table.loc["all", "most frequent link"] == pytest.approx(100 * baseline.mean())
    assert table["n"]["split by knee"] + table["n"]["not split by knee"] == len(test.sentences)


def test_the_sense_test_is_for_german(pair):
    with pytest.raises(il.InputError, match="not en-nl"):
        SenseTest(pair.changed(target_language="nl"))
