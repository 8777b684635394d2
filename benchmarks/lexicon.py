"""Lexicons: how many test words they get right, and how long the German one takes.

A test word with no answer counts as wrong. eflomal's lexicon is each word's most frequent link,
with its two directions intersected.
"""

import argparse
import subprocess
import sys
import warnings
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from align import add_peers_option, find_peer
from lexicon_data import BOOK_LANGUAGES, LANGUAGES, corpus_of, dictionary_of
from measuring import isolated, report, whole_process

import isolingua as il
from isolingua.datasets.catalogue import dataset
from isolingua.lexicon.forms import term_key

PARTS = ("hmm", "neural", "terms", "eflomal", "word2word", "time", "scale")
MOST_CONFIDENT = 500
WORD2WORD = Path(__file__).with_name("lexicon_word2word.py")


def show(name: str, language: str, score: "il.LexiconScore") -> None:
    surest = 100 * score.answers["right"][:MOST_CONFIDENT].mean()
    answers = score.answers[: score.answered]
    confident = answers["right"][answers["confidence"] > 0.8]
    print(
        f"{name:10} {language}  {score.right:5,} of {score.words:,} right; {score.answered:,} "
        f"answered ({score.precision:.1f}% right, mean confidence "
        f"{answers['confidence'].mean():.2f}); the {MOST_CONFIDENT} most confident {surest:.1f}%; "
        f"the {len(confident):,} above 0.8 {100 * confident.mean():.1f}%",
        flush=True,
    )


def score_ours(method: str, language: str, part: str) -> None:
    test = dictionary_of(language, part)
    # A word's entries do not depend on the list, which saves encoding for all the other words.
    words = list(test) if method == "neural" else None
    lexicon = il.build_lexicon(corpus_of(language), ("en", language), method=method, words=words)
    show(method, language, lexicon.evaluate(test))


def attested_terms(corpus: il.Corpus) -> dict[str, set[str]]:
    """The listed terms of several words that two pairs or more have, with a listed translation."""
    terms: dict[str, set[str]] = {}
    for path in dataset("tico19-terms").paths("en-fr").values():
        for term, translations in il.read_dictionary(path).phrase_entries.items():
            keys = {term_key(translation, "fr") for translation in translations}
            terms.setdefault(term_key(term, "en"), set()).update(keys)

    def padded(text: str, language: str) -> str:
        words = il.split_words(text.lower().replace("’", "'"), "icu", language)
        return f" {' '.join(words)} "

    sources = [padded(line, "en") for line in corpus.source]
    targets = [padded(line, "fr") for line in corpus.target]
    attested = {}
    for term, translations in terms.items():
        wanted = padded(term, "en")
        lines = [line for source, line in zip(sources, targets, strict=True) if wanted in source]
        listed = [padded(translation, "fr") for translation in translations]
        if " " in term and sum(any(text in line for text in listed) for line in lines) >= 2:
            attested[term] = translations
    return attested


def score_terms() -> None:
    (path,) = dataset("tico19-memory").paths("en-fr").values()
    corpus = il.read_parallel(path, languages=("en", "fr"))
    lexicon = il.build_lexicon(corpus)
    score = lexicon.evaluate(attested_terms(corpus))
    print(
        f"TICO-19    fr  {score.right} of {score.words} terms listed and right "
        f"({score.accuracy:.1f}%); {score.answered} listed; {lexicon}"
    )


def write_text(folder: Path, language: str, share: float = 1) -> None:
    """Two files as they are, and one that is split and in lower case for eflomal."""
    corpus = corpus_of(language)
    sides = []
    for code, lines in (("en", corpus.source), (language, corpus.target)):
        lines = list(lines)[:: round(1 / share)] if share < 1 else list(lines) * round(share)
        (folder / f"text.{code}").write_text("\n".join(lines) + "\n", encoding="utf-8")
        if share == 1:
            sides.append([" ".join(il.split_words(line, "icu", code)) for line in lines])
    pairs = [f"{source} ||| {target}\n".lower() for source, target in zip(*sides, strict=True)]
    (folder / "pairs").write_text("".join(pairs), encoding="utf-8")


def eflomal_command(program: str, folder: Path) -> list[str | Path]:
    outputs: list[str | Path] = ["-f", folder / "forward", "-r", folder / "reverse"]
    return [program, "--overwrite", "-i", folder / "pairs", *outputs]


def eflomal_choices(program: str, folder: Path) -> dict[str, str]:
    subprocess.run(eflomal_command(program, folder), check=True, capture_output=True)
    corpus = il.read_parallel(folder / "pairs")
    forward = il.read_links(folder / "forward", corpus, base=0)
    reverse = il.read_links(folder / "reverse", corpus, base=0)
    counts: Counter[tuple[str, str]] = Counter()
    for line, (one_way, other_way) in enumerate(zip(forward, reverse, strict=True)):
        source = corpus.source[line].split(" ")
        target = corpus.target[line].split(" ")
        counts.update((source[i], target[j]) for i, j in sorted(set(one_way) & set(other_way)))
    choices: dict[str, str] = {}
    for (word, translation), _ in counts.most_common():
        if any(map(str.isalnum, translation)):
            choices.setdefault(word, translation)
    return choices


def word2word_choices(python: str, folder: Path, language: str) -> dict[str, str]:
    command: list[str | Path] = [python, WORD2WORD, folder / "text", language]
    output = subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout
    rows = [line.partition("\t") for line in output.split("\n")]
    return {word: translation for word, _, translation in rows}


def score_peer(name: str, program: str, language: str, part: str) -> None:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_text(folder, language)
        if name == "eflomal":
            choices = eflomal_choices(program, folder)
        else:
            choices = word2word_choices(program, folder, language)
    test = dictionary_of(language, part)
    right = sum(il.word_key(choices.get(word, "")) in test[word] for word in test)
    print(f"{name:10} {language}  {right:5,} of {len(test):,} right", flush=True)


def time_ours(folder: Path, share: float, runs: int = 1) -> tuple[float, float]:
    isolated(write_text, folder, "de", share)
    command: list[str | Path] = [Path(sys.executable).with_name("isolingua"), "lexicon"]
    command += [folder / "text.en", folder / "text.de", "--languages", "en", "de"]
    return whole_process([*command, "--out", folder / "lexicon.tsv"], folder / "log", runs)


def time_german(eflomal: str | None, word2word: str | None, scale: bool) -> None:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        report("a tenth of the text", *time_ours(folder, 0.1, runs=2))  # the first may compile
        seconds, megabytes = time_ours(folder, 1)
        report("isolingua lexicon", seconds, megabytes)
        if eflomal:
            command = eflomal_command(eflomal, folder)
            report("eflomal, links only", *whole_process(command, folder / "log"))
        if word2word:
            command = [word2word, WORD2WORD, folder / "text", "de"]
            report("word2word", *whole_process(command, folder / "log"))
        if scale:
            longer, megabytes = time_ours(folder, 10)
            report("ten copies of the text", longer, megabytes, f"{longer / seconds:.1f} times")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--languages", nargs="+", choices=LANGUAGES, default=LANGUAGES)
    parser.add_argument("--part", choices=("test", "train"), default="test")
    add_peers_option(parser)
    parser.add_argument(
        "--word2word", metavar="PYTHON", help="a Python that has word2word, nltk and pyarabic"
    )
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", il.InputWarning)
    eflomal = find_peer(arguments.peers, "eflomal-align")

    # The timed processes come first, while this one is small: a child's peak includes its parent.
    if "time" in arguments.only:
        time_german(eflomal, arguments.word2word, "scale" in arguments.only)
    elif "scale" in arguments.only:
        time_german(None, None, scale=True)
    for language in arguments.languages:
        if "hmm" in arguments.only:
            score_ours("hmm", language, arguments.part)
        if "neural" in arguments.only and language in BOOK_LANGUAGES:
            score_ours("neural", language, arguments.part)
        for name, program in (("eflomal", eflomal), ("word2word", arguments.word2word)):
            if name in arguments.only and program:
                score_peer(name, program, language, arguments.part)
    if "terms" in arguments.only:
        score_terms()


if __name__ == "__main__":
    main()
