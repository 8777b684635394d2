import os
import shutil
import signal
import subprocess
import sys

import pytest

import isolingua as il
from isolingua.atomic import replacing
from isolingua.guard import RECORD, Guard, start_record


@pytest.fixture(autouse=True)
def state(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("state")
    monkeypatch.setenv("XDG_STATE_HOME", str(folder))
    return folder


def save(path, text, inputs=(), force=False):
    with Guard(inputs, force).watching([path]), replacing(path) as scratch:
        scratch.write_text(text)


def test_only_our_unchanged_file_is_replaced_without_force(tmp_path):
    path = tmp_path / "g.csv"
    save(path, "first")
    save(path, "second")
    assert list(tmp_path.iterdir()) == [path]
    copy = shutil.copy(path, tmp_path / "approved.csv")
    path.write_text("edited")
    for kept in (path, copy):
        with pytest.raises(il.InputError, match=f"{kept.name}: has been changed.*--force"):
            save(kept, "third")
    assert path.read_text() == "edited"
    save(path, "forced", force=True)
    save(path, "plain")
    assert path.read_text() == "plain"


def test_an_edit_made_during_the_work_is_kept(tmp_path):
    path = tmp_path / "g.csv"
    with pytest.raises(il.InputError), Guard().watching([path]), replacing(path) as scratch:
        scratch.write_text("ours")
        path.write_text("theirs")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["theirs"]


@pytest.mark.parametrize("given", ["texts", "texts/deep/de.tsv"])
@pytest.mark.parametrize("name", ["texts/../texts/deep/de.tsv", "soft.tsv", "hard.tsv"])
def test_force_never_replaces_an_input_under_any_name(write, tmp_path, given, name):
    text = write("texts/deep/de.tsv", "text")
    (tmp_path / "soft.tsv").symlink_to(text)
    (tmp_path / "hard.tsv").hardlink_to(text)
    with pytest.raises(il.InputError, match="is an input"):
        save(tmp_path / name, "lost", [tmp_path / given, None, "hub/name"], force=True)


def test_an_output_beside_the_inputs_is_replaced_until_it_is_named_as_one(tmp_path):
    path = tmp_path / "g.csv"
    save(path, "first", [tmp_path])
    save(path, "second", [tmp_path])
    with pytest.raises(il.InputError, match="is an input"):
        save(path, "third", [path])


def test_a_folders_record_moves_with_it_and_names_nothing(tmp_path, state):
    start_record(tmp_path / "run")
    save(tmp_path / "run" / "deep" / "g.csv", "first")
    moved = (tmp_path / "run").rename(tmp_path / "moved")
    save(moved / "deep" / "g.csv", "second")
    assert list(state.iterdir()) == []
    assert set((moved / RECORD).read_text()) <= set("0123456789abcdef\n")


def test_what_cannot_be_written_is_refused_under_its_own_name(write, tmp_path):
    for path in (write("file", "text") / "g.csv", tmp_path):
        with pytest.raises(il.InputError, match=f"^{path}: cannot be written"):
            Guard(force=True).check([path])


def test_a_failed_write_names_the_file_and_not_its_scratch(tmp_path):
    with pytest.raises(OSError, match="space.*g.csv'$"), replacing(tmp_path / "g.csv"):
        raise OSError(28, "No space left on device")


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_sigterm_while_saving_leaves_no_scratch(tmp_path):
    code = """
import pathlib, signal
from isolingua.atomic import replacing
with replacing(pathlib.Path("g.csv")) as scratch:
    scratch.write_text("half")
    signal.raise_signal(signal.SIGTERM)
"""
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path)
    assert done.returncode == 128 + signal.SIGTERM
    assert list(tmp_path.iterdir()) == []
