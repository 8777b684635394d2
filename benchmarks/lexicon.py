"""Lexicons: how many test words they get right, and how long the German one takes.

A test word with no answer counts as wrong. eflomal's lexicon is each word's most frequent link,
by whichever of its directions, their intersection or their union does best.
"""

import argparse
import sys
import warnings
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from align import add_peers_option, find_peer
from lexicon_data import BOOK_LANGUAGES, LANGUAGES, corpus_of, dictionary_of
from measuring import isolated, report, whole_process

import isolingua as il
from isolingua.datasets.catalogue import dataset
from isolingua.lexicon.headwords import term_key

PARTS = ("hmm", "neural", "terms", "eflomal", "word2word", "time")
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


def attested_terms(corpus: "il.Corpus", translated: bool) -> dict[str, set[str]]:
    """Return the listed multiword terms that occur in two sentence pairs or more.

    With `translated`, only the pairs that also have a listed translation count.
    """
    terms: dict[str, set[str]] = {}
    for path in dataset("tico19-terms").paths("en-fr").values():
        for term, given in il.read_dictionary(path).phrase_entries.items():
            keys = {term_key(translation, "fr") for translation in given}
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
        if translated:
            lines = [line for line in lines if any(text in line for text in listed)]
        if " " in term and len(lines) >= 2:
            attested[term] = translations
    return attested


def score_terms() -> None:
    (path,) = dataset("tico19-memory").paths("en-fr").values()
    corpus = il.read_parallel(path, languages=("en", "fr"))
    lexicon = il.build_lexicon(corpus)
    print(f"TICO-19    fr  {lexicon}")
    for name, translated in {"with a listed translation": True, "in English": False}.items():
        score = lexicon.evaluate(attested_terms(corpus, translated))
        print(
            f"  terms attested twice {name}: {score.right} of {score.words} listed and right "
            f"({score.accuracy:.1f}%); {score.answered} listed"
        )


def write_text(folder: Path, language: str, share: float = 1) -> None:
    """Write both sides as they are, and a tokenized, lower-case file for eflomal."""
    corpus = corpus_of(language)
    sides = []
    for code, lines in (("en", corpus.source), (language, corpus.target)):
        lines = list(lines)[:: round(1 / share)]
        (folder / f"text.{code}").write_text("\n".join(lines) + "\n", encoding="utf-8")
        if share == 1:
            sides.append([" ".join(il.split_words(line, "icu", code)) for line in lines])
    pairs = [f"{source} ||| {target}\n".lower() for source, target in zip(*sides, strict=True)]
    (folder / "pairs").write_text("".join(pairs), encoding="utf-8")


def eflomal_command(program: str, folder: Path) -> list[str | Path]:
    outputs: list[str | Path] = ["-f", folder / "forward", "-r", folder / "reverse"]
    return [program, "--overwrite", "-i", folder / "pairs", *outputs]


def most_linked(corpus: "il.Corpus", links: Sequence[set[tuple[int, int]]]) -> dict[str, str]:
    counts: Counter[tuple[str, str]] = Counter()
    for source, target, pairs in zip(corpus.source, corpus.target, links, strict=True):
        source_words = source.split(" ")
        target_words = target.split(" ")
        counts.update((source_words[i], target_words[j]) for i, j in sorted(pairs))
    choices: dict[str, str] = {}
    for (word, translation), _ in counts.most_common():
        if any(map(str.isalnum, translation)):
            choices.setdefault(word, translation)
    return choices


def count_right(choices: dict[str, str], test: "il.Dictionary") -> int:
    return sum(il.word_key(choices.get(word, "")) in test[word] for word in test)


def score_eflomal(folder: Path, language: str, part: str) -> None:
    """Score the links that `eflomal_command` left in the folder."""
    text = (folder / "pairs").read_text(encoding="utf-8").split("\n")[:-1]
    sides = [line.split(" ||| ") for line in text]
    corpus = il.Corpus([source for source, _ in sides], [target for _, target in sides])
    links = {}
    for direction in ("forward", "reverse"):
        lines = (folder / direction).read_text(encoding="utf-8").splitlines()
        pairs = [[link.split("-") for link in line.split()] for line in lines]
        links[direction] = [{(int(i), int(j)) for i, j in line} for line in pairs]
    links["intersect"] = list(map(set.intersection, links["forward"], links["reverse"]))
    links["union"] = list(map(set.union, links["forward"], links["reverse"]))
    test = dictionary_of(language, part)
    right = {name: count_right(most_linked(corpus, found), test) for name, found in links.items()}
    print(f"eflomal    {language}  {max(right.values()):5,} right at best: {right}", flush=True)


def score_word2word(output: Path, language: str, part: str) -> None:
    rows = [line.partition("\t") for line in output.read_text(encoding="utf-8").split("\n")]
    choices = {word: translation for word, _, translation in rows}
    right = count_right(choices, dictionary_of(language, part))
    print(f"word2word  {language}  {right:5,} right", flush=True)


def run_peers(language: str, part: str, eflomal: str | None, word2word: str | None) -> None:
    """Time and score each peer that is given."""
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        output = folder / "output"
        isolated(write_text, folder, language)
        if eflomal:
            cost = whole_process(eflomal_command(eflomal, folder), output)
            report(f"eflomal, {language}, links only", *cost)
            isolated(score_eflomal, folder, language, part)
        if word2word:
            cost = whole_process([word2word, WORD2WORD, folder / "text", language], output)
            report(f"word2word, {language}", *cost)
            isolated(score_word2word, output, language, part)


def time_ours(folder: Path, share: float, runs: int = 1) -> tuple[float, float]:
    isolated(write_text, folder, "de", share)
    command: list[str | Path] = [Path(sys.executable).with_name("isolingua"), "lexicon"]
    command += [folder / "text.en", folder / "text.de", "--languages", "en", "de"]
    return whole_process([*command, "--out", folder / "lexicon.tsv"], folder / "log", runs)


def time_german() -> None:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        report("a tenth of the text", *time_ours(folder, 0.1, runs=2))  # the first may compile
        report("isolingua lexicon, de", *time_ours(folder, 1))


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
    eflomal = find_peer(arguments.peers, "eflomal-align") if "eflomal" in arguments.only else None
    word2word = arguments.word2word if "word2word" in arguments.only else None

    # The timed processes come first, while this one is small: a child's peak includes its parent.
    if "time" in arguments.only:
        time_german()
    if eflomal or word2word:
        for language in arguments.languages:
            run_peers(language, arguments.part, eflomal, word2word)
    for language in arguments.languages:
        if "hmm" in arguments.only:
            score_ours("hmm", language, arguments.part)
        if "neural" in arguments.only and language in BOOK_LANGUAGES:
            score_ours("neural", language, arguments.part)
    if "terms" in arguments.only:
        score_terms()


if __name__ == "__main__":
    main()
