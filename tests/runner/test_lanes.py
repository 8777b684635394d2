"""Chapters and points that run side by side, with small notebooks in their place."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pandas as pd
import psutil
import pytest

from isolingua.chapters.outputs import all_outputs
from isolingua.cli import main
from isolingua.runner import execution, lanes, notebooks, schedule
from isolingua.runner.fork_server import fork_server
from isolingua.runner.kernel import execute
from isolingua.runner.schedule import Schedule, Timing

PARAMETERS = "profile = 'sample'\nseed = 0\noutput_folder = 'out'"
BEGIN = """
import os, pathlib, sys, time, IPython.display
def mark(name):
    pathlib.Path(f"{name}.part").write_text(str(os.getpid()))
    os.replace(f"{name}.part", name)
def wait_for(name):
    while not os.path.exists(name):
        time.sleep(0.05)
"""
RECORD = """
row = {"metric": "threads", "value": os.environ["OMP_NUM_THREADS"], "n": 1}
IPython.display.display({"application/vnd.isolingua.results+json": [row]}, raw=True)
"""
PROGRAM = """
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)
from isolingua.cli import main
exit(main())
"""


def is_alive(mark):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(int(Path(mark).read_text())).status() != psutil.STATUS_ZOMBIE
    return False


@pytest.fixture
def run_chapters(make_notebook, tmp_path, monkeypatch):
    """Runs the chapters a, b and c in two lanes on six cores. `a` comes after `c`."""
    monkeypatch.chdir(tmp_path)
    timings = {"a": Timing(seconds=600, after=["c"]), "b": Timing(seconds=600)}
    monkeypatch.setattr(execution, "sample_timings", lambda: timings | {"c": Timing(seconds=600)})
    monkeypatch.setattr(execution, "count_lanes", lambda _: 2)
    monkeypatch.setattr(lanes, "usable_cores", lambda: 6)

    def run_chapters(**work):
        paths = [make_notebook(f"{n}.ipynb", PARAMETERS, BEGIN, work[n], RECORD) for n in "abc"]
        monkeypatch.setattr(notebooks, "chapters", lambda: paths)
        return main(["run", "--out", "run", "--no-build", "--timeout", "120"])

    return run_chapters


@pytest.mark.slow
def test_chapters_share_the_cores_and_their_results_keep_their_order(run_chapters, capsys):
    first = "assert os.path.exists('run/c.ipynb'); mark('a')"
    assert run_chapters(a=first, b="wait_for('a')", c="print('careful', file=sys.stderr)") == 0
    results = pd.read_csv("run/results.csv")
    assert results["chapter"].tolist() == ["a", "b", "c"]
    assert results["value"].tolist() == [3, 3, 3]
    lines = capsys.readouterr().err.splitlines()
    assert lines[0] == "b, c ... 0 of 3 done, about 15 min left"
    assert "careful" in lines


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="kernels are forked only on Linux")
def test_a_forked_kernel_shows_tables_and_figures_as_a_new_one_does(make_notebook):
    table = "import pandas; pandas.DataFrame([range(30)])"
    figure = "import matplotlib.pyplot as plt; plt.plot([1, 2]);"
    imported = "import sys; 'torch' in sys.modules"
    path = make_notebook("a.ipynb", PARAMETERS, table, figure, imported)
    notebook = notebooks.read_notebook(path)
    *plain, _ = all_outputs(execute(notebook, {}))
    with fork_server({}) as variables:
        *forked, has_torch = all_outputs(execute(notebook, {}, variables=variables))
    assert has_torch["data"] == {"text/plain": "True"}
    assert "image/png" in plain[1]["data"]
    assert forked == plain


@pytest.mark.slow
@pytest.mark.parametrize(
    "fault, cause", [("1 / 0", "ZeroDivisionError"), ("os._exit(1)", "killed the kernel")]
)
def test_a_failure_stops_the_chapter_beside_it(run_chapters, capsys, fault, cause):
    endless = "os.mkdir(output_folder); mark(output_folder + '/half'); mark('b'); wait_for('never')"
    assert run_chapters(a="mark('a')", b=endless, c=f"wait_for('b'); {fault}") == 1
    assert cause in capsys.readouterr().err
    while is_alive("b"):  # a killed process takes a moment to go
        time.sleep(0.1)
    assert not Path("a").exists()
    left = [path.as_posix() for path in sorted(Path("run").rglob("[!.]*")) if path.is_file()]
    assert left == ["run/failed/b/half", "run/failed/c.ipynb"]


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize(
    "command, number, code",
    [
        ("sweep grid.yml --jobs 2", signal.SIGINT, 130),
        ("run mine.ipynb", signal.SIGTERM, 143),
    ],
)
def test_a_signal_stops_the_kernels(make_notebook, write, tmp_path, command, number, code):
    parameters = "profile = 'sample'\nseed = 0\nmodel = None"
    make_notebook("mine.ipynb", parameters, BEGIN, "mark(f'point{seed}'); wait_for('never')")
    write("grid.yml", "chapter: mine.ipynb\nparameters: {model: ./none}\ngrid: {seed: [0, 1, 2]}")
    marks = [tmp_path / f"point{seed}" for seed in range(2 if "sweep" in command else 1)]
    process = subprocess.Popen(
        [sys.executable, "-c", PROGRAM, *command.split()],
        cwd=tmp_path,
        env=os.environ | {"HF_HUB_OFFLINE": "1"},
    )
    while not all(mark.exists() for mark in marks) and process.poll() is None:
        time.sleep(0.1)
    process.send_signal(number)
    assert process.wait() == code
    assert not any(map(is_alive, marks))
    assert not (tmp_path / "point2").exists()
    assert not list((tmp_path / "runs").rglob("*.ipynb"))


def test_the_samples_timings_name_every_chapter_after_those_that_it_needs():
    timings = schedule.sample_timings()
    assert sorted(timings) == [path.stem for path in notebooks.chapters()]
    for place, timing in enumerate(timings.values()):
        assert set(timing.after) <= set(list(timings)[:place])


@pytest.mark.parametrize(
    "given, expected",
    [({}, 2), ({"profile": "book"}, 1), ({"profile": "paper"}, 1), ({"seed": "1"}, 1)],
)
def test_only_the_plain_sample_runs_side_by_side(given, expected, tmp_path, monkeypatch):
    monkeypatch.setattr(execution, "count_lanes", lambda _: 2)
    tasks = execution.plan_run([], {"profile": "sample"} | given, tmp_path)
    assert execution._schedule(tasks).lanes == expected


@pytest.mark.parametrize(
    "threads, gigabytes, device, expected",
    [
        ("", 64, "cpu", 4),
        ("2", 64, "cpu", 2),
        ("", 9, "cpu", 2),
        ("", 3, "cpu", 1),
        ("", 64, "cuda", 1),
    ],
)
def test_lanes_fit_the_machine(threads, gigabytes, device, expected, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", threads)
    monkeypatch.setattr(lanes, "cpu_count", lambda: 16)
    monkeypatch.setattr(schedule, "_free_memory", lambda: gigabytes * 2**30)
    monkeypatch.setattr(schedule, "pick_device", lambda _: device)
    assert schedule.count_lanes(16) == expected


def test_the_time_left_follows_the_pace_so_far(monkeypatch):
    clock = [0]
    monkeypatch.setattr(schedule.time, "monotonic", lambda: clock[0])
    run = Schedule(["a", "b"], {"b": Timing(seconds=240), "a": Timing(seconds=60)}, lanes=1)
    assert run.start() == ["a"]
    assert run.describe() == "a ... 0 of 2 done, about 5 min left"
    clock[0] = 120
    run.finish("a")
    run.start()
    clock[0] = 180
    assert run.describe() == "b ... 1 of 2 done, about 7 min left"
