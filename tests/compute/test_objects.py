"""A model object can hold state that its weights do not show."""

import pytest
import torch

import isolingua as il


def scale_attention(model, _):
    model.model.layers[0].self_attn.scaling *= 3


def stretch_positions(model, _):
    model.model.rotary_emb.inv_freq /= 4


def steer_long_texts(model, _):
    def steer(module, arguments, output):
        return output + (torch.arange(output.shape[1]) > 6)[:, None]

    model.model.layers[0].mlp.register_forward_hook(steer)


def replace_a_method(model, _):
    model.model.layers[0].mlp.forward = torch.zeros_like


def patch_a_class(model, monkeypatch):
    monkeypatch.setattr(type(model.model.layers[0].mlp), "forward", lambda self, x: x)


def patch_a_function(_, monkeypatch):
    monkeypatch.setattr("transformers.models.llama.modeling_llama.rotate_half", torch.zeros_like)


@pytest.mark.parametrize(
    "change",
    [
        scale_attention,
        stretch_positions,
        steer_long_texts,
        replace_a_method,
        patch_a_class,
        patch_a_function,
    ],
)
def test_state_outside_the_weights_is_not_answered_from_the_cache(tiny, change, monkeypatch):
    model = tiny.model()
    before = il.score(tiny.sentence, model, tokenizer=tiny.tokenizer)["nats"][0]
    change(model, monkeypatch)
    after = il.score(tiny.sentence, model, tokenizer=tiny.tokenizer)["nats"][0]
    assert after == pytest.approx(tiny.nats(model))
    assert after != pytest.approx(before)


def test_each_layer_is_left_in_its_own_mode(tiny):
    model = tiny.model().train()
    model.model.layers[0].eval()
    il.score(tiny.sentence, model, tokenizer=tiny.tokenizer)
    assert model.training
    assert not model.model.layers[0].training


@pytest.mark.filterwarnings("ignore:.*deprecated")
def test_a_quantized_object_is_scored_as_it_is(tiny):
    model = torch.ao.quantization.quantize_dynamic(tiny.model(), {torch.nn.Linear})
    texts = [tiny.sentence, f"{tiny.sentence}."]
    scores = il.score(texts, model, tokenizer=tiny.tokenizer)
    assert scores["nats"].tolist() == pytest.approx([tiny.nats(model, text) for text in texts])
    assert scores.attrs["signature"].endswith("|float32|quantized")


def test_an_object_without_weights_gets_an_error(tiny):
    with pytest.raises(il.InputError, match="weights cannot be read"):
        il.score(tiny.sentence, tiny.model().to("meta"), tokenizer=tiny.tokenizer)
