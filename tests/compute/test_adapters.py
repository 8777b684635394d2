import json
import shutil
import sys

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import AutoModelForCausalLM, AutoModelForSequenceClassification

import isolingua as il
from isolingua.encoding.encoders import load_encoder

peft = pytest.importorskip("peft", reason="needs the extra `peft`")
pytestmark = pytest.mark.slow


def lora(**settings):
    return peft.LoraConfig(r=2, init_lora_weights=False, **settings)


@pytest.fixture
def base(tiny):
    return tiny.save(tiny.model(), "base")


@pytest.fixture
def adapted(base):
    model = AutoModelForCausalLM.from_pretrained(base)
    return peft.get_peft_model(model, lora(task_type="CAUSAL_LM")).eval()


@pytest.fixture
def adapter(adapted, tmp_path):
    adapted.save_pretrained(tmp_path / "adapter")
    return tmp_path / "adapter"


def test_an_adapter_on_and_off_gives_two_answers(tiny, adapted):
    with_adapter = il.score(tiny.sentence, adapted)
    assert with_adapter["nats"][0] == pytest.approx(tiny.nats(adapted))
    with adapted.disable_adapter():
        without = il.score(tiny.sentence, adapted)
        assert without["nats"][0] == pytest.approx(tiny.nats(adapted))
    assert abs(with_adapter["nats"][0] - without["nats"][0]) > 0.01
    assert with_adapter.attrs["signature"].endswith("|adapter:default")
    assert without.attrs["signature"].endswith("|adapter:off")


def test_switching_between_adapters_that_transformers_holds(tiny, base):
    model = AutoModelForCausalLM.from_pretrained(base)
    model.add_adapter(lora(), "first")
    model.add_adapter(lora(), "second")
    for name in ("first", "second"):
        model.set_adapter(name)
        assert il.score(tiny.sentence, model)["nats"][0] == pytest.approx(tiny.nats(model))


def test_an_adapter_folder_is_loaded_over_its_base(use, base, adapted, adapter):
    assert use.run(base) != use.expected(adapted)
    assert use.run(adapter) == use.expected(adapted)


def test_an_adapter_beside_its_base_weights_is_applied_once(use, base, adapted, tmp_path):
    both = shutil.copytree(base, tmp_path / "both")
    adapted.save_pretrained(both)
    shutil.rmtree(base)
    assert use.run(both) == use.expected(adapted)


def test_the_base_weights_beside_an_adapter_are_checked(tiny, adapted):
    both = tiny.save(tiny.model().model, "both")
    adapted.save_pretrained(both)
    with pytest.raises(il.InputError, match="lacks the weights lm_head.weight"):
        il.score("Hello", both)


def test_a_changed_base_changes_the_answer(tiny, adapter):
    before = il.score(tiny.sentence, adapter)["nats"][0]
    key = load_encoder(adapter).key
    tiny.save(tiny.model(seed=1), "base")
    assert il.score(tiny.sentence, adapter)["nats"][0] != pytest.approx(before)
    assert load_encoder(adapter).key != key


def test_an_adapter_trained_under_a_classifier_encodes_words(berts, tmp_path):
    classifier = AutoModelForSequenceClassification.from_pretrained(berts[0])
    adapted = peft.get_peft_model(classifier, lora(task_type="SEQ_CLS")).eval()
    adapted.save_pretrained(tmp_path / "adapter")
    encoder = load_encoder(tmp_path / "adapter", [-1])
    ids = encoder.tokenizer("the house", return_tensors="pt").input_ids
    with torch.no_grad():
        expected = adapted(ids, output_hidden_states=True).hidden_states[-1][0, 1:-1]
    assert np.allclose(encoder.encode_pieces([["the", "house"]])[0].vectors, expected, atol=1e-5)


@pytest.mark.parametrize("method", ["PromptTuningConfig", "PrefixTuningConfig"])
def test_a_learnt_prompt_is_scored_but_cannot_encode(tiny, base, method, tmp_path):
    config = getattr(peft, method)(task_type="CAUSAL_LM", num_virtual_tokens=3)
    adapted = peft.get_peft_model(AutoModelForCausalLM.from_pretrained(base), config).eval()
    adapted.save_pretrained(tmp_path / "prompt")
    for model in (adapted, tmp_path / "prompt"):
        assert il.score(tiny.sentence, model)["nats"][0] == pytest.approx(tiny.nats(adapted))
    with pytest.raises(il.InputError, match="adds a prompt"):
        load_encoder(tmp_path / "prompt")


def test_missing_adapter_weights_are_named(use, adapter):
    path = adapter / "adapter_model.safetensors"
    weights = {name: weight.clone() for name, weight in load_file(path).items()}
    del weights[min(weights)]
    save_file(weights, path)
    with pytest.raises(il.InputError, match="adapter lacks the weights .*q_proj.lora_A"):
        use.run(adapter)
    path.unlink()
    with pytest.raises(il.InputError, match="no adapter_model.safetensors"):
        use.run(adapter)


def test_adapter_weights_that_the_base_has_no_place_for_are_named(use, adapter):
    path = adapter / "adapter_model.safetensors"
    weights = {name: weight.clone() for name, weight in load_file(path).items()}
    weights[min(weights).replace("layers.0", "layers.7")] = weights[min(weights)].clone()
    save_file(weights, path)
    with pytest.raises(il.InputError, match=r"no place for the weights .*layers\.7"):
        use.run(adapter)


@pytest.mark.parametrize("name", [None, "/moved/away/base"])
def test_an_adapter_whose_base_is_lost_says_what_to_set(use, adapter, name):
    path = adapter / "adapter_config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"base_model_name_or_path": name}))
    with pytest.raises(il.InputError, match="base_model_name_or_path"):
        use.run(adapter)


def test_without_peft_the_error_names_the_extra(use, adapter, monkeypatch):
    monkeypatch.setitem(sys.modules, "peft", None)
    with pytest.raises(il.InputError, match=r"isolingua\[peft\]"):
        use.run(adapter)
