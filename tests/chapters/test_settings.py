import pytest

import isolingua as il
from isolingua.chapters import Settings
from isolingua.chapters.profiles import resolve, shipped_files
from isolingua.runner import parameters_page


def test_text_from_a_shell_is_converted():
    given = {"senses": "false", "layers": "[9,10]", "quota": "7", "columns": "[2, text]"}
    settings = resolve(given)
    assert settings.senses is False
    assert settings.layers == [9, 10]
    assert settings.quota == 7
    assert settings.columns == (2, "text")


def test_no_is_norwegian_however_it_arrives(write):
    profile = write("mine.yml", "base: sample\ntarget_language: no\nlm_languages: [en, no]\n")
    assert resolve({"profile": profile}).lm_languages == ["en", "no"]
    for given in ({"profile": profile}, {"target_language": "no"}, {"target_language": False}):
        assert resolve(given).target_language == "no"


@pytest.mark.parametrize(
    "given, cause",
    [
        ({"iteration": 1}, "did you mean 'iterations'"),
        ({"iterations": "many"}, "iterations cannot be 'many'"),
        ({"iterations": -1}, "iterations cannot be -1"),
        ({"level": "words"}, "'word' or 'sense'"),
        ({"method": "rotate"}, "one of procrustes, least-squares"),
        ({"recipe": "{epoch: 1}"}, "did you mean 'epochs'"),
        ({"profile": "boook"}, "did you mean 'book'"),
        ({"training_text": "tedd"}, "did you mean ted"),
        ({"source_file": "absent.txt"}, "absent.txt: no such file"),
        ({"layers": "[" * 600 + "]" * 600}, "layers .*nested more than 20 deep"),
    ],
)
def test_mistakes_are_refused_with_the_nearest_name(given, cause):
    with pytest.raises(il.InputError, match=cause):
        resolve(given)


ALIASES = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    "text, cause",
    [
        ("quota: [1\nseed: 2", "line 2"),
        ("qota: 3", "quota"),
        ("own_text: {qota: 3}", "quota"),
        ("base: a.yml", "own base"),
        ("seed: 1\nlayers: " + "[" * 600 + "]" * 600, "line 2.*nested more than 20 deep"),
        ("layers:\n" + "- " * 600 + "1", "nested more than 20 deep"),
        ("layers: &a [*a]", "recursive"),
        (ALIASES, "more than 100,000 values"),
    ],
    ids=["syntax", "name", "inner name", "base", "brackets", "dashes", "loop", "aliases"],
)
def test_a_faulty_profile_is_named(write, text, cause):
    with pytest.raises(il.InputError, match=f"a.yml.*{cause}"):
        resolve({"profile": write("a.yml", text)})


@pytest.mark.parametrize("name", shipped_files("profiles"))
def test_shipped_profiles_load(name):
    assert resolve({"profile": name}).profile == name


def test_a_source_file_in_a_profile_is_as_one_given(write):
    text = write("text.tsv", "a\tb\n")
    from_profile = resolve({"profile": write("sample.yml", f"base: sample\nsource_file: {text}")})
    assert from_profile == resolve({"source_file": text})
    assert (from_profile.min_count, from_profile.dictionaries) == (5, "muse")


def test_a_profile_wins_over_what_its_base_does_for_own_text(write):
    profile = write("mine.yml", "base: sample\nquota: 7")
    settings = resolve({"profile": profile, "source_file": write("text.tsv", "a\tb\n")})
    assert (settings.quota, settings.min_count) == (7, 5)


def test_every_setting_is_described_and_the_page_is_current():
    assert all(field.description for field in Settings.model_fields.values())
    page = parameters_page.page_path().read_text(encoding="utf-8")
    assert page == parameters_page.current_page(), "run python -m isolingua.runner.parameters_page"
    assert "| `iterations` | 4–6, 11–12, 18 | Rounds of iterative normalization." in page
    assert "| `max_pairs` | `500000` |" in page


@pytest.mark.parametrize(
    ("profile", "given", "chosen"),
    [
        ("base: book", {"model": "mine"}, None),
        ("base: book\nmodel: mine", {}, None),
        ("base: book\nmodel: theirs", {"models": "[a, b]"}, ["a", "b"]),
        ("models: {x: theirs}", {"models": "{y: a, z: b}"}, {"y": "a", "z": "b"}),
    ],
)
def test_the_users_models_replace_the_profiles(profile, given, chosen, write):
    assert resolve({"profile": str(write("profile.yml", profile)), **given}).models == chosen
