"""The `isolingua` command. Each subcommand imports what it needs, so that --help is instant."""

import argparse
import errno
import io
import os
import sys
import warnings
from collections.abc import Sequence
from tempfile import gettempdir

from isolingua import __version__
from isolingua.cli.align import add_align
from isolingua.cli.book import add_build, add_fill, add_run, add_sweep
from isolingua.cli.lexicon import add_lexicon
from isolingua.cli.project import add_project
from isolingua.cli.score import add_score
from isolingua.cli.sentences import add_sentences
from isolingua.errors import OUT_OF_MEMORY, InputError, is_out_of_memory


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="isolingua", description="Compare two languages fairly.")
    top.add_argument("--version", action="version", version=f"isolingua {__version__}")
    commands = top.add_subparsers(required=True, metavar="COMMAND")
    add_run(commands)
    add_build(commands)
    add_fill(commands)
    add_sweep(commands)
    add_sentences(commands)
    add_align(commands)
    add_lexicon(commands)
    add_project(commands)
    add_score(commands)
    return top


def _print_warning(message: Warning | str, *_: object, **__: object) -> None:
    print(f"warning: {message}", file=sys.stderr)


def _lacks_memory(error: BaseException | None) -> bool:
    """Return whether an error, or one that led to it, is a lack of memory."""
    if error is None:
        return False
    return is_out_of_memory(type(error).__name__, str(error)) or _lacks_memory(error.__context__)


def _describe(error: Exception) -> str | None:
    """Say in one line what failed and why, or what to do. Return None for a bug of ours."""
    if _lacks_memory(error):
        return OUT_OF_MEMORY
    if not isinstance(error, OSError):
        return str(error) if isinstance(error, InputError) else None
    if error.filename:
        return f"{error.filename}: {error.strerror}"
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return f"{error.strerror}; free some space where the output goes, and in {gettempdir()}"
    return str(error)


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command line, and return its exit code."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    arguments = parser().parse_args(argv)
    with warnings.catch_warnings():
        warnings.showwarning = _print_warning
        try:
            return arguments.command(arguments)
        except BrokenPipeError:  # the reader, such as `head`, has all that it wants
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 0
        except Exception as error:
            cause = _describe(error)
            if cause is None:
                raise
            print(f"isolingua: {cause}", file=sys.stderr)
            return 1
        except KeyboardInterrupt:
            print("isolingua: interrupted; finished work is kept", file=sys.stderr)
            return 130
