"""Reading, aligning and selecting, on the German corpus and on ten copies of it."""

from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import book_pair, isolated, report, timed


def write_copies(folder: Path, copies: int) -> None:
    corpus = book_pair().corpus
    for name, sentences in (("source", corpus.source), ("target", corpus.target)):
        text = "".join(f"{sentence}\n" for sentence in sentences)
        (folder / name).write_text(text * copies, encoding="utf-8")


def stages(folder: Path) -> dict[str, float]:
    """Return the seconds that each stage takes."""
    import isolingua as il

    options = book_pair().options
    options["senses"] = False
    # A first, tiny run keeps imports and compilation out of the times.
    tiny = il.read_parallel(["the house"] * 9, ["das Haus"] * 9)
    il.plan_anchors(tiny, il.align(tiny, method="fast_align"), **options)

    corpus, reading = timed(il.read_parallel, folder / "source", folder / "target")
    links, aligning = timed(il.align, corpus, method="fast_align")
    _, selecting = timed(il.plan_anchors, corpus, links, **options)
    return {"read": reading, "align": aligning, "select": selecting}


def main() -> None:
    for copies in (1, 10):
        with TemporaryDirectory() as folder:
            isolated(write_copies, Path(folder), copies)
            times, peak = isolated(stages, Path(folder))
        note = ", ".join(f"{stage} {seconds:.1f}" for stage, seconds in times.items())
        report(f"{copies} x the corpus", sum(times.values()), peak, note)


if __name__ == "__main__":
    main()
