"""bfloat16 is forced here, or the processor is said to have it, so these run on any machine."""

import numpy as np
import pytest
import torch

import isolingua as il
from isolingua.compute import precision
from isolingua.compute.precision import pick_precision
from isolingua.encoding import encoded_text
from isolingua.encoding.encoded_text import EncodedText
from isolingua.runner.kernel import execute, failure_message
from isolingua.runner.notebooks import find_chapter, read_notebook

SENTENCES = [["the", "house", "by", "the", "river"], ["the", "river", "is", "long"]]


@pytest.fixture
def processor(monkeypatch):
    """Give this machine a processor with these instruction sets, and no GPU."""

    def choose(*features):
        found = dict.fromkeys(features, True)
        monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: found, raising=False)

    monkeypatch.delenv("ISOLINGUA_PRECISION")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 0)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
    monkeypatch.setattr(torch.backends.mkldnn, "is_available", lambda: True)
    return choose


def test_only_a_processor_with_native_bfloat16_gets_it(processor):
    processor("avx2", "avx512_f", "avx512_bw")  # on which torch emulates it
    assert pick_precision("auto") == "float32"
    processor("avx512_bf16")
    assert pick_precision("auto") == pick_precision(torch.device("cpu")) == "bfloat16"
    assert pick_precision("cuda") == pick_precision("mps") == "float32"


def test_each_gpu_is_judged_by_its_own_generation(processor, monkeypatch):
    processor()
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setattr(torch.cuda, "get_device_capability", [(8, 0), (7, 5)].__getitem__)
    monkeypatch.setattr(torch.version, "cuda", "13.0")
    found = [pick_precision(device) for device in ("auto", "cuda:0", "cuda:1", "cuda:2", "cpu")]
    assert found == ["bfloat16", "bfloat16", "float32", "float32", "float32"]


def test_the_setting_wins_and_a_wrong_one_is_refused(processor, berts, monkeypatch):
    processor("avx512_bf16")
    monkeypatch.setenv("ISOLINGUA_PRECISION", " Float32")
    assert il.load_encoder(berts[0]).spec.precision == "float32"
    monkeypatch.setenv("ISOLINGUA_PRECISION", "half")
    with pytest.raises(il.InputError, match="must be auto, float32 or bfloat16, not 'half'"):
        il.load_encoder(berts[0])


@pytest.mark.parametrize("layer", [1, 3])
@pytest.mark.parametrize("design", ["llama", "rwkv"])
def test_the_vectors_are_those_of_plain_autocast(processor, tiny, design, layer):
    processor("avx512_bf16")
    sizes = {"hidden_size": 16, "rescale_every": 1} if design == "rwkv" else tiny.sizes
    model = tiny.model(design, **sizes | {"num_hidden_layers": 3})
    for weight in model.parameters():
        torch.nn.init.normal_(weight, std=0.5)
    folder = tiny.save(model)
    with torch.autocast("cpu", torch.bfloat16):
        expected = tiny.states(model, layer)
    assert not np.allclose(expected, tiny.states(model, layer), atol=1e-4)

    for _ in range(2):  # the second encoder runs with no check before it
        encoder = il.load_encoder(folder, [layer])
        for _ in range(2):
            (found,) = encoder.encode_pieces([tiny.sentence.split()])
            assert np.array_equal(found.vectors, expected)
    if (design, layer) == ("llama", 1):
        assert encoder._layer_reader.blocks is not None  # the trial of the early exit passes


def test_weights_are_cast_once_a_call_and_the_network_stays_in_float32(processor, berts):
    processor("avx512_bf16")
    encoder = il.load_encoder(berts[0])
    lengths = [1, 10, 20]  # which make three batches
    with torch.profiler.profile(record_shapes=True) as profile:
        encoder.encode_pieces([["the"] * length for length in lengths])
    layers = [layer for layer in encoder.network.modules() if isinstance(layer, torch.nn.Linear)]
    casts = [event for event in profile.events() if event.name == "aten::_to_copy"]
    square = [encoder.width, encoder.width]
    assert sum(event.input_shapes[0] == square for event in casts) == len(layers)
    with torch.no_grad():
        assert encoder.network(torch.tensor([[2, 9, 3]])).last_hidden_state.dtype == torch.float32


def test_a_direct_call_with_a_few_words_runs_in_float32(processor, berts):
    processor()
    plain = il.load_encoder(berts[0])
    processor("avx512_bf16")
    encoder = il.load_encoder(berts[0])
    assert np.array_equal(encoder.encode(SENTENCES)[0], plain.encode(SENTENCES)[0])
    assert not np.array_equal(encoder.encode(SENTENCES * 9)[0], plain.encode(SENTENCES * 9)[0])


def test_a_language_model_stays_in_float32(processor, tiny):
    processor("avx512_bf16")
    model = tiny.model()
    nats = il.score(tiny.sentence, tiny.save(model))["nats"][0]
    assert nats == pytest.approx(tiny.nats(model), abs=2e-4)


def test_float32_products_round_as_autocast_does():
    torch.manual_seed(0)
    layer = torch.nn.Linear(64, 64)
    rows = torch.randn(64, 64)
    with torch.autocast("cpu", torch.bfloat16):
        expected = layer(rows)
        with precision._Float32Products():
            found = layer(rows)
    assert found.dtype == torch.bfloat16
    assert (found == expected).float().mean() > 0.99  # the order of a sum can tip a rounding
    assert (layer(rows).bfloat16() == expected).float().mean() < 0.9


def test_the_two_kinds_are_cached_apart(processor, berts, empty_cache):
    vectors = []
    for features in ([], ["avx512_bf16"]):
        processor(*features)
        text = EncodedText(["the house by the river"], il.load_encoder(berts[0]), subwords=True)
        assert len(text.missing(np.array([0]))) == 1
        text.encode(np.array([0]))
        vectors.append(text.vectors(np.arange(5)))
    assert not np.array_equal(*vectors)
    assert np.allclose(*vectors, atol=0.01)
    names = {path.stem for path in empty_cache.glob("vectors/*.sqlite")}
    assert names == {text.encoder.key, f"{text.encoder.key}-bfloat16"}


@pytest.mark.parametrize("client, worker", [(["avx512_bf16"], []), ([], ["avx512_bf16"])])
def test_a_worker_encodes_in_its_clients_precision(processor, tiny, client, worker):
    folder = tiny.save(tiny.model())
    processor(*worker)
    workers_own = il.load_encoder(folder).encode_pieces(SENTENCES)[0].pooled()
    processor(*client)
    encoder = il.load_encoder(folder)
    expected = encoder.encode_pieces(SENTENCES)[0].pooled()

    processor(*worker)
    found = encoded_text._encode_on_worker(encoder.spec, encoder.key, SENTENCES)[0]
    assert np.linalg.norm(found - expected) < np.linalg.norm(found - workers_own) / 3


@pytest.mark.slow
def test_chapter_2s_vector_by_hand_agrees_in_bfloat16(tiny_profile, tmp_path, monkeypatch):
    monkeypatch.setenv("ISOLINGUA_PRECISION", "bfloat16")
    monkeypatch.setenv("ISOLINGUA_CACHE", str(tmp_path / "cache"))
    notebook = read_notebook(find_chapter("2"))
    monkeypatch.chdir(tmp_path)
    assert failure_message(execute(notebook, {"profile": tiny_profile}, quiet=True)) is None
    stores = list(tmp_path.glob("cache/vectors/*.sqlite"))
    assert stores and all(path.stem.endswith("-bfloat16") for path in stores)
