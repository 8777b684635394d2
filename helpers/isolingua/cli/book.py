"""The subcommands that run and build the book: `run`, `build`, `fill` and `sweep`."""

import argparse
import math
import sys
from collections.abc import Hashable
from pathlib import Path
from typing import Any

from isolingua.cli.options import Commands, add_force, user_path
from isolingua.extras import require_extra
from isolingua.guard import Guard


def _assignment(text: str) -> tuple[str, str]:
    """Split the NAME=VALUE of `-p`."""
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not NAME=VALUE")
    return name, value


def _add_timeout(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--timeout", type=float, metavar="SECONDS", help="fail at a cell that takes longer"
    )


def add_run(commands: Commands) -> None:
    run = commands.add_parser("run", help="execute chapters and build their site")
    run.add_argument("chapter", nargs="*", help="a number, a name or a notebook (default: all)")
    run.add_argument(
        "--profile", default="sample", help="sample, book, paper, paper-un or a YAML file"
    )
    run.add_argument(
        "-p",
        "--parameter",
        action="extend",
        nargs="+",
        default=[],
        type=_assignment,
        metavar="NAME=VALUE",
        help="set a parameter in each chapter that has it",
    )
    run.add_argument("--out", type=user_path, help="the folder to write (default: runs/PROFILE)")
    run.add_argument("--scheduler", metavar="ADDRESS", help="encode on this Dask cluster")
    run.add_argument("--no-build", action="store_true", help="do not build the site")
    run.add_argument("--publish", action="store_true", help="also store the outputs in notebooks/")
    _add_timeout(run)
    add_force(run)
    run.set_defaults(command=_run)


def _format_interval(result: dict[Hashable, Any]) -> str:
    """Format a headline result's interval, if it has one, and its number of items."""
    count = f"n = {result['n']:,}"
    low = result.get("low")
    if low is None or math.isnan(low):
        return count
    return f"{low:.3g} to {result['high']:.3g}; {count}"


def _run(arguments: argparse.Namespace) -> int:
    require_extra("book")
    from isolingua.runner.execution import plan_run, run_tasks
    from isolingua.runner.site import build, check_site

    given = {"profile": arguments.profile, **dict(arguments.parameter)}
    if arguments.scheduler:
        given["scheduler"] = arguments.scheduler
    out = arguments.out or Path("runs") / Path(given["profile"]).stem
    tasks = plan_run(arguments.chapter, given, out)
    force = arguments.force or all(task.settings.force for task in tasks)
    guard = Guard([name for task in tasks for name in task.inputs], force)
    if not arguments.no_build:
        check_site(out, guard)
    results = run_tasks(tasks, out, guard, arguments.publish, arguments.timeout)

    just_run = {task.path.stem for task in tasks}
    for row in results.to_dict("records"):
        if isinstance(row.get("headline"), str) and row["chapter"] in just_run:
            interval = _format_interval(row)
            print(f"{row['chapter']:20} {row['headline']}: {row['value']:.3g} ({interval})")
    print(f"results: {out / 'results.csv'}")
    named = tasks if arguments.chapter else []
    for task in named:
        if task.writes_files:
            print(f"files: {task.part(out, guard).files}")
    if not arguments.no_build:
        front_page = build(out, guard)
        print(f"site: {front_page}")
        for task in named:
            print(f"page: {front_page.parent / 'notebooks' / task.path.stem}.html")
    return 0


def add_build(commands: Commands) -> None:
    build = commands.add_parser("build", help="build the site from stored outputs")
    build.add_argument("dir", nargs="?", type=user_path, help="a run (default: the published book)")
    add_force(build)
    build.set_defaults(command=_build)


def _build(arguments: argparse.Namespace) -> int:
    require_extra("book")
    from isolingua.runner.site import build

    front_page = build(arguments.dir, Guard(force=arguments.force))
    print(f"site: {front_page}")
    return 0


def add_fill(commands: Commands) -> None:
    fill = commands.add_parser("fill", help="write a saved notebook's numbers into its text")
    fill.add_argument("chapter", nargs="*", help="a number, a name or a notebook (default: all)")
    fill.set_defaults(command=_fill)


def _fill(arguments: argparse.Namespace) -> int:
    require_extra("book")
    from isolingua.runner.notebooks import chapters, find_chapter
    from isolingua.runner.prose import fill_file

    for path in [find_chapter(name) for name in arguments.chapter] or chapters():
        fill_file(path)
        print(f"filled: {path}")
    return 0


def add_sweep(commands: Commands) -> None:
    sweep = commands.add_parser("sweep", help="run a chapter over a grid of parameters")
    sweep.add_argument("grid", help="a YAML file, or the name of a grid that comes with the book")
    sweep.add_argument("--out", type=user_path, help="the folder to write (default: runs/GRID)")
    sweep.add_argument("--profile", help="use this profile in place of the grid's")
    sweep.add_argument("--jobs", type=int, default=1, help="points to run at once (default: 1)")
    sweep.add_argument("--scheduler", metavar="ADDRESS", help="run the points on this Dask cluster")
    _add_timeout(sweep)
    add_force(sweep)
    sweep.set_defaults(command=_sweep)


def _sweep(arguments: argparse.Namespace) -> int:
    require_extra("book")
    from isolingua.runner import effects
    from isolingua.runner.sweeps import sweep

    out = arguments.out or Path("runs") / Path(arguments.grid).stem
    table = sweep(
        arguments.grid,
        out,
        profile=arguments.profile,
        jobs=arguments.jobs,
        scheduler=arguments.scheduler,
        timeout=arguments.timeout,
        force=arguments.force,
    )
    failed = table[table["status"] == "failed"]
    for row in failed.itertuples():
        print(f"point {row.point} failed: {row.error}", file=sys.stderr)
    scores = effects.point_scores(table)
    if len(scores) and effects.varied_parameters(table):
        lowest, highest = scores["value"].agg(["min", "max"])
        print(f"{effects.result_name(scores)}: from {lowest:.3g} to {highest:.3g}")
        print(effects.parameter_effects(scores).to_string(float_format="{:.3g}".format))
        print(f"figure: {out / effects.FIGURE}")
    print(f"{table['point'].nunique()} points, {len(failed)} failed: {out / 'results.csv'}")
    return 1 if len(failed) else 0
