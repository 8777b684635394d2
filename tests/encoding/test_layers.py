import numpy as np
import pytest
import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer

from isolingua.encoding.encoders import load_encoder

SENTENCES = [["the", "zyxgarden", "by", "the", "river"], ["the", "zyxgarden", "by", "it"], ["a"]]
SIZES = {"hidden_size": 16, "num_hidden_layers": 3, "num_attention_heads": 2}
# Each design's settings, and whether a pass through it can end early.
DESIGNS = {
    "bert": ({"intermediate_size": 16}, True),
    "xlm-roberta-xl": ({"intermediate_size": 16}, True),  # this and the next three end in a norm
    "llama": ({"intermediate_size": 16}, True),
    "gpt2": ({}, True),
    "t5": ({"d_ff": 16, "d_kv": 8}, True),
    "albert": ({"intermediate_size": 16, "embedding_size": 8}, False),  # one block, many times
    "xlnet": ({"d_inner": 16, "d_head": 8}, False),  # its blocks take time first
}


def save_model(folder, design, tokenizer_folder):
    tokenizer = AutoTokenizer.from_pretrained(tokenizer_folder)
    tokenizer.save_pretrained(folder)
    config = AutoConfig.for_model(design, vocab_size=len(tokenizer), **SIZES, **DESIGNS[design][0])
    torch.manual_seed(0)
    model = AutoModel.from_config(config).eval()
    model.save_pretrained(folder)
    return model.get_encoder() if config.is_encoder_decoder else model


@pytest.mark.slow
@pytest.mark.parametrize("layers", [[0], [1, 2], [2, 3]])
@pytest.mark.parametrize("design", DESIGNS)
def test_pieces_are_the_models_hidden_states(design, layers, berts, tmp_path):
    model = save_model(tmp_path, design, berts[0])
    encoder = load_encoder(tmp_path, layers, device="cpu")
    for words, found in zip(SENTENCES, encoder.encode_pieces(SENTENCES), strict=True):
        pieces = encoder.tokenizer(words, is_split_into_words=True, return_tensors="pt")
        with torch.no_grad():
            states = model(pieces.input_ids, output_hidden_states=True).hidden_states
        expected = torch.stack([states[layer][0, 1:-1] for layer in layers]).mean(0)
        assert np.allclose(found.vectors, expected, atol=1e-4)
        assert found.words.tolist() == pieces.word_ids()[1:-1]
    ends_early = DESIGNS[design][1] and 3 not in layers
    assert (encoder._layer_reader.blocks is not None) == ends_early


def test_higher_layers_are_not_run_but_the_network_stays_whole(berts):
    encoder = load_encoder(berts[0], [2], device="cpu")
    encoder.encode(SENTENCES)
    finished = []
    for number, block in enumerate(encoder.network.encoder.layer):
        block.register_forward_hook(lambda *_, number=number: finished.append(number))
    encoder.encode(SENTENCES[:1])
    assert finished == [0, 1]
    output = encoder.network(torch.tensor([[2, 9, 3]]), output_hidden_states=True)
    assert len(output.hidden_states) == 6


def test_a_words_vector_is_the_mean_of_its_pieces(berts):
    encoder = load_encoder(berts[0], device="cpu")
    pieces = encoder.encode_pieces(SENTENCES)[0]
    assert (pieces.words == 1).sum() > 1
    mean = pieces.vectors[pieces.words == 1].mean(axis=0)
    assert np.allclose(encoder.encode(SENTENCES)[0][1], mean / np.linalg.norm(mean), atol=1e-6)
    assert encoder.encode([]) == []
