"""What a chapter's set-up settles for its cells, and the examples that its figures show."""

import matplotlib as mpl
import pytest

import isolingua as il
from isolingua.chapters import Chapter, short_pair, words_to_draw
from isolingua.chapters.profiles import resolve


@pytest.fixture(autouse=True)
def plain_style():
    with mpl.rc_context():
        yield


def set_up(**parameters):
    return Chapter({"profile": "sample", **parameters})


def test_languages_pick_their_models_and_own_text_gets_the_usual_thresholds(write):
    given = {"source_language": "pl", "target_language": "en", "source_file": write("a", "x")}
    settings = set_up(**given).settings
    assert "multilingual" in settings.source_model
    assert "uncased" in settings.target_model
    assert (settings.subwords, settings.min_count) == (True, 5)
    assert (settings.text_names, settings.quotes_sample) == (["a"], False)


def test_what_is_given_is_not_filled_in():
    settings = set_up(target_language="nl", subwords=False, target_model="mine").settings
    assert (settings.subwords, settings.target_model) == (False, "mine")
    assert (settings.corpora, settings.quotes_sample) == (["sample"], True)


def test_another_language_gets_the_profiles_text_and_encoder(write):
    own = {"source_file": write("a", "x"), "source_language": "en", "target_language": "de"}
    chapter = set_up(target_model="mine", seed=3, **own)
    dutch = chapter.settings_for("nl")
    assert (dutch.source_file, dutch.subwords, dutch.seed) == (None, True, 3)
    assert "multilingual" in dutch.target_model
    assert chapter.settings_for("de").target_model == "mine"


def test_only_the_sample_profile_keeps_to_the_smaller_multilingual_encoder():
    for code in ("nl", "ar"):
        assert "xlm-roberta" in resolve({"profile": "book"}).for_language(code).model
        assert "bert-base-multilingual" in resolve({}).for_language(code).model


@pytest.mark.parametrize("dictionaries", ["sample", "muse"])
def test_settings_know_whether_there_is_a_training_dictionary(write, dictionaries):
    assert resolve({"target_language": "de-AT"}).has_train_dictionary
    chinese = resolve({"target_language": "zh", "dictionaries": dictionaries})
    assert not chinese.has_train_dictionary
    assert chinese.changed(train_dictionary=str(write("words", "door 门\n"))).has_train_dictionary


def test_a_faulty_dictionary_is_refused_at_once_with_the_name_of_its_setting(write):
    words = write("old.txt", "door tür\n", "cp1252")
    with pytest.raises(il.InputError, match=r"old.txt, line 1.*`dictionary_encoding`"):
        set_up(test_dictionary=words)
    assert set_up(test_dictionary=words, dictionary_encoding="cp1252").settings.test_dictionary


def test_the_tokenizer_auto_leaves_the_choice_to_the_aligner():
    assert resolve({"tokenizer": "auto"}).tokenizer is None


def test_raw_chinese_is_measured_in_words():
    short = ("we like music", "我们喜欢音乐")
    long = ("our students like music", "我们的学生喜欢音乐我们的老师喜欢电影")
    corpus = il.read_parallel([short, long], languages=("en", "zh"))
    links = il.align(corpus)
    assert [short_pair(corpus, number, links) for number in range(3)] == [long, short, long]


def test_the_papers_words_are_drawn_if_the_text_has_them(corpus, links, berts):
    assert words_to_draw(il.plan_anchors(corpus, links, *berts)) == ["bank", "hard"]
    rest = corpus.without([text for text in corpus.source if "bank" in text])
    others = words_to_draw(il.plan_anchors(rest, il.align(rest), *berts))
    assert len(others) == 2
    assert {"bank", "the"}.isdisjoint(others)
