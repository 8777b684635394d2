"""Load sentence pairs with gold word alignments, to score an aligner on."""

from dataclasses import replace
from pathlib import Path

from isolingua.arguments import type_checked
from isolingua.datasets.catalogue import Dataset, dataset
from isolingua.datasets.sample import sample_folder
from isolingua.errors import InputError
from isolingua.io.links import parse_links
from isolingua.io.text import read_lines
from isolingua.text.corpus import Corpus
from isolingua.text.links import Links

# The data set that has gold links between English and each language.
GOLD_SETS = {
    "de": "sample",
    "nl": "xl-wa",
    "es": "xl-wa",
    "hu": "xl-wa",
    "ru": "xl-wa",
    "fr": "gold-links",
    "zh": "gold-links",
}


def _read_table(path: Path) -> tuple[Corpus, Links]:
    """Read rows of English, the other language, and links that count from 0."""
    rows = [line.split("\t") for line in read_lines(path)]
    corpus = Corpus([row[0].strip() for row in rows], [row[1].strip() for row in rows])
    return corpus, parse_links([row[2] for row in rows], str(path), corpus, 0, "spaces")


def _read_two_files(paths: dict[str, Path]) -> tuple[Corpus, Links]:
    """Read a file of `a ||| b` lines, and one of links that count from 1."""
    rows = [line.split("|||") for line in read_lines(paths["text"])]
    corpus = Corpus([row[0].strip() for row in rows], [row[1].strip() for row in rows])
    lines = read_lines(paths["links"])
    return corpus, parse_links(lines, str(paths["links"]), corpus, 1, "spaces")


def _swap_sides(corpus: Corpus, links: Links) -> tuple[Corpus, Links]:
    reversed_corpus = Corpus(corpus.target, corpus.source)
    reversed_links = replace(links, source=links.target, target=links.source)
    return reversed_corpus, reversed_links


def _read_gold(entry: Dataset, part: str, language: str) -> tuple[Corpus, Links] | None:
    """Read the gold links with English as the source, or return None if there are none."""
    if entry.form == "sample":
        path = sample_folder() / "links" / f"en-{language}.{part}.tsv"
        return _read_table(path) if path.is_file() else None
    if entry.form == "gold-links" and part in ("dev", "test"):
        paths = entry.paths(f"en-{language}")
        return _read_table(paths[part]) if paths else None
    if entry.form == "gold-files" and part == "test":
        english_first = entry.paths(f"en-{language}")
        if english_first:
            return _read_two_files(english_first)
        english_second = entry.paths(f"{language}-en")
        if english_second:
            return _swap_sides(*_read_two_files(english_second))
    return None


@type_checked
def load_gold_links(name: str, part: str, language: str = "nl") -> tuple[Corpus, Links]:
    """Load gold word alignments between English and another language.

    Args:
        name: `xl-wa` (nl, es, hu, ru) or `gold-links` (fr, zh), whose links people made; or
            `sample` (de), whose links are model-labelled.
        part: `test`; or `dev`, which only `xl-wa` has.
        language: The code of the target side.

    Returns:
        The sentence pairs, with spaces between all their tokens, and the links between those.

    Example:
        >>> corpus, gold = il.load_gold_links("sample", "test", "de")
        >>> len(corpus), gold.tokenizer
        (50, 'spaces')
    """
    found = _read_gold(dataset(name), part, language)
    if found is None:
        raise InputError(f"the data set {name} has no en-{language} gold links in `{part}`")
    return found
