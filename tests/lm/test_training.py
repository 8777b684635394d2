import errno
import shutil

import pytest
import torch
from safetensors import SafetensorError
from transformers import LlamaForCausalLM

import isolingua as il
from isolingua.lm import training_loop
from isolingua.lm.recipe import Recipe
from isolingua.lm.training import train_language_model

RECIPE = Recipe(
    vocabulary=300,
    layers=1,
    width=32,
    feed_forward=32,
    block=32,
    epochs=1,
    learning_rate=0.01,
    saves=2,
)


@pytest.fixture
def texts(corpus):
    return corpus.source[:40]


def weights(trained):
    return [(folder / "model.safetensors").read_bytes() for folder in trained.checkpoints.values()]


def interrupt_after_first_checkpoint(monkeypatch, cache):
    """The list tells, for each step begun, whether a state had been saved by then."""
    update = training_loop._take_step
    steps = []

    def interrupted_once(*arguments):
        steps.append(any(cache.rglob("state.pt")))
        if sum(steps) == 2 and steps[-1]:
            raise KeyboardInterrupt
        update(*arguments)

    monkeypatch.setattr(training_loop, "_take_step", interrupted_once)
    return steps


@pytest.mark.slow
def test_a_model_beats_the_unigram_and_improves_between_checkpoints(corpus):
    trained = train_language_model(corpus.source[100:], RECIPE)
    early = il.score_tokens(corpus.source[:100], trained.checkpoints[min(trained.checkpoints)])
    late = il.score_tokens(corpus.source[:100], trained.final)
    assert late["nats"].mean() < early["nats"].mean() < trained.unigram_nll(late["id"])


def test_training_is_seeded_and_resumes_exactly(texts, empty_cache, monkeypatch):
    expected = weights(train_language_model(texts, RECIPE))
    assert weights(train_language_model(texts, RECIPE, seed=1)) != expected
    shutil.rmtree(empty_cache)

    steps = interrupt_after_first_checkpoint(monkeypatch, empty_cache)
    with pytest.raises(KeyboardInterrupt):
        train_language_model(texts, RECIPE)
    first_half = steps.count(False)
    assert weights(train_language_model(texts, RECIPE)) == expected
    assert len(steps) <= 2 * first_half + 2


def damage(path):
    if path.is_dir():
        shutil.rmtree(path)
    elif path.suffix == ".json":
        path.unlink()
    else:
        path.write_bytes(path.read_bytes()[:200])


@pytest.mark.parametrize(
    "pattern", ["tokens-*", "summary.npz", "*/model.safetensors", "*/tokenizer.json"]
)
def test_what_is_lost_of_a_finished_model_is_computed_again(texts, empty_cache, pattern):
    trained = train_language_model(texts, RECIPE)
    expected = weights(trained)
    damage(min(trained.final.parent.glob(pattern)))
    assert weights(train_language_model(texts, RECIPE)) == expected
    assert all((folder / "tokenizer.json").is_file() for folder in trained.checkpoints.values())


@pytest.mark.parametrize("pattern", ["tokens-*", "state.pt"])
def test_a_run_that_cannot_be_resumed_starts_again(texts, empty_cache, monkeypatch, pattern):
    expected = weights(train_language_model(texts, RECIPE))
    shutil.rmtree(empty_cache)
    interrupt_after_first_checkpoint(monkeypatch, empty_cache)
    with pytest.raises(KeyboardInterrupt):
        train_language_model(texts, RECIPE)
    damage(next(empty_cache.rglob(pattern)))
    monkeypatch.undo()
    monkeypatch.setenv("ISOLINGUA_CACHE", str(empty_cache))
    assert weights(train_language_model(texts, RECIPE)) == expected


@pytest.mark.parametrize(
    "owner, name, error",
    [
        (LlamaForCausalLM, "save_pretrained", SafetensorError("No space left on device")),
        (LlamaForCausalLM, "save_pretrained", OSError(errno.ENOSPC, "No space left on device")),
        (torch, "save", RuntimeError("unexpected pos 64 vs 0")),
    ],
)
def test_a_full_disk_says_what_to_do(texts, empty_cache, monkeypatch, owner, name, error):
    def full(*_):
        raise error

    monkeypatch.setattr(owner, name, full)
    with pytest.raises(OSError, match="cannot write to the cache.*free some space"):
        train_language_model(texts, RECIPE)
    assert list(empty_cache.rglob("*.part")) == []


def test_impossible_recipes_and_too_little_text_are_refused():
    with pytest.raises(il.InputError, match="width must be a multiple of 6"):
        Recipe(heads=3)
    with pytest.raises(il.InputError, match="do not fill one batch"):
        train_language_model(["a b"], RECIPE)
