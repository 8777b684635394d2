import numpy as np
import pytest
import torch

import isolingua as il
from isolingua.compute.cache import cached, digest
from isolingua.compute.models import find_checkpoint
from isolingua.encoding.encoders import load_encoder
from isolingua.lm import forward
from isolingua.lm.forward import Window


@pytest.fixture
def rwkv(tiny):
    model = tiny.model("rwkv", hidden_size=16, num_hidden_layers=3, rescale_every=1)
    for weight in model.parameters():
        torch.nn.init.normal_(weight, std=0.5)
    return model


def test_rwkv_gives_its_own_numbers(tiny, use, rwkv):
    folder = tiny.save(rwkv)
    assert use.run(folder) == use.expected(rwkv)
    assert use.run(folder) == use.expected(rwkv)  # an encoder then runs with no check before it


def test_what_was_cached_from_stale_copies_of_rwkvs_weights_is_not_served(tiny, rwkv):
    folder = tiny.save(rwkv)
    revision = find_checkpoint(folder).revision
    ids = [0, *tiny.tokenizer.encode(tiny.sentence)]
    ones = np.ones(len(ids) - 1, np.int32)
    key = digest(1, revision, "torch.float32", [Window(ids, len(ids) - 1)])
    cached("scores", key, lambda: {"nats": ones.astype(np.float32), "rank": ones})
    assert il.score(tiny.sentence, folder)["nats"][0] == pytest.approx(tiny.nats(rwkv), abs=1e-3)
    quirks = ["changes_its_weights", "needs_spaces"]
    assert load_encoder(folder, [3]).key == digest(1, revision, [3], 150, *quirks)


def test_the_fast_path_can_be_turned_off(tiny, empty_cache, monkeypatch):
    folder = tiny.save(tiny.model())
    fast = il.score(tiny.sentence, folder)
    key = load_encoder(folder, [1]).key

    monkeypatch.setenv("ISOLINGUA_FAST_PATH", "0")
    monkeypatch.setattr(forward, "_batch_logits", None)
    assert np.allclose(il.score(tiny.sentence, folder), fast, rtol=1e-4)
    assert len(list(empty_cache.glob("scores/*.npz"))) == 2
    encoder = load_encoder(folder, [1])
    assert encoder._layer_reader.blocks is None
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


def test_weights_of_another_type_are_converted_to_float32(tiny):
    model = tiny.model().bfloat16()
    nats = il.score(tiny.sentence, tiny.save(model))["nats"][0]
    assert nats == pytest.approx(tiny.nats(model.float()), abs=0.01)
