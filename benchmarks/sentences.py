"""Sentence alignment at two sizes: distinct English–German pairs, with joins and a lost section."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

from lexicon_data import write_distinct_pairs
from measuring import isolated, report

SIZES = (10_000, 100_000)
JOIN_EVERY = 20
LOST_SHARE = 0.02


def align(folder: Path) -> tuple[float, float, int]:
    """Return the processor seconds, the share of the true pairs found, and the fewer sentences."""
    import isolingua as il

    english, german = ((folder / f"text.{code}").read_text("utf-8") for code in ("en", "de"))
    source = english.split("\n")[:-1]
    lost = range(len(source) // 3, len(source) // 3 + int(LOST_SHARE * len(source)))
    target: list[str] = []
    true: list[tuple[tuple[int, ...], tuple[int, ...]]] = []
    for number, line in enumerate(german.split("\n")[:-1]):
        if number in lost:
            continue
        if number % JOIN_EVERY == 1 and number - 1 not in lost:
            target[-1] += f" {line}"
            true[-1] = ((number - 1, number), true[-1][1])
        else:
            true.append(((number,), (len(target),)))
            target.append(line)

    il.align_sentences(source[:20], source[:20])  # keeps compilation out of the time
    start = time.process_time()
    found = il.align_sentences(source, target)
    seconds = time.process_time() - start
    return seconds, len(set(true) & set(found.groups)) / len(true), len(target)


def main() -> None:
    for size in SIZES:
        with TemporaryDirectory() as name:
            isolated(write_distinct_pairs, Path(name), round(1.08 * size))
            (seconds, share, count), megabytes = isolated(align, Path(name))
        report(f"{count:,} sentences a side, or more", seconds, megabytes, f"{share:.1%} found")


if __name__ == "__main__":
    main()
