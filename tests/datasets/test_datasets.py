import isolingua as il
from isolingua.datasets.catalogue import catalogue
from isolingua.datasets.corpora import load_corpus
from isolingua.datasets.dictionaries import load_dictionary
from isolingua.datasets.download import fetch
from isolingua.datasets.multiparallel import load_paraphrases, pivot_join
from isolingua.datasets.senses import held_out_senses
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


def test_every_checksum_matches_the_mirror(mirror):
    files = [file for entry in catalogue().values() for file in entry.files]
    assert len(files) > 100 and all(fetch(file.path, file.sha256).is_file() for file in files)


def test_the_held_out_senses_are_in_no_corpus(mirror):
    corpus = load_corpus(["wmt-news", "tatoeba", "ted", "mucow"], "en", "de")
    held = held_out_senses()
    assert len(held) > 1500 and not held["en"].isin(corpus.source).any()
