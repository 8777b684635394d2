"""Each install does what the manual says, from a wheel, in a new environment outside the checkout.

pip fetches the dependencies, so these tests run only for the installs that ISOLINGUA_INSTALLS
names: any of `light`, `models` and `book`, with spaces between.
"""

import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
pytestmark = pytest.mark.slow

WITHOUT_MODELS = """
import importlib.util

import numpy as np
import pandas as pd

import isolingua as il
from isolingua import *

for heavy in ("torch", "transformers", "matplotlib", "IPython", "jupyter_core", "sphinx"):
    assert importlib.util.find_spec(heavy) is None, heavy

glossary = pd.read_csv("glossary.tsv", sep="\\t").drop_duplicates("word").set_index("word")
assert glossary["translation"]["river"] == "fluss"

generator = np.random.default_rng(0)
words = [first + second for first in "abcdefghijklmnopqrst" for second in "abcdefghij"]
rows = generator.normal(size=(len(words), 8))
rotation = np.linalg.qr(generator.normal(size=(8, 8)))[0]
il.Vectors(words, rows).save("source.vec")
il.Vectors(words, rows @ rotation).save("target.vec")
seeds = {word: word for word in words[:150]}
test = {word: word for word in words[150:]}
source = il.read_vectors("source.vec")
target = il.read_vectors("target.vec")
il.map_vectors(source, target, dictionary=seeds, exclude=test).save("mapping.npz")
assert il.evaluate(il.load_mapping("mapping.npz"), test).p1 == 100

assert il.consistency([2.0, 5.0], [[1.0, 3.0], [1.0, 3.0]]).inconsistent == 0.5

for needs_a_model in (
    lambda: il.load_encoder("some/encoder"),
    lambda: il.score("A text.", "some/model"),
    lambda: il.train_language_model(["A text."] * 99, il.Recipe()),
):
    try:
        needs_a_model()
    except il.InputError as error:
        assert str(error).endswith('pip install "isolingua[models]"'), error
    else:
        raise AssertionError("it ran without a model")
"""

WITH_MODELS = """
import sys

import isolingua as il

gpt, source_model, target_model = sys.argv[1:]
assert il.score("The river.", gpt)["tokens"].sum() > 0
corpus = il.load_corpus(["sample"], "en", "de")
anchors = il.build_anchors(corpus, il.align(corpus), source_model, target_model)
assert len(il.fit_mapping(anchors).translate("river", "We swam in the river.")) > 0
assert len(il.train_fasttext(corpus.source)) > 0
"""


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    command = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder, ROOT]
    subprocess.run(command, check=True, capture_output=True)
    return next(folder.glob("*.whl"))


@pytest.fixture
def install(wheel, tmp_path):
    """Make a new environment, and give a function that runs one of its programs."""
    environment = tmp_path / "environment"
    scripts = Path(sysconfig.get_path("scripts", "venv", {"base": environment}))
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    variables["PATH"] = f"{scripts}{os.pathsep}{variables['PATH']}"

    def run(program, *arguments, code=0):
        command = [scripts / program, *arguments]
        done = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True)
        assert done.returncode == code, done.stderr
        return done

    def install(name):
        if name not in os.environ.get("ISOLINGUA_INSTALLS", "").split():
            pytest.skip(f"fetches packages: add {name} to ISOLINGUA_INSTALLS")
        venv.create(environment, with_pip=True)
        pinned = ["--no-compile", "--constraint", ROOT / "requirements.txt"]
        run("pip", "install", *pinned, wheel)
        if name != "light":
            run("pip", "install", *pinned, f"isolingua[{name}]")  # as the error says to
        return run

    return install


def assert_the_book_is_refused(run):
    (line,) = run("isolingua", "run", "1", code=1).stderr.splitlines()
    assert line.endswith('pip install "isolingua[book]"')


def test_the_light_install_gives_links_lexicons_and_maps(install, corpus, write):
    run = install("light")
    files = [write("a.en", "\n".join(corpus.source)), write("a.de", "\n".join(corpus.target))]
    assert len(run("isolingua", "align", *files).stdout.splitlines()) == len(corpus)
    outputs = [f"--out=glossary.{suffix}" for suffix in ("tsv", "xlsx", "tbx", "html")]
    run("isolingua", "lexicon", *files, "--languages", "en", "de", "--base-forms", *outputs)
    run("python", "-c", WITHOUT_MODELS)

    (line,) = run("isolingua", "align", *files, "--method=neural", code=1).stderr.splitlines()
    assert line.endswith('pip install "isolingua[models]"')
    assert_the_book_is_refused(run)


def test_the_models_extra_encodes_and_scores(install, gpt, berts):
    run = install("models")
    run("python", "-c", WITH_MODELS, gpt, *berts)
    assert_the_book_is_refused(run)


def test_the_book_extra_runs_a_chapter_and_builds_its_site(install, tiny_profile, tmp_path):
    run = install("book")
    run("isolingua", "run", "1", "--profile", tiny_profile, "--out", "run")
    assert (tmp_path / "run/_build/html/notebooks/01_alignment.html").is_file()
