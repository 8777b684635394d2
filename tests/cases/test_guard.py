"""Commands and chapters replace nothing of the user's, show no folder, and assume no language."""

import json
import os
import signal
import subprocess
import sys
import time

import nbformat
import pandas as pd
import pytest

import isolingua as il
from isolingua.chapters import Chapter, translation_language
from isolingua.cli import main

ENGLISH = "the red house\nthe red door\nthe old house\n"
FRENCH = "la maison rouge\nla porte rouge\nla vieille maison\n"
LEXICON = ["lexicon", "a.en", "a.fr", "--languages", "en", "fr", "--method", "fast_align"]
QUICK_TEXT = ["source_file=a.en", "target_file=a.fr", "vectors=false"]
PROGRAM = """
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)
from isolingua.cli import main
exit(main())
"""
COMMAND = [sys.executable, "-c", PROGRAM]
needs_posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and limits")


@pytest.fixture(autouse=True)
def folder_with_text(tmp_path, tmp_path_factory, monkeypatch, write):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
    write("a.en", ENGLISH)
    write("a.fr", FRENCH)


def write_notebook(parameters, work):
    cells = [nbformat.v4.new_code_cell(source) for source in (parameters, work)]
    cells[0].metadata.tags = ["parameters"]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), "mine.ipynb")


def set_up(**parameters):
    """As a chapter's set-up cell does in Jupyter, after its parameters cell."""
    return Chapter({"profile": "sample", **parameters})


def settings_of(**parameters):
    return set_up(**{"source_language": None, "target_language": None} | parameters).settings


def codes_of(**parameters):
    settings = settings_of(**parameters)
    return settings.source_language, settings.target_language


def test_an_aligner_is_not_saved_over_its_text(tmp_path, capsys):
    assert main(["align", "a.en", "a.fr", "--save", "a.fr"]) == 1
    assert "is an input" in capsys.readouterr().err
    assert main(["align", "a.en", "a.fr", "--save", "a.fr", "--force"]) == 1
    assert (tmp_path / "a.fr").read_text() == FRENCH


def test_a_lexicon_is_not_saved_over_a_file_of_its_folder(write):
    write("texts/en.tsv", ENGLISH)
    french = write("texts/fr.tsv", FRENCH)
    assert main(["lexicon", "texts", "--out", "texts/fr.tsv"]) == 1
    assert main(["lexicon", "texts", "--out", "texts/fr.tsv", "--force"]) == 1
    assert french.read_text() == FRENCH


def test_an_edited_lexicon_is_replaced_only_by_force(write, capsys):
    command = [*LEXICON, "--out", "g.csv"]
    assert [main(command), main(command)] == [0, 0]
    edited = write("g.csv", "edited")
    assert main(command) == 1
    assert "--force" in capsys.readouterr().err
    assert edited.read_text() == "edited"
    assert [main([*command, "--force"]), main(command)] == [0, 0]


def test_a_folder_that_takes_no_file_is_refused_before_the_work(capsys):
    assert main(["run", "12", "--no-build", "-p", "output_folder=a.en/out", *QUICK_TEXT]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert "a.en/out/glossary.xlsx: cannot be written" in line


@pytest.mark.parametrize(
    "command, name",
    [
        ("run 12 --out . --no-build", "results.csv"),
        ("run 12 --out . --no-build", "12_your_corpus.ipynb"),
        ("run 12 --out . --no-build", "12_your_corpus/glossary.xlsx"),
        ("run 12 --no-build -p output_folder=.", "lexicon.tsv"),
        ("run 12 --out .", "_build/html/index.html"),
        ("build", "_build/html/index.html"),
    ],
)
def test_the_users_own_file_stops_the_work(command, name, write, capsys):
    own = write(name, "the user's")
    text = ["-p", *QUICK_TEXT]
    assert main([*command.split(), *(text if command != "build" else [])]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert name in line and "--force" in line
    assert own.read_text() == "the user's"


def test_a_sweep_keeps_the_users_results(write):
    write_notebook("profile = 'sample'\nwindow = None\nmodel = None", "")
    write("grid.yml", "{chapter: mine.ipynb, parameters: {model: ./a.en}, grid: {window: [32]}}")
    own = write("results.csv", "the user's")
    assert main(["sweep", "grid.yml", "--out", "."]) == 1
    assert own.read_text() == "the user's"


def test_a_chapter_in_jupyter_keeps_an_edited_file(tmp_path):
    parameters = {"models": None, "output_folder": "out"}
    path = tmp_path / "out" / "metrics.csv"
    for _ in range(2):
        set_up(**parameters)
        il.write_table(pd.DataFrame({"value": [1]}), path)
    path.write_text("edited")
    with pytest.raises(il.InputError, match="metrics.csv.*force=True"):
        set_up(**parameters)
    set_up(**parameters, force=True)
    il.write_table(pd.DataFrame({"value": [2]}), path)
    assert pd.read_csv(path)["value"].tolist() == [2]


@pytest.mark.slow
def test_chapter_12_on_french_shows_no_folder_and_keeps_edits(write, tmp_path, capsys):
    source = write("Müller & Co/talks.en", ENGLISH)
    target = write("Müller & Co/talks.fr", FRENCH)
    pdf = write("_build/pdf/thesis.pdf", "the user's")
    command = ["run", "12", "--out", ".", "-p", f"source_file={source}", f"target_file={target}"]
    command += ["vectors=false", "aligner=fast_align", f"output_folder={tmp_path / 'made'}"]
    assert main(command) == 0
    made = [path for path in tmp_path.rglob("*") if path.is_file()]
    marks = [tmp_path.name.encode(), b"ller & Co", b"ller &amp; Co"]
    assert [path for path in made if any(mark in path.read_bytes() for mark in marks)] == []
    assert set(pd.read_csv("results.csv")["language"]) == {"en-fr"}

    assert main([*command, "--no-build"]) == 0
    assert pdf.exists() and not (tmp_path / "_build" / "html").exists()
    edited = write("made/lexicon.tsv", "house\tmaison\n")
    assert main(command) == 1
    assert main([*command, f"test_dictionary={edited}", "--force"]) == 1
    assert "is an input" in capsys.readouterr().err
    assert edited.read_text() == "house\tmaison\n"


SWEPT = """
import IPython.display
print(links_file)
rows = [{"metric": "Dm", "n": 1, "normalized": False, "value": 0.587}]
rows.append(rows[0] | {"normalized": True, "value": 0.102})
IPython.display.display({"application/vnd.isolingua.results+json": rows}, raw=True)
"""
SWEPT_PARAMETERS = "profile = 'sample'\niterations = 5\nsource_file = None\nlinks_file = None"


@pytest.fixture
def sweep(write, tiny_profile):
    def sweep(**grid):
        write_notebook(SWEPT_PARAMETERS, SWEPT)
        content = {"chapter": "mine.ipynb", "parameters": {"source_file": "a.en"}, "grid": grid}
        return il.sweep(write("grid.yml", json.dumps(content)), "out", profile=tiny_profile)

    return sweep


@pytest.mark.slow
def test_a_points_first_row_is_the_one_that_its_parameters_describe(sweep):
    assert sweep(iterations=[0, 5]).drop_duplicates("point")["value"].tolist() == [0.587, 0.102]


@pytest.mark.slow
def test_a_sweep_tells_files_apart_by_as_little_of_their_paths_as_it_can(sweep, write, tmp_path):
    table = sweep(links_file=[str(write(f"client/{name}/links", name)) for name in "ab"])
    assert set(table["links_file"]) == {"a/links", "b/links"}
    assert not any(b"client/" in path.read_bytes() for path in (tmp_path / "out").iterdir())


def test_two_files_give_the_languages_of_their_names(write):
    assert codes_of(source_file="a.en", target_file="a.fr") == ("en", "fr")
    files = {"source_file": write("b.fr-CA", FRENCH), "target_file": write("b.en-US", ENGLISH)}
    assert codes_of(**files) == ("fr-CA", "en-US")
    assert settings_of(**files).target_model == "google-bert/bert-base-uncased"


@pytest.mark.parametrize(
    "header, given, codes",
    [
        ("en,fr", {}, ("en", "fr")),
        ("fr,pl", {"source_language": "pl"}, ("pl", "fr")),
        ("fr,en", {"target_language": "fr"}, ("en", "fr")),
    ],
)
def test_one_file_gives_the_languages_that_it_declares(write, header, given, codes):
    table = write("pairs.csv", f"{header}\nthe red house,la maison rouge\n")
    assert codes_of(source_file=table, **given) == codes


def test_text_that_names_no_language_is_not_german(write):
    files = {"source_file": "a.en", "target_file": write("translated.txt", FRENCH)}
    with pytest.raises(il.InputError, match="target_language is not known"):
        codes_of(**files)
    assert codes_of(**files, target_language="fr") == ("en", "fr")


def test_your_own_references_are_not_german(write):
    def languages(*names):
        paths = [str(write(name, "Dom.\nDrzwi.\nStary dom.\n")) for name in names]
        return [translation_language(set_up(files={"en": "a.en"}, paraphrase_files=paths).settings)]

    assert languages("first.pl", "second.pl") == ["pl"]
    with pytest.raises(il.InputError, match="set translated_languages"):
        languages("first.txt", "second.txt")


def test_output_is_utf8_whatever_the_environment_says(write):
    write("pl.tsv", "Łódź leży tu\tLodz liegt schön\n")
    done = subprocess.run(
        [*COMMAND, "align", "pl.tsv", "--words", "--method", "fast_align"],
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
    )
    assert done.stdout.decode().startswith("Łódź leży tu\tLodz liegt schön\t")


def test_a_full_disk_is_reported_with_the_file(monkeypatch, capsys):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "replace", full)
    assert main(["align", "a.en", "a.fr", "--method", "fast_align", "--save", "big.npz"]) == 1
    assert "big.npz: No space left" in capsys.readouterr().err


def test_a_lack_of_memory_gets_one_line_of_advice(monkeypatch, capsys):
    def exhausted(*_):
        raise MemoryError

    monkeypatch.setattr(os, "replace", exhausted)
    assert main([*LEXICON, "--out", "g.csv"]) == 1
    assert "out of memory; use less text" in capsys.readouterr().err


@needs_posix
def test_sigterm_while_saving_leaves_no_part(tmp_path):
    program = "import os, signal; os.replace = lambda *_: signal.raise_signal(signal.SIGTERM)\n"
    program += "import isolingua as il, pandas; il.write_table(pandas.DataFrame([1]), 'g.csv')"
    assert subprocess.run([sys.executable, "-c", program]).returncode != 0
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.en", "a.fr"]


@needs_posix
@pytest.mark.slow
def test_ctrl_c_in_a_run_gets_one_line(tmp_path):
    write_notebook("profile = 'sample'", "import time; open('begun', 'w').close(); time.sleep(600)")
    process = subprocess.Popen([*COMMAND, "run", "mine.ipynb"], stderr=subprocess.PIPE, text=True)
    while not (tmp_path / "begun").exists() and process.poll() is None:
        time.sleep(0.1)
    process.send_signal(signal.SIGINT)
    lines = process.communicate()[1].splitlines()
    assert lines == ["mine ...", "isolingua: interrupted; finished work is kept"]
