"""`isolingua align`: print the word links of parallel text."""

import argparse
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

from isolingua.cli.options import Commands, add_corpus_options, add_encoder_options, read_corpus
from isolingua.errors import InputError

if TYPE_CHECKING:
    from isolingua.text.corpus import Corpus
    from isolingua.text.links import Links


def add_align(commands: Commands) -> None:
    align = commands.add_parser("align", help="print word links, a line a sentence pair")
    add_corpus_options(align)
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
    add_encoder_options(align)
    align.set_defaults(command=_align)


def _find_links(corpus: "Corpus", arguments: argparse.Namespace) -> "Links":
    """Align the corpus, with a stored aligner or a new one."""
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


def _lines_with_words(corpus: "Corpus", links: "Links") -> Iterator[str]:
    """Yield the source words, the target words and the links of each pair, as TSV."""
    from isolingua.text.words import tokenize

    source = tokenize(corpus.source, links.tokenizer, links.languages[0])
    target = tokenize(corpus.target, links.tokenizer, links.languages[1])
    for number, line in enumerate(links.lines()):
        yield "\t".join([" ".join(source[number]), " ".join(target[number]), line])


def _align(arguments: argparse.Namespace) -> int:
    corpus = read_corpus(arguments, keep_markup=True)
    links = _find_links(corpus, arguments)
    lines = _lines_with_words(corpus, links) if arguments.words else links.lines()
    sys.stdout.writelines(f"{line}\n" for line in lines)
    sys.stdout.flush()
    tensions = [f"{name} tension {value:.4f}" for name, value in links.tensions.items()]
    print(corpus, *tensions, sep="; ", file=sys.stderr)
    return 0
