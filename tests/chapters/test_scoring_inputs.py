import pytest

from isolingua import InputError
from isolingua.chapters import ScoringInputs, Settings
from isolingua.chapters.parameters import split_parameters
from isolingua.chapters.profiles import resolve
from isolingua.chapters.scoring_inputs import labelled_models

DEFAULT = Settings().model


@pytest.mark.parametrize(
    ("models", "labels"),
    [
        (None, ["SmolLM2-135M"]),
        (["org/small", "runs/tuned/", "org/small@v2"], ["small", "tuned", "small@v2"]),
        (["/runs/a/step-5", "/runs/b/step-5"], ["a/step-5", "b/step-5"]),
        ({"before": "org/small", "after": "tuned"}, ["before", "after"]),
    ],
)
def test_labels_are_as_short_as_they_can_be(models, labels):
    assert list(labelled_models(Settings(models=models))) == labels


def test_a_model_may_not_be_listed_twice():
    with pytest.raises(InputError, match="twice"):
        labelled_models(Settings(models=["runs/a", "runs/a/"]))


@pytest.mark.parametrize(
    ("profile", "given", "chosen"),
    [
        ("base: book", {}, [DEFAULT, "distilbert/distilgpt2"]),
        ("base: sample", {}, [DEFAULT]),
        ("base: book", {"model": "mine"}, ["mine"]),
        ("base: book", {"model": DEFAULT}, [DEFAULT]),
        ("base: book\nmodel: mine", {}, ["mine"]),
        ("base: book\nmodel: theirs", {"models": "[a, b]"}, ["a", "b"]),
        ("models: {x: theirs}", {"models": "{y: a, z: b}"}, ["a", "b"]),
    ],
)
def test_the_users_models_win_over_the_profiles(profile, given, chosen, write):
    cell = {"profile": str(write("profile.yml", profile)), "model": None, "models": None}
    parameters = split_parameters(cell | given, Settings)
    settings = resolve(parameters.given, defaults=parameters.defaults)
    assert list(labelled_models(settings).values()) == chosen


def test_a_folder_gives_its_languages_and_the_reference_of_the_paraphrases(gpt, write):
    for name in ("eng_Latn", "deu_Latn", "zho_Hans"):
        folder = write(f"texts/{name}.devtest", f"{name} one\n{name} two\n").parent
    versions = [str(write(name, f"{name} eins\n{name} zwei\n")) for name in ("a.txt", "b.txt")]
    given = {"model": gpt, "text_folder": folder}

    inputs = ScoringInputs(resolve(given))
    assert sorted(inputs.texts) == ["de", "en", "zh"]
    assert inputs.paraphrases.empty
    assert inputs.example_model() is None

    inputs = ScoringInputs(
        resolve(given | {"folder_languages": "[en, zh]", "paraphrase_files": versions})
    )
    assert list(inputs.texts) == ["en", "zh"]
    assert inputs.paraphrases.loc[1].tolist() == ["eng_Latn two", "a.txt zwei", "b.txt zwei"]

    with pytest.raises(InputError, match="reference_language 'fi'"):
        ScoringInputs(resolve(given | {"reference_language": "fi"}))
    with pytest.raises(InputError, match="is one file"):
        ScoringInputs(resolve(given | {"text_folder": versions[0]}))
    with pytest.raises(InputError, match="a pair only for a source_file"):
        ScoringInputs(resolve(given | {"encoding": "[utf-8, cp1252]"}))
    with pytest.raises(InputError, match="not both"):
        resolve(given | {"files": {"en": versions[0]}})
