"""`isolingua align` as a whole process, beside the original fast_align and eflomal."""

import argparse
import shutil
import sys
from collections import Counter
from pathlib import Path
from string import ascii_lowercase
from tempfile import TemporaryDirectory

from book_pair import BookPair
from measuring import isolated, report, whole_process

ISOLINGUA: list[str | Path] = [Path(sys.executable).with_name("isolingua"), "align"]
PARTS = ("fast_align", "hmm", "scale")
COPIES = 10
RARE = 2  # a word with at most this count is a new word in each copy


def add_peers_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--peers",
        type=Path,
        metavar="FOLDER",
        default=Path(sys.prefix),
        help="the Python environment that has eflomal and simalign (default: this one)",
    )


def find_peer(environment: Path, program: str) -> str | None:
    found = shutil.which(program, path=environment.expanduser() / "bin")
    if found is None:
        print(f"{program} is not in {environment}, so it is left out")
    return found


def write_german(path: Path) -> None:
    """Split into words and in lower case, as the peers need it."""
    from isolingua.text.words import split_words

    corpus = BookPair().corpus
    with path.open("w", encoding="utf-8") as file:
        for source, target in zip(corpus.source, corpus.target, strict=True):
            words = [*split_words(source), "|||", *split_words(target)]
            print(" ".join(words).lower(), file=file)


def write_copies(german: Path, path: Path) -> str:
    """Each copy shifts the letters of the rare words, so the words and their stems both grow."""
    with german.open(encoding="utf-8") as file:
        lines = [line.split() for line in file]
    counts = Counter(word for line in lines for word in line)
    vocabulary: set[str] = set()
    with path.open("w", encoding="utf-8") as file:
        for copy in range(COPIES):
            shift = str.maketrans(ascii_lowercase, ascii_lowercase[copy:] + ascii_lowercase[:copy])
            for line in lines:
                words = [word.translate(shift) if counts[word] <= RARE else word for word in line]
                vocabulary.update(words)
                print(" ".join(words), file=file)
    return f"{len(vocabulary) / len(counts):.1f} times the words"


def link_f1(german: Path, first: Path, second: Path) -> float:
    import isolingua as il

    corpus = il.read_parallel(german)
    return 1 - il.alignment_error(il.read_links(first, corpus), il.read_links(second, corpus)).aer


def time_fast_align(german: Path, original: str | None) -> None:
    """One direction. Our first run may have to compile, and the best of three does not count it."""
    our_links = german.with_suffix(".ours")
    command = [*ISOLINGUA, german, "--method", "fast_align"]
    our_seconds, megabytes = whole_process(command, our_links, runs=3)
    report("isolingua, fast_align", our_seconds, megabytes)
    if original is None:
        return
    links = german.with_suffix(".original")
    seconds, megabytes = whole_process([original, "-d", "-o", "-v", "-i", german], links, runs=3)
    agreement, _ = isolated(link_f1, german, our_links, links)
    note = f"{seconds / our_seconds:.1f} times our time; link F1 with ours {agreement:.4f}"
    report("fast_align", seconds, megabytes, note)


def time_hmm(corpus: Path, runs: int) -> tuple[float, float]:
    return whole_process([*ISOLINGUA, corpus, "--method", "hmm"], corpus.with_suffix(".hmm"), runs)


def time_eflomal(german: Path, eflomal: str, our_seconds: float) -> None:
    outputs = ["-f", german.with_suffix(".forward"), "-r", german.with_suffix(".reverse")]
    command = [eflomal, "-i", str(german), *map(str, outputs)]
    seconds, megabytes = whole_process(command, german.with_suffix(".log"))
    note = f"{seconds / our_seconds:.1f} times our time"
    report("eflomal, both directions", seconds, megabytes, note)


def time_scale(german: Path, seconds_for_one: float) -> None:
    copies = german.with_name("copies.txt")
    growth, _ = isolated(write_copies, german, copies)
    seconds, megabytes = time_hmm(copies, runs=1)
    note = f"{seconds / seconds_for_one:.1f} times the time, {growth}"
    report(f"isolingua, hmm, {COPIES} times the pairs", seconds, megabytes, note)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fast-align", metavar="PATH", help="the original program")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    add_peers_option(parser)
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        german = Path(scratch) / "german.txt"
        isolated(write_german, german)
        if "fast_align" in arguments.only:
            time_fast_align(german, arguments.fast_align)
        if "hmm" not in arguments.only and "scale" not in arguments.only:
            return
        seconds, megabytes = time_hmm(german, runs=3)
        report("isolingua, hmm", seconds, megabytes)
        eflomal = find_peer(arguments.peers, "eflomal-align")
        if eflomal and "hmm" in arguments.only:
            time_eflomal(german, eflomal, seconds)
        if "scale" in arguments.only:
            time_scale(german, seconds)


if __name__ == "__main__":
    main()
