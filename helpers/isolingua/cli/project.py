"""`isolingua project`: carry the labels of a CoNLL file to its translation."""

import argparse
import sys

from isolingua.cli.options import (
    Commands,
    add_encoder_options,
    add_force,
    add_two_file_options,
    encodings,
    user_path,
)
from isolingua.errors import InputError


def add_project(commands: Commands) -> None:
    project = commands.add_parser("project", help="carry labels from a text to its translation")
    project.add_argument("file", help="labelled text: CoNLL 2002 or 2003, xSID's form, CoNLL-U")
    project.add_argument("target_file", help="its translation: a sentence a line, or CoNLL too")
    project.add_argument(
        "--out", type=user_path, required=True, metavar="FILE", help="a CoNLL file"
    )
    add_two_file_options(project)
    project.add_argument("--column", type=int, help="the labels' column, from 0")
    project.add_argument("--method", default="hmm", help="hmm (the default), neural or fast_align")
    project.add_argument(
        "--more-text", nargs="+", metavar="FILE", help="parallel text to train the aligner on too"
    )
    project.add_argument("--tokenizer", help="for raw text: icu (the default), words or spaces")
    project.add_argument(
        "--min-score", type=float, default=0, help="leave out sentences with a less sure span"
    )
    add_encoder_options(project)
    add_force(project)
    project.set_defaults(command=_project)


def _project(arguments: argparse.Namespace) -> int:
    from isolingua.alignment.labels.projection import project_labels
    from isolingua.guard import Guard
    from isolingua.io.conll import read_labelled
    from isolingua.io.corpus import read_parallel
    from isolingua.io.labelled_pairs import read_translated

    more_files = arguments.more_text or []
    if len(more_files) > 2:
        raise InputError("--more-text takes one file with both sides, or one for each")
    inputs = [arguments.file, arguments.target_file, arguments.model, *more_files]
    with Guard(inputs, arguments.force).watching([arguments.out]):
        encoding = encodings(arguments)
        corpus = read_translated(
            arguments.file, arguments.target_file, arguments.languages, encoding
        )
        source_encoding = encoding[0] if isinstance(encoding, tuple) else encoding
        labelled = read_labelled(arguments.file, column=arguments.column, encoding=source_encoding)
        more_text = None
        if more_files:
            known = [tag for tag in corpus.languages or () if tag]
            languages = known if len(known) == 2 else None
            more_text = read_parallel(*more_files, languages=languages, encoding=encoding)
        projected = project_labels(
            corpus,
            labelled.labels,
            method=arguments.method,
            more_text=more_text,
            tokenizer=arguments.tokenizer,
            model=arguments.model,
            layers=arguments.layers,
            device=arguments.device,
        )
        written = projected.save(arguments.out, arguments.min_score)
    print(f"{projected}; wrote {written:,} sentences", file=sys.stderr)
    return 0
