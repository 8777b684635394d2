import subprocess
import sys
import threading
import time
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster

import isolingua as il
from isolingua.chapters.outputs import WARNING_KEY
from isolingua.chapters.profiles import shipped_files
from isolingua.cli import main
from isolingua.encoding import encoded_text
from isolingua.runner import grids, points

WORK = """
import pathlib, IPython.display
with pathlib.Path(source_file).with_name("log").open("a") as log:
    log.write(iterations)
assert iterations != "1" or pathlib.Path(source_file).with_name("mended").exists(), "unlucky"
row = {"metric": "square", "value": int(iterations) ** 2, "n": 1}
IPython.display.display({"application/vnd.isolingua.results+json": [row]}, raw=True)
"""


@pytest.fixture
def hub(monkeypatch):
    """Stands in for the hub's answer to which revision a name has."""
    revisions = {}
    find_checkpoint = grids.find_checkpoint

    def find(name):
        if name.startswith(("google-bert/", "HuggingFaceTB/")):
            return SimpleNamespace(revision=revisions.get(name, "first"))
        return find_checkpoint(name)

    monkeypatch.setattr(grids, "find_checkpoint", find)
    return revisions


@pytest.fixture
def grid(make_notebook, write, hub):
    """Makes a grid over a quick notebook, which fails at 1 until a file `mended` exists."""
    parameters = "profile = 'sample'\niterations = 0\nsource_file = None\nseed = 0\nbins = 1"
    chapter = make_notebook("own.ipynb", parameters, WORK)
    fixed = f"chapter: {chapter}\nparameters: {{source_file: {write('text', 'a')}}}\n"
    return lambda axes: str(write("grid.yml", f"{fixed}grid: {{{axes}}}"))


@pytest.fixture
def attempts(monkeypatch):
    """The parameters of each point that was run. None starts a kernel, and seed 7 warns."""
    found = []

    def attempt(notebook, parameters, *_):
        found.append(parameters)
        row = {"metric": "m", "value": 1, "n": 1}
        data = {"application/vnd.isolingua.results+json": [row]}
        cell = {"cell_type": "code", "id": "a", "source": "", "metadata": {}, "execution_count": 1}
        cell["outputs"] = [{"output_type": "display_data", "data": data, "metadata": {}}]
        if parameters.get("seed") == "7":
            warning = {"output_type": "display_data", "data": {}, "metadata": {WARNING_KEY: "odd"}}
            cell["outputs"].append(warning)
        return notebook | {"cells": [cell]}

    monkeypatch.setattr(points, "_run_point", attempt)
    return found


@pytest.mark.slow
def test_failures_are_recorded_and_only_missing_or_stale_points_run_again(
    grid, tmp_path, write, capsys
):
    out = tmp_path / "out"
    command = ["sweep", grid("iterations: [1, 3]"), "--out", str(out), "--jobs", "2"]
    assert main(command) == 1
    table = pd.read_csv(out / "results.csv")
    assert table["status"].tolist() == ["failed", "ok"]
    assert "unlucky" in table["error"][0]

    write("mended", "")
    assert main(command) == 0
    assert sorted((tmp_path / "log").read_text()) == ["1", "1", "3"]
    assert pd.read_csv(out / "results.csv")["value"].tolist() == [1, 9]
    assert sorted(path.name[:13] for path in out.rglob("*.ipynb")) == [
        "iterations=1_",
        "iterations=3_",
    ]
    assert "square: from 1 to 9" in capsys.readouterr().out
    assert (out / "effects.png").read_bytes().startswith(b"\x89PNG")

    write("text", "changed")
    assert main(command) == 0
    assert len((tmp_path / "log").read_text()) == 5


def test_points_run_again_when_a_model_of_the_profile_changes(grid, attempts, hub, write, tmp_path):
    write("encoder/config.json", "{}")
    weights = write("encoder/model.safetensors", "first")
    profile = write("mine.yml", f"base: sample\nlanguages: {{de: {{model: {weights.parent}}}}}")

    def points_run():
        attempts.clear()
        il.sweep(grid("iterations: [2, 3]"), tmp_path / "out", profile=profile)
        return len(attempts)

    assert [points_run(), points_run()] == [2, 0]
    weights.write_text("replaced")
    assert points_run() == 2
    hub["google-bert/bert-base-uncased"] = "second"
    assert points_run() == 2
    hub["HuggingFaceTB/SmolLM2-135M"] = "second"  # which a chapter of Part I does not use
    assert points_run() == 0


def test_a_notebooks_own_parameter_is_swept_and_warnings_are_passed_on(grid, attempts, tmp_path):
    with pytest.warns(il.InputWarning, match="point .*: odd") as caught:
        table = il.sweep(grid("bins: [2, 3], seed: [7]"), tmp_path / "out")
    assert table["bins"].tolist() == ["2", "3"]
    assert [warning.category for warning in caught].count(il.InputWarning) == 1


def test_a_chapters_sweep_finds_the_points_of_its_last_run(grid, attempts, tmp_path, monkeypatch):
    il.sweep(grid("iterations: [2, 3]"), tmp_path / "last")
    monkeypatch.setenv(points.EARLIER_OUTPUT_VARIABLE, str(tmp_path / "last"))
    il.sweep(grid("iterations: [3, 4]"), tmp_path / "next")
    assert [point["iterations"] for point in attempts] == ["2", "3", "4"]
    assert len(list((tmp_path / "next").glob("*.ipynb"))) == 2


HUNDRED = list(range(100))


@pytest.mark.parametrize(
    "axes, cause",
    [
        ("iteration: [0]", "did you mean"),
        ("iterations: [0, x]", "cannot be 'x'"),
        (f"iterations: {HUNDRED}, seed: {HUNDRED}, bins: {HUNDRED}", "1,000,000 points.*10,000"),
    ],
    ids=["name", "value", "size"],
)
def test_the_whole_grid_is_checked_before_any_point_runs(grid, tmp_path, axes, cause):
    with pytest.raises(il.InputError, match=f"grid.yml: .*{cause}"):
        il.sweep(grid(axes), tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("name", shipped_files("sweeps"))
def test_shipped_grids_pass_the_check(name, attempts, hub, tmp_path):
    assert il.sweep(name, tmp_path)["point"].nunique() == len(attempts) > 4


@pytest.mark.slow
def test_a_point_that_hangs_fails_alone(make_notebook, write, hub, tmp_path):
    work = "import time; time.sleep(600 * int(seed))"
    chapter = make_notebook("own.ipynb", "profile = 'sample'\nseed = 0", work)
    path = write("grid.yml", f"chapter: {chapter}\ngrid: {{seed: [0, 1]}}")
    assert main(["sweep", str(path), "--out", str(tmp_path / "out"), "--timeout", "3"]) == 1
    (error,) = pd.read_csv(tmp_path / "out" / "results.csv")["error"]
    assert "ran past the timeout of 3 s" in error
    assert len(list((tmp_path / "out").glob("*.ipynb"))) == 1


@pytest.fixture
def cluster(tmp_path):
    """A real scheduler with two worker processes, all on loopback."""
    options = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=0, **options) as local, Client(local) as client:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", local.scheduler_address]
        command += ["--no-nanny", "--nthreads", "1", "--host", "127.0.0.1", "--no-dashboard"]
        command += ["--dashboard-address", "127.0.0.1:0"]
        workers = [
            subprocess.Popen(command, stderr=subprocess.DEVNULL, cwd=tmp_path) for _ in range(2)
        ]
        try:
            client.wait_for_workers(2, timeout=120)
            yield client, workers
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


@pytest.mark.slow
def test_anchors_from_a_cluster_equal_local_ones_though_a_worker_dies(
    cluster, corpus, links, berts, tmp_path, monkeypatch
):
    client, workers = cluster
    monkeypatch.setattr(encoded_text, "SHARD_PIECES", 300)
    monkeypatch.setenv("ISOLINGUA_CACHE", str(tmp_path / "local"))
    local = il.build_anchors(corpus, links, *berts, quota=2)

    write = encoded_text.VectorStore.write
    written = []

    def kill_midway(*arguments):
        written.append(write(*arguments))
        if len(written) == 3:
            workers[0].kill()

    monkeypatch.setenv("ISOLINGUA_CACHE", str(tmp_path / "remote"))
    monkeypatch.setattr(encoded_text.VectorStore, "write", kill_midway)
    monkeypatch.setattr(encoded_text.EncodedText, "_encode_locally", lambda _, shards: iter(()))
    remote = il.build_anchors(corpus, links, *berts, quota=2, scheduler=client)
    assert len(written) > 12
    assert workers[0].wait(10) != 0
    assert np.allclose(remote.words.x, local.words.x, atol=1e-3)
    assert remote.report == local.report


@pytest.mark.slow
def test_a_sweep_on_a_cluster_equals_a_local_one_though_a_worker_dies(cluster, grid, tmp_path):
    client, workers = cluster
    path = grid("iterations: [2, 3, 4, 5]")

    def kill_midway():
        while not (tmp_path / "log").exists():
            time.sleep(0.01)
        workers[0].kill()

    threading.Thread(target=kill_midway, daemon=True).start()
    remote = il.sweep(path, tmp_path / "remote", scheduler=client.scheduler.address)
    assert workers[0].wait(10) != 0
    assert remote["value"].tolist() == [4, 9, 16, 25]
    assert remote.equals(il.sweep(path, tmp_path / "local", jobs=2))
