import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import isolingua as il
from isolingua.lexicon import spans
from isolingua.lexicon.entries import COLUMNS


def first(lexicon, word):
    return lexicon.translate(word).iloc[0]


def links_from(lines, tokenizer="spaces"):
    rows = [(pair, *link) for pair, line in enumerate(lines) for link in line]
    pair, source, target = np.array(rows, int).reshape(-1, 3).T
    return il.Links(pair, source, target, len(lines), tokenizer)


def test_an_entry_has_what_a_translator_needs(french_lexicon):
    assert list(french_lexicon.table) == COLUMNS
    entry = first(french_lexicon, "houses")
    assert entry["translation"] == "maisons"
    assert (entry["word_base"], entry["translation_base"]) == ("house", "maison")
    assert entry["links"] == entry["word_count"] == entry["translation_count"] == 20
    assert "houses" in entry["example_source"]
    assert "maisons" in entry["example_target"]
    assert entry["confidence"] > 0.8
    assert entry["attested"]


@pytest.mark.parametrize(
    ("word", "written", "translation"),
    [("germany", "Germany", "Allemagne"), ("fbi", "FBI", "FBI"), ("doctor", "doctor", "médecin")],
)
def test_each_side_is_written_as_usual(french_lexicon, word, written, translation):
    entry = first(french_lexicon, word)
    assert (entry["word_written"], entry["translation_written"]) == (written, translation)


def test_a_capital_that_opens_a_sentence_is_not_kept(french_lexicon):
    assert first(french_lexicon, "the")["word_written"] == "the"


def test_an_abbreviation_is_no_function_word():
    source = ["The WHO warns.", "The WHO helps.", "We ask the WHO."]
    target = ["L’OMS avertit.", "L’OMS aide.", "Nous consultons l’OMS."]
    entry = first(il.build_lexicon(il.Corpus(source, target), ("en", "fr")), "who")
    assert (entry["word_written"], entry["kind"]) == ("WHO", "word")


def test_terms_on_either_side(french_lexicon):
    assert first(french_lexicon, "prime minister")["translation"] == "premier ministre"
    assert first(french_lexicon.reversed(), "pomme de terre")["translation"] == "potato"


def test_a_word_is_translated_by_the_phrase_that_its_links_cover():
    corpus = il.Corpus(["Klimawandel droht"], ["climate change looms"])
    lexicon = il.build_lexicon(corpus, (None, "en"), links=links_from([[(0, 0), (0, 1), (1, 2)]]))
    assert first(lexicon, "Klimawandel")["translation"] == "climate change"


@pytest.mark.slow
def test_no_term_is_a_fragment(sample_lexicon):
    table = sample_lexicon.table.drop_duplicates("word")
    terms = table["word"][table["kind"] == "term"]
    edges = {word for term in terms for word in (term.split()[0], term.split()[-1])}
    assert 0 < len(terms) < len(table) / 2
    assert edges.isdisjoint({"of", "the", "a", "and", "in", "is", "to"})


def test_a_clause_is_no_term():
    source = [f"The health ministry declared a {thing}." for thing in ("ban", "pause", "risk")]
    target = [f"Le ministère de la santé a déclaré un {x}." for x in ("arrêt", "délai", "risque")]
    corpus = il.Corpus([*source, "We ask the health ministry."], [*target, "Nous demandons."])
    table = il.build_lexicon(corpus, ("en", "fr")).table
    assert set(table["word"][table["kind"] == "term"]) == {"health ministry"}


def test_sentences_that_lack_a_space_are_parted():
    corpus = il.Corpus(["We wait.Then we go."], ["On attend. Puis on part."])
    assert {"wait", "then"} <= set(il.build_lexicon(corpus).table["word"])


def test_a_chinese_month_keeps_its_unit():
    corpus = il.Corpus(["2019 December"] * 2, ["2019 年 12 月"] * 2)
    links = links_from([[(0, 0), (1, 1), (1, 2)]] * 2)
    lexicon = il.build_lexicon(corpus, ("en", "zh"), links=links)
    assert first(lexicon, "December")["translation"] == "12 月"


@pytest.mark.slow
def test_every_word_that_occurs_is_answered(corpus, sample_lexicon):
    words = {word for line in corpus.source for word in il.split_words(line, "icu", "en")}
    keys = {word.lower() for word in words if word.isalpha()}
    assert keys <= set(sample_lexicon.table["word"])


@pytest.mark.slow
def test_the_confidence_orders_the_translations(sample_lexicon):
    by_word = sample_lexicon.table.groupby("word")
    assert by_word["confidence"].is_monotonic_decreasing.all()
    assert (by_word.cumcount() + 1).equals(sample_lexicon.table["rank"])
    assert sample_lexicon.table["confidence"].between(0, 1).all()
    assert sample_lexicon.table["rank"].max() == 3


def test_a_list_of_words_gets_the_entries_that_they_have_among_all(french, french_lexicon):
    lexicon = il.build_lexicon(french, words=["Houses", "prime minister", "the bridge", "absent"])
    assert set(lexicon.table["word"]) == {"houses", "prime minister", "the bridge"}
    words = ["houses", "prime minister"]
    assert lexicon.translate(words).equals(french_lexicon.translate(words))


def test_the_entries_do_not_depend_on_the_size_of_the_blocks(corpus, monkeypatch):
    corpus = il.Corpus(corpus.source[:300], corpus.target[:300], languages=("en", "de"))
    whole = il.build_lexicon(corpus)
    expected = [whole.table, whole.reversed().table]
    monkeypatch.setattr(spans, "MIN_BLOCK_SIZE", 500)
    monkeypatch.setattr(spans, "SLICE_SIZE", 100)
    in_blocks = il.build_lexicon(corpus)
    pd.testing.assert_frame_equal(in_blocks.table, expected[0])
    pd.testing.assert_frame_equal(in_blocks.reversed().table, expected[1])


def test_a_list_of_absent_words_gives_an_empty_lexicon(french):
    lexicon = il.build_lexicon(french, words=["absent"])
    table = lexicon.by_base_form().filter(0.5).table
    assert table["translation"].str.contains(" ").tolist() == []


@pytest.mark.parametrize("tokenizer", [None, "words", "spaces"])
def test_markup_never_becomes_an_entry(tokenizer):
    source = ['Open <span class="f0">the door</span> , {name} .', "Don&apos;t open it , %s ."]
    target = ['Ouvrez <span class="f0">la porte</span> , {name} .', "Ne l&apos;ouvrez pas , %s ."]
    corpus = il.Corpus(source, target)
    links = tokenizer and il.align(corpus, tokenizer=tokenizer)
    table = il.build_lexicon(corpus, ("en", "fr"), links=links).table
    text = " ".join([*table["word"], *table["translation"]])
    assert "door" in text
    assert {"span", "class", "f0", "name", "apos", "s"}.isdisjoint(text.split())


def test_raw_chinese_is_written_without_spaces():
    things = {"coronavirus": "冠状病毒", "hospital": "医院", "vaccine": "疫苗", "doctor": "医生"}
    verbs = {"study": "研究", "need": "需要", "fear": "害怕"}
    source = [f"We {verb} the {thing}." for verb in verbs for thing in things]
    target = [f"我们{verb}{thing}。" for verb in verbs.values() for thing in things.values()]
    lexicon = il.build_lexicon(il.Corpus(source, target), ("en", "zh"))
    assert first(lexicon, "hospital")["translation"] == "医院"
    assert first(lexicon.reversed(), "冠状病毒")["translation"] == "coronavirus"
    assert not lexicon.table["translation_written"].str.contains(" ").any()


def test_the_users_links_are_obeyed_and_an_unlinked_word_is_answered():
    stops = [" .", " !", " ?"]
    source = [f"red, green blue{stop}" for stop in stops]
    corpus = il.Corpus(source, [f"rot, grün blau{stop}" for stop in stops])
    lexicon = il.build_lexicon(corpus, links=links_from([[(0, 1), (1, 0)]] * 3))
    assert first(lexicon, "red")[["translation", "links"]].tolist() == ["grün", 3]
    assert first(lexicon, "blue")[["translation", "links"]].tolist() == ["blau", 0]
    assert first(lexicon, "blue")["confidence"] < 0.5


def test_fast_align_can_make_the_links(french):
    assert first(il.build_lexicon(french, method="fast_align"), "bridge")["translation"] == "pont"


def test_given_tokens_are_counted_as_they_are():
    corpus = il.read_parallel([["New York", "wait.Then"]], [["Nueva York", "espera"]])
    lexicon = il.build_lexicon(corpus, links=links_from([[(0, 0), (1, 1)]]))
    assert first(lexicon, "New York")["translation_written"] == "Nueva York"
    assert set(il.build_lexicon(corpus).table["word"]) == {"new york", "wait.then"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"languages": "en"}, "two codes"),
        ({"languages": ("fr", "en")}, "reversed"),
        ({"method": "giza"}, "method must be one of"),
        ({"top": 0}, "top must be 1 or more"),
        ({"mapping": "mapping.npz"}, "fit_mapping"),
        ({"words": [1]}, r"words\[0\] is 1, not a string"),
        ({"model": "bert"}, "no encoder"),
        ({"links": links_from([[(0, 0)]])}, "of 1 pairs"),
        ({"links": links_from([[(0, 50)]] * 200)}, "line 1 has a link beyond"),
    ],
)
def test_bad_options_are_refused(french, options, message):
    with pytest.raises(il.InputError, match=message):
        il.build_lexicon(french, **options)


def test_a_corpus_without_words_is_refused():
    with pytest.raises(il.InputError, match="no pair with words"):
        il.build_lexicon(il.Corpus(["a", ""], ["", "b"]))


WORDS = ["a", "Of", "house", "US", "3", ".", "l’eau", "病", "毒", "ـ", "=x", "<b>", "nan", "-"]
SENTENCES = st.lists(st.sampled_from(WORDS), max_size=5).map(" ".join)


@pytest.mark.slow
@given(st.lists(st.tuples(SENTENCES, SENTENCES), max_size=5))
def test_any_text_gives_a_whole_table(pairs):
    source = [".", *(left for left, _ in pairs)]
    target = ["!", *(right for _, right in pairs)]
    with warnings.catch_warnings(category=il.InputWarning, action="ignore"):
        table = il.build_lexicon(il.Corpus(source, target), ("en", "fr")).table
    assert table.notna().all(axis=None)
    assert not table.duplicated(["word", "translation"]).any()


@pytest.mark.slow
def test_neural_encodes_doubtful_words_sentences_once(french, berts, empty_cache, monkeypatch):
    from isolingua.alignment import neural

    encoded = []
    encode_pairs = neural.encode_pairs

    def counting(encoder, pairs):
        encoded.extend(pairs)
        return encode_pairs(encoder, pairs)

    monkeypatch.setattr(neural, "encode_pairs", counting)
    source = [*french.source[:30], "The doctor sees a tall giraffe."]
    target = [*french.target[:30], "Le médecin voit une bête énorme."]
    corpus = il.Corpus(source, target, languages=("en", "fr"))
    one_word = il.build_lexicon(corpus, method="neural", model=berts[0], words="giraffe")
    assert len(encoded) == 1
    again = il.build_lexicon(corpus, method="neural", model=berts[0], words="giraffe")
    assert len(encoded) == 1
    assert again.table.equals(one_word.table)

    whole = il.build_lexicon(corpus, method="neural", model=berts[0])
    assert len(encoded) < len(corpus)
    entry = first(whole, "giraffe")
    assert entry["translation"] == first(one_word, "giraffe")["translation"]
    assert entry["confidence"] == pytest.approx(first(one_word, "giraffe")["confidence"], abs=0.002)
