"""Reading, aligning and selecting, on distinct pairs: the German corpus, and ten times as many."""

from pathlib import Path
from tempfile import TemporaryDirectory

from book_pair import BookPair
from lexicon_data import write_distinct_pairs
from measuring import isolated, report, timed

SIZES = (61_000, 610_000)


def stages(folder: Path) -> dict[str, float]:
    """Return the seconds that each stage takes."""
    import isolingua as il

    options = BookPair().options
    options["senses"] = False
    # A first, tiny run keeps imports and compilation out of the times.
    tiny = il.load_corpus("sample", "en", "de", limit=200)
    il.plan_anchors(tiny, il.align(tiny, method="fast_align"), **options)

    corpus, reading = timed(il.read_parallel, folder / "text.en", folder / "text.de")
    links, aligning = timed(il.align, corpus, method="fast_align")
    _, selecting = timed(il.plan_anchors, corpus, links, **options)
    return {"read": reading, "align": aligning, "select": selecting}


def main() -> None:
    for pairs in SIZES:
        with TemporaryDirectory() as folder:
            isolated(write_distinct_pairs, Path(folder), pairs)
            times, peak = isolated(stages, Path(folder))
        note = ", ".join(f"{stage} {seconds:.1f}" for stage, seconds in times.items())
        report(f"{pairs:,} pairs", sum(times.values()), peak, note)


if __name__ == "__main__":
    main()
