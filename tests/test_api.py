"""The public names: typed, documented, and quick to refuse an argument of the wrong type."""

import inspect
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import isolingua as il

ROOT = Path(__file__).parents[1]
FUNCTIONS = [name for name in il.__all__ if inspect.isfunction(getattr(il, name))]
FUNCTIONS.remove("forget_model")  # it takes no argument


def test_every_public_name_is_in_the_reference():
    page = (ROOT / "book" / "api.md").read_text(encoding="utf-8")
    documented = re.findall(r"^\.\. auto\w+:: isolingua\.(\w+)(?![\w.])", page, re.MULTILINE)
    assert sorted(documented) == sorted(il.__all__)
    assert [name for name in il.__all__ if not getattr(il, name).__doc__] == []


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_docstring_gives_the_arguments_the_result_and_an_example(name):
    function = getattr(il, name)
    signature = inspect.signature(function)
    described = " ".join(re.findall(r"^    ([\w*, ]+):", inspect.getdoc(function), re.MULTILINE))
    assert set(signature.parameters) <= set(re.findall(r"\w+", described))
    assert "Returns:" in function.__doc__ or signature.return_annotation is None
    assert ">>> " in function.__doc__


@pytest.mark.parametrize("wrong", [object(), 3.5, None], ids=["object", "float", "None"])
@pytest.mark.parametrize("name", FUNCTIONS)
def test_arguments_of_a_wrong_type_get_an_input_error(name, wrong):
    function = getattr(il, name)
    parameters = inspect.signature(function).parameters.values()
    required = [wrong for parameter in parameters if parameter.default is parameter.empty]
    with pytest.raises(il.InputError):
        function(*required)


def test_the_error_says_where_the_right_value_comes_from():
    with pytest.raises(il.InputError, match=r"from build_anchors\(\).*not str 'source.vec'"):
        il.fit_mapping("source.vec")


USE = """
import isolingua as il
from isolingua.chapters import Chapter

corpus: il.Corpus = il.read_parallel("a", "b")
links: il.Links = il.align(corpus)
anchors: il.Anchors = il.build_anchors(corpus, links, "a", "b", quota=5)
p1: float = il.evaluate(il.fit_mapping(anchors), {"a": "b"}).p1
il.algin(1)  # refused
il.fit_mapping("source.vec")  # refused
il.build_anchors(corpus, links, "a", "b", qouta=5)  # refused
Chapter(globals()).settings.quoat  # refused
"""


@pytest.mark.slow
def test_a_type_checker_knows_the_public_names(write):
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", write("use.py", USE)]
    environment = os.environ | {"MYPYPATH": str(ROOT / "helpers")}
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    refused = {int(number) for number in re.findall(r"use\.py:(\d+): error", done.stdout)}
    lines = enumerate(USE.split("\n"), start=1)
    assert refused == {number for number, line in lines if line.endswith("# refused")}
