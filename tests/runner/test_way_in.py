"""The repository's address, and the install line that comes of it."""

import os
import re
import shlex
import shutil
import site
import subprocess
import sysconfig
import venv
from pathlib import Path

import pytest

from isolingua.chapters.outputs import read_results
from isolingua.cli import main
from isolingua.datasets.resources import project_root
from isolingua.runner import notebooks, prose, repository
from isolingua.runner.extension import with_absolute_links
from isolingua.runner.repository import VARIABLE, find_repository

ADDRESS = "https://github.com/example/isolingua"
PACKAGED = ["helpers", "notebooks", "book", "data", "_config.yml", "_toc.yml"]
PACKAGED += ["pyproject.toml", "README.md", "LICENSE"]


@pytest.fixture
def configure(write, monkeypatch):
    def configure(text):
        path = write("project/_config.yml", text)
        monkeypatch.setattr(repository, "project_root", lambda: path.parent)

    return configure


def note_of(notebook):
    (note,) = filter(prose.is_note, notebook["cells"])
    return notebooks.source_of(note)


def test_the_variable_takes_the_place_of_the_setting(configure, monkeypatch):
    configure(f"repository:\n  url: {ADDRESS}.git/")
    assert find_repository().address == ADDRESS
    monkeypatch.setenv(VARIABLE, "https://git.example.org/group/team/book.git")
    assert not find_repository().on_github
    assert find_repository().install_line.endswith(
        '"isolingua[book] @ git+https://git.example.org/group/team/book.git"'
    )


def test_without_an_address_a_notebook_says_to_use_a_clone(configure):
    configure('repository:\n  url: ""')
    note = note_of(prose.read_filled(notebooks.find_chapter("14")))
    assert "use a clone" in note
    assert "git+" not in note


@pytest.mark.parametrize(
    "address",
    [
        "example/isolingua",
        "http://github.com/example/isolingua",
        "https://github.com/example",
        "https://github.com/example/..",
        f"{ADDRESS}/tree/main",
        f"{ADDRESS}; echo",
        f'{ADDRESS}"><b>',
        "git@github.com:example/isolingua.git",
        "https://me:secret@github.com/example/isolingua",
    ],
)
@pytest.mark.parametrize("command", [["build"], ["run", "1"], ["sweep", "quick"]])
def test_a_faulty_address_is_refused_at_once(address, command, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(VARIABLE, address)
    assert main(command) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert f"{VARIABLE} must have the form https://github.com/OWNER/NAME" in line
    assert "secret" not in line
    assert list(tmp_path.iterdir()) == []


def make_repository(folder):
    """A git repository of the project as it stands, committed or not."""
    folder.mkdir()
    for name in PACKAGED:
        path = project_root() / name
        if path.is_dir():
            shutil.copytree(path, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(path, folder)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--message", "All"]):
        subprocess.run([*git, *step], cwd=folder, check=True, capture_output=True)


def make_environment(folder):
    """Its Python. It borrows our dependencies, and pip, but not the path to our own package."""
    venv.create(folder, symlinks=os.name == "posix")
    paths = sysconfig.get_paths("venv", vars={"base": folder, "platbase": folder})
    Path(paths["purelib"], "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    return Path(paths["scripts"], "python")


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_a_download_runs_in_a_new_environment_after_its_install_line(
    tiny_profile, tmp_path, monkeypatch
):
    monkeypatch.setenv(VARIABLE, ADDRESS)
    download = with_absolute_links(
        prose.read_filled(notebooks.find_chapter("1")), find_repository()
    )
    notebooks.write_notebook(download, tmp_path / "download.ipynb")
    (line,) = re.findall(r"^%(pip .*)", note_of(download), re.MULTILINE)

    make_repository(tmp_path / "origin")
    python = make_environment(tmp_path / "environment")
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    variables |= {
        # git finds the address in a folder, and neither it nor pip may use the network.
        "GIT_CONFIG_COUNT": "1",
        "GIT_CONFIG_KEY_0": f"url.{(tmp_path / 'origin').as_uri()}.insteadOf",
        "GIT_CONFIG_VALUE_0": ADDRESS,
        "GIT_ALLOW_PROTOCOL": "file",
        "PIP_NO_INDEX": "1",
        "PIP_NO_DEPS": "1",
        "PIP_IGNORE_INSTALLED": "1",
        "PIP_NO_CACHE_DIR": "1",
        "PIP_NO_BUILD_ISOLATION": "0",  # pip reads this one as whether to isolate
    }

    def run(*arguments):
        command = [python, *arguments]
        return subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True)

    where = ["-c", "import isolingua; print(isolingua.__file__)"]
    assert "environment" not in run(*where).stdout
    installed = run("-m", *shlex.split(line))
    assert installed.returncode == 0, installed.stderr
    assert Path(run(*where).stdout.strip()).is_relative_to(tmp_path / "environment")

    ran = run("-m", "papermill", "download.ipynb", "out.ipynb", "-p", "profile", tiny_profile)
    assert ran.returncode == 0, ran.stderr
    done = notebooks.read_notebook(tmp_path / "out.ipynb")
    assert read_results(done)
    assert prose.fill_notebook(done)[1] == []
