"""`isolingua align`: print the word links of parallel text."""

import argparse
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

from isolingua.cli.options import (
    Commands,
    add_corpus_options,
    add_encoder_options,
    add_force,
    read_corpus,
    user_path,
)
from isolingua.errors import InputError
from isolingua.guard import Guard

if TYPE_CHECKING:
    from isolingua.text.corpus import Corpus
    from isolingua.text.links import Links

OPENING_PAIRS = 1000  # enough to tell raw text from segmented
ICU_FLAGS = "--tokenizer icu --words"


def add_align(commands: Commands) -> None:
    align = commands.add_parser("align", help="print word links, a line a sentence pair")
    add_corpus_options(align)
    align.add_argument("--method", help="hmm (the default), fast_align or neural")
    align.add_argument(
        "--symmetrize",
        help="posterior (the default), forward (fast_align's default), reverse, intersect, union "
        "or grow-diag-final-and",
    )
    align.add_argument("--threshold", type=float, help="keep the links that score above this")
    align.add_argument("--tokenizer", help="spaces (the default), words, or icu for raw text")
    align.add_argument("--words", action="store_true", help="print each pair's words too, as TSV")
    stored = align.add_mutually_exclusive_group()
    stored.add_argument(
        "--save", type=user_path, metavar="FILE", help="also store the trained aligner"
    )
    stored.add_argument("--load", metavar="FILE", help="use a stored aligner, and train none")
    add_force(align)
    add_encoder_options(align)
    align.set_defaults(command=_align)


def _refuse_raw_text(corpus: "Corpus", tokenizer: str) -> None:
    """Refuse text that needs segmenting: a reader would take its links for those of `spaces`."""
    from isolingua.text.words import needs_segmenting, tokenize

    for side, lines in (("source", corpus.source), ("target", corpus.target)):
        if needs_segmenting(tokenize(lines[:OPENING_PAIRS], tokenizer)):
            raise InputError(
                f"the {side} text has no spaces between its words; train with {ICU_FLAGS}, to "
                "segment it and print the words that the links count, or segment it first"
            )


def _find_links(corpus: "Corpus", arguments: argparse.Namespace) -> "Links":
    """Align the corpus, with a stored aligner or a new one."""
    from isolingua.alignment.aligner import align, train_aligner
    from isolingua.alignment.registry import DEFAULT_METHOD
    from isolingua.alignment.trained import load_aligner

    encoder = {"model": arguments.model, "device": arguments.device}
    training = {
        "method": arguments.method or DEFAULT_METHOD,
        "tokenizer": arguments.tokenizer or "spaces",
        "layers": arguments.layers,
        **encoder,
    }
    aligner = None
    if arguments.load:
        if arguments.method or arguments.tokenizer or arguments.layers:
            raise InputError("a saved aligner has its own --method, --tokenizer and --layers")
        aligner = load_aligner(arguments.load, **encoder)
    if arguments.tokenizer is None:
        _refuse_raw_text(corpus, aligner.tokenizer if aligner else "spaces")
    if arguments.save:
        aligner = train_aligner(corpus, **training)
        aligner.save(arguments.save)

    symmetrize = arguments.symmetrize
    method = aligner.method if aligner else training["method"]
    if method == "fast_align" and symmetrize is None and arguments.threshold is None:
        symmetrize = "forward"  # as the original program does
    if aligner:
        return aligner.align(corpus, symmetrize, threshold=arguments.threshold)
    return align(corpus, symmetrize, threshold=arguments.threshold, **training)


def _lines_with_words(corpus: "Corpus", links: "Links") -> Iterator[str]:
    """Yield the source words, the target words and the links of each pair, as TSV."""
    from isolingua.alignment.bitext import tokenize_sides

    source, target = tokenize_sides(corpus, links.tokenizer, links.languages)
    for number, line in enumerate(links.lines()):
        yield "\t".join([" ".join(source[number]), " ".join(target[number]), line])


def _align(arguments: argparse.Namespace) -> int:
    inputs = [arguments.file, arguments.target_file, arguments.load, arguments.model]
    outputs = [arguments.save] if arguments.save else []
    with Guard(inputs, arguments.force).watching(outputs):
        corpus = read_corpus(arguments, keep_markup=True)
        try:
            links = _find_links(corpus, arguments)
        except InputError as error:
            raise InputError(str(error).replace('tokenizer="icu"', ICU_FLAGS)) from None
    lines = _lines_with_words(corpus, links) if arguments.words else links.lines()
    sys.stdout.writelines(f"{line}\n" for line in lines)
    sys.stdout.flush()
    tensions = [f"{name} tension {value:.4f}" for name, value in links.tensions.items()]
    print(corpus, *tensions, sep="; ", file=sys.stderr)
    return 0
