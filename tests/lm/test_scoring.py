import numpy as np
import pytest
import torch
import transformers
from tokenizers.processors import TemplateProcessing
from transformers import AutoModelForCausalLM, AutoTokenizer

import isolingua as il
from isolingua.lm import forward, scoring

TEXTS = ["Hi there", "The keys to the cabinet are on the table, next to the old blue lamp.", "No!"]


@pytest.fixture
def parts(gpt, empty_cache):
    return AutoModelForCausalLM.from_pretrained(gpt).eval(), AutoTokenizer.from_pretrained(gpt)


def own_loss(model, tokenizer, text, start=(0,)):
    ids = torch.tensor([[*start, *tokenizer.encode(text, add_special_tokens=False)]])
    with torch.no_grad():
        output = model(ids, labels=ids)
    ranks = 1 + (output.logits[0, :-1].argsort(descending=True) == ids[0, 1:, None]).int().argmax(1)
    return output.loss.item(), (1 / ranks).mean().item()


@pytest.mark.parametrize("budget", [1, 2**24])
def test_a_batch_scores_as_the_models_own_loss_one_at_a_time(parts, gpt, budget, monkeypatch):
    monkeypatch.setattr(forward, "LOGIT_BUDGET", budget)
    texts = [*TEXTS, TEXTS[1][:-5]]
    expected = [own_loss(*parts, text) for text in texts]
    assert np.allclose(il.score(texts, gpt)[["nll", "mrr"]], expected, atol=1e-4)
    without = [own_loss(*parts, text, start=()) for text in texts]
    assert np.allclose(il.score(texts, gpt, start_token=False)[["nll", "mrr"]], without, atol=1e-4)


@pytest.mark.parametrize("kind", ["Llama", "Gemma2"])
def test_other_architectures_with_their_own_treatment_of_logits(parts, kind, tmp_path):
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "head_dim": 8}
    heads = {"num_attention_heads": 2, "num_key_value_heads": 1, "initializer_range": 0.5}
    config = getattr(transformers, f"{kind}Config")(
        vocab_size=500, final_logit_softcapping=2.0, **sizes, **heads
    )
    model = AutoModelForCausalLM.from_config(config).eval()
    model.save_pretrained(tmp_path / "model")
    expected = [own_loss(model, parts[1], text)[0] for text in TEXTS * 5]
    assert np.allclose(
        il.score(TEXTS * 5, tmp_path / "model", tokenizer=parts[1])["nll"], expected, atol=1e-4
    )


def test_the_published_check_value():
    try:
        text, model = "The keys to the cabinet are on the table.", "distilbert/distilgpt2"
        scores = [il.score(text, model, start_token=start).iloc[0] for start in (True, False)]
    except il.InputError as error:
        pytest.skip(f"needs the Hugging Face hub: {error}")
    assert [row["tokens"] for row in scores] == [10, 9]
    assert [row["nats"] for row in scores] == pytest.approx([38.186, 39.880], abs=1e-3)


def test_padding_side_and_a_tokenizers_own_start_token_change_nothing(parts, gpt):
    model, tokenizer = parts
    tokenizer.padding_side = "left"
    tokenizer.backend_tokenizer.post_processor = TemplateProcessing("<s> $A", None, [("<s>", 0)])
    assert tokenizer.pad_token is None and tokenizer.encode("a")[0] == 0
    scores = il.score(TEXTS, model.train(), tokenizer=tokenizer)
    assert np.allclose(scores, il.score(TEXTS, gpt), atol=1e-4) and model.training
    assert scores.attrs["start_token"] == "<s>"


def test_a_tokenizer_with_no_bos_starts_with_its_eos(parts):
    model, tokenizer = parts
    tokenizer.bos_token = None
    assert il.score(TEXTS, model, tokenizer=tokenizer).attrs["start_token"] == tokenizer.eos_token


def test_bfloat16_weights_are_scored_in_float32_unless_asked(parts, tmp_path):
    model, tokenizer = parts
    model.bfloat16().save_pretrained(tmp_path / "half")
    expected = own_loss(model.float(), tokenizer, TEXTS[1])[0]
    full, half = (
        il.score(TEXTS[1], tmp_path / "half", tokenizer=tokenizer, dtype=d)["nll"][0]
        for d in ("float32", "bfloat16")
    )
    assert abs(full - expected) < 1e-5 < abs(half - expected)


def test_a_long_text_has_every_token_scored_once_with_half_a_window(parts, gpt):
    model, tokenizer = parts
    text = " ".join(TEXTS * 6)
    ids, tokens = [0, *tokenizer.encode(text)], il.score_tokens(text, gpt)
    assert len(ids) > 128 and tokens["id"].tolist() == ids[1:]
    with torch.no_grad():
        expected = -model(torch.tensor([ids[32:96]])).logits[0, -1].log_softmax(0)[ids[96]]
    assert tokens["nats"][95] == pytest.approx(expected.item(), abs=1e-4)
    assert il.score(text, gpt)["nll"][0] == pytest.approx(tokens["nats"].mean())


def test_unscored_texts_keep_their_rows_and_stay_out_of_totals(gpt):
    scores = il.score(["", "a", TEXTS[1]], gpt, start_token=False)
    assert scores["nll"].isna().tolist() == [True, True, False]
    assert il.totals(scores)[["texts", "bpc"]].tolist() == pytest.approx([1, scores["bpc"][2]])


def test_characters_and_bytes_count_the_raw_text(gpt):
    scores = il.score(["كَتَبَ", "你好 ", "<s>"], gpt)
    assert scores[["characters", "bytes"]].to_numpy().tolist() == [[6, 12], [3, 7], [3, 3]]
    assert np.allclose(scores["bpc"] / scores["bpb"], [2, 7 / 3, 1]) and scores["tokens"][2] == 3


def test_other_kinds_of_model_get_one_line(berts, tmp_path):
    transformers.T5Config().save_pretrained(tmp_path / "t5")
    cases = {
        berts[0]: "masked",
        tmp_path / "t5": "encoder-decoder",
        tmp_path / "absent": "no such model",
    }
    for model, cause in cases.items():
        with pytest.raises(il.InputError, match=cause) as error:
            il.score(TEXTS, model)
        assert "\n" not in str(error.value)


def test_scores_are_cached_until_the_weights_change(parts, monkeypatch):
    model, tokenizer = parts
    first = il.score(TEXTS, model, tokenizer=tokenizer)
    with monkeypatch.context() as patch:
        patch.setattr(scoring, "score_windows", None)
        assert il.score(TEXTS, model, tokenizer=tokenizer).equals(first)
    model.transformer.wte.weight.data *= 2
    assert not il.score(TEXTS, model, tokenizer=tokenizer).equals(first)
