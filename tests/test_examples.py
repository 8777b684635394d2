"""Every example in a docstring runs as printed, in an empty folder."""

import doctest
import importlib
import pkgutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import isolingua as il

PACKAGE = Path(il.__file__).parent
# What an example may use without importing it, as the API page says.
IMPORTED = {"il": il, "np": np, "pd": pd, "Path": Path}
# What makes an example slow: real models, training, or a kernel.
SLOW = ("sentence-transformers/", "distilbert/", "il.train_language_model", "il.sweep")


def examples():
    for found in pkgutil.walk_packages([str(PACKAGE)], "isolingua."):
        if ">>>" not in Path(found.module_finder.find_spec(found.name).origin).read_text("utf-8"):
            continue
        module = importlib.import_module(found.name)
        names = vars(module) if found.name.startswith("isolingua.methods") else IMPORTED
        for example in doctest.DocTestFinder().find(module, globs=dict(names)):
            if example.examples:
                slow = any(mark in example.docstring for mark in SLOW)
                yield pytest.param(example, id=example.name, marks=[pytest.mark.slow] * slow)


@pytest.mark.parametrize("example", list(examples()))
def test_an_example_runs_as_printed(example, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    report = []
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.NORMALIZE_WHITESPACE)
    runner.run(example, out=report.append)
    assert runner.failures == 0, "".join(report)
