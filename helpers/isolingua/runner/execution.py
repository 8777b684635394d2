"""Execute chapters with papermill."""

import json
import os
import re
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from isolingua.chapters.results import read_results, results_table
from isolingua.chapters.settings import resolve
from isolingua.checked import require
from isolingua.datasets.resources import project_root
from isolingua.errors import InputError
from isolingua.io.spreadsheet import write_table
from isolingua.runner import notebooks
from isolingua.runner.notebooks import Notebook


def execute(notebook: Notebook, parameters: Mapping[str, Any], quiet: bool = False) -> Notebook:
    """The notebook with its outputs, as far as it ran; `failure` says if that was to the end."""
    import nbformat
    from nbclient.exceptions import DeadKernelError
    from papermill.engines import NBClientEngine
    from papermill.execute import prepare_notebook_metadata
    from papermill.iorw import load_notebook_node
    from papermill.parameterize import parameterize_notebook
    from traitlets.config import Config

    node = load_notebook_node(nbformat.reads(json.dumps(notebook), 4))
    node = prepare_notebook_metadata(parameterize_notebook(node, dict(parameters)), None, None)
    options: dict[str, Any] = {"progress_bar": False, "stderr_file": None if quiet else sys.stderr}
    try:
        with TemporaryDirectory() as folder:
            # Sockets in a private folder: no open port, and none to race for.
            if os.name == "posix":
                sockets = {"transport": "ipc", "ip": f"{folder}/kernel"}
                options["config"] = Config({"KernelManager": sockets})
            return NBClientEngine.execute_notebook(node, "python3", **options)
    except DeadKernelError:
        raise OSError("the kernel died, perhaps out of memory; finished work is kept") from None


def failure(notebook: Notebook) -> str | None:
    for cell in notebook["cells"]:
        for out in cell.get("outputs", ()):
            if out["output_type"] == "error":
                cause = re.sub(r"\x1b\[[\d;]*m", "", out["evalue"])
                return cause if out["ename"] == "InputError" else f"{out['ename']}: {cause}"
    return None


def run(
    names: Sequence[str], profile: str, given: Mapping[str, Any], out: Path, publish: bool
) -> pd.DataFrame:
    """Execute these chapters, or all, into `out`. Gives every result that `out` then holds.

    A parameter goes to each of the chapters that has it. All are checked before any work.
    """
    if out.resolve() == (project_root() / "notebooks").resolve():
        raise InputError(f"{out} holds the published chapters; use --publish to replace them")
    paths = [notebooks.find_chapter(name) for name in names] or notebooks.chapters()
    sources = {path: notebooks.read_notebook(path) for path in paths}
    declared = {path: notebooks.parameters(source) for path, source in sources.items()}
    for name in given:
        require("parameter", name, {known: 0 for own in declared.values() for known in own})
    given = {"profile": profile, **given}
    settings = resolve(given)
    os.environ[notebooks.FORWARDED] = "1"

    for path, source in sources.items():
        print(f"{path.stem} ...", file=sys.stderr)
        defaults = {"output_folder": str(out / path.stem)}
        own = {name: value for name, value in (defaults | given).items() if name in declared[path]}
        start = time.monotonic()
        done = execute(source, own)
        if cause := failure(done):
            kept = out / "failed" / path.name
            notebooks.write_notebook(notebooks.cleaned(done, settings.profile, False), kept)
            raise InputError(f"{path.stem} failed: {cause}\nThe notebook so far is {kept}")
        (out / "failed" / path.name).unlink(missing_ok=True)
        notebooks.write_notebook(notebooks.cleaned(done, settings.profile, False), out / path.name)
        if publish:
            notebooks.write_notebook(notebooks.cleaned(done, settings.profile, True), path)
            notebooks.write_cover(done, project_root())
        results = _gather(out)
        print(f"{path.stem} took {time.monotonic() - start:.0f} s", file=sys.stderr)
    return results


def _gather(out: Path) -> pd.DataFrame:
    rows = []
    for path in sorted(out.glob("*.ipynb")):
        notebook = notebooks.read_notebook(path)
        if facts := notebook["metadata"].get("isolingua"):
            where = {"chapter": path.stem, "profile": facts["profile"]}
            rows += [where | row for row in read_results(notebook)]
    table = results_table(rows, ["chapter", "profile"])
    write_table(table, out / "results.csv")
    return table
