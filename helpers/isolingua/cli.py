"""The `isolingua` command. Each subcommand imports what it needs, so that --help is instant."""

import argparse
import os
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path

from isolingua import __version__
from isolingua.errors import InputError

Commands = argparse._SubParsersAction


def _assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not NAME=VALUE")
    return name, value


def _folder(text: str) -> Path:
    """A shell leaves the ~ of `--out=~/runs` as it is."""
    return Path(text).expanduser()


def _run(arguments: argparse.Namespace) -> int:
    from isolingua.runner.execution import plan_run, run_tasks
    from isolingua.runner.site import build

    given = {"profile": arguments.profile, **dict(arguments.parameter)}
    if arguments.scheduler:
        given["scheduler"] = arguments.scheduler
    out = arguments.out or Path("runs") / Path(given["profile"]).stem
    tasks = plan_run(arguments.chapter, given, out)
    results = run_tasks(tasks, out, arguments.publish, arguments.timeout)

    for row in results.to_dict("records"):
        if isinstance(row.get("headline"), str):
            print(f"{row['chapter']:20} {row['headline']}: {row['value']:.3g} (n = {row['n']:,})")
    print(f"results: {out / 'results.csv'}")
    named = tasks if arguments.chapter else []
    for task in named:
        if task.writes_files:
            print(f"files: {task.part(out).files}")
    if not arguments.no_build:
        front_page = build(out)
        print(f"site: {front_page}")
        for task in named:
            print(f"page: {front_page.parent / 'notebooks' / task.path.stem}.html")
    return 0


def _build(arguments: argparse.Namespace) -> int:
    from isolingua.runner.site import build

    print(f"site: {build(arguments.dir)}")
    return 0


def _sweep(arguments: argparse.Namespace) -> int:
    from isolingua.runner.sweeps import sweep

    out = arguments.out or Path("runs") / Path(arguments.grid).stem
    table = sweep(
        arguments.grid,
        out,
        profile=arguments.profile,
        jobs=arguments.jobs,
        scheduler=arguments.scheduler,
        timeout=arguments.timeout,
    )
    failed = table[table["status"] == "failed"]
    for row in failed.itertuples():
        print(f"point {row.point} failed: {row.error}", file=sys.stderr)
    print(f"{table['point'].nunique()} points, {len(failed)} failed: {out / 'results.csv'}")
    return 1 if len(failed) else 0


def _align(arguments: argparse.Namespace) -> int:
    from isolingua.alignment.aligner import align
    from isolingua.io.corpus import read_parallel

    columns = arguments.columns and [int(c) if c.isdecimal() else c for c in arguments.columns]
    options = {name: getattr(arguments, name) for name in ("header", "languages", "encoding")}
    corpus = read_parallel(arguments.file, arguments.target_file, columns=columns, **options)
    links = align(corpus, arguments.symmetrize, tokenizer="spaces")
    sys.stdout.writelines(f"{line}\n" for line in links.lines())
    sys.stdout.flush()
    tensions = (f"{name} tension {value:.4f}" for name, value in links.tensions.items())
    print(corpus, *tensions, sep="; ", file=sys.stderr)
    return 0


def _add_timeout(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--timeout", type=float, metavar="SECONDS", help="fail at a cell that takes longer"
    )


def _add_run(commands: Commands) -> None:
    run = commands.add_parser("run", help="execute chapters and build their site")
    run.add_argument("chapter", nargs="*", help="a number, a name or a notebook (default: all)")
    run.add_argument("--profile", default="sample", help="sample, book, paper or a YAML file")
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
    run.add_argument("--out", type=_folder, help="the folder to write (default: runs/PROFILE)")
    run.add_argument("--scheduler", metavar="ADDRESS", help="encode on this Dask cluster")
    run.add_argument("--no-build", action="store_true", help="do not build the site")
    run.add_argument("--publish", action="store_true", help="also store the outputs in notebooks/")
    _add_timeout(run)
    run.set_defaults(command=_run)


def _add_build(commands: Commands) -> None:
    build = commands.add_parser("build", help="build the site from stored outputs")
    build.add_argument("dir", nargs="?", type=_folder, help="a run (default: the published book)")
    build.set_defaults(command=_build)


def _add_sweep(commands: Commands) -> None:
    sweep = commands.add_parser("sweep", help="run a chapter over a grid of parameters")
    sweep.add_argument("grid", help="a YAML file, or the name of a grid that comes with the book")
    sweep.add_argument("--out", type=_folder, help="the folder to write (default: runs/GRID)")
    sweep.add_argument("--profile", help="use this profile in place of the grid's")
    sweep.add_argument("--jobs", type=int, default=1, help="points to run at once (default: 1)")
    sweep.add_argument("--scheduler", metavar="ADDRESS", help="run the points on this Dask cluster")
    _add_timeout(sweep)
    sweep.set_defaults(command=_sweep)


def _add_align(commands: Commands) -> None:
    align = commands.add_parser("align", help="print fast_align's links, a line a sentence pair")
    align.add_argument("file", help="`source ||| target` lines, TSV, CSV, TMX or an OPUS zip")
    align.add_argument("target_file", nargs="?", help="the target side, if FILE is the source")
    align.add_argument(
        "--symmetrize",
        default="forward",
        choices=["forward", "reverse", "intersect", "union", "grow-diag-final-and"],
        help="which links to print (default: forward)",
    )
    align.add_argument("--columns", nargs=2, help="a table's two columns: names, or numbers from 0")
    align.add_argument("--header", action=argparse.BooleanOptionalAction, help="row 1 holds names")
    align.add_argument("--languages", nargs=2, help="the two codes to take from TMX or a zip")
    align.add_argument("--encoding", help="the files' encoding, if it is not UTF-8")
    align.set_defaults(command=_align)


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="isolingua", description="Compare two languages fairly.")
    top.add_argument("--version", action="version", version=f"isolingua {__version__}")
    commands = top.add_subparsers(required=True, metavar="COMMAND")
    _add_run(commands)
    _add_build(commands)
    _add_sweep(commands)
    _add_align(commands)
    return top


def _print_warning(message: Warning | str, *_: object, **__: object) -> None:
    print(f"warning: {message}", file=sys.stderr)


def main(argv: Sequence[str] | None = None) -> int:
    arguments = parser().parse_args(argv)
    with warnings.catch_warnings():
        warnings.showwarning = _print_warning
        try:
            return arguments.command(arguments)
        except BrokenPipeError:  # the reader, such as `head`, has all that it wants
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 0
        except (InputError, OSError) as error:
            print(f"isolingua: {error}", file=sys.stderr)
            return 1
        except KeyboardInterrupt:
            print("isolingua: interrupted; finished work is kept", file=sys.stderr)
            return 130
