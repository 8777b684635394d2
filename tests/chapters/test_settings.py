import pytest

import isolingua as il
from isolingua.chapters.chapter import Chapter
from isolingua.chapters.pair import LanguagePair
from isolingua.chapters.settings import resolve
from isolingua.datasets.resources import project_root


def test_text_from_a_shell_is_converted():
    given = {
        "senses": "false",
        "layers": "[9,10]",
        "quota": "7",
        "columns": "[2, text]",
        "seed": None,
    }
    settings = resolve(given)
    assert (settings.senses, settings.layers, settings.quota, settings.columns) == (
        False,
        [9, 10],
        7,
        (2, "text"),
    )


def test_no_is_norwegian_however_it_arrives(write):
    profile = write("mine.yml", "base: sample\ntarget_language: no\nlm_languages: [en, no]\n")
    assert resolve({"profile": str(profile)}).lm_languages == ["en", "no"]
    for given in ({"profile": str(profile)}, {"target_language": "no"}, {"target_language": False}):
        assert resolve(given).target_language == "no"


@pytest.mark.parametrize(
    "given, cause",
    [
        ({"iteration": 1}, "did you mean 'iterations'"),
        ({"iterations": "many"}, "iterations cannot be 'many'"),
        ({"iterations": -1}, "iterations cannot be -1"),
        ({"level": "words"}, "'word' or 'sense'"),
        ({"recipe": "{epoch: 1}"}, "did you mean 'epochs'"),
        ({"profile": "boook"}, "did you mean 'book'"),
        ({"training_text": "tedd"}, "did you mean ted"),
        ({"source_file": "absent.txt"}, "absent.txt: no such file"),
    ],
)
def test_mistakes_are_refused_with_the_nearest_name(given, cause):
    with pytest.raises(il.InputError, match=cause):
        resolve(given)


def test_a_faulty_profile_is_named(write):
    for text, cause in (
        ("quota: [1\nseed: 2", "line 2"),
        ("qota: 3", "quota"),
        ("base: a.yml", "own base"),
    ):
        with pytest.raises(il.InputError, match=f"a.yml.*{cause}"):
            resolve({"profile": str(write("a.yml", text))})


@pytest.mark.parametrize(
    "path", sorted((project_root() / "notebooks" / "profiles").glob("*.yml")), ids=lambda p: p.stem
)
def test_shipped_profiles_load(path):
    assert resolve({"profile": path.stem}).profile == path.stem


def test_languages_pick_their_models_and_own_text_gets_the_usual_thresholds(write):
    given = {"source_language": "pl", "target_language": "en", "source_file": str(write("a", "x"))}
    options = LanguagePair(resolve(given)).options
    assert "multilingual" in options["source_model"] and "uncased" in options["target_model"]
    assert (options["subwords"], options["stop_words"], options["min_count"]) == (True, "pl", 5)


def test_a_parameter_that_papermill_only_warns_of_is_refused():
    history = ['profile = "sample"\niterations = 5', "# Parameters\niteration = 0\n"]
    with pytest.raises(
        il.InputError, match="unknown parameter 'iteration'; did you mean 'iterations'"
    ):
        Chapter({"In": history, "profile": "sample", "iterations": 5, "iteration": 0})
