"""SimAlign with multilingual BERT on a file of `a ||| b` lines, run in the peers' environment.

For each method it writes FILE.METHOD with the links. It prints the seconds that aligning took.
"""

import argparse
import time
from pathlib import Path

METHODS = {"inter": "a", "itermax": "i", "mwmf": "m"}  # SimAlign's names and its letters for them


def main() -> None:
    from simalign import SentenceAligner

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("methods", nargs="+", choices=METHODS)
    arguments = parser.parse_args()
    with arguments.file.open(encoding="utf-8") as file:
        pairs = [[side.split() for side in line.split("|||")] for line in file]
    aligner = SentenceAligner(
        model="google-bert/bert-base-multilingual-cased",
        token_type="bpe",
        matching_methods="".join(METHODS[method] for method in arguments.methods),
    )
    aligner.get_word_aligns(*pairs[0])

    start = time.perf_counter()
    found = [aligner.get_word_aligns(source, target) for source, target in pairs]
    print(time.perf_counter() - start)
    for method in arguments.methods:
        lines = [" ".join(f"{i}-{j}" for i, j in links[method]) + "\n" for links in found]
        arguments.file.with_suffix(f".{method}").write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
