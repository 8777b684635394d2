"""Full CSLS for 1,500 queries over 200,000 x 200,000 words, beside a plain blocked version."""

import argparse

import numpy as np
from measuring import isolated, report, timed

WORDS = 200_000
WIDTH = 300
QUERIES = 1500
NEIGHBOURS = 10
TOP = 5
BLOCK_ROWS = 250


def random_spaces() -> tuple[np.ndarray, np.ndarray]:
    """Draw unrelated unit vectors. With no clear winners, few candidates can be ruled out."""
    both = np.random.default_rng(0).standard_normal((2, WORDS, WIDTH), np.float32)
    squared_lengths = np.einsum("swd,swd->sw", both, both)  # with no copy to raise the peak memory
    both /= np.sqrt(squared_lengths)[..., None]
    return both[0], both[1]


def time_index() -> tuple[np.ndarray, float]:
    """Return the rows of each query's best targets by `Index`, and the seconds."""
    from isolingua import Index

    x, y = random_spaces()
    labels = [str(row) for row in range(WORDS)]
    index, indexing = timed(Index, labels, y, sources=x, k=NEIGHBOURS)
    (words, _), searching = timed(index.search, x[:QUERIES], TOP)
    return words.astype(int), indexing + searching


def plain_hubness(x: np.ndarray, y: np.ndarray, block_starts: range) -> np.ndarray:
    hubness = np.zeros(WORDS, np.float32)
    for start in block_starts:
        block = slice(start, start + BLOCK_ROWS)
        similarities = y[block] @ x.T
        similarities.partition(-NEIGHBOURS)
        hubness[block] = similarities[:, -NEIGHBOURS:].mean(axis=1)
    return hubness


def plain_search(queries: np.ndarray, y: np.ndarray, hubness: np.ndarray) -> np.ndarray:
    best = np.empty((len(queries), TOP), int)
    for start in range(0, len(queries), BLOCK_ROWS):
        block = slice(start, start + BLOCK_ROWS)
        best[block] = np.argpartition(2 * queries[block] @ y.T - hubness, -TOP)[:, -TOP:]
    return best


def time_plain(share: float) -> tuple[np.ndarray, float]:
    """Do the same with plain CSLS. The time for a `share` of the hubness is scaled up to all."""
    x, y = random_spaces()
    block_starts = range(0, int(WORDS * share), BLOCK_ROWS)
    hubness, hubness_seconds = timed(plain_hubness, x, y, block_starts)
    best, search_seconds = timed(plain_search, x[:QUERIES], y, hubness)
    scale = WORDS / (len(block_starts) * BLOCK_ROWS)
    return best, scale * hubness_seconds + search_seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--share", type=float, default=1, help="of the plain version's blocks to run"
    )
    share = parser.parse_args().share

    (found, seconds), peak = isolated(time_index)
    report("isolingua", seconds, peak)

    (expected, seconds), peak = isolated(time_plain, share)
    same_answers = (np.sort(found) == np.sort(expected)).all(axis=1)
    note = f"{same_answers.mean():.1%} the same" if share == 1 else "scaled up"
    report("plain", seconds, peak, note)


if __name__ == "__main__":
    main()
