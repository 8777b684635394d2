"""`isolingua lexicon`: write the lexicon of parallel text."""

import argparse
import sys

from isolingua.cli.options import (
    Commands,
    add_corpus_options,
    add_encoder_options,
    read_corpus,
    user_path,
)
from isolingua.errors import InputError


def add_lexicon(commands: Commands) -> None:
    lexicon = commands.add_parser("lexicon", help="translate the words and terms of parallel text")
    add_corpus_options(lexicon)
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
    add_encoder_options(lexicon)
    lexicon.set_defaults(command=_lexicon)


def _lexicon(arguments: argparse.Namespace) -> int:
    from isolingua.io.links import read_links
    from isolingua.lexicon.building import build_lexicon
    from isolingua.lexicon.export import check_path

    paths = [check_path(path) for path in arguments.out]
    inputs = [arguments.file, arguments.target_file, arguments.links]
    for path in paths:
        if any(name and user_path(name).resolve() == path.resolve() for name in inputs):
            raise InputError(f"{path}: is an input; choose another name for --out")
    if not 0 <= arguments.min_confidence <= 1:
        raise InputError(f"--min-confidence must be from 0 to 1, not {arguments.min_confidence}")

    corpus = read_corpus(arguments, keep_markup=False)
    links = None
    if arguments.links:
        links = read_links(arguments.links, corpus)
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
