"""Encoders that padding misleads, and full disks."""

import errno

import huggingface_hub
import numpy as np
import pytest
import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer

import isolingua as il

SIZES = {"hidden_size": 16, "embedding_size": 16, "intermediate_size": 16, "num_hidden_layers": 2}


@pytest.mark.parametrize("design", ["convbert", "fnet"])
def test_a_words_vector_does_not_depend_on_the_other_sentences(design, berts, tmp_path):
    tokenizer = AutoTokenizer.from_pretrained(berts[0])
    tokenizer.save_pretrained(tmp_path)
    settings = {"vocab_size": len(tokenizer), "num_attention_heads": 2, "initializer_range": 0.3}
    torch.manual_seed(0)
    model = AutoModel.from_config(AutoConfig.for_model(design, **SIZES, **settings))
    model.save_pretrained(tmp_path)
    encoder = il.load_encoder(tmp_path, device="cpu")
    sentence = ["the", "house", "by", "the", "river"]
    (alone,) = encoder.encode([sentence])
    beside_a_longer_one, _ = encoder.encode([sentence, [*sentence, "."]])
    assert np.allclose(beside_a_longer_one, alone, atol=1e-5)


def test_a_disk_that_fills_with_a_models_weights_is_named(berts, empty_cache, monkeypatch):
    def fill_the_disk(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(AutoModel, "from_pretrained", fill_the_disk)
    with pytest.raises((OSError, il.InputError), match="No space left.*HF_HOME") as refusal:
        il.load_encoder(berts[0])
    assert huggingface_hub.constants.HF_HUB_CACHE in str(refusal.value)
