import numpy as np
import pytest
import torch
from safetensors import safe_open

import isolingua as il
from isolingua.compute import onednn
from isolingua.compute.cache import cached, digest
from isolingua.compute.models import find_checkpoint
from isolingua.encoding.encoders import load_encoder
from isolingua.lm import forward
from isolingua.lm.forward import Window

needs_onednn = pytest.mark.skipif(not onednn.available(), reason="needs an x86 processor")


def replaced(network):
    return [layer for layer in network.modules() if "forward" in vars(layer)]


@pytest.fixture
def rwkv(tiny):
    model = tiny.model("rwkv", hidden_size=16, num_hidden_layers=3, rescale_every=1)
    for weight in model.parameters():
        torch.nn.init.normal_(weight, std=0.5)
    return model


@needs_onednn
@pytest.mark.parametrize("most_parameters", [0, onednn.MOST_PARAMETERS])
def test_every_linear_layer_is_replaced_and_the_result_stays(tiny, most_parameters, monkeypatch):
    monkeypatch.setattr(onednn, "MOST_PARAMETERS", most_parameters)
    model = tiny.model(attention_bias=True, **tiny.sizes)
    torch.nn.init.normal_(model.model.layers[0].self_attn.v_proj.bias)
    expected = tiny.nats(model)
    onednn.accelerated(model)
    assert len(replaced(model)) == 2 * 7 + 1
    assert tiny.nats(model) == pytest.approx(expected, abs=1e-3)


@needs_onednn
@pytest.mark.parametrize("fault", ["wrong values", "an error"])
def test_a_fast_path_that_disagrees_is_undone(tiny, fault, monkeypatch):
    product = onednn._product

    def faulty(*arguments):
        if fault == "an error":
            raise RuntimeError("could not create a primitive")
        return 1.01 * product(*arguments)

    monkeypatch.setattr(onednn, "_product", faulty)
    model = tiny.model()
    expected = tiny.nats(model)
    assert replaced(onednn.accelerated(model)) == []
    assert tiny.nats(model) == expected


def test_only_float32_is_replaced(tiny):
    assert replaced(onednn.accelerated(tiny.model().bfloat16())) == []


def test_rwkv_gives_its_own_numbers(tiny, use, rwkv):
    assert use.run(tiny.save(rwkv)) == use.expected(rwkv)


def test_what_was_cached_from_stale_copies_of_rwkvs_weights_is_not_served(tiny, rwkv):
    folder = tiny.save(rwkv)
    revision = find_checkpoint(folder).revision
    ids = [0, *tiny.tokenizer.encode(tiny.sentence)]
    ones = np.ones(len(ids) - 1, np.int32)
    key = digest(1, revision, "torch.float32", [Window(ids, len(ids) - 1)])
    cached("scores", key, lambda: {"nats": ones.astype(np.float32), "rank": ones})
    assert il.score(tiny.sentence, folder)["nats"][0] == pytest.approx(tiny.nats(rwkv), abs=1e-3)
    assert load_encoder(folder, [3]).key != digest(1, revision, [3], 150)


def test_the_fast_path_can_be_turned_off(tiny, empty_cache, monkeypatch):
    folder = tiny.save(tiny.model())
    fast = il.score(tiny.sentence, folder)
    key = load_encoder(folder, [1]).key

    monkeypatch.setenv("ISOLINGUA_FAST_PATH", "0")
    monkeypatch.setattr(onednn, "_replace_products", None)
    monkeypatch.setattr(forward, "_batch_logits", None)
    assert np.allclose(il.score(tiny.sentence, folder), fast, rtol=1e-4)
    assert len(list(empty_cache.glob("scores/*.npz"))) == 2
    encoder = load_encoder(folder, [1])
    assert encoder._read_layers.blocks is None
    assert encoder.key == key

    monkeypatch.setenv("ISOLINGUA_FAST_PATH", "maybe")
    with pytest.raises(il.InputError, match="must be 1 or 0"):
        il.score(tiny.sentence, folder)


def test_a_model_whose_batches_differ_is_scored_one_text_at_a_time(tiny):
    def by_position(module, arguments, logits):
        return logits * torch.arange(1, logits.shape[1] + 1)[:, None]

    model = tiny.model()
    model.lm_head.register_forward_hook(by_position)
    texts = [tiny.sentence, f"{tiny.sentence}."]
    found = il.score(texts, model, tokenizer=tiny.tokenizer)["nats"]
    assert found.tolist() == pytest.approx([tiny.nats(model, text) for text in texts])


@needs_onednn
def test_a_large_layer_is_multiplied_in_tiles_and_never_copied(tiny, monkeypatch):
    monkeypatch.setattr(onednn, "TILE", 1)
    monkeypatch.setattr(onednn, "FEWEST_OUTPUTS", 7)
    model = tiny.model(attention_bias=True, **tiny.sizes)
    torch.nn.init.normal_(model.model.layers[0].self_attn.v_proj.bias)
    expected = tiny.nats(model)
    layers = replaced(onednn.accelerated(model, may_copy=False))
    assert len(layers) == 2 * 7 + 1
    assert all(layer.forward.args[0] is layer.weight for layer in layers)
    assert tiny.nats(model) == pytest.approx(expected, abs=1e-3)


def test_weights_that_are_converted_are_read_and_not_mapped(tiny, empty_cache, monkeypatch):
    backends = []

    def noting_open(*arguments, **options):
        backends.append(options.get("backend"))
        return safe_open(*arguments, **options)

    monkeypatch.setattr("transformers.modeling_utils.safe_open", noting_open)
    model = tiny.model().bfloat16()
    nats = il.score(tiny.sentence, tiny.save(model))["nats"][0]
    assert "pread" in backends
    assert nats == pytest.approx(tiny.nats(model.float()), abs=0.01)
