import subprocess
import sys
import threading
import time

import nbformat
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster

import isolingua as il
from isolingua.cli import main
from isolingua.datasets.resources import project_root
from isolingua.encoding import encoded_text
from isolingua.runner import sweeps

WORK = """
import pathlib, IPython.display
with pathlib.Path(source_file).with_name("log").open("a") as log:
    log.write(iterations)
assert iterations != "1" or pathlib.Path(source_file).with_name("mended").exists(), "unlucky"
row = {"metric": "square", "value": int(iterations) ** 2, "n": 1}
IPython.display.display({"application/vnd.isolingua.results+json": [row]}, raw=True)
"""


@pytest.fixture
def grid(tmp_path, write):
    """Makes a grid over a quick notebook, which fails at 1 until a file `mended` exists."""
    cells = [
        nbformat.v4.new_code_cell(
            "profile = 'sample'\niterations = 0\nsource_file = None",
            metadata={"tags": ["parameters"]},
        ),
        nbformat.v4.new_code_cell(WORK),
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    nbformat.write(
        nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}),
        tmp_path / "own.ipynb",
    )
    fixed = (
        f"chapter: {tmp_path / 'own.ipynb'}\nparameters: {{source_file: {write('text', 'a')}}}\n"
    )
    return lambda axes: str(write("grid.yml", f"{fixed}grid: {{{axes}}}"))


def test_failures_are_recorded_and_only_missing_or_stale_points_run_again(grid, tmp_path, write):
    command = ["sweep", grid("iterations: [1, 3]"), "--out", str(tmp_path / "out"), "--jobs", "2"]
    assert main(command) == 1
    table = pd.read_csv(tmp_path / "out" / "results.csv")
    assert table["status"].tolist() == ["failed", "ok"] and "unlucky" in table["error"][0]
    write("mended", "")
    assert main(command) == 0 and sorted((tmp_path / "log").read_text()) == ["1", "1", "3"]
    assert pd.read_csv(tmp_path / "out" / "results.csv")["value"].tolist() == [1, 9]
    assert len(list((tmp_path / "out").rglob("*.ipynb"))) == 2
    write("text", "changed")
    assert main(command) == 0 and len((tmp_path / "log").read_text()) == 5


@pytest.mark.parametrize(
    "axes, cause", [("iteration: [0]", "did you mean"), ("iterations: [0, x]", "cannot be 'x'")]
)
def test_the_whole_grid_is_checked_before_any_point_runs(grid, tmp_path, axes, cause):
    with pytest.raises(il.InputError, match=f"grid.yml: .*{cause}"):
        il.sweep(grid(axes), tmp_path / "out")
    assert not (tmp_path / "log").exists()


@pytest.mark.parametrize(
    "path", sorted((project_root() / "notebooks" / "sweeps").glob("*.yml")), ids=lambda p: p.stem
)
def test_shipped_grids_pass_the_check(path, tmp_path, monkeypatch):
    monkeypatch.setattr(sweeps, "_attempt", lambda *_: "not run")
    table = il.sweep(path.stem, tmp_path)
    assert len(table) > 4 and set(table["error"]) == {"not run"}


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


def test_anchors_from_a_cluster_equal_local_ones_though_a_worker_dies(
    cluster, corpus, links, berts, tmp_path, monkeypatch
):
    (client, workers), write, written = cluster, encoded_text.VectorStore.write, []
    monkeypatch.setattr(encoded_text, "SHARD_PIECES", 300)
    monkeypatch.setenv("ISOLINGUA_CACHE", str(tmp_path / "local"))
    local = il.build_anchors(corpus, links, *berts, quota=2)

    def kill_midway(*arguments):
        written.append(write(*arguments))
        if len(written) == 3:
            workers[0].kill()

    monkeypatch.setenv("ISOLINGUA_CACHE", str(tmp_path / "remote"))
    monkeypatch.setattr(encoded_text.VectorStore, "write", kill_midway)
    monkeypatch.setattr(encoded_text.EncodedText, "_here", lambda _, shards: iter(()))
    remote = il.build_anchors(corpus, links, *berts, quota=2, scheduler=client)
    assert len(written) > 12 and workers[0].wait(10) != 0
    assert np.allclose(remote.words.x, local.words.x, atol=1e-3) and remote.report == local.report


def test_a_sweep_on_a_cluster_equals_a_local_one_though_a_worker_dies(cluster, grid, tmp_path):
    (client, workers), path = cluster, grid("iterations: [2, 3, 4, 5]")

    def kill_midway():
        while not (tmp_path / "log").exists():
            time.sleep(0.01)
        workers[0].kill()

    threading.Thread(target=kill_midway, daemon=True).start()
    remote = il.sweep(path, tmp_path / "remote", scheduler=client.scheduler.address)
    assert workers[0].wait(10) != 0 and remote["value"].tolist() == [4, 9, 16, 25]
    assert remote.equals(il.sweep(path, tmp_path / "local", jobs=2))
