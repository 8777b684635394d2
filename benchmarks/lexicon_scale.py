"""The peak memory and processor time of `isolingua lexicon`, on a given number of distinct pairs.

The pairs are copies of the German corpus. Each copy ends its lines in another number, and respells
some words so that the vocabulary grows. Every phrase then recurs, which is the hard case for terms.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import RSS_UNIT, isolated

THIS_CHECKOUT = Path(__file__).resolve().parents[1]
RUN_COMMAND = "import sys; from isolingua.cli import main; sys.exit(main())"
WARM_UP_PAIRS = 500  # a first run compiles the aligner


def write_pairs(folder: Path, pairs: int, fixed_vocabulary: bool) -> None:
    from lexicon_data import HEAPS_EXPONENT, write_distinct_pairs  # too large for the parent

    write_distinct_pairs(folder, pairs, 0 if fixed_vocabulary else HEAPS_EXPONENT)


def measure(checkout: Path, folder: Path) -> tuple[float, float, str]:
    """Run one checkout's command, and return its CPU seconds, its peak MB and its summary."""
    output = folder / "lexicon.tsv"
    output.unlink(missing_ok=True)
    command: list[str | Path] = [sys.executable, "-c", RUN_COMMAND, "lexicon", "--out", output]
    command += [folder / "text.en", folder / "text.de", "--languages", "en", "de"]
    environment = os.environ | {"PYTHONPATH": str(checkout / "helpers")}
    with (folder / "log").open("wb") as log:
        process = subprocess.Popen(command, env=environment, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
    last_line = (folder / "log").read_text(encoding="utf-8").strip().rpartition("\n")[2]
    if status:
        raise SystemExit(f"{checkout} failed: {last_line}")
    summary = last_line[last_line.index("Lexicon(") :]
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / RSS_UNIT, summary


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", nargs="+", type=int, default=[266_000])
    parser.add_argument("--beside", type=Path, metavar="CHECKOUT", help="measure this one too")
    parser.add_argument("--fixed-vocabulary", action="store_true", help="respell no words")
    arguments = parser.parse_args()
    checkouts = [THIS_CHECKOUT]
    if arguments.beside:
        if not (arguments.beside / "helpers" / "isolingua").is_dir():
            parser.error(f"{arguments.beside} is no checkout of isolingua")
        checkouts.append(arguments.beside.resolve())

    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        isolated(write_pairs, folder, WARM_UP_PAIRS, True)
        for checkout in checkouts:
            measure(checkout, folder)
        for pairs in arguments.pairs:
            isolated(write_pairs, folder, pairs, arguments.fixed_vocabulary)
            for checkout in checkouts:
                seconds, megabytes, summary = measure(checkout, folder)
                print(
                    f"{checkout.name:12} {pairs:9,} pairs {seconds:7.1f} CPU s "
                    f"{megabytes:6,.0f} MB ({megabytes * 1024 / pairs:.1f} KB a pair)  {summary}",
                    flush=True,
                )


if __name__ == "__main__":
    main()
