import shutil

import numpy as np
import pandas as pd
import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st
from tokenizers.processors import TemplateProcessing
from transformers import AutoModelForCausalLM, AutoTokenizer

import isolingua as il
from isolingua.compute.hub import HubUnavailable
from isolingua.lm import forward, scorer

TEXTS = ["Hi there", "The keys to the cabinet are on the table, next to the old blue lamp.", "No!"]
LONG_TEXT = " ".join(TEXTS * 6)


@pytest.fixture
def model(gpt, empty_cache):
    return AutoModelForCausalLM.from_pretrained(gpt).eval()


@pytest.fixture
def tokenizer(gpt):
    return AutoTokenizer.from_pretrained(gpt)


@torch.no_grad()
def nll_and_mrr(model, tokenizer, text, start=(0,)):
    """From transformers itself, for one text."""
    ids = torch.tensor([[*start, *tokenizer.encode(text, add_special_tokens=False)]])
    output = model(ids, labels=ids)
    order = output.logits[0, :-1].argsort(descending=True)
    ranks = 1 + (order == ids[0, 1:, None]).int().argmax(1)
    return output.loss.item(), (1 / ranks).mean().item()


@torch.no_grad()
def surprisal(model, context, token):
    return -model(torch.tensor([context])).logits[0, -1].log_softmax(0)[token].item()


@pytest.mark.parametrize("budget", [1, 2**24])
def test_a_batch_scores_as_the_model_does_one_at_a_time(model, tokenizer, gpt, budget, monkeypatch):
    monkeypatch.setattr(forward, "LOGIT_BUDGET", budget)
    texts = [*TEXTS, TEXTS[1][:-5]]
    expected = [nll_and_mrr(model, tokenizer, text) for text in texts]
    assert np.allclose(il.score(texts, gpt)[["nll", "mrr"]], expected, atol=1e-4)
    without = [nll_and_mrr(model, tokenizer, text, start=()) for text in texts]
    assert np.allclose(il.score(texts, gpt, start_token=False)[["nll", "mrr"]], without, atol=1e-4)


@pytest.mark.parametrize("kind", ["llama", "gemma2"])
def test_other_architectures_with_their_own_treatment_of_logits(tokenizer, kind, tmp_path):
    config = transformers.AutoConfig.for_model(
        kind,
        vocab_size=500,
        hidden_size=16,
        intermediate_size=16,
        num_hidden_layers=1,
        head_dim=8,
        num_attention_heads=2,
        num_key_value_heads=1,
        initializer_range=0.5,
        final_logit_softcapping=2.0,
    )
    model = AutoModelForCausalLM.from_config(config).eval()
    model.save_pretrained(tmp_path / "model")
    expected = [nll_and_mrr(model, tokenizer, text)[0] for text in TEXTS * 5]
    scores = il.score(TEXTS * 5, tmp_path / "model", tokenizer=tokenizer)
    assert np.allclose(scores["nll"], expected, atol=1e-4)


@pytest.mark.slow
@pytest.mark.parametrize(("start", "tokens", "nats"), [(True, 10, 38.186), (False, 9, 39.880)])
def test_the_published_check_value(start, tokens, nats):
    text = "The keys to the cabinet are on the table."
    try:
        scores = il.score(text, "distilbert/distilgpt2", start_token=start)
    except HubUnavailable as error:
        pytest.skip(str(error))
    assert scores["tokens"][0] == tokens
    assert scores["nats"][0] == pytest.approx(nats, abs=1e-3)


def test_padding_side_and_a_tokenizers_own_start_token_change_nothing(model, tokenizer, gpt):
    tokenizer.padding_side = "left"
    tokenizer.backend_tokenizer.post_processor = TemplateProcessing("<s> $A", None, [("<s>", 0)])
    assert tokenizer.pad_token is None
    assert tokenizer.encode("a")[0] == 0
    scores = il.score(TEXTS, model.train(), tokenizer=tokenizer)
    assert np.allclose(scores, il.score(TEXTS, gpt), atol=1e-4)
    assert scores.attrs["start_token"] == "<s>"
    assert model.training


def test_a_tokenizer_with_no_bos_starts_with_its_eos(model, tokenizer):
    tokenizer.bos_token = None
    assert il.score(TEXTS, model, tokenizer=tokenizer).attrs["start_token"] == tokenizer.eos_token


def test_bfloat16_weights_are_scored_in_float32_unless_asked(model, tokenizer, tmp_path):
    model.bfloat16().save_pretrained(tmp_path / "half")
    expected, _ = nll_and_mrr(model.float(), tokenizer, TEXTS[1])
    full = il.score(TEXTS[1], tmp_path / "half", tokenizer=tokenizer)
    half = il.score(TEXTS[1], tmp_path / "half", tokenizer=tokenizer, dtype="bfloat16")
    assert abs(full["nll"][0] - expected) < 1e-5 < abs(half["nll"][0] - expected)


def test_a_long_text_has_every_token_scored_once_with_half_a_window(model, tokenizer, gpt):
    ids = [0, *tokenizer.encode(LONG_TEXT)]
    tokens = il.score_tokens(LONG_TEXT, gpt)
    assert len(ids) > 128
    assert tokens["id"].tolist() == ids[1:]
    assert tokens["nats"][95] == pytest.approx(surprisal(model, ids[32:96], ids[96]), abs=1e-4)
    assert il.score(LONG_TEXT, gpt)["nll"][0] == pytest.approx(tokens["nats"].mean())


def test_later_windows_can_begin_with_the_start_token(model, tokenizer, gpt):
    ids = [0, *tokenizer.encode(LONG_TEXT)]
    usual = il.score_tokens(LONG_TEXT, gpt)
    tokens = il.score_tokens(LONG_TEXT, gpt, start_every_window=True)
    assert tokens["id"].tolist() == ids[1:]
    assert np.allclose(tokens["nats"][:64], usual["nats"][:64], atol=1e-4)
    expected = surprisal(model, [0, *ids[33:96]], ids[96])
    assert tokens["nats"][95] == pytest.approx(expected, abs=1e-4)
    assert tokens.attrs["signature"] == usual.attrs["signature"] + "|start_every_window"


@given(st.integers(0, 30), st.integers(0, 8), st.integers(1, 2), st.booleans())
def test_windows_score_each_token_once(length, spare, start_size, repeat_start):
    ids = list(range(length))
    size = start_size + spare
    windows = forward.sliding_windows(ids, size, start_size, repeat_start)
    scored = [token for window in windows for token in window.ids[-window.scored :]]
    assert scored == ids[start_size:]
    for window in windows:
        assert window.scored < len(window.ids) <= size + 1
        assert window.ids == sorted(set(window.ids))
        assert not repeat_start or window.ids[:start_size] == ids[:start_size]


def test_unscored_texts_keep_their_rows_and_stay_out_of_totals(gpt):
    scores = il.score(["", "a", TEXTS[1]], gpt, start_token=False)
    assert scores["nll"].isna().tolist() == [True, True, False]
    assert il.totals(scores)[["texts", "bpc"]].tolist() == pytest.approx([1, scores["bpc"][2]])
    assert il.score([], gpt).empty


def test_characters_and_bytes_count_the_raw_text(gpt):
    scores = il.score(["كَتَبَ", "你好 ", "<s>"], gpt)
    assert scores[["characters", "bytes"]].to_numpy().tolist() == [[6, 12], [3, 7], [3, 3]]
    assert np.allclose(scores["bpc"] / scores["bpb"], [2, 7 / 3, 1])
    assert scores["tokens"][2] == 3
    assert scores["unknown"].tolist() == [0, 0, 0]


def test_other_kinds_of_model_get_one_line(berts, tmp_path):
    transformers.T5Config().save_pretrained(tmp_path / "t5")
    cases = {
        berts[0]: "masked",
        tmp_path / "t5": "encoder-decoder",
        tmp_path / "t5" / "config.json": "give the folder",
        tmp_path: "no config.json",
        tmp_path / "absent": "no such model",
    }
    for model, cause in cases.items():
        with pytest.raises(il.InputError, match=cause) as error:
            il.score(TEXTS, model)
        assert "\n" not in str(error.value)


@pytest.mark.parametrize("function", [il.score, il.score_tokens])
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"texts": 3}, "texts must be strings"),
        ({"texts": ["a", None]}, r"texts\[1\] is None"),
        ({"texts": pd.DataFrame({"en": ["a"]})}, "not a DataFrame"),
        ({"texts": ["caf\udce9"]}, "wrong encoding"),
        ({"model": None}, "model must be a name"),
        ({"tokenizer": 3}, "tokenizer must be a name"),
        ({"window": "64"}, "`window` must be a whole number"),
        ({"window": 65}, "context of 64"),
        ({"start_token": "no"}, "must be True or False"),
        ({"start_token": False, "start_every_window": True}, "needs a start token"),
        ({"dtype": "int8"}, "dtype must be one of"),
        ({"device": "abacus"}, "is not available"),
    ],
)
def test_wrong_arguments(gpt, function, arguments, cause):
    with pytest.raises(il.InputError, match=cause):
        function(**{"texts": TEXTS, "model": gpt} | arguments)


def test_a_folders_scores_are_cached_until_its_weights_change(model, gpt, tmp_path, monkeypatch):
    folder = shutil.copytree(gpt, tmp_path / "model")
    first = il.score(TEXTS, folder)
    il.forget_model()
    with monkeypatch.context() as patch:
        patch.setattr(scorer, "score_windows", None)
        assert il.score(TEXTS, folder).equals(first)
    model.transformer.wte.weight.data *= 2
    model.save_pretrained(folder)
    assert not il.score(TEXTS, folder).equals(first)


def test_an_objects_scores_are_never_cached(model, tokenizer, empty_cache):
    first = il.score(TEXTS, model, tokenizer=tokenizer)
    assert list(empty_cache.glob("scores/*")) == []
    model.transformer.wte.weight.data *= 2
    second = il.score(TEXTS, model, tokenizer=tokenizer)
    assert not second.equals(first)
    assert second.attrs["signature"] != first.attrs["signature"]
