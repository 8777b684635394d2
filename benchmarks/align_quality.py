"""The three aligners' error rates on XL-WA, beside eflomal's and SimAlign's at their best.

The gold pairs are aligned together with the text of `train`. Each peer gets, for each language, the
setting that scores best on those very pairs. Ours run with their defaults.
"""

import argparse
import subprocess
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from align import add_peers_option, find_peer
from align_simalign import METHODS as SIMALIGN_METHODS

import isolingua as il
from isolingua.alignment.symmetrization import HEURISTICS, symmetrize_links
from isolingua.datasets.corpora import load_corpus
from isolingua.datasets.gold_links import load_gold_links
from isolingua.text.corpus import Corpus
from isolingua.text.links import Links

LANGUAGES = ("nl", "es", "hu", "ru")
SYSTEMS = ("fast_align", "eflomal", "hmm", "simalign", "neural")
PREFIXES = (0, 3, 4, 5, 6)  # eflomal cuts words to so many letters; 0 leaves them whole
Candidates = dict[str, Links]  # by setting


def with_train(pairs: Corpus, language: str) -> Corpus:
    train = load_corpus(["xl-wa"], "en", language)
    return Corpus([*pairs.source, *train.source], [*pairs.target, *train.target])


def in_lower_case(corpus: Corpus) -> Corpus:
    source = [line.lower() for line in corpus.source]
    target = [line.lower() for line in corpus.target]
    return Corpus(source, target)


def write_pairs(corpus: Corpus, path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        for source, target in zip(corpus.source, corpus.target, strict=True):
            print(source, "|||", target, file=file)


def simalign_command(python: str, path: Path, methods: list[str]) -> list[str | Path]:
    return [python, Path(__file__).with_name("align_simalign.py"), path, *methods]


def run_eflomal(program: str, corpus: Corpus, path: Path) -> Candidates:
    write_pairs(in_lower_case(corpus), path)
    forward_path = path.with_suffix(".forward")
    reverse_path = path.with_suffix(".reverse")
    candidates = {}
    for prefix in PREFIXES:
        command = [program, "--overwrite", "-i", path, "-f", forward_path, "-r", reverse_path]
        command += ["--source-prefix", prefix, "--target-prefix", prefix]
        subprocess.run([str(part) for part in command], check=True, capture_output=True)
        forward = il.read_links(forward_path, corpus, base=0)
        reverse = il.read_links(reverse_path, corpus, base=0)
        candidates[f"prefix {prefix}, forward"] = forward
        candidates[f"prefix {prefix}, reverse"] = reverse
        for method in HEURISTICS[2:]:
            candidates[f"prefix {prefix}, {method}"] = symmetrize_links(forward, reverse, method)
    return candidates


def run_simalign(python: str, pairs: Corpus, path: Path) -> Candidates:
    """It sees one pair at a time, so more text would change nothing."""
    write_pairs(pairs, path)
    command = simalign_command(python, path, list(SIMALIGN_METHODS))
    subprocess.run(command, check=True, capture_output=True)
    return {
        method: il.read_links(path.with_suffix(f".{method}"), pairs, base=0)
        for method in SIMALIGN_METHODS
    }


def run(system: str, program: str, pairs: Corpus, language: str) -> Candidates:
    corpus = with_train(pairs, language)
    with TemporaryDirectory() as scratch:
        path = Path(scratch) / "pairs.txt"
        if system == "eflomal":
            return run_eflomal(program, corpus, path)
        if system == "simalign":
            return run_simalign(program, pairs, path)
    if system == "fast_align":
        lower = in_lower_case(corpus)
        return {way: il.align(lower, way, method=system, tokenizer="spaces") for way in HEURISTICS}
    return {"defaults": il.align(corpus, method=system, tokenizer="spaces")}


def score(system: str, program: str, part: str) -> None:
    rates = []
    for language in LANGUAGES:
        pairs, gold = load_gold_links("xl-wa", part, language)
        candidates = run(system, program, pairs, language)
        results = {name: il.alignment_error(links, gold) for name, links in candidates.items()}
        setting = min(results, key=lambda name: results[name].aer)
        best = results[setting]
        rates.append(best.aer)
        interval = f"{100 * best.low:4.1f} to {100 * best.high:4.1f}"
        print(f"{system:12} {language:4} {100 * best.aer:5.1f}  ({interval})  {setting}")
    print(f"{system:12} mean {100 * mean(rates):5.1f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=("dev", "test"), default="test")
    parser.add_argument("--only", nargs="+", choices=SYSTEMS, default=SYSTEMS)
    add_peers_option(parser)
    arguments = parser.parse_args()
    for system in arguments.only:
        program: str | None = "isolingua"
        if system == "eflomal":
            program = find_peer(arguments.peers, "eflomal-align")
        if system == "simalign":
            program = find_simalign(arguments.peers)
        if program is not None:
            score(system, program, arguments.part)


def find_simalign(environment: Path) -> str | None:
    """The environment's Python, if it has SimAlign."""
    python = find_peer(environment, "python")
    if python is None:
        return None
    if subprocess.run([python, "-c", "import simalign"], capture_output=True).returncode:
        print(f"simalign is not in {environment}, so it is left out")
        return None
    return python


if __name__ == "__main__":
    main()
