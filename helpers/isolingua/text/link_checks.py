"""The check of links against their corpus, for positions that count other words."""

from collections import Counter
from collections.abc import Sequence
from itertools import product

import numpy as np
import regex

from isolingua.arguments import type_checked
from isolingua.errors import InputError
from isolingua.text.checks import sides_of
from isolingua.text.corpus import Corpus
from isolingua.text.findings import Finding, Findings
from isolingua.text.links import Links
from isolingua.text.surface import sample_lines
from isolingua.text.words import TOKENIZERS, require_tokenizer, tokenize

KIND = "mismatched links"
FEWEST_LONGER = 12  # sentences that go on beyond the words of another tokenizer
FEWEST_TWINS = 30
TWINS_LINKED = 0.25  # gold links give over 0.9, and an aligner with little text about 0.5
KNOWN_RATIO = 1.5
KNOWN_DEVIATIONS = 4

_CORE = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*")

Sentences = list[list[str]]
SentenceLinks = Sequence[Sequence[tuple[int, int]]]


def _cores(sentences: Sequence[str], tokenizer: str, language: str | None) -> Sentences:
    """Each word as its first run of letters or digits, which does not depend on the tokenizer."""
    tokens = tokenize(sentences, tokenizer, language)
    cores = []
    for word in tokens.vocabulary:
        core = _CORE.search(word)
        cores.append(core.group().lower() if core else "")
    words = [cores[index] for index in tokens.ids.tolist()]
    bounds = tokens.offsets.tolist()
    return [words[start:stop] for start, stop in zip(bounds, bounds[1:], strict=False)]


def _linked_words(
    source: Sentences, target: Sentences, links: SentenceLinks
) -> list[tuple[str, str] | None]:
    """The two words of each link, or None where a position is beyond its sentence."""
    return [
        (left[i], right[j]) if i < len(left) and j < len(right) else None
        for left, right, pairs in zip(source, target, links, strict=True)
        for i, j in pairs
    ]


def _out_of_range(
    sides: Sequence[Sequence[str]], languages: Sequence[str | None], links: Links
) -> Finding | None:
    outside = np.zeros(len(links.pair), dtype=bool)
    for side, language, positions in zip(
        sides, languages, (links.source, links.target), strict=True
    ):
        lengths = tokenize(side, links.tokenizer, language).lengths
        outside |= (positions < 0) | (positions >= lengths[links.pair])
    if not outside.any():
        return None
    first_line = int(links.pair[outside][0]) + 1
    count = int(outside.sum())
    message = (
        f"{count:,} of {len(outside):,} links point outside their sentences, as "
        f'tokenizer="{links.tokenizer}" splits them, first at line {first_line:,}'
    )
    return Finding(KIND, message, {"count": count, "first_line": first_line})


def _known_pairs(
    declared: Sequence[tuple[str, str] | None], other: Sequence[tuple[str, str] | None]
) -> tuple[int, int, int]:
    """The links that two readings disagree on, and how many join known translations in each.

    Translations are known from the links on which the readings agree, or are spelled alike.
    """
    known = {first for first, second in zip(declared, other, strict=True) if first == second}

    def is_known(words: tuple[str, str] | None) -> bool:
        return words is not None and all(words) and (words in known or words[0] == words[1])

    disputed = [pair for pair in zip(declared, other, strict=True) if pair[0] != pair[1]]
    as_declared = sum(is_known(first) for first, _ in disputed)
    otherwise = sum(is_known(second) for _, second in disputed)
    return len(disputed), as_declared, otherwise


def _better_tokenizer(
    source: dict[str, Sentences], target: dict[str, Sentences], links: SentenceLinks, declared: str
) -> Finding | None:
    """A finding if the links join more known translations when other tokenizers count the words."""
    declared_words = _linked_words(source[declared], target[declared], links)
    best = None
    best_gain = 0.0
    for source_rule, target_rule in product(TOKENIZERS, repeat=2):
        if source_rule == target_rule == declared:
            continue
        words = _linked_words(source[source_rule], target[target_rule], links)
        disputed, as_declared, otherwise = _known_pairs(declared_words, words)
        gain: float = otherwise - as_declared
        by_chance = KNOWN_DEVIATIONS * (otherwise + as_declared) ** 0.5
        if otherwise < KNOWN_RATIO * as_declared or gain <= by_chance:
            continue
        # One tokenizer for both sides is the likelier story, unless two do far better.
        if source_rule == target_rule:
            gain *= KNOWN_RATIO
        if gain <= best_gain:
            continue
        best_gain = gain
        likely = f'"{source_rule}"'
        if source_rule != target_rule:
            likely += f' for the source and "{target_rule}" for the target'
        message = (
            f'the links are read by tokenizer="{declared}", but fit {likely}: of {disputed:,} '
            f"sampled links that the choice changes, {as_declared / disputed:.0%} join known "
            f"translations as read, and {otherwise / disputed:.0%} the other way"
        )
        evidence: dict[str, float | str] = {
            "source_tokenizer": source_rule,
            "target_tokenizer": target_rule,
            "known_as_read": as_declared / disputed,
            "known_otherwise": otherwise / disputed,
        }
        best = Finding(KIND, message, evidence)
    return best


def _stops_short(
    side: dict[str, Sentences], reaches: Sequence[int], name: str, declared: str
) -> Finding | None:
    """A finding if the links end where another tokenizer's words do, though the sentences go on."""
    for other in TOKENIZERS:
        longer = 0
        at_the_end = 0
        beyond = 0
        for words, fewer, reach in zip(side[declared], side[other], reaches, strict=True):
            if reach and any(words[len(fewer) :]):
                longer += 1
                at_the_end += reach == len(fewer)
                beyond += reach > len(fewer)
        if longer >= FEWEST_LONGER and beyond == 0 and at_the_end > longer / 2:
            message = (
                f'the links are read by tokenizer="{declared}", but fit "{other}": in all '
                f"{longer:,} sampled {name} sentences that the first gives more words, no link "
                "goes beyond the second's count"
            )
            return Finding(KIND, message, {f"{name}_tokenizer": other, "count": longer})
    return None


def _twins_apart(source: Sentences, target: Sentences, links: SentenceLinks) -> Finding | None:
    """A finding if names and numbers that stand once on each side are seldom linked together."""
    twins = 0
    linked = 0
    for left, right, pairs in zip(source, target, links, strict=True):
        left_counts = Counter(left)
        right_counts = Counter(right)
        for i in {i for i, _ in pairs}:
            word = left[i]
            is_telling = len(word) > 4 or word.isdigit()
            if is_telling and left_counts[word] == 1 and right_counts[word] == 1:
                twins += 1
                linked += (i, right.index(word)) in pairs
    if twins < FEWEST_TWINS or linked >= TWINS_LINKED * twins:
        return None
    message = (
        f"of {twins:,} sampled names and numbers that stand on both sides, only "
        f"{linked / twins:.0%} are linked to each other; the links may have been made for another "
        "tokenization, for the other direction or for other text"
    )
    return Finding(KIND, message, {"count": twins, "share_linked": linked / twins})


def _mismatch(
    sides: Sequence[Sequence[str]], languages: Sequence[str | None], links: Links
) -> Finding | None:
    """The most telling evidence that the positions, which are all in range, count other words."""
    lines = sample_lines(len(links)).tolist()
    sampled = [links[line] for line in lines]
    readings = []
    for side, language in zip(sides, languages, strict=True):
        sentences = [side[line] for line in lines]
        readings.append({name: _cores(sentences, name, language) for name in TOKENIZERS})
    source, target = readings
    source_reaches = [max((i + 1 for i, _ in pairs), default=0) for pairs in sampled]
    target_reaches = [max((j + 1 for _, j in pairs), default=0) for pairs in sampled]
    declared = links.tokenizer
    return (
        _better_tokenizer(source, target, sampled, declared)
        or _stops_short(source, source_reaches, "source", declared)
        or _stops_short(target, target_reaches, "target", declared)
        or _twins_apart(source[declared], target[declared], sampled)
    )


@type_checked
def check_links(corpus: Corpus, links: Links) -> Findings:
    """Look for signs that links were made for another tokenization of the corpus.

    Such links may all be in range, and still join the wrong words. The finding gives the evidence
    and, where one of the tokenizers fits, its name.
    """
    require_tokenizer(links.tokenizer)
    sides = sides_of(corpus)
    if len(links) != len(corpus):
        raise InputError(
            f"the links are for {len(links):,} pairs, but the corpus has {len(corpus):,}"
        )
    languages = links.languages
    finding = _out_of_range(sides, languages, links) or _mismatch(sides, languages, links)
    return Findings(len(corpus), (finding,) if finding else ())


def warn_about_links(corpus: Corpus, links: Links) -> None:
    """Give each finding of `check_links` as an `InputWarning`."""
    check_links(corpus, links).warn()
