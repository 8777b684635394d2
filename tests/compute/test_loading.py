import json
import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
import transformers
from safetensors.torch import load_file, save_file

import isolingua as il
from isolingua.compute import loading, models
from isolingua.compute.cache import cached, digest, file_digest
from isolingua.encoding.encoders import load_encoder
from isolingua.lm.forward import Window


def rewrite(folder, new_name):
    """Rename a checkpoint's weights, and drop those for which `new_name` gives None."""
    path = folder / "model.safetensors"
    weights = {new_name(name): weight.clone() for name, weight in load_file(path).items()}
    weights.pop(None, None)
    save_file(weights, path, {"format": "pt"})


def configure(folder, **settings):
    path = folder / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | settings))


def folder_digest(folder):
    return digest([(path.name, file_digest(path)) for path in sorted(folder.iterdir())])


@pytest.fixture
def loads(monkeypatch):
    """The Auto classes with which weights have been loaded."""
    calls = []
    load = models.Checkpoint.load

    def counting(self, auto_class, **options):
        if auto_class.startswith("AutoModel"):
            calls.append(auto_class)
        return load(self, auto_class, **options)

    monkeypatch.setattr(models.Checkpoint, "load", counting)
    return calls


def test_a_sound_model_gives_its_own_numbers(tiny, use):
    model = tiny.model()
    assert use.run(tiny.save(model)) == use.expected(model)


def test_a_missing_output_layer_is_named_and_is_no_fault_in_an_encoder(tiny):
    folder = tiny.save(tiny.model().model)
    with pytest.raises(il.InputError, match="lacks the weights lm_head.weight"):
        il.score("Hello", folder)
    assert load_encoder(folder).encode([["Hello"]])[0].shape == (1, 16)


def test_a_tied_output_layer_needs_its_embeddings(tiny, use):
    model = tiny.model(tie_word_embeddings=True, **tiny.sizes)
    folder = tiny.save(model.model)
    assert use.run(folder) == use.expected(model)
    rewrite(folder, lambda name: None if "embed_tokens" in name else name)
    with pytest.raises(il.InputError, match="lacks the weights .*embed_tokens.weight"):
        use.run(folder)


def test_a_missing_layer_is_named(tiny, use):
    folder = tiny.save(tiny.model())
    rewrite(folder, lambda name: None if "1.mlp.up" in name else name)
    with pytest.raises(il.InputError, match=r"layers\.1\.mlp\.up_proj\.weight, which would be"):
        use.run(folder)


@pytest.mark.parametrize("prefix", ["_orig_mod.", "module."])
def test_names_left_by_a_wrapper_are_refused(tiny, use, prefix):
    folder = tiny.save(tiny.model())
    rewrite(folder, lambda name: prefix + name)
    with pytest.raises(il.InputError, match=rf"lacks \d+ weights .* begin with '{prefix}"):
        use.run(folder)


def test_weights_of_another_shape_are_named(tiny, use):
    folder = tiny.save(tiny.model())
    configure(folder, vocab_size=600)
    with pytest.raises(il.InputError, match="another shape to .*embed_tokens.weight"):
        use.run(folder)


def test_an_unused_pooler_or_decoder_is_no_fault(tiny, berts, tmp_path):
    folder = shutil.copytree(berts[0], tmp_path / "bert")
    rewrite(folder, lambda name: None if "pooler" in name else name)
    words = [["the", "house"]]
    assert np.array_equal(load_encoder(folder).encode(words), load_encoder(berts[0]).encode(words))

    config = transformers.T5Config(vocab_size=500, d_model=8, d_ff=8, d_kv=2, num_layers=1)
    folder = tiny.save(transformers.T5EncoderModel(config))
    configure(folder, is_encoder_decoder=True)
    assert load_encoder(folder).encode(words)[0].shape == (2, 8)


def test_scores_keep_their_key_but_are_served_only_for_a_sound_model(tiny):
    def plant_scores(folder):
        ids = [0, *tiny.tokenizer.encode("the")]
        key = digest(1, folder_digest(folder), "torch.float32", [Window(ids, len(ids) - 1)])
        ones = np.ones(len(ids) - 1, np.int32)
        cached("scores", key, lambda: {"nats": ones * np.float32(7), "rank": ones})

    sound = tiny.save(tiny.model(), "sound")
    plant_scores(sound)
    scores = il.score("the", sound)
    assert scores["nll"][0] == 7
    revision = folder_digest(sound)[:7]
    assert scores.attrs["signature"] == f"model:sound@{revision}|start:<s>|window:2048|float32"

    headless = tiny.save(tiny.model().model, "headless")
    plant_scores(headless)
    for _ in range(2):
        with pytest.raises(il.InputError, match="lm_head"):
            il.score("the", headless)


def test_encoders_keep_their_key_but_a_faulty_one_has_none(berts, tmp_path):
    folder = shutil.copytree(berts[0], tmp_path / "bert")
    assert load_encoder(folder).key == digest(1, folder_digest(folder), [2, 3, 4, 5], 148)
    rewrite(folder, lambda name: f"_orig_mod.{name}")
    with pytest.raises(il.InputError, match="lacks"):
        load_encoder(folder)


def test_a_warm_cache_loads_no_weights(tiny, loads):
    folder = tiny.save(tiny.model())
    for _ in range(2):
        il.score("Hello", folder)
        load_encoder(folder)
        il.forget_model()
    assert loads == ["AutoModelForCausalLM", "AutoModel"]


def test_a_cache_that_cannot_be_written_is_no_obstacle_to_a_check(tiny, loads, monkeypatch):
    def refuse(path):
        raise PermissionError(path)

    monkeypatch.setattr(loading, "replacing", refuse)
    folder = tiny.save(tiny.model())
    assert load_encoder(folder).key == load_encoder(folder).key
    assert loads == ["AutoModel"]


def test_the_last_model_is_kept_until_its_files_change(tiny, loads, monkeypatch):
    folder = tiny.save(tiny.model())
    time.sleep(0.05)  # a file that has only just been written is always read again
    il.score("One", folder)
    with monkeypatch.context() as patch:
        patch.setattr(models, "file_digest", None)
        il.score("Two", folder)
        il.score_tokens("Three", folder, tokenizer=tiny.tokenizer)
    assert len(loads) == 1

    before = (folder / "model.safetensors").stat()
    retrained = tiny.model(seed=1)
    retrained.save_pretrained(folder)
    os.utime(folder / "model.safetensors", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert il.score("One", folder)["nats"][0] == pytest.approx(tiny.nats(retrained, "One"))


@pytest.mark.slow
def test_threads_can_share_the_kept_model(tiny):
    model = tiny.model()
    folder = tiny.save(model)
    texts = [f"{tiny.sentence} {number}" * (1 + number % 3) for number in range(12)]
    il.score("Loaded first", folder)
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda text: il.score(text, folder)["nats"][0], texts))
    assert found == pytest.approx([tiny.nats(model, text) for text in texts], abs=1e-3)


def test_the_callers_autocast_changes_nothing(tiny, use):
    model = tiny.model("gpt2", n_embd=16, n_layer=1, n_head=2, initializer_range=0.3)
    folder = tiny.save(model)
    with torch.autocast("cpu"), torch.inference_mode():
        found = use.run(folder)
    assert found == use.expected(model)


@pytest.mark.parametrize("kept", [0, 20, -20])
def test_a_cut_off_file_is_named(tiny, use, kept):
    path = tiny.save(tiny.model()) / "model.safetensors"
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(il.InputError, match="model.safetensors: cut off .* save it again"):
        use.run(path.parent)


@pytest.mark.parametrize("name", ["config.json", "tokenizer.json", "pytorch_model.bin"])
def test_any_other_damaged_file_gets_one_line(tiny, use, name):
    folder = tiny.save(tiny.model())
    if name.endswith(".bin"):
        (folder / "model.safetensors").unlink()
    (folder / name).write_text('{"cut": ')
    with pytest.raises(il.InputError, match="cannot be loaded") as error:
        use.run(folder)
    assert "\n" not in str(error.value)


def test_code_that_comes_with_a_model_is_not_run(tiny, use):
    folder = tiny.save(tiny.model())
    configure(folder, model_type="homemade", auto_map={"AutoConfig": "homemade.Config"})
    with pytest.raises(il.InputError, match="code of its own"):
        use.run(folder)


def test_a_quantized_folder_names_the_package_that_it_needs(tiny, use, monkeypatch):
    monkeypatch.setattr("transformers.quantizers.quantizer_hqq.is_hqq_available", lambda: False)
    monkeypatch.setattr("transformers.utils.quantization_config.is_hqq_available", lambda: False)
    folder = tiny.save(tiny.model())
    configure(folder, quantization_config={"quant_method": "hqq"})
    with pytest.raises(il.InputError, match="(?i)install.*hqq"):
        use.run(folder)


@pytest.mark.slow
@pytest.mark.parametrize("design", ["Mistral3", "Gemma3"])
def test_a_multimodal_model_reads_text(tiny, use, design):
    vision = {
        "hidden_size": 8,
        "intermediate_size": 8,
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
        "image_size": 16,
        "patch_size": 4,
    }
    text = tiny.sizes | {"vocab_size": len(tiny.tokenizer)}
    config = getattr(transformers, f"{design}Config")(text_config=text, vision_config=vision)
    model = getattr(transformers, f"{design}ForConditionalGeneration")(config).eval()
    assert use.run(tiny.save(model)) == use.expected(model)


def test_a_model_that_sees_later_tokens_is_refused(tiny):
    model = tiny.model("xlnet", d_model=16, n_layer=1, n_head=2, d_inner=16, initializer_range=0.3)
    with pytest.raises(il.InputError, match="sees later tokens"):
        il.score("Hello", tiny.save(model))


@pytest.mark.parametrize("text", ["Hello", "every token"])
def test_nan_is_an_error_and_not_a_score(tiny, text):
    model = tiny.model()
    rows = tiny.tokenizer.encode(text)[:1] if text == "Hello" else slice(None)
    model.model.embed_tokens.weight.data[rows] = torch.nan
    with pytest.raises(il.InputError, match="gives NaN"):
        il.score("Hello there", tiny.save(model))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"model": 3}, "`model` must be a string or a path"),
        ({"layers": 3}, "`layers` must be a list"),
        ({"layers": ["top"]}, "`layers` must be whole numbers"),
        ({"max_length": "long"}, "`max_length` must be a whole number"),
        ({"device": ["cpu"]}, "is not available"),
    ],
)
def test_an_encoder_refuses_wrong_types(berts, arguments, cause):
    with pytest.raises(il.InputError, match=cause):
        load_encoder(**{"model": berts[0]} | arguments).encode([["house"]])


def test_an_encoder_refuses_a_sentence_that_is_not_split(berts):
    with pytest.raises(il.InputError, match=r"sentences\[0\] must be a list of strings"):
        load_encoder(berts[0]).encode(["the house"])
