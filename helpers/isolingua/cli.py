"""The `isolingua` command. Each subcommand imports what it needs, so that --help is instant."""

import argparse
import math
import os
import sys
import warnings
from collections.abc import Hashable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from isolingua import __version__
from isolingua.errors import InputError

if TYPE_CHECKING:
    from isolingua.text.corpus import Corpus
    from isolingua.text.links import Links

Commands = argparse._SubParsersAction


def _assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not NAME=VALUE")
    return name, value


def _path(text: str) -> Path:
    """A shell leaves the ~ of `--out=~/runs` as it is."""
    return Path(text).expanduser()


def _evidence(result: dict[Hashable, Any]) -> str:
    """A headline's interval, if it has one, and its number of items."""
    count = f"n = {result['n']:,}"
    low = result.get("low")
    if low is None or math.isnan(low):
        return count
    return f"{low:.3g} to {result['high']:.3g}; {count}"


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
            print(f"{row['chapter']:20} {row['headline']}: {row['value']:.3g} ({_evidence(row)})")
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


def _fill(arguments: argparse.Namespace) -> int:
    from isolingua.runner.notebooks import chapters, find_chapter
    from isolingua.runner.prose import fill_file

    for path in [find_chapter(name) for name in arguments.chapter] or chapters():
        fill_file(path)
        print(f"filled: {path}")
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


def _column(text: str) -> int | str:
    return int(text) if text.isdecimal() else text


def _read_corpus(arguments: argparse.Namespace, keep_markup: bool) -> "Corpus":
    from isolingua.io.corpus import read_parallel

    return read_parallel(
        arguments.file,
        arguments.target_file,
        columns=arguments.columns,
        header=arguments.header,
        languages=arguments.languages,
        encoding=arguments.encoding,
        keep_markup=keep_markup,
    )


def _links(corpus: "Corpus", arguments: argparse.Namespace) -> "Links":
    from isolingua.alignment.aligner import align, train_aligner
    from isolingua.alignment.trained import load_aligner

    encoder = {"model": arguments.model, "device": arguments.device}
    training = {
        "method": arguments.method or "fast_align",
        "tokenizer": arguments.tokenizer or "spaces",
        "layers": arguments.layers,
        **encoder,
    }
    if arguments.load:
        if arguments.method or arguments.tokenizer or arguments.layers:
            raise InputError("a saved aligner has its own --method, --tokenizer and --layers")
        aligner = load_aligner(arguments.load, **encoder)
    elif arguments.save:
        aligner = train_aligner(corpus, **training)
        aligner.save(arguments.save)
    else:
        aligner = None

    symmetrize = arguments.symmetrize
    method = aligner.method if aligner else training["method"]
    if method == "fast_align" and symmetrize is None and arguments.threshold is None:
        symmetrize = "forward"  # as the original program does
    if aligner:
        return aligner.align(corpus, symmetrize, threshold=arguments.threshold)
    return align(corpus, symmetrize, threshold=arguments.threshold, **training)


def _with_words(corpus: "Corpus", links: "Links") -> Iterator[str]:
    from isolingua.text.words import tokenize

    source = tokenize(corpus.source, links.tokenizer, links.languages[0])
    target = tokenize(corpus.target, links.tokenizer, links.languages[1])
    for number, line in enumerate(links.lines()):
        yield "\t".join([" ".join(source[number]), " ".join(target[number]), line])


def _align(arguments: argparse.Namespace) -> int:
    corpus = _read_corpus(arguments, keep_markup=True)
    links = _links(corpus, arguments)
    lines = _with_words(corpus, links) if arguments.words else links.lines()
    sys.stdout.writelines(f"{line}\n" for line in lines)
    sys.stdout.flush()
    tensions = [f"{name} tension {value:.4f}" for name, value in links.tensions.items()]
    print(corpus, *tensions, sep="; ", file=sys.stderr)
    return 0


def _lexicon(arguments: argparse.Namespace) -> int:
    from isolingua.io.links import read_links
    from isolingua.lexicon.building import build_lexicon
    from isolingua.lexicon.export import check_path

    paths = [check_path(path) for path in arguments.out]
    inputs = [arguments.file, arguments.target_file, arguments.links]
    for path in paths:
        if any(name and _path(name).resolve() == path.resolve() for name in inputs):
            raise InputError(f"{path}: is an input; choose another name for --out")
    if not 0 <= arguments.min_confidence <= 1:
        raise InputError(f"--min-confidence must be from 0 to 1, not {arguments.min_confidence}")

    corpus = _read_corpus(arguments, keep_markup=False)
    links = None
    if arguments.links:
        links = read_links(arguments.links, corpus, encoding=arguments.encoding)
    lexicon = build_lexicon(
        corpus,
        method=arguments.method,
        links=links,
        top=arguments.top,
        model=arguments.model,
        layers=arguments.layers,
        device=arguments.device,
    )
    lexicon = lexicon.filter(
        min_confidence=arguments.min_confidence,
        min_count=arguments.min_count,
        function_words=arguments.function_words,
        numbers=arguments.numbers,
    )
    if arguments.base_forms:
        lexicon = lexicon.by_base_form()
    for path in paths:
        lexicon.save(path)
    print(corpus, lexicon, sep="; ", file=sys.stderr)
    return 0


def _add_timeout(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--timeout", type=float, metavar="SECONDS", help="fail at a cell that takes longer"
    )


def _add_run(commands: Commands) -> None:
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
    run.add_argument("--out", type=_path, help="the folder to write (default: runs/PROFILE)")
    run.add_argument("--scheduler", metavar="ADDRESS", help="encode on this Dask cluster")
    run.add_argument("--no-build", action="store_true", help="do not build the site")
    run.add_argument("--publish", action="store_true", help="also store the outputs in notebooks/")
    _add_timeout(run)
    run.set_defaults(command=_run)


def _add_build(commands: Commands) -> None:
    build = commands.add_parser("build", help="build the site from stored outputs")
    build.add_argument("dir", nargs="?", type=_path, help="a run (default: the published book)")
    build.set_defaults(command=_build)


def _add_fill(commands: Commands) -> None:
    fill = commands.add_parser("fill", help="write a saved notebook's numbers into its text")
    fill.add_argument("chapter", nargs="*", help="a number, a name or a notebook (default: all)")
    fill.set_defaults(command=_fill)


def _add_sweep(commands: Commands) -> None:
    sweep = commands.add_parser("sweep", help="run a chapter over a grid of parameters")
    sweep.add_argument("grid", help="a YAML file, or the name of a grid that comes with the book")
    sweep.add_argument("--out", type=_path, help="the folder to write (default: runs/GRID)")
    sweep.add_argument("--profile", help="use this profile in place of the grid's")
    sweep.add_argument("--jobs", type=int, default=1, help="points to run at once (default: 1)")
    sweep.add_argument("--scheduler", metavar="ADDRESS", help="run the points on this Dask cluster")
    _add_timeout(sweep)
    sweep.set_defaults(command=_sweep)


def _add_parallel_text(command: argparse.ArgumentParser) -> None:
    command.add_argument("file", help="`source ||| target` lines, a table, TMX, an archive, ...")
    command.add_argument("target_file", nargs="?", help="the target side, if FILE is the source")
    command.add_argument(
        "--columns", nargs=2, type=_column, help="a table's two columns: names, or numbers from 0"
    )
    command.add_argument(
        "--header", action=argparse.BooleanOptionalAction, help="whether row 1 holds names"
    )
    command.add_argument("--languages", nargs=2, help="the source's and the target's")
    command.add_argument("--encoding", help="the files' encoding, if it is not UTF-8")


def _add_encoder(command: argparse.ArgumentParser) -> None:
    command.add_argument("--model", help="for neural: a multilingual encoder's name or folder")
    command.add_argument("--layers", nargs="+", type=int, help="for neural: the layers to average")
    command.add_argument("--device", default="auto", help="for neural: auto, or a torch device")


def _add_align(commands: Commands) -> None:
    align = commands.add_parser("align", help="print word links, a line a sentence pair")
    _add_parallel_text(align)
    align.add_argument("--method", help="fast_align (the default), hmm or neural")
    align.add_argument(
        "--symmetrize",
        help="forward (fast_align's default), reverse, intersect, union, grow-diag-final-and "
        "or posterior (the others' default)",
    )
    align.add_argument("--threshold", type=float, help="keep the links that score above this")
    align.add_argument("--tokenizer", help="spaces (the default), words, or icu for raw text")
    align.add_argument("--words", action="store_true", help="print each pair's words too, as TSV")
    stored = align.add_mutually_exclusive_group()
    stored.add_argument("--save", metavar="FILE", help="also store the trained aligner")
    stored.add_argument("--load", metavar="FILE", help="use a stored aligner, and train none")
    _add_encoder(align)
    align.set_defaults(command=_align)


def _add_lexicon(commands: Commands) -> None:
    lexicon = commands.add_parser("lexicon", help="translate the words and terms of parallel text")
    _add_parallel_text(lexicon)
    lexicon.add_argument(
        "--out",
        action="append",
        required=True,
        metavar="FILE",
        help="a .tsv, .csv, .xlsx, .tbx or .html file; give it again for another",
    )
    lexicon.add_argument("--method", default="hmm", help="hmm (the default), neural or fast_align")
    lexicon.add_argument("--links", metavar="FILE", help="use these links, and no aligner")
    lexicon.add_argument("--top", type=int, default=3, help="translations a word (default: 3)")
    lexicon.add_argument("--min-confidence", type=float, default=0, help="from 0 to 1")
    lexicon.add_argument("--min-count", type=int, default=1, help="occurrences of a word")
    lexicon.add_argument("--base-forms", action="store_true", help="group entries by base form")
    lexicon.add_argument("--no-function-words", dest="function_words", action="store_false")
    lexicon.add_argument("--no-numbers", dest="numbers", action="store_false")
    _add_encoder(lexicon)
    lexicon.set_defaults(command=_lexicon)


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="isolingua", description="Compare two languages fairly.")
    top.add_argument("--version", action="version", version=f"isolingua {__version__}")
    commands = top.add_subparsers(required=True, metavar="COMMAND")
    _add_run(commands)
    _add_build(commands)
    _add_fill(commands)
    _add_sweep(commands)
    _add_align(commands)
    _add_lexicon(commands)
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
