import shutil
from pathlib import Path

import pandas as pd
import pytest
from tokenizers import Tokenizer, models, pre_tokenizers

import isolingua as il

TEXTS = {
    "en": ["The dog sleeps.", "We like music"],
    "fr": ["L'homme dort.", "Nous aimons la musique"],
    "zh": ["狗在睡觉。", "我们喜欢音乐"],
}


def letters(alphabet, unknown=None):
    """A tokenizer with a token for each character. Without `unknown`, it drops any other."""
    tokens = [*([unknown] if unknown else []), *sorted(set(alphabet))]
    vocabulary = {token: number for number, token in enumerate(tokens)}
    tokenizer = Tokenizer(models.BPE(vocabulary, [], unk_token=unknown))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    return tokenizer


def test_a_worked_example():
    alphabet = "".join(text for texts in TEXTS.values() for text in texts)
    table = il.tokenizer_statistics(TEXTS, letters(alphabet))
    assert table["tokens"].tolist() == [24, 31, 11]
    assert table["words"].tolist() == [7, 8, 7]
    assert table["fertility"].tolist() == pytest.approx([24 / 7, 31 / 8, 11 / 7])
    assert table["premium"].tolist() == pytest.approx([1, 31 / 24, 11 / 24])
    assert table["unknown_share"].tolist() == [0, 0, 0]
    assert il.tokenizer_statistics(TEXTS, letters(alphabet), "zh")["premium"]["en"] == 24 / 11


@pytest.mark.parametrize("unknown", ["<unk>", None], ids=["replaced", "dropped"])
def test_what_cannot_be_read_is_counted(unknown):
    texts = {"en": ["abab"], "el": ["aβββ"]}
    with pytest.warns(il.InputWarning, match="void.*3 in el"):
        table = il.tokenizer_statistics(texts, letters("ab", unknown))
    assert table["unknown_share"].tolist() == [0, 0.75]
    assert table.loc["el", ["fertility", "premium"]].isna().all()


def test_a_folder_without_weights_gives_the_counts_of_score(gpt, tmp_path):
    from transformers import AutoModelForCausalLM, AutoTokenizer

    folder = shutil.copytree(gpt, tmp_path / Path(gpt).name)
    (folder / "model.safetensors").unlink()
    table = il.tokenizer_statistics(pd.DataFrame(TEXTS), folder)
    totals = il.compare_languages({name: il.score(texts, gpt) for name, texts in TEXTS.items()})
    counts = ["texts", "characters", "tokens"]
    pd.testing.assert_frame_equal(table[counts], totals[counts])
    assert table.attrs["signature"].startswith("tokenizer:tiny-gpt|vocabulary:")
    for loader in (AutoTokenizer, AutoModelForCausalLM):
        from_object = il.tokenizer_statistics(TEXTS, loader.from_pretrained(gpt))
        assert from_object.equals(table)
        assert from_object.attrs == table.attrs


def test_an_encoders_special_tokens_are_not_counted(berts):
    table = il.tokenizer_statistics({"en": ["The house is old."]}, berts[0])
    assert table.loc["en", ["tokens", "fertility"]].tolist() == [5, 1]


@pytest.mark.parametrize("empty", ["", " ", None])
def test_a_row_that_one_language_lacks_is_left_out_in_all(empty):
    texts = pd.DataFrame({"en": ["aa", "aaaa"], "de": ["bbb", empty]})
    with pytest.warns(il.InputWarning, match="1 of 2 rows"):
        table = il.tokenizer_statistics(texts, letters("ab"))
    assert table["premium"].tolist() == [1, 1.5]


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        (["a"], "must be a dict"),
        ({"de": ["a"]}, "'en' is not among de"),
        ({"en": "test.en"}, "not one string"),
        ({"en": Path("test.en")}, "read_texts"),
        ({"en": ["a"], "de": ["a", "b"]}, "their numbers differ"),
        ({"en": ["a", 3]}, r"texts\['en'\]\[1\] is 3"),
        ({"en": []}, "no row has text"),
    ],
)
def test_wrong_texts(texts, cause):
    with pytest.raises(il.InputError, match=cause):
        il.tokenizer_statistics(texts, letters("ab"))


def test_a_folder_with_no_tokenizer_is_refused(gpt, tmp_path):
    shutil.copy(Path(gpt) / "config.json", tmp_path)
    with pytest.raises(il.InputError, match="tokenizer"):
        il.tokenizer_statistics(TEXTS, tmp_path)
    with pytest.raises(il.InputError, match="must be a name, a folder"):
        il.tokenizer_statistics(TEXTS, 3)
