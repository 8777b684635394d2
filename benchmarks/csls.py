"""Full CSLS for 1,500 queries over 200,000 x 200,000 words, beside a plain blocked version."""

import argparse

import numpy as np
from measuring import isolated, report, timed

WORDS, WIDTH, QUERIES, K, TOP, ROWS = 200_000, 300, 1500, 10, 5, 250


def spaces() -> tuple[np.ndarray, np.ndarray]:
    """Unrelated random vectors: with no clear winners, few candidates can be ruled out."""
    both = np.random.default_rng(0).standard_normal((2, WORDS, WIDTH), np.float32)
    both /= np.sqrt(np.einsum("swd,swd->sw", both, both))[..., None]
    return both[0], both[1]


def ours() -> tuple[np.ndarray, float]:
    from isolingua.spaces.retrieval import Index

    (x, y), labels = spaces(), [str(n) for n in range(WORDS)]
    (words, _), seconds = timed(lambda: Index(labels, y, x, K).search(x[:QUERIES], TOP))
    return words.astype(int), seconds


def plain(share: float) -> tuple[np.ndarray, float]:
    """Every block of the hubness costs the same, so a share of them gives the time of all."""
    x, y = spaces()
    r, firsts = np.zeros(WORDS, np.float32), range(0, int(WORDS * share), ROWS)

    def hubness() -> None:
        for first in firsts:
            similarities = y[first : first + ROWS] @ x.T
            similarities.partition(-K)
            r[first : first + ROWS] = similarities[:, -K:].mean(axis=1)

    def best(queries: np.ndarray) -> np.ndarray:
        return np.argpartition(2 * queries @ y.T - r, -TOP)[:, -TOP:].copy()

    seconds = timed(hubness)[1] * WORDS / (len(firsts) * ROWS)
    found, more = timed(lambda: np.vstack([best(q) for q in x[:QUERIES].reshape(-1, ROWS, WIDTH)]))
    return found, seconds + more


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--share", type=float, default=1, help="of the plain version's blocks to run"
    )
    share = parser.parse_args().share
    (found, seconds), peak = isolated(ours)
    report("isolingua", seconds, peak)
    (expected, seconds), peak = isolated(plain, share)
    same = (np.sort(found) == np.sort(expected)).all(axis=1).mean()
    report("plain", seconds, peak, f"{same:.1%} the same" if share == 1 else "scaled up")


if __name__ == "__main__":
    main()
