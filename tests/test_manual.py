"""The examples of the README and the manual run as printed, in a folder that has the sample."""

import json
import re
import shlex
import shutil
import sys
from itertools import pairwise
from pathlib import Path
from unittest import mock

import matplotlib as mpl
import pytest

import isolingua as il
from isolingua.cli import main

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "book").glob("*.md"))]
OTHER_PROGRAMS = ["vllm", "openai", "dask_jobqueue"]
COMMANDS = re.compile(r"^isolingua (?:sentences|lexicon|project|score) .*data/sample.*", re.M)


def blocks(page, language):
    text = page.read_text(encoding="utf-8").replace("\\\n", " ")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def pages_with(has_examples):
    pages = list(filter(has_examples, PAGES))
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def commands_of(page):
    return COMMANDS.findall("\n".join(blocks(page, "sh")))


@pytest.fixture(autouse=True)
def clone(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "data" / "sample", tmp_path / "data" / "sample")
    monkeypatch.chdir(tmp_path)
    with mpl.rc_context():
        yield


def run_beside_stand_ins(code, names):
    """Run a recipe for a server or a cluster. That checks its names and its call of ours."""
    Path("samples_my_task.jsonl").write_text(json.dumps({"doc_id": 0}))
    with (
        mock.patch.dict(sys.modules, dict.fromkeys(OTHER_PROGRAMS, mock.MagicMock())),
        mock.patch("distributed.Client"),
        mock.patch.object(il, "sweep", autospec=True) as sweep,
        mock.patch.object(il, "scores_from_logprobs", autospec=True) as hand_in,
    ):
        exec(code, names)
    assert sweep.called or hand_in.called


@pages_with(lambda page: blocks(page, "python"))
def test_a_pages_python_runs_from_top_to_bottom(page):
    names = {}
    for code in blocks(page, "python"):
        if any(program in code for program in [*OTHER_PROGRAMS, "samples_my_task"]):
            run_beside_stand_ins(code, names)
        else:
            exec(code, names)
    assert names.keys() - {"__builtins__", "il"}


@pages_with(commands_of)
def test_a_pages_commands_write_their_files(page):
    for command in commands_of(page):
        arguments = shlex.split(command, comments=True)[1:]
        assert main(arguments) == 0
        outputs = [after for name, after in pairwise(arguments) if name == "--out"]
        assert all(Path(output).exists() for output in outputs)
