"""`isolingua lexicon`: write the lexicon of parallel text."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from isolingua.cli.options import (
    Commands,
    add_corpus_options,
    add_encoder_options,
    add_force,
    read_corpus,
)
from isolingua.cli.sentences import align_documents
from isolingua.errors import InputError

if TYPE_CHECKING:
    from isolingua.lexicon.glossary import Lexicon

DEFAULT_TOP = 3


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
    lexicon.add_argument(
        "--documents", action="store_true", help="the two files are running text, not aligned yet"
    )
    lexicon.add_argument("--method", default="hmm", help="hmm (the default), neural or fast_align")
    lexicon.add_argument("--links", metavar="FILE", help="use these links, and no aligner")
    lexicon.add_argument("--top", type=int, help=f"translations a word (default: {DEFAULT_TOP})")
    lexicon.add_argument("--min-confidence", type=float, default=0, help="from 0 to 1")
    lexicon.add_argument("--min-count", type=int, default=1, help="occurrences of a word")
    lexicon.add_argument("--base-forms", action="store_true", help="group entries by base form")
    lexicon.add_argument("--no-function-words", dest="function_words", action="store_false")
    lexicon.add_argument("--no-numbers", dest="numbers", action="store_false")
    add_encoder_options(lexicon)
    add_force(lexicon)
    lexicon.set_defaults(command=_lexicon)


def _build(arguments: argparse.Namespace, paths: list[Path]) -> "Lexicon":
    """Read the corpus and build its lexicon."""
    from isolingua.io.links import read_links
    from isolingua.lexicon.building import build_lexicon
    from isolingua.lexicon.export import check_languages

    if arguments.documents:
        corpus = align_documents(arguments).corpus.without_markup()
    else:
        corpus = read_corpus(arguments, keep_markup=False)
    check_languages(paths, corpus.languages or (None, None))
    lexicon = build_lexicon(
        corpus,
        method=arguments.method,
        links=read_links(arguments.links, corpus) if arguments.links else None,
        top=DEFAULT_TOP if arguments.top is None else arguments.top,
        model=arguments.model,
        layers=arguments.layers,
        device=arguments.device,
    )
    print(corpus, file=sys.stderr)
    return lexicon


def _build_or_load(arguments: argparse.Namespace, paths: list[Path]) -> "Lexicon":
    """Read an exported lexicon as it stands, or else build one from a corpus."""
    from isolingua.lexicon.export import check_languages
    from isolingua.lexicon.loading import is_exported_lexicon, load_lexicon

    names_a_corpus = arguments.target_file or arguments.columns
    if names_a_corpus or not is_exported_lexicon(arguments.file, arguments.encoding):
        return _build(arguments, paths)
    if arguments.links or arguments.model or arguments.method != "hmm":
        raise InputError(
            f"{arguments.file}: is a lexicon, and is not aligned again; leave out --method, "
            "--model and --links"
        )
    lexicon = load_lexicon(arguments.file, arguments.languages, encoding=arguments.encoding)
    check_languages(paths, lexicon.languages)
    return lexicon


def _merge_and_filter(lexicon: "Lexicon", arguments: argparse.Namespace) -> "Lexicon":
    """Merge first, so that the filters judge an entry by the links of all its forms."""
    if arguments.base_forms:
        lexicon = lexicon.by_base_form()
    filtered = lexicon.filter(
        min_confidence=arguments.min_confidence,
        min_count=arguments.min_count,
        function_words=arguments.function_words,
        numbers=arguments.numbers,
        top=arguments.top,
    )
    return filtered if len(filtered) < len(lexicon) else lexicon  # a reviewer's ranks stay


def _lexicon(arguments: argparse.Namespace) -> int:
    from isolingua.guard import Guard
    from isolingua.lexicon.export import check_path

    paths = [check_path(path) for path in arguments.out]
    if not 0 <= arguments.min_confidence <= 1:
        raise InputError(f"--min-confidence must be from 0 to 1, not {arguments.min_confidence}")
    if arguments.documents and (not arguments.target_file or arguments.links or arguments.columns):
        raise InputError("--documents takes two files or folders, and no --links or --columns")
    inputs = [arguments.file, arguments.target_file, arguments.links, arguments.model]
    with Guard(inputs, arguments.force).watching(paths):
        lexicon = _merge_and_filter(_build_or_load(arguments, paths), arguments)
        for path in paths:
            lexicon.save(path)
    print(lexicon, file=sys.stderr)
    return 0
