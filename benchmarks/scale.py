"""Reading, aligning and selecting, on the German corpus and on ten copies of it."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from measuring import book_pair, isolated, report, timed


def write_copies(folder: Path, copies: int) -> None:
    corpus = book_pair().corpus
    for name, side in (("source", corpus.source), ("target", corpus.target)):
        (folder / name).write_text("".join(f"{line}\n" for line in side) * copies, encoding="utf-8")


def stages(folder: Path) -> list[float]:
    import isolingua as il
    from isolingua.spaces.building import plan_anchors

    options = book_pair().options | {"senses": False}

    def select(corpus: Any, links: Any) -> Any:
        return plan_anchors(corpus, links, **options)

    warm = il.read_parallel(["the house"] * 9, ["das Haus"] * 9)
    select(warm, il.align(warm))  # imports and compiled code are not timed
    corpus, reading = timed(il.read_parallel, folder / "source", folder / "target")
    links, aligning = timed(il.align, corpus)
    return [reading, aligning, timed(select, corpus, links)[1]]


def main() -> None:
    for copies in (1, 10):
        with TemporaryDirectory() as folder:
            isolated(write_copies, Path(folder), copies)
            seconds, peak = isolated(stages, Path(folder))
        parts = "read {:.1f}, align {:.1f}, select {:.1f}".format(*seconds)
        report(f"{copies} x the corpus", sum(seconds), peak, parts)


if __name__ == "__main__":
    main()
