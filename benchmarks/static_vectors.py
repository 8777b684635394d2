"""Read two .vec files of 200,000 words, map them, evaluate the map, and save it."""

import argparse
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from measuring import isolated, report, timed

import isolingua as il

WIDTH = 300
QUERIES = 1500
NOISE = 2.0  # times the length of a vector
ALIKE_EVERY = 10  # one word in so many is spelt alike on both sides
FALSE_FRIEND_EVERY = 3  # and one in so many of those means something else


def write_planted(folder: Path, words: int) -> None:
    """Write a noisy rotation of random vectors, and test words that are spelt differently."""
    random = np.random.default_rng(0)
    x = random.standard_normal((words, WIDTH), np.float32)
    rotation, _ = np.linalg.qr(random.standard_normal((WIDTH, WIDTH), np.float32))
    y = x @ rotation + NOISE * random.standard_normal(x.shape, np.float32)

    source_words = [f"e{row}" for row in range(words)]
    target_words = [f"f{row}" for row in range(words)]
    alike = np.arange(0, words, ALIKE_EVERY)
    namesakes = alike.copy()
    namesakes[::FALSE_FRIEND_EVERY] = random.permutation(alike[::FALSE_FRIEND_EVERY])
    for row, namesake in zip(alike, namesakes, strict=True):
        target_words[row] = source_words[namesake]
    il.Vectors(source_words, x).save(folder / "source.vec")
    il.Vectors(target_words, y).save(folder / "target.vec")

    test_rows = [row for row in range(words) if row % ALIKE_EVERY][:QUERIES]
    lines = [f"e{row} f{row}\n" for row in test_rows]
    (folder / "test.txt").write_text("".join(lines))


def run(files: list[Path], words: int, out: Path) -> tuple[str, float]:
    """Read, map, evaluate and save. Return a note of the score and the steps, and the seconds."""
    start = time.perf_counter()
    source = il.read_vectors(files[0], limit=words)
    target = il.read_vectors(files[1], limit=words)
    test = il.read_dictionary(files[2])
    reading = time.perf_counter() - start
    mapping, fitting = timed(il.map_vectors, source, target, exclude=test)
    result, evaluating = timed(il.evaluate, mapping, test)
    _, saving = timed(mapping.save, out)
    steps = (
        f"read {reading:.0f} s, map {fitting:.0f} s, evaluate {evaluating:.0f} s, "
        f"save {saving:.0f} s ({out.stat().st_size / 2**20:.0f} MB); "
        f"{time.process_time():.0f} s of processor time"
    )
    return f"{steps}\n{result}", time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=int, default=200_000, help="on each side")
    parser.add_argument(
        "--files",
        type=Path,
        nargs=3,
        metavar=("SOURCE", "TARGET", "TEST"),
        help="real vectors and a test dictionary, in place of a planted rotation",
    )
    options = parser.parse_args()

    with TemporaryDirectory() as name:
        folder = Path(name)
        files = options.files
        if files is None:
            isolated(write_planted, folder, options.words)
            files = [folder / "source.vec", folder / "target.vec", folder / "test.txt"]
        (note, seconds), peak = isolated(run, files, options.words, folder / "mapping.npz")
    report("isolingua", seconds, peak, note)


if __name__ == "__main__":
    main()
