from dataclasses import replace

import numpy as np
import pytest

import isolingua as il
from isolingua.chapters import Comparison, GoldTest, LanguagePair, ParaphraseStudy
from isolingua.chapters.comparison import VECTORS
from isolingua.chapters.profiles import resolve
from isolingua.text.vectors import Vectors


@pytest.fixture(scope="module")
def pair(tiny_profile):
    return LanguagePair(resolve({"profile": tiny_profile}))


def test_languages_pick_their_models_and_own_text_gets_the_usual_thresholds(write):
    given = {"source_language": "pl", "target_language": "en", "source_file": write("a", "x")}
    options = LanguagePair(resolve(given)).options
    assert "multilingual" in options["source_model"]
    assert "uncased" in options["target_model"]
    assert (options["subwords"], options["stop_words"], options["min_count"]) == (True, "pl", 5)


def test_a_change_is_checked_and_leaves_the_rest(pair):
    changed = pair.changed(quota=3)
    assert changed.options == pair.options | {"quota": 3}
    with pytest.raises(il.InputError, match="quota cannot be -3"):
        pair.changed(quota=-3)
    with pytest.raises(il.InputError, match="did you mean 'quota'"):
        pair.changed(qota=3)


def test_a_pair_is_what_the_public_functions_give(pair, corpus, links, anchors, gold):
    assert pair.corpus == corpus
    assert list(pair.links) == list(links)
    assert dict(pair.test) == dict(gold)
    assert np.array_equal(pair.anchors().words.x, anchors.words.x)
    assert pair.words == ["bank", "hard"]


def test_the_users_files_take_the_place_of_the_catalogue(pair, write):
    own = pair.changed(
        source_file=str(write("text", "the door ||| die Tür\n", "cp1252")),
        links_file=str(write("links", "0-0 1-1\n")),
        test_dictionary=str(write("words", "door tür\n", "mac-roman")),
        encoding="cp1252",
        dictionary_encoding="mac-roman",
    )
    assert list(own.links) == [[(0, 0), (1, 1)]]
    assert dict(own.test) == {"door": {"tür"}}
    assert own.examples is own
    assert own.origin == "text"


def test_each_file_may_have_its_own_encoding(write):
    given = {
        "source_file": write("text.fr", "la fenêtre\n", "cp1252"),
        "target_file": write("text.ru", "окно\n", "koi8-r"),
        "source_language": "fr",
        "target_language": "ru",
        "encoding": "[cp1252, koi8-r]",
        "test_dictionary": write("words.txt", "fenêtre окно\n"),
    }
    own = LanguagePair(resolve(given))
    assert (own.corpus.source[0], own.corpus.target[0]) == ("la fenêtre", "окно")
    assert dict(own.test) == {"fenêtre": {"окно"}}

    legacy = own.changed(test_dictionary=str(write("old.txt", "fenêtre okno\n", "cp1252")))
    with pytest.raises(il.InputError, match=r"old.txt, line 1.*`dictionary_encoding`"):
        dict(legacy.test)


def test_an_aligner_symmetrizes_in_its_own_way_unless_one_is_named(pair):
    assert pair.symmetrize == "intersect"
    assert pair.changed(aligner="hmm").symmetrize == "posterior"
    assert pair.changed(aligner="hmm", symmetrize="intersect").symmetrize == "intersect"


@pytest.mark.parametrize("dictionaries", ["sample", "muse"])
def test_a_pair_knows_whether_it_has_a_training_dictionary(pair, write, dictionaries):
    assert pair.has_train
    chinese = pair.changed(target_language="zh", dictionaries=dictionaries)
    assert not chinese.has_train
    assert chinese.changed(train_dictionary=str(write("words", "door 门\n"))).has_train


def test_links_are_counted_by_their_words_in_lower_case(pair, write):
    own = pair.changed(
        source_file=str(write("text", "the door ||| das Tor\nThe Door ||| Tor\nnull ||| nan\n")),
        links_file=str(write("links", "0-0 1-1\n1-0\n0-0\n")),
    )
    expected = [["door", "tor", 2], ["the", "das", 1], ["null", "nan", 1]]
    assert own.count_links(own.links).to_numpy().tolist() == expected
    with pytest.raises(il.InputError, match="not made for this corpus"):
        pair.count_links(own.links)


def test_raw_chinese_is_counted_and_measured_in_words(pair, write):
    short = ("we like music", "我们喜欢音乐")
    long = ("our students like music", "我们的学生喜欢音乐我们的老师喜欢电影")
    lines = [" ||| ".join(sides) for sides in (short, long)]
    own = pair.changed(source_file=str(write("text", "\n".join(lines))), target_language="zh")
    words = set(own.count_links(il.align(own.corpus, "forward", tokenizer="icu"))["translation"])
    assert "喜欢" in words
    assert max(map(len, words)) == 2
    assert [own.short_example(number) for number in range(3)] == [long, short, long]


@pytest.mark.parametrize(
    "aligner, symmetrize",
    [("fast_align", "intersect"), ("fast_align", "union"), ("hmm", "forward")],
)
def test_less_text_is_aligned_anew_as_the_settings_say(pair, corpus, aligner, symmetrize):
    banned = [*corpus.source[:1000], corpus.target[-1]]
    kept = pair.changed(aligner=aligner, symmetrize=symmetrize).without(banned, "banned")
    assert set(banned).isdisjoint([*kept.corpus.source, *kept.corpus.target])
    assert kept.corpus.skipped["banned"] == len(corpus) - len(kept.corpus) >= 1001
    assert list(kept.links) == list(il.align(kept.corpus, symmetrize, method=aligner))
    assert kept.changed(subwords=True).corpus == kept.corpus


def test_less_text_keeps_its_tokenizer_and_leaves_the_links_file(pair, write):
    own = pair.changed(
        source_file=str(write("text", "we like music ||| 我们的学生喜欢音乐我们的老师\nok ||| ok")),
        links_file=str(write("links", "0-0\n0-0\n")),
        target_language="zh",
    )
    kept = own.without(["we like music"], "banned")
    assert len(kept.links) == 1
    assert kept.links.tokenizer == "icu"


def test_only_the_sample_profile_keeps_to_the_smaller_multilingual_encoder():
    for code in ("nl", "ar"):
        assert "xlm-roberta" in resolve({"profile": "book"}).for_language(code).model
        assert "bert-base-multilingual" in resolve({}).for_language(code).model


@pytest.fixture(scope="module")
def comparison(pair, anchors, tmp_path_factory):
    """Its static vectors are the same for a word and its link, and lack the word `river`."""
    folder = tmp_path_factory.mktemp("static")
    table = anchors.at("sense").table
    targets = sorted({*anchors.targets.words, *table["translation"]})
    targets = sorted({*targets, *anchors.words.table["translation"]})
    german = Vectors(targets, np.random.default_rng(0).normal(size=(len(targets), 16)))
    words = anchors.words.table.query("word != 'river'")
    Vectors(list(words["word"]), german.of(words["translation"])).save(folder / "en.vec")
    german.save(folder / "de.vec")
    files = {code: str(folder / f"{code}.vec") for code in ("en", "de")}
    return Comparison(pair.changed(static_vectors=files))


def test_all_kinds_of_vector_are_scored_on_the_same_words(comparison):
    results = [comparison.score(vectors, normalized=True) for vectors in VECTORS]
    assert len({tuple(result.details.index) for result in results}) == 1
    for vectors in VECTORS:
        assert "river" not in set(comparison.spaces[vectors].words.table["word"])
        assert comparison.mapping(vectors, True).fitted.isdisjoint(comparison.pair.test)


def test_planted_static_vectors_score_as_the_links_and_have_one_shape(comparison):
    result = comparison.score("fastText", normalized=False, retrieval="nn")
    assert result.p1 == result.control
    assert "|norm:0|" in result.signature
    shape = comparison.geometry("fastText", normalized=True)
    assert (shape["RS"], shape["Dm"]) == pytest.approx((1, 0), abs=1e-4)
    assert comparison.geometry("sense", True)["n"] > shape["n"]


def test_the_queries_and_scores_are_those_of_the_map_of_senses(pair, anchors, gold):
    mapping = il.fit_mapping(anchors, dictionary=pair.train, exclude=gold, level="sense")
    expected = il.evaluate(mapping, gold)
    comparison = Comparison(pair, ["word", "sense"])
    assert comparison.score("sense", normalized=True).details.equals(expected.details)
    assert comparison.queries() == list(expected.details.index)
    with pytest.raises(il.InputError, match="fastText"):
        comparison.score("fastText", normalized=True)


def test_static_vectors_can_be_scored_with_no_shared_sentences(pair):
    comparison = Comparison(pair.changed(disjoint=True), ["input", "word"])
    static = comparison.score("input", normalized=True, protocol="disjoint")
    contextual = comparison.score("word", normalized=True, protocol="disjoint")
    assert "input-embeddings" in static.signature
    assert static.candidates == contextual.candidates
    assert static.details.index.equals(contextual.details.index)


def test_a_comparison_that_cannot_finish_is_refused_before_it_encodes(pair, write):
    with pytest.raises(il.InputError, match="no training dictionary for en-pl.*target_languages"):
        Comparison(pair.changed(target_language="pl"))
    with pytest.raises(il.InputError, match="both source_elmo and target_elmo"):
        Comparison(pair.changed(source_elmo=str(write("en.hdf5", "")))).add_elmo()


@pytest.mark.slow
def test_each_column_of_paraphrases_is_scored_by_the_model_of_its_language(tiny_profile, gpt):
    study = ParaphraseStudy(resolve({"profile": tiny_profile, "paraphrase_rows": 10}))
    models = study.models
    assert models["multilingual"]["en"].final == models["multilingual"]["de"].final
    assert models["monolingual"]["en"].final != models["monolingual"]["de"].final
    cases = [
        ("monolingual", "en", models["monolingual"]["en"].final),
        ("monolingual", "de3", models["monolingual"]["de"].final),
        ("pretrained", "de2", gpt),
    ]
    for kind, column, model in cases:
        expected = il.score(study.texts[column], model)["bpc"]
        assert study.scores(kind)["bpc"][column].tolist() == expected.tolist()


def test_no_test_sentence_is_trained_on_even_beyond_the_rows_in_use():
    given = {"paraphrase_corpora": ["sample"], "paraphrase_rows": 10}
    study = ParaphraseStudy(resolve(given))
    everything = ParaphraseStudy(resolve({})).texts
    with pytest.MonkeyPatch.context() as patch:
        leaky = il.Corpus([everything["en"][50], "a", "b"], ["x", everything["de4"][70], "y"])
        patch.setattr("isolingua.chapters.paraphrase_study.load_corpus", lambda *_: leaky)
        assert study.corpus == il.Corpus(["b"], ["y"])
    assert study.corpus.skipped == {"in the test": 2}


def test_gold_links_score_perfectly_in_their_place_and_their_pairs_stand_once():
    test = GoldTest("de")
    start = len(test.corpus) - len(test.gold)
    placed = replace(test.gold, pair=test.gold.pair + start, pairs=len(test.corpus))
    assert test.score(placed).aer == 0
    assert test.score(replace(placed, pair=placed.pair - 1)).aer > 0.3
    assert start > 1000
    assert set(test.corpus.source[:start]).isdisjoint(test.corpus.source[start:])
    assert test.lower_case.target[-1] == test.corpus.target[-1].lower()
