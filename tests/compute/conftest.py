"""Tiny models of several designs, and the plain transformers code that they are held to."""

from typing import NamedTuple

import numpy as np
import pytest
import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer

import isolingua as il
from isolingua.encoding.encoders import load_encoder

SENTENCE = "The keys are on the table"
LLAMA = {
    "hidden_size": 16,
    "intermediate_size": 16,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "num_key_value_heads": 1,
    "head_dim": 8,
    "initializer_range": 0.3,
}


class Tiny:
    """Makes models that share one tokenizer, which starts a text with token 0."""

    sentence = SENTENCE
    sizes = LLAMA

    def __init__(self, tokenizer, folder):
        self.tokenizer = tokenizer
        self.folder = folder

    def model(self, design="llama", seed=0, **settings):
        torch.manual_seed(seed)
        settings = {"vocab_size": len(self.tokenizer)} | (settings or LLAMA)
        return AutoModelForCausalLM.from_config(AutoConfig.for_model(design, **settings)).eval()

    def save(self, model, name="model", tokenizer=None):
        model.save_pretrained(self.folder / name)
        (tokenizer or self.tokenizer).save_pretrained(self.folder / name)
        return self.folder / name

    @torch.no_grad()
    def nats(self, model, text=SENTENCE, start=(0,), tokenizer=None):
        ids = (tokenizer or self.tokenizer).encode(text, add_special_tokens=False)
        logits = model(input_ids=torch.tensor([[*start, *ids[:-1]]])).logits[0, -len(ids) :]
        return -logits.log_softmax(1)[range(len(ids)), ids].sum().item()

    @torch.no_grad()
    def states(self, model, layer=-1):
        ids = torch.tensor([self.tokenizer.encode(SENTENCE)])
        return model(input_ids=ids, output_hidden_states=True).hidden_states[layer][0].numpy()


@pytest.fixture(scope="session")
def gpt_tokenizer(gpt):
    return AutoTokenizer.from_pretrained(gpt)


@pytest.fixture
def tiny(gpt_tokenizer, tmp_path, empty_cache):
    return Tiny(gpt_tokenizer, tmp_path)


class Use(NamedTuple):
    run: object  # from a model's name, to what isolingua computes
    expected: object  # from a model object, to what it should


@pytest.fixture(params=["language model", "encoder"])
def use(request, tiny):
    def score(model):
        return il.score(SENTENCE, model, device="cpu")["nats"][0]

    def encode(model):
        encoder = load_encoder(model, [-1], device="cpu")
        return encoder.encode_pieces([SENTENCE.split()])[0].vectors

    def close_to(compute):
        return lambda model: pytest.approx(np.asarray(compute(model)), abs=2e-4)

    if request.param == "encoder":
        return Use(encode, close_to(tiny.states))
    return Use(score, close_to(tiny.nats))
