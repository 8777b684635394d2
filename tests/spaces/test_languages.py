"""From raw Chinese and Turkish to translations, with links of the language-aware tokenizer."""

from collections import Counter
from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
import torch
from transformers import BertConfig, BertModel, BertTokenizer

import isolingua as il
from isolingua.encoding.encoders import load_encoder
from isolingua.spaces.building import plan_anchors
from isolingua.spaces.context import from_monolingual, in_context, sentence_vectors
from isolingua.spaces.static import input_embeddings, train_fasttext
from isolingua.spaces.word_rules import WordRules, with_aliases
from isolingua.text.words import split_words

# Turkish at the start of a sentence and within one, and Chinese.
WORDS = [
    ("Işık", "ışık", "光线"),
    ("İnsan", "insan", "人类"),
    ("Irmak", "ırmak", "河流"),
    ("İlaç", "ilaç", "药物"),
    ("Okul", "okul", "学校"),
    ("Kitap", "kitap", "图书"),
    ("Şehir", "şehir", "城市"),
    ("Müzik", "müzik", "音乐"),
    ("Banka", "banka", "银行"),
    ("Öğretmen", "öğretmen", "老师"),
    ("Hastane", "hastane", "医院"),
    ("Arkadaş", "arkadaş", "朋友"),
    ("Kahve", "kahve", "咖啡"),
    ("Dünya", "dünya", "世界"),
]
CHINESE_OF = {turkish: chinese for _, turkish, chinese in WORDS}


@pytest.fixture(scope="module")
def text():
    turkish = []
    chinese = []
    for first, second in permutations(WORDS, 2):
        turkish.append(f"{first[0]} ve {second[1]}.")
        chinese.append(f"{first[2]}和{second[2]}。")
    return il.Corpus(turkish, chinese, languages=("tr", "zh"))


@pytest.fixture(scope="module")
def model(text, tmp_path_factory):
    """A cased BERT of random weights, with a piece for each character of both languages."""
    characters = sorted(set("".join([*text.source, *text.target])) - {" "})
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *characters]
    pieces += [f"##{character}" for character in characters]
    vocabulary = {piece: number for number, piece in enumerate(pieces)}
    folder = tmp_path_factory.mktemp("characters")
    BertTokenizer(vocab=vocabulary, do_lower_case=False).save_pretrained(folder)
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(pieces),
        hidden_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=32,
    )
    BertModel(config).save_pretrained(folder)
    return folder


def build(corpus, model, **options):
    links = il.align(corpus, tokenizer="icu")
    return il.build_anchors(corpus, links, model, model, subwords=True, **options)


@pytest.fixture(scope="module")
def from_turkish(text, model):
    return il.fit_mapping(build(text, model))


@pytest.fixture(scope="module")
def from_chinese(text, model):
    corpus = il.Corpus(text.target, text.source, languages=("zh", "tr"))
    return il.fit_mapping(build(corpus, model))


def best(mapping, word, context=None):
    return mapping.translate(word, context, top=1)["translation"][0]


def test_anchors_are_of_segmented_and_folded_words(from_turkish):
    table = from_turkish.anchors.words.table
    assert dict(zip(table["word"], table["translation"], strict=True)) == CHINESE_OF | {"ve": "和"}


def test_only_language_aware_anchors_record_the_rules(from_turkish, anchors):
    assert from_turkish.anchors.settings["tokenizer"] == "icu"
    assert from_turkish.anchors.settings["languages"] == ["tr", "zh"]
    assert {"tokenizer", "languages"}.isdisjoint(anchors.settings)


def test_the_languages_of_a_corpus_do_not_touch_other_anchors(corpus, links, berts, empty_cache):
    for languages in (None, ("en", "de"), ("en-GB", "tr")):
        il.build_anchors(replace(corpus, languages=languages), links, *berts, budget=300)
    assert len(list(empty_cache.glob("anchors/*.npz"))) == 1


def test_another_language_is_not_answered_from_the_cache(text, model, from_turkish):
    anchors = build(replace(text, languages=("de", "zh")), model)
    assert "işık" in set(anchors.words.table["word"])
    assert "işık" not in set(from_turkish.anchors.words.table["word"])


def test_the_languages_of_the_links_come_before_those_of_the_corpus(text, model):
    links = il.align(text, tokenizer="icu", languages=("az", "ja"))
    plan = plan_anchors(text, links, model, model, subwords=True)
    assert (plan.source.words.language, plan.target.words.language) == ("az", "ja")
    plan = plan_anchors(text, replace(links, languages=(None, None)), model, model, subwords=True)
    assert (plan.source.words.language, plan.target.words.language) == ("tr", "zh")


def test_a_language_that_the_tokenizer_recognizes_is_recorded(text, model):
    mapping = il.fit_mapping(build(replace(text, languages=None), model))
    assert mapping.anchors.settings["languages"] == ["tr", None]
    assert best(mapping, "IŞIK") == "光线"


@pytest.mark.parametrize(
    "word, expected", [("Işık", "光线"), ("IŞIK", "光线"), ("ışık", "光线"), ("İNSAN", "人类")]
)
def test_a_turkish_word_is_found_in_any_case(from_turkish, word, expected):
    assert best(from_turkish, word) == expected
    assert best(from_turkish, word, "İnsan ve ışık.") == expected


def test_a_chinese_word_is_found_in_raw_text_even_by_a_stored_mapping(from_chinese, tmp_path):
    from_chinese.save(tmp_path / "mapping.npz")
    for mapping in (from_chinese, il.load_mapping(tmp_path / "mapping.npz")):
        assert best(mapping, "河流") == "ırmak"
        assert best(mapping, "河流", "学校和河流。") == "ırmak"


def test_a_chinese_word_is_found_beyond_the_reach_of_the_encoder(from_chinese):
    assert best(from_chinese, "河流", "学校和城市。" * 100 + "学校和河流。") == "ırmak"


def test_long_thai_words_are_not_taken_for_unsegmented_text(from_chinese):
    assert best(from_chinese, "河流", "มหาวิทยาลัยโรงพยาบาล 河流") == "ırmak"


def test_a_part_of_a_chinese_word_is_refused_with_the_word(from_chinese):
    with pytest.raises(il.InputError, match="a part of '河流'"):
        from_chinese.translate("河", "学校和河流。")


def test_a_phrase_is_found_however_the_sentence_divides_it(from_chinese):
    encoder = from_chinese.source_encoder
    sentence = "学校和河流。"
    assert split_words(sentence, "icu", "zh")[2] == "河流"
    whole, spaced = in_context(encoder, ["河流", "河 流"], [sentence, sentence])
    assert np.array_equal(whole, spaced)


def test_a_mappings_encoders_split_text_as_its_anchors_were(from_turkish):
    sentence = "学校和河流。"
    encoder = from_turkish.target_encoder
    words = in_context(encoder, ["学校", "和", "河流"], [sentence] * 3)
    assert np.allclose(sentence_vectors(encoder, [sentence]), words.mean(axis=0), atol=1e-6)
    assert np.allclose(from_monolingual(encoder, ["河流"], [sentence]).array, words[2])
    found = from_monolingual(from_turkish.source_encoder, ["IRMAK"], ["Irmak ve okul."])
    assert found.words == ["ırmak"]


def test_any_encoder_can_be_given_the_rules(from_turkish, model):
    arguments = (["ışık"], ["Işık ve okul."])
    given = in_context(load_encoder(model), *arguments, tokenizer="icu", language="tr")
    assert np.array_equal(given, in_context(from_turkish.source_encoder, *arguments))
    with pytest.raises(il.InputError, match="is not a word of"):
        in_context(load_encoder(model), *arguments)


def test_exclusions_seeds_and_queries_are_folded_by_language(from_turkish):
    capitalized = {capital: chinese for capital, _, chinese in WORDS}
    mapping = il.fit_mapping(from_turkish.anchors, dictionary=capitalized, exclude=["IŞIK", "İlaç"])
    assert mapping.fitted == set(CHINESE_OF) - {"ışık", "ilaç"}
    result = il.evaluate(mapping, capitalized, queries=["IŞIK", "İLAÇ"])
    assert result.details.index.tolist() == ["ışık", "ilaç"]
    assert result.control == 100


def test_a_dictionary_file_keeps_its_turkish_capitals(from_turkish, from_chinese, write):
    lines = [f"{capital}\t{chinese}\n" for capital, _, chinese in WORDS]
    test = il.read_dictionary(write("tr-zh.txt", "".join(lines)))
    assert il.evaluate(from_turkish, test, allow_fitted=True).queries == len(WORDS)
    seeded = il.fit_mapping(from_turkish.anchors, dictionary=test, exclude=list(test)[:2])
    assert seeded.fitted == set(CHINESE_OF) - {"ışık", "insan"}

    lines = [f"{chinese}\t{capital}\n" for capital, _, chinese in WORDS]
    test = il.read_dictionary(write("zh-tr.txt", "".join(lines)))
    result = il.evaluate(from_chinese, test, allow_fitted=True)
    assert (result.queries, result.p1) == (len(WORDS), 100)


def test_an_alias_never_hides_a_word():
    rules = with_aliases(WordRules("icu", "tr"), ["ın", "in", "ışık"])
    assert rules.keys(["in", "In", "İn", "işık"]) == ["in", "ın", "in", "ışık"]


def test_a_plan_folds_its_words_and_stop_words_by_language(text, model):
    links = il.align(text, tokenizer="icu")
    plan = plan_anchors(
        text,
        links,
        model,
        model,
        subwords=True,
        senses=True,
        sense_threshold=5,
        stop_words=["IŞIK"],
    )
    occurrences, _, _ = plan.occurrences("IRMAK")
    assert Counter(occurrences["translation"]) == {"河流": 2 * (len(WORDS) - 1)}
    clustered = set(np.array(plan.source.words.vocabulary)[plan.clustered])
    assert "ırmak" in clustered
    assert "ışık" not in clustered


def test_a_list_is_translated_under_the_same_keys(from_chinese):
    entries = from_chinese.translate(list(CHINESE_OF.values()), top=1)
    assert entries["translation"].tolist() == list(CHINESE_OF)


@pytest.mark.slow
def test_static_vectors_can_follow_the_same_rules(text, model):
    assert "河流" not in train_fasttext(text.target)
    assert "河流" in train_fasttext(text.target, tokenizer="icu", language="zh")

    capital = input_embeddings(model, ["Işık"], ["Işık"])
    folded = input_embeddings(model, ["ışık"], ["Işık"], tokenizer="icu", language="tr")
    assert np.array_equal(folded.array, capital.array)
