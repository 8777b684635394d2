"""Load bilingual corpora from the catalogue; concatenate and filter corpora."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from isolingua.arguments import type_checked
from isolingua.datasets.catalogue import dataset
from isolingua.datasets.senses import load_sense_test
from isolingua.datasets.sentence_pairs import pairs_of, stream_pairs
from isolingua.text.corpus import Corpus


def from_pairs(pairs: Collection[tuple[str, str]], skipped: Mapping[str, int]) -> Corpus:
    """Make a corpus of (source, target) pairs."""
    sources = [source for source, _ in pairs]
    targets = [target for _, target in pairs]
    return Corpus(sources, targets, skipped)


def concatenate(corpora: Iterable[Corpus]) -> Corpus:
    """Concatenate corpora."""
    pairs = [pair for corpus in corpora for pair in pairs_of(corpus)]
    return from_pairs(pairs, {})


def _held_out_sentences(names: Sequence[str]) -> set[str]:
    """Return the sentences that senses are scored on, if these data sets include MuCoW."""
    if "mucow" not in names:
        return set()
    senses = load_sense_test("mucow")
    return {*senses["en"], *senses["de"]}


@type_checked
def load_corpus(
    names: str | Sequence[str], source: str, target: str, limit: int | None = None
) -> Corpus:
    """Load data sets of the catalogue as one corpus, with each distinct pair once.

    Half of MuCoW is held out for scoring senses, with its sentences' copies in the other sets.

    Args:
        names: One data set or several, such as `sample`, which is built in, or `ted`, which is
            downloaded.
        source: The code of the source language.
        target: The code of the target language.
        limit: The most pairs to take. A very large data set is read no further.

    Returns:
        The pairs in the order of `names`. Its `skipped` counts those that were left out.

    Example:
        >>> corpus = il.load_corpus("sample", "en", "de", limit=100)
        >>> len(corpus), corpus.languages
        (100, ('en', 'de'))
    """
    names = [names] if isinstance(names, str) else names
    held_out = _held_out_sentences(names)
    seen = set()
    kept: list[tuple[str, str]] = []
    skipped = {"repeated": 0, "held out": 0, "over the limit": 0}
    for name in names:
        entry = dataset(name)
        for pair in stream_pairs(entry, source, target, limit):
            full = limit is not None and len(kept) >= limit
            if full and entry.is_too_large_to_hold:
                break
            if pair in seen:
                skipped["repeated"] += 1
            elif not held_out.isdisjoint(pair):
                skipped["held out"] += 1
            elif full:
                skipped["over the limit"] += 1
            else:
                kept.append(pair)
            seen.add(pair)
    corpus = from_pairs(kept, {reason: count for reason, count in skipped.items() if count})
    return replace(corpus, languages=(source, target))
