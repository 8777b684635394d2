"""`isolingua sentences`: pair the sentences of two documents."""

import argparse
import sys
from typing import TYPE_CHECKING

from isolingua.cli.options import Commands, add_force, add_two_file_options, encodings

if TYPE_CHECKING:
    from isolingua.alignment.sentences.aligner import SentenceAlignment


def add_sentences(commands: Commands) -> None:
    sentences = commands.add_parser("sentences", help="pair the sentences of two documents")
    sentences.add_argument("file", help="running text, or a folder of such files")
    sentences.add_argument("target_file", help="its translation")
    sentences.add_argument(
        "--out",
        action="append",
        required=True,
        metavar="FILE",
        help="a .tsv, .csv or .tmx file; give it again for another",
    )
    add_two_file_options(sentences)
    sentences.add_argument("--method", default="words", help="words (the default) or neural")
    sentences.add_argument("--min-score", type=float, default=0, help="of a group, from 0 to 1")
    sentences.add_argument(
        "--split",
        action=argparse.BooleanOptionalAction,
        help="whether to split lines into sentences (default: unless most are one already)",
    )
    sentences.add_argument("--model", help="for neural: a multilingual encoder's name or folder")
    sentences.add_argument("--device", default="auto", help="for neural: auto, or a torch device")
    add_force(sentences)
    sentences.set_defaults(command=_sentences)


def align_documents(
    arguments: argparse.Namespace, split: bool | None = None
) -> "SentenceAlignment":
    """Align a command's two files, with the encoder if its method is `neural`."""
    from isolingua.alignment.sentences.aligner import align_sentences

    found = align_sentences(
        arguments.file,
        arguments.target_file,
        languages=arguments.languages,
        method="words" if arguments.method in ("hmm", "fast_align") else arguments.method,
        split=split,
        encoding=encodings(arguments),
        model=arguments.model,
        device=arguments.device,
    )
    print(found, file=sys.stderr)
    return found


def _sentences(arguments: argparse.Namespace) -> int:
    from isolingua.guard import Guard
    from isolingua.io.pair_files import check_pair_file

    paths = [check_pair_file(path) for path in arguments.out]
    inputs = [arguments.file, arguments.target_file, arguments.model]
    with Guard(inputs, arguments.force).watching(paths):
        found = align_documents(arguments, arguments.split)
        for path in paths:
            found.save(path, arguments.min_score)
    return 0
