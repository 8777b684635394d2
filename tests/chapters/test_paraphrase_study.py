import pytest

import isolingua as il
from isolingua.chapters import ParaphraseStudy
from isolingua.chapters.profiles import resolve


@pytest.mark.slow
def test_each_column_of_paraphrases_is_scored_by_the_model_of_its_language(tiny_profile, gpt):
    study = ParaphraseStudy(resolve({"profile": tiny_profile, "paraphrase_rows": 10}))
    models = study.models
    assert models["multilingual"]["en"].final == models["multilingual"]["de"].final
    assert models["monolingual"]["en"].final != models["monolingual"]["de"].final
    cases = [
        ("monolingual", "en", models["monolingual"]["en"].final),
        ("monolingual", "de3", models["monolingual"]["de"].final),
        ("pretrained", "de2", gpt),
    ]
    for kind, column, model in cases:
        expected = il.score(study.texts[column], model)["bpc"]
        assert study.scores(kind)["bpc"][column].tolist() == expected.tolist()


def test_no_test_sentence_is_trained_on_even_beyond_the_rows_in_use():
    given = {"paraphrase_corpora": ["sample"], "paraphrase_rows": 10}
    study = ParaphraseStudy(resolve(given))
    everything = ParaphraseStudy(resolve({})).texts
    with pytest.MonkeyPatch.context() as patch:
        leaky = il.Corpus([everything["en"][50], "a", "b"], ["x", everything["de4"][70], "y"])
        patch.setattr("isolingua.chapters.paraphrase_study.load_corpus", lambda *_: leaky)
        assert study.corpus == il.Corpus(["b"], ["y"])
    assert study.corpus.skipped == {"in the test": 2}
