"""The options that several subcommands share."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from isolingua.text.corpus import Corpus

Commands = argparse._SubParsersAction


def user_path(text: str) -> Path:
    """Expand a leading ~, which a shell leaves as it is in `--out=~/runs`."""
    return Path(text).expanduser()


def _column(text: str) -> int | str:
    """Read a column as its number or else as its name."""
    return int(text) if text.isdecimal() else text


def add_corpus_options(command: argparse.ArgumentParser) -> None:
    command.add_argument("file", help="`source ||| target` lines, a table, TMX, an archive, ...")
    command.add_argument("target_file", nargs="?", help="the target side, if FILE is the source")
    command.add_argument(
        "--columns", nargs=2, type=_column, help="a table's two columns: names, or numbers from 0"
    )
    command.add_argument(
        "--header", action=argparse.BooleanOptionalAction, help="whether row 1 holds names"
    )
    add_two_file_options(command)


def add_two_file_options(command: argparse.ArgumentParser) -> None:
    command.add_argument("--languages", nargs=2, help="the source's and the target's")
    command.add_argument(
        "--encoding", help="if it is not UTF-8: one name, or one for each file, as in utf-8,cp1251"
    )


def encodings(arguments: argparse.Namespace) -> str | tuple[str, ...] | None:
    """Read --encoding as one name, or as one for each file."""
    encoding = arguments.encoding
    return tuple(encoding.split(",")) if encoding and "," in encoding else encoding


def read_corpus(arguments: argparse.Namespace, keep_markup: bool) -> "Corpus":
    from isolingua.io.corpus import read_parallel

    return read_parallel(
        arguments.file,
        arguments.target_file,
        columns=arguments.columns,
        header=arguments.header,
        languages=arguments.languages,
        encoding=encodings(arguments),
        keep_markup=keep_markup,
    )


def add_encoder_options(command: argparse.ArgumentParser) -> None:
    command.add_argument("--model", help="for neural: a multilingual encoder's name or folder")
    command.add_argument("--layers", nargs="+", type=int, help="for neural: the layers to average")
    command.add_argument("--device", default="auto", help="for neural: auto, or a torch device")


def add_force(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--force", action="store_true", help="replace even files that you have made or changed"
    )
