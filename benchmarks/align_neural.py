"""The neural aligner's pairs a second, beside SimAlign's, each with its model loaded.

The text is XL-WA's Dutch `test` and `train`. Our time includes all that is learned from it.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from align import add_peers_option
from align_quality import find_simalign, simalign_command, with_train, write_pairs
from align_simalign import METHODS
from measuring import isolated, report, timed, whole_process

import isolingua as il
from isolingua.datasets.gold_links import load_gold_links
from isolingua.text.corpus import Corpus


def time_ours(corpus: Corpus) -> float:
    warm_up = Corpus(corpus.source[:60], corpus.target[:60])
    il.align(warm_up, method="neural", tokenizer="spaces", device="cpu")
    _, seconds = timed(il.align, corpus, method="neural", tokenizer="spaces", device="cpu")
    return seconds


def time_simalign(python: str, corpus: Corpus, method: str) -> tuple[float, float]:
    with TemporaryDirectory() as scratch:
        path = Path(scratch) / "pairs.txt"
        output = path.with_suffix(".seconds")
        write_pairs(corpus, path)
        _, megabytes = whole_process(simalign_command(python, path, [method]), output)
        return float(output.read_text(encoding="utf-8")), megabytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--simalign-method", choices=METHODS, default="itermax")
    add_peers_option(parser)
    arguments = parser.parse_args()
    pairs, _ = load_gold_links("xl-wa", "test", "nl")
    corpus = with_train(pairs, "nl")

    our_seconds, megabytes = isolated(time_ours, corpus)
    note = f"{len(corpus) / our_seconds:.0f} pairs a second"
    report("isolingua, neural", our_seconds, megabytes, note)
    python = find_simalign(arguments.peers)
    if python is not None:
        seconds, megabytes = time_simalign(python, corpus, arguments.simalign_method)
        rate = len(corpus) / seconds
        note = f"{rate:.0f} pairs a second; {seconds / our_seconds:.1f} times our time"
        report(f"SimAlign, {arguments.simalign_method}", seconds, megabytes, note)


if __name__ == "__main__":
    main()
