import pytest

import isolingua as il
from isolingua.datasets.catalogue import catalogue
from isolingua.datasets.corpora import load_corpus
from isolingua.datasets.dictionaries import load_dictionary
from isolingua.datasets.download import fetch
from isolingua.datasets.gold_links import load_gold_links
from isolingua.datasets.multiparallel import load_paraphrases, pivot_join
from isolingua.datasets.senses import is_held_out, load_sense_test
from isolingua.text.words import split_words


def test_the_sample_is_large_enough_and_keeps_its_tests_apart(corpus, gold):
    assert (
        len(corpus) >= 1200
        and min(len(load_corpus(["sample"], "en", c)) for c in ("nl", "ar")) >= 600
    )
    for word in ("bank", "hard"):
        assert sum(word in split_words(text.lower()) for text in corpus.source) >= 40
    assert gold.keys().isdisjoint(load_dictionary("sample", "train", "en", "de"))
    paraphrases = load_paraphrases("sample-paraphrases")
    assert paraphrases.shape == (100, 5) and not paraphrases["en"].isin(corpus.source).any()


def test_a_pivot_join_multiplies_no_row():
    german = il.read_parallel([("a", "x"), ("a", "y"), ("b", "z")])
    table = pivot_join({"de": german, "nl": il.read_parallel([("c", "v"), ("a", "w")])})
    assert table.to_dict("records") == [{"en": "a", "de": "x", "nl": "w"}]


@pytest.mark.slow
def test_every_checksum_matches_the_mirror(mirror):
    files = [file for entry in catalogue().values() for file in entry.files]
    assert len(files) > 100 and all(fetch(file.path, file.sha256).is_file() for file in files)


@pytest.mark.slow
def test_the_held_out_senses_are_in_no_corpus(mirror):
    corpus = load_corpus(["wmt-news", "tatoeba", "ted", "mucow"], "en", "de")
    held = load_sense_test("mucow")
    assert len(held) > 1500 and not held["en"].isin(corpus.source).any()


def test_the_rule_of_the_held_out_half_is_the_published_one():
    sentences = [f"Sentence number {number}, “quoted”." for number in range(12)]
    assert "".join(str(int(is_held_out(text))) for text in sentences) == "100110000010"


def test_the_samples_gold_links_are_for_its_own_pairs(corpus):
    text, links = load_gold_links("sample", "test", "de")
    sentences = {" ".join(split_words(sentence)) for sentence in corpus.source}
    assert len(links) == 50
    assert set(text.source) <= sentences
    assert 0.9 < links.sure.mean() < 1
    with pytest.raises(il.InputError, match="no en-fr gold links"):
        load_gold_links("sample", "test", "fr")


@pytest.mark.slow
def test_gold_links_have_english_first_and_training_text_holds_none_of_them(mirror):
    text, links = load_gold_links("gold-links", "test", "zh")
    assert text.source[0].isascii()
    assert max(i for i, _ in links[0]) == len(text.source[0].split()) - 1
    training = load_corpus("xl-wa", "en", "hu")
    assert len(training) == 1002
    assert len(load_gold_links("xl-wa", "test", "hu")[1]) == 245
