import shutil

import pytest

import isolingua as il
from isolingua.lm import training
from isolingua.lm.recipe import Recipe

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


def weights(trained):
    return (trained.final / "model.safetensors").read_bytes()


def test_a_model_beats_the_unigram_and_improves_between_checkpoints(corpus):
    trained = training.train(corpus.source[100:], RECIPE)
    early, late = (il.score_tokens(corpus.source[:100], f) for f in trained.checkpoints.values())
    assert late["nats"].mean() < early["nats"].mean() < trained.unigram_nll(late["id"])


def test_training_is_seeded_and_resumes_exactly(corpus, empty_cache, monkeypatch):
    texts, update, steps = corpus.source[:150], training._update, []
    expected = weights(training.train(texts, RECIPE))
    assert weights(training.train(texts, RECIPE, seed=1)) != expected
    shutil.rmtree(empty_cache)

    def interrupted_once(*arguments):
        steps.append(any(empty_cache.rglob("state.pt")))
        if sum(steps) == 2:
            raise KeyboardInterrupt
        update(*arguments)

    monkeypatch.setattr(training, "_update", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        training.train(texts, RECIPE)
    first_half = steps.count(False)
    assert weights(training.train(texts, RECIPE)) == expected and len(steps) <= 2 * first_half + 2


def test_impossible_recipes_and_too_little_text_are_refused():
    with pytest.raises(il.InputError, match="width must be a multiple of 6"):
        Recipe(heads=3)
    with pytest.raises(il.InputError, match="do not fill one batch"):
        training.train(["a b"], RECIPE)
