"""Inputs to the language-model functions that must give the right result, or a refusal."""

import io
import unicodedata
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import isolingua as il
from isolingua.cli import main

pytestmark = pytest.mark.filterwarnings("ignore::isolingua.InputWarning")

FRENCH = ["L'été dernier, Hélène a préféré le café.", "Où est l'élève ?"]
DECOMPOSED = [unicodedata.normalize("NFD", text) for text in FRENCH]
TEXTS = {
    "en": ["The dog sleeps.", "We like music.", "It is 42.", "Good day."],
    "de": ["Der Hund ruht.", "Wir lieben Musik.", "Es ist 42.", "Guten Tag."],
    "th": ["สุนัขนอนหลับ", "เราชอบดนตรี", "42", "สวัสดี"],
}
METRICS = ["nll", "ppl", "bpc", "bpb", "mrr"]


def test_decomposed_texts_score_as_composed_ones(gpt):
    pd.testing.assert_frame_equal(il.score(DECOMPOSED, gpt), il.score(FRENCH, gpt))
    pd.testing.assert_frame_equal(il.score_tokens(DECOMPOSED, gpt), il.score_tokens(FRENCH, gpt))


def test_decomposed_texts_have_no_premium(gpt):
    assert il.tokenizer_statistics({"en": FRENCH, "fr": DECOMPOSED}, gpt)["premium"]["fr"] == 1


def test_decomposed_texts_train_the_same_model():
    recipe = il.Recipe(vocabulary=300, layers=1, width=16, block=16, epochs=1)
    composed = il.train_language_model(FRENCH * 20, recipe)
    assert il.train_language_model(DECOMPOSED * 20, recipe).final == composed.final


def test_a_servers_scores_of_decomposed_texts_are_refused():
    with pytest.raises(il.InputError, match=r"texts\[0\].*decomposed"):
        il.scores_from_logprobs(DECOMPOSED, [-90.0, -40.0])
    assert il.scores_from_logprobs(["\u095b"], [-9.0])["characters"].item() == 1  # NFC is longer


@pytest.fixture
def beside_files(tmp_path, monkeypatch):
    (tmp_path / "texts").mkdir()
    for name in ("test.en", "test.de", "Hello", "texts/en"):
        (tmp_path / name).write_text("Good day\n", encoding="utf-8")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "name",
    ["test.en", Path("test.en"), "texts/", "texts/en", ["test.en", "test.de"], [Path("Hello")]],
    ids=str,
)
def test_the_name_of_a_file_is_not_scored(name, gpt, beside_files):
    for function in (il.score, il.score_tokens):
        with pytest.raises(il.InputError, match="read_texts"):
            function(name, gpt)
    with pytest.raises(il.InputError, match="read_texts"):
        il.tokenizer_statistics({"en": name}, gpt)
    with pytest.raises(il.InputError, match="read_texts"):
        il.train_language_model(name, il.Recipe())


def test_a_dicts_keys_are_not_scored_but_a_word_that_names_a_file_is(gpt, beside_files):
    with pytest.raises(il.InputError, match="one language's texts"):
        il.score(TEXTS, gpt)
    for texts in ("Hello", "texts", ".", "/", "~a/b", "and/or " * 60, ["test.en", "Open it."]):
        assert il.score(texts, gpt)["bpc"].notna().all()


def save_latin_model(folder, unknown):
    """Save a model whose tokenizer has only ASCII. Without `unknown`, it drops other letters."""
    from tokenizers import Tokenizer, models
    from transformers import GPT2Config, GPT2LMHeadModel, PreTrainedTokenizerFast, set_seed

    tokens = ["<s>", "<unk>", *map(chr, range(32, 127))]
    vocabulary = {token: number for number, token in enumerate(tokens)}
    backend = Tokenizer(models.BPE(vocabulary, [], unk_token=unknown, fuse_unk=True))
    PreTrainedTokenizerFast(tokenizer_object=backend, bos_token="<s>").save_pretrained(folder)
    set_seed(0)
    sizes = {"n_positions": 64, "n_embd": 8, "n_layer": 1, "n_head": 1}
    config = GPT2Config(vocab_size=len(tokens), bos_token_id=0, eos_token_id=0, **sizes)
    GPT2LMHeadModel(config).save_pretrained(folder)
    return folder


@pytest.mark.parametrize("unknown", ["<unk>", None], ids=["replaced", "dropped"])
def test_a_language_that_the_tokenizer_lacks_is_void_in_every_table(unknown, gpt, tmp_path):
    model = save_latin_model(tmp_path / "latin", unknown)
    scores = {language: il.score(texts, model) for language, texts in TEXTS.items()}
    readable = {language: scores[language] for language in ("en", "de")}

    assert il.totals(scores["th"])[["nats", *METRICS]].isna().all()
    assert scores["th"]["nats"].isna().tolist() == [True, True, False, True]
    assert il.tokenizer_statistics(TEXTS, model).loc["th", ["fertility", "premium"]].isna().all()

    table = il.compare_languages(scores)
    assert table.loc["th", "nll":"ip"].isna().all()
    assert table["ip"]["de"] == il.compare_languages(readable)["ip"]["de"]
    assert np.isnan(il.compare_languages(scores, "th")["ip"]["de"])

    intervals = il.metric_intervals(scores).set_index("language")[["value", "low", "high"]]
    assert intervals.loc["th"].isna().all(axis=None)
    assert intervals.loc["de"].notna().all(axis=None)

    difficulty = il.language_difficulty(scores)
    assert difficulty.loc["th", ["difficulty", "low", "high"]].isna().all()
    pd.testing.assert_frame_equal(difficulty.drop("th"), il.language_difficulty(readable))
    assert np.isnan(il.language_difficulty(scores, "th")["difficulty"]["de"])

    others = {language: il.score(texts, gpt) for language, texts in TEXTS.items()}
    comparison = il.compare_models({"latin": scores, "bytes": others})
    assert comparison.best["th"] == "void"
    assert comparison.values.loc["th"].isna().tolist() == [True, False]
    assert comparison.gaps.iloc[2][["gap", "low", "high", "p", "p_alone"]].isna().all()
    assert comparison.contenders["th"] == ["bytes"]
    assert "nan" not in repr(comparison)


def test_stored_scores_with_unknown_tokens_are_void_too():
    stored = "tokens,characters,bytes,nats,mrr,unknown\n1,6,18,2.5,0.5,1\n2,2,2,9.0,0.1,0\n"
    assert il.totals(pd.read_csv(io.StringIO(stored)))[METRICS].isna().all()


@pytest.mark.slow
@pytest.mark.parametrize("reference", ["en", "th"])
def test_chapter_13_writes_no_void_number(reference, gpt, tiny_profile, tmp_path, write):
    model = save_latin_model(tmp_path / "latin", "<unk>")
    for language, texts in TEXTS.items():
        write(f"texts/{language}.txt", "\n".join(texts))
    options = ["--profile", tiny_profile, "--out", str(tmp_path / "run"), "--no-build"]
    options += [f"-pmodels=[{model}, {gpt}]", f"-ptext_folder={tmp_path / 'texts'}"]
    assert main(["run", "13", *options, f"-preference_language={reference}"]) == 0

    def thai(name):
        table = pd.read_csv(tmp_path / "run" / "13_your_model" / name)
        return table.query("language == 'th' and model == 'latin'")

    metrics = thai("metrics.csv").set_index("metric")["value"]
    assert metrics[METRICS].isna().all()
    assert metrics.isna().all() or reference == "th"
    assert thai("scores.csv")["bpc"].count() == 1
    assert thai("best.csv")["value"].isna().all()
    assert thai("tokenizers.csv")["fertility"].isna().all()


def test_chapter_13_does_not_call_the_lowest_value_the_hardest_language():
    notebook = Path(il.__file__).parents[2] / "notebooks" / "13_your_model.ipynb"
    assert 'data-quote=\\"hardest\\"' not in notebook.read_text(encoding="utf-8")


@pytest.fixture
def parallel():
    """Scores of twelve sentences, which cost a fifth more in German."""
    nats = np.random.default_rng(0).uniform(10, 100, 12)
    english = il.scores_from_logprobs(["text"] * 12, -nats, start_token=True)
    return english, english.assign(nats=1.2 * nats)


def test_difficulty_with_a_missing_row_needs_ids(parallel):
    english, german = parallel
    renumbered = german.drop(3).reset_index(drop=True)
    for other in (english, english.drop(7)):
        with pytest.raises(il.InputError, match="rows of de have no ids"):
            il.language_difficulty({"en": other, "de": renumbered})

    with_lines = {
        "en": english.assign(line=english.index + 1),
        "de": renumbered.assign(line=german.index.drop(3) + 1),
    }
    for scores in (
        {"en": english, "de": german.drop(3)},
        {"en": english, "de": german[:-1].rename_axis("id")},
        with_lines,
    ):
        assert il.language_difficulty(scores)["difficulty"]["de"] == pytest.approx(1.2)


def versions(scores):
    return pd.DataFrame({"first": scores["nats"], "second": scores["nats"] * 1.1})


@pytest.mark.parametrize(
    "pair",
    [
        lambda en, de: il.compare_languages({"en": en, "de": de}),
        lambda en, de: il.metric_intervals({"en": en, "de": de}),
        lambda en, de: il.compare_models(dict.fromkeys("ab", {"en": en, "de": de}), "bpec"),
        lambda en, de: il.consistency(en["nats"], versions(de)),
        lambda en, de: il.flip_rate(en["nats"], versions(de), 5),
        lambda en, de: il.language_gap(en["nats"], versions(de)),
        lambda en, de: il.inconsistency_curve(en["nats"], versions(de)),
    ],
    ids=["languages", "intervals", "models", "consistency", "flips", "gap", "curve"],
)
def test_rows_with_other_ids_are_not_paired_by_position(pair, parallel):
    english, german = parallel
    with pytest.raises(il.InputError, match="row 3 has the id"):
        pair(english.drop(3), german.drop(4))
    with pytest.raises(il.InputError, match="different orders"):
        pair(english, german[::-1])
    pair(english.drop(3), german.drop(3))
    pair(english, german.set_axis(german.index + 100))  # as in one long table of both languages


@pytest.mark.parametrize("generated", [" so", "\n"])
@pytest.mark.parametrize("text", ["Schön ist es", "Good day"])
def test_an_echo_that_counts_a_start_token_which_it_leaves_out_is_refused(text, generated):
    tokens = [*(f" {word}" for word in text.split()), generated]
    logprobs = {"tokens": tokens, "token_logprobs": [None] + [-1.0] * (len(tokens) - 1)}
    response = {
        "choices": [{"text": text + generated, "logprobs": logprobs}],
        "usage": {"prompt_tokens": len(tokens), "completion_tokens": 1},
    }
    with pytest.raises(il.InputError, match="llama-cpp-python"):
        il.scores_from_logprobs([text], [response])


def test_llama_cpp_pythons_shifted_echo_without_a_start_token_is_refused():
    logprobs = {"tokens": ["Good", " day", " so"], "token_logprobs": [None, -14.0, -12.0]}
    response = {
        "id": "cmpl-0b5e6c1e-8f0a-4c57-9d0e-3f6a2b7c9d11",
        "choices": [{"text": "Good day so", "logprobs": logprobs}],
        "usage": {"prompt_tokens": 2, "completion_tokens": 1},
    }
    with pytest.raises(il.InputError, match="llama-cpp-python"):
        il.scores_from_logprobs(["Good day"], [response])


def prompt_logprobs(*spellings):
    return [None, *({7: {"logprob": -1.0, "decoded_token": token}} for token in spellings)]


@pytest.mark.parametrize(
    ("text", "spellings"),
    [
        ("Schön ist es", ["Das", " ist", " gut"]),
        ("Schön ist es", ["Sch", "\ufffd", "\ufffd", "n", " ist"]),
        ("Schön", ["Sch", "", "ö", "n", " so"]),
        ("Schön ist es", ["user", ":", "Sch", "ö", "n", " ist", " es"]),
        ("今天很好", ["", "明", "天", "很", "好"]),
        ("été", ["e", "\u0301", "te", "\u0301"]),
    ],
    ids=["another text", "cut short", "generated", "template", "Chinese", "decomposed"],
)
def test_vllms_tokens_must_spell_a_text_that_is_not_ascii(text, spellings):
    with pytest.raises(il.InputError, match="but its text is"):
        il.scores_from_logprobs([text], [prompt_logprobs(*spellings)])


def test_a_servers_unknown_token_voids_its_text():
    scores = il.scores_from_logprobs(["Say สวัสดี"], [prompt_logprobs("Say", " ", "<unk>")])
    assert scores["unknown"].tolist() == [1]
    assert scores["bpc"].isna().all()


def test_a_line_break_that_is_spelt_as_a_byte_fits_an_ascii_text():
    answer = prompt_logprobs("▁Good", "<0x0A>", "day")
    assert il.scores_from_logprobs(["Good\nday"], [answer]).attrs["start_token"] == "given"
    with pytest.raises(il.InputError, match="but its text is"):
        il.scores_from_logprobs(["Good\nnight"], [answer])


def test_consistency_leaves_out_a_row_with_pandas_own_missing_value():
    paraphrases = pd.DataFrame([[1, 3], [None, 3]], dtype="Float64")
    assert il.consistency([2, 2], paraphrases).rows == 1
