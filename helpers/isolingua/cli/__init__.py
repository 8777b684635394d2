"""The `isolingua` command. Each subcommand imports what it needs, so that --help is instant."""

import argparse
import os
import sys
import warnings
from collections.abc import Sequence

from isolingua import __version__
from isolingua.cli.align import add_align
from isolingua.cli.book import add_build, add_fill, add_run, add_sweep
from isolingua.cli.lexicon import add_lexicon
from isolingua.errors import InputError


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="isolingua", description="Compare two languages fairly.")
    top.add_argument("--version", action="version", version=f"isolingua {__version__}")
    commands = top.add_subparsers(required=True, metavar="COMMAND")
    add_run(commands)
    add_build(commands)
    add_fill(commands)
    add_sweep(commands)
    add_align(commands)
    add_lexicon(commands)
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
