import pickle
import random

import pytest
import regex

import isolingua as il
from isolingua.text.markup import GAP
from isolingua.text.words import (
    TOKENIZERS,
    as_given,
    needs_segmenting,
    require_segmented,
    split_words,
    tokenize,
    word_key,
)

CHINESE = "我们今天下午在图书馆读了一本书"
GERMAN = "Wir haben heute in der Bibliothek ein gutes Buch gelesen und dann noch lange geredet."
RULES = {
    "words": r"[\p{L}\p{N}][\p{L}\p{M}\p{N}\u00ad\u200c\u200d]*|[^\s\p{Cf}\p{Cc}]",
    "spaces": r"[^ \t]+",
}


def random_sentences(count):
    generator = random.Random(0)
    alphabet = "aldIé1²_'’-.,(\"   \t\n\u00a0\u00ad\u200b\u200d\u200f\u0001كَ书ก😀𠮷"
    return ["".join(generator.choices(alphabet, k=generator.randrange(14))) for _ in range(count)]


def test_accents_tell_words_apart_and_case_does_not():
    assert word_key("Scho\u0308n") == "schön"
    assert word_key("schon") == "schon"


@pytest.mark.parametrize("tokenizer", ["words", "icu"])
def test_arabic_marks_neither_split_nor_hide_a_word(tokenizer):
    words = split_words("كَتَبَ الكـــتاب.", tokenizer)
    assert [word_key(word) for word in words] == ["كتب", "الكتاب", "."]


@pytest.mark.parametrize("tokenizer", RULES)
def test_stored_links_count_words_by_a_fixed_rule(tokenizer):
    sentences = random_sentences(4200)
    expected = [regex.findall(RULES[tokenizer], sentence) for sentence in sentences]
    tokens = tokenize(iter(sentences), tokenizer)
    assert [tokens[number] for number in range(len(tokens))] == expected
    in_order = [word for words in expected for word in words]
    assert tokens.vocabulary == list(dict.fromkeys(in_order))


@pytest.mark.parametrize("language", [None, "fr", "ca"])
def test_icu_loses_no_visible_character_and_makes_no_empty_word(language):
    sentences = random_sentences(600)
    tokens = tokenize(sentences, "icu", language)
    invisible = regex.compile(r"[\s\p{Cf}\p{Cc}]")
    for number, sentence in enumerate(sentences):
        assert invisible.sub("", "".join(tokens[number])) == invisible.sub("", sentence)
        assert tokens[number] == split_words(sentence, "icu", language)
    assert all(invisible.sub("", word) for word in tokens.vocabulary)


@pytest.mark.parametrize("tokenizer", TOKENIZERS)
def test_no_sentences_and_empty_sentences(tokenizer):
    assert len(tokenize([], tokenizer).keyed()) == 0
    assert tokenize(["", " ", "a"], tokenizer).lengths.tolist() == [0, 0, 1]


@pytest.mark.parametrize(
    ("language", "sentence", "expected"),
    [
        ("uk", "Це м’ясо, м'ясо і мʼясо.", "Це м’ясо , м'ясо і мʼясо ."),
        ("vi", "Cô ấy là giáo_viên.", "Cô ấy là giáo_viên ."),
        ("en", "I won't, O'Brien said.", "I won't , O'Brien said ."),
        ("en", "'That's all'", "' That's all '"),
        ("fr", "Aujourd'hui, l'homme", "Aujourd'hui , l' homme"),
        ("French", "L’eau qu’il n’a jusqu'ici", "L’ eau qu’ il n’ a jusqu' ici"),
        ("fra_Latn", "d'aujourd'hui quelqu'un presqu'île", "d' aujourd'hui quelqu'un presqu'île"),
        ("fr-CA", "c'est-à-dire l'arc-en-ciel", "c'est-à-dire l' arc-en-ciel"),
        ("fr", "la main-d'œuvre de l'O.N.U.", "la main-d'œuvre de l' O.N.U."),
        ("fr", "l' homme «\u202foui\u202f»\u00a0!", "l' homme « oui » !"),
        ("it", "dell'anno un'altra c'è l'8", "dell' anno un' altra c' è l' 8"),
        ("it", "quest'anno vent'anni", "quest' anno vent' anni"),
        ("ca", "l'home d'un col·legi porta'l", "l' home d' un col·legi porta 'l"),
        (None, "l'homme dell'anno aujourd'hui", "l' homme dell' anno aujourd'hui"),
        (None, "won't c'mon all's o'clock ma'am", "won't c'mon all's o'clock ma'am"),
        ("tr", "Ankara'da", "Ankara'da"),
        ("fr", "Peut-être.", "Peut-être ."),
        ("en", "mother-in-law COVID-19 10-year", "mother-in-law COVID-19 10-year"),
        ("en", "1914-1918 yes--no well—then -5", "1914 - 1918 yes - - no well — then - 5"),
        ("de", "Ein- und E\u2011Mail", "Ein - und E\u2011Mail"),
        ("ru", "кто-то, т.е. он", "кто-то , т.е. он"),
        ("en", "the U.S., e.g. a Ph.D. (anti-U.S.)", "the U.S. , e.g. a Ph.D. ( anti-U.S. )"),
        ("en", "So do I. See example.com.", "So do I . See example.com ."),
        ("de", "z.B. 3,14 oder 1.000.", "z.B. 3,14 oder 1.000 ."),
        ("zh", "我们在北京学习COVID-19。", "我们 在 北京 学习 COVID-19 。"),
        (None, "我们喜欢音乐", "我们 喜欢 音乐"),
        ("zh", "北京-上海", "北京 - 上海"),
        ("ja", "私は東京の学生です。", "私 は 東京 の 学生 です 。"),
        ("th", "ผมชอบกินข้าว", "ผม ชอบ กิน ข้าว"),
        ("hi", "धीरे-धीरे चलो।", "धीरे-धीरे चलो ।"),
        (None, "😀good 𝐀𝐁-𝐂 𐌰𐌱, 👩\u200d🔬 end", "😀 good 𝐀𝐁-𝐂 𐌰𐌱 , 👩\u200d🔬 end"),
        ("ar", "\u200fشكرا\u200f \u200e", "شكرا"),
        (None, "a\u200bb\ud800c", "a b c"),
    ],
)
def test_icu_words(language, sentence, expected):
    assert split_words(sentence, "icu", language) == expected.split(" ")


@pytest.mark.parametrize("language", ["tr", "az", "Turkish", "tur_Latn", "azj_Latn", None])
def test_dotted_and_dotless_i_fold_by_language(language):
    tokens = tokenize(["İyi iyi I\u0307yi", "Işık ışık IŞIK"], "icu", language).keyed()
    assert tokens.vocabulary == ["iyi", "ışık"]
    assert word_key("IŞIK", tokens.key_language) == "ışık"


def test_other_languages_and_tokenizers_fold_i_as_english_does():
    assert tokenize(["India İzmir"], "icu", "en").keyed().vocabulary == ["india", "izmir"]
    assert tokenize(["India"], "icu").keyed().vocabulary == ["india"]
    assert tokenize(["Işık ışık"], "words", "tr").keyed().vocabulary == ["işık", "ışık"]


def test_unsegmented_text_is_refused_and_segmented_text_is_not():
    with pytest.raises(il.InputError, match="target text has no spaces.*segment"):
        il.align(il.read_parallel(["We read a book"], [CHINESE]), tokenizer="words")
    assert len(il.align(il.read_parallel(["We read a book"], ["我们 读 了 一本 书"]))) == 1


def test_the_refusal_sees_the_whole_text_and_names_the_first_line():
    sentences = [GERMAN] * 1500 + [CHINESE * 4] * 3000
    with pytest.raises(il.InputError, match='line 1,501; use tokenizer="icu"'):
        require_segmented(tokenize(sentences), "target")
    require_segmented(tokenize(sentences, "icu"), "target")
    require_segmented(tokenize(sentences[:1600]), "target")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: tokenize("one sentence"), "list of strings"),
        (lambda: tokenize(["a", None]), r"sentences\[1\] is None"),
        (lambda: tokenize(3), "must be a list"),
        (lambda: tokenize(["a"], "moses"), "one of words, spaces, icu"),
        (lambda: split_words(["a"]), "must be a string"),
        (lambda: split_words("a", "icu", 7), "`language` must be"),
        (lambda: word_key(1.5), "`word` must be a string"),
        (lambda: word_key("a", ["tr"]), "`language` must be"),
    ],
)
def test_wrong_arguments_are_input_errors(call, message):
    with pytest.raises(il.InputError, match=message):
        call()


def test_given_tokens_survive_pickling_and_the_removal_of_markup():
    corpus = il.read_parallel([["<b>", "New York", "&apos;s", " "]], ["x y"])
    cleaned = pickle.loads(pickle.dumps(corpus)).without_markup()
    assert as_given(cleaned.source + cleaned.target) == [(GAP, "New York", "'s", GAP), "x y"]


@pytest.mark.parametrize(
    "sentence, expected",
    [
        ("我喜欢猫。", True),
        ("私は学生です。", True),
        ("ฉันชอบกินข้าวผัดมาก", True),
        ("我 喜欢 猫 。", False),
        ("私 は 学生 です 。", False),
        ("The word 我喜欢猫 means that I like cats.", False),
    ],
)
def test_even_short_clauses_need_segmenting(sentence, expected):
    assert needs_segmenting(tokenize([sentence])) == expected


def test_one_line_of_short_clauses_needs_segmenting():
    assert needs_segmenting(tokenize(["我们读书，他们写信。"]))
