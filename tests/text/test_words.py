import pytest

import isolingua as il
from isolingua.text.words import split_words, word_key


def test_accents_tell_words_apart_and_case_does_not():
    assert word_key("Scho\u0308n") == "schön" != word_key("schon")


def test_arabic_marks_neither_split_nor_hide_a_word():
    assert [word_key(word) for word in split_words("كَتَبَ الكـــتاب.")] == ["كتب", "الكتاب", "."]


def test_unsegmented_text_is_refused_and_segmented_text_is_not():
    with pytest.raises(il.InputError, match="target text has no spaces.*segment"):
        il.align(il.read_parallel(["We read a book"], ["我们今天下午在图书馆读了一本书"]))
    assert len(il.align(il.read_parallel(["We read a book"], ["我们 读 了 一本 书"]))) == 1
