"""`isolingua align` as a whole process, beside the original fast_align and eflomal."""

import argparse
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import book_pair, isolated, report, whole_process


def write_corpora(folder: Path) -> None:
    """German to time; Dutch, ending in the gold sentences, to score. Split and in lower case."""
    from isolingua.datasets.corpora import load_gold_links
    from isolingua.text.words import split_words

    gold = load_gold_links("xl-wa", "test")[0]
    for code in ("de", "nl"):
        corpus = book_pair(code).corpus
        sides = [
            [" ".join(split_words(s)) for s in side] for side in (corpus.source, corpus.target)
        ]
        if code == "nl":
            sides = [[*sides[0], *gold.source], [*sides[1], *gold.target]]
        lines = (f"{a} ||| {b}\n".lower() for a, b in zip(*sides, strict=True))
        (folder / code).write_text("".join(lines), encoding="utf-8")


def quality(folder: Path, name: str) -> str:
    import isolingua as il
    from isolingua.datasets.corpora import load_gold_links

    german, dutch = (il.read_parallel(folder / code) for code in ("de", "nl"))
    links, ours = (il.read_links(folder / f"{who}.de", german) for who in (name, "isolingua"))
    gold = load_gold_links("xl-wa", "test")[1]
    found = il.read_links(folder / f"{name}.nl", dutch)
    aer = il.alignment_error(found, gold, start=len(dutch) - len(gold)).aer
    return f"link F1 with ours {1 - il.alignment_error(links, ours).aer:.4f}; AER {100 * aer:.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fast-align", metavar="PATH", help="the original program")
    original = parser.parse_args().fast_align
    commands = {"isolingua": [Path(sys.executable).with_name("isolingua"), "align"]}
    if original:
        commands["fast_align"] = [original, "-d", "-o", "-v", "-i"]
    if eflomal := shutil.which("eflomal-align"):
        commands["eflomal"] = [eflomal, "--overwrite", "-f", "/dev/stdout", "-i"]
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        isolated(write_corpora, folder)
        for name, command in commands.items():
            whole_process([*command, folder / "nl"], folder / f"{name}.nl")  # also compiles ours
            runs = 1 if name == "eflomal" else 3
            cost = whole_process([*command, folder / "de"], folder / f"{name}.de", runs)
            report(name, *cost, isolated(quality, folder, name)[0])


if __name__ == "__main__":
    main()
