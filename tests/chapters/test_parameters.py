"""The set-up cell, in a kernel's namespace as Jupyter and papermill leave it."""

import matplotlib as mpl
import pytest
from pydantic import PositiveInt

import isolingua as il
from isolingua.chapters import Chapter, Settings
from isolingua.runner import notebooks
from isolingua.runner.execution import plan_run

SET_UP = "chapter = Chapter(globals())\nsettings = chapter.settings"


@pytest.fixture(autouse=True)
def plain_style():
    with mpl.rc_context():
        yield


def parameters_cell(chapter, **edits):
    values = notebooks.parameters(notebooks.read_notebook(notebooks.find_chapter(chapter)))
    return "\n".join(f"{name} = {value!r}" for name, value in (values | edits).items())


def set_up_cell(chapter):
    defaults = notebooks.own_defaults(notebooks.read_notebook(notebooks.find_chapter(chapter)))
    return f"chapter = Chapter(globals(), defaults={defaults!r})"


def injected(**values):
    return "\n".join(f"{name} = {value!r}" for name, value in values.items())


def settings_after(*cells):
    namespace = {"Chapter": Chapter, "Settings": Settings, "PositiveInt": PositiveInt}
    for cell in cells:
        exec(cell, namespace)
    return namespace["chapter"].settings


@pytest.fixture
def profile(write):
    lines = [
        "base: sample",
        "target_language: pl",
        "device: cpu",
        "iterations: 2",
        "subwords: false",
        "sense_method: knee",
    ]
    return str(write("polish.yml", "\n".join(lines)))


def test_the_profile_is_obeyed_and_says_so(profile, capsys):
    set_up = set_up_cell("12")
    under_papermill = settings_after(parameters_cell("12"), injected(profile=profile), set_up)
    in_jupyter = settings_after(parameters_cell("12", profile=profile), set_up)
    for settings in (under_papermill, in_jupyter):
        assert (settings.target_language, settings.device, settings.iterations) == ("pl", "cpu", 2)
        assert (settings.subwords, settings.sense_method) == (False, "knee")
    assert "The profile sets sense_method to 'knee'." in capsys.readouterr().out


def test_a_chapters_own_defaults_hold_where_the_profile_is_silent():
    settings = settings_after(parameters_cell("12"), set_up_cell("12"))
    assert (settings.subwords, settings.sense_method) == (True, "translations")
    assert settings_after(parameters_cell("1"), set_up_cell("1")).example == 2


def test_one_parameter_does_not_change_another(write):
    profile = str(write("neural.yml", "base: sample\naligner: neural"))
    cell = parameters_cell("12", profile=profile, top=3)
    assert settings_after(cell, set_up_cell("12")).aligner == "neural"
    cell = parameters_cell("5", profile=profile) + "\ntop = 3"
    assert settings_after(cell, SET_UP).aligner == "neural"


def test_what_the_user_gives_wins_even_if_it_is_the_default(profile):
    cell = parameters_cell("5", profile=profile, subwords=True, iterations=3)
    edited = settings_after(cell, SET_UP)
    assert (edited.subwords, edited.iterations, edited.target_language) == (True, 3, "pl")
    usual = settings_after(parameters_cell("5", profile=profile, iterations=5), SET_UP)
    assert usual.iterations == 5
    assert settings_after(cell, injected(target_language="de"), SET_UP).target_language == "de"
    assert settings_after(cell, SET_UP, "target_language = 'de'", SET_UP).target_language == "de"


def test_a_setting_may_be_changed_or_added_in_a_later_cell():
    cells = [parameters_cell("12"), SET_UP, "profile = 'book'\nnote = 1\nlevel = 'word'", SET_UP]
    settings = settings_after(*cells)
    assert (settings.profile, settings.level) == ("book", "word")


def test_a_later_variable_that_is_like_a_setting_is_no_slip():
    settings = settings_after(parameters_cell("9"), SET_UP, "reference = 'en'", SET_UP)
    assert settings.reference_language == "en"


def test_a_misspelt_name_is_refused_until_it_is_mended():
    misspelt = parameters_cell("5", min_cont=50)
    with pytest.raises(il.InputError, match="'min_cont'; did you mean 'min_count'"):
        settings_after(misspelt, SET_UP)
    assert settings_after(misspelt, parameters_cell("5", min_count=50), SET_UP).min_count == 50


def test_a_parameter_that_papermill_only_warns_of_is_refused():
    with pytest.raises(il.InputError, match="'iteration'; did you mean 'iterations'"):
        settings_after(parameters_cell("5"), injected(iteration=0), SET_UP)


def test_a_notebook_with_a_dictionary_takes_its_encoding_too(tmp_path):
    given = injected(dictionary_encoding="cp1252")
    cell = "profile = 'sample'\ntest_dictionary = None"
    assert settings_after(cell, given, SET_UP).dictionary_encoding == "cp1252"

    (task,) = plan_run(["12"], {"profile": "sample", "dictionary_encoding": "cp1252"}, tmp_path)
    assert task.given["dictionary_encoding"] == "cp1252"


def test_a_parameter_may_be_computed(write):
    folder = write("text.tsv", "a\tb\n").parent
    cell = f"profile = 'sample'\nfolder = {str(folder)!r}\nsource_file = folder + '/text.tsv'"
    assert settings_after(cell, SET_UP).source_file == f"{folder}/text.tsv"


def test_every_setting_in_the_namespace_counts():
    assert Chapter({"profile": "book", "quota": 3, "other": 1}).settings.quota == 3


def test_a_chapter_adds_settings_of_its_own(write):
    cell = "profile = 'sample'\nbins = None\nquota = None"
    set_up = "class Mine(Settings):\n    bins: PositiveInt = 10\nchapter = Chapter(globals(), Mine)"
    profile = str(write("mine.yml", "base: sample\nbins: 4"))
    assert settings_after(cell, set_up).bins == 10
    assert settings_after(cell, injected(bins="7"), set_up).bins == 7
    assert settings_after(cell, injected(profile=profile), set_up).bins == 4
    with pytest.raises(il.InputError, match="bins cannot be 0"):
        settings_after(cell, injected(bins=0), set_up)
