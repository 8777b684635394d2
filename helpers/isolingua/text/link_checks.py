"""Check whether links were made for another tokenization of their corpus."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, product

import numpy as np
import regex

from isolingua.arguments import type_checked
from isolingua.errors import InputError
from isolingua.text.checks import sides_of
from isolingua.text.corpus import Corpus
from isolingua.text.findings import Evidence, Finding, Findings
from isolingua.text.line_features import sample_lines
from isolingua.text.links import Links
from isolingua.text.words import TOKENIZERS, require_tokenizer, tokenize

KIND = "mismatched links"
# Another tokenizer must link this many times as many known translations, and lead by this many
# standard deviations, since nine pairs of tokenizers are tried.
MIN_KNOWN_RATIO = 1.5
MIN_KNOWN_DEVIATIONS = 4
MIN_LONGER_SENTENCES = 12  # in fewer, links may end early by chance
# Names and numbers that stand on both sides. Gold links join over 0.9 of them, and an aligner with
# little text about 0.5.
MIN_SHARED_NAMES = 30
MIN_LINKED_NAME_SHARE = 0.25
MIN_NAME_LENGTH = 5  # a shorter word may be spelled alike in two languages by chance

_ALPHANUMERIC = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*")

Sentences = list[list[str]]
SentenceLinks = Sequence[Sequence[tuple[int, int]]]


def _comparable_words(sentences: Sequence[str], tokenizer: str, language: str | None) -> Sentences:
    """Tokenize, and cut each word to its first letters or digits, so that tokenizers compare."""
    tokens = tokenize(sentences, tokenizer, language)
    shortened = []
    for word in tokens.vocabulary:
        match = _ALPHANUMERIC.search(word)
        shortened.append(match.group().lower() if match else "")
    words = [shortened[index] for index in tokens.ids.tolist()]
    bounds = tokens.offsets.tolist()
    return [words[start:stop] for start, stop in pairwise(bounds)]


def _linked_words(
    source: Sentences, target: Sentences, links: SentenceLinks
) -> list[tuple[str, str] | None]:
    """Return the two words of each link, or None where a position is beyond its sentence."""
    return [
        (left[i], right[j]) if i < len(left) and j < len(right) else None
        for left, right, pairs in zip(source, target, links, strict=True)
        for i, j in pairs
    ]


def _find_out_of_range(
    sides: Sequence[Sequence[str]], languages: Sequence[str | None], links: Links
) -> Finding | None:
    """Report the links that point outside their sentences."""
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


def _count_known_translations(
    declared: Sequence[tuple[str, str] | None], other: Sequence[tuple[str, str] | None]
) -> tuple[int, int, int]:
    """Count the links on which two tokenizations differ, and the known translations under each.

    Translations are known from the links on which they agree, or are spelled alike.
    """
    known = {first for first, second in zip(declared, other, strict=True) if first == second}

    def is_known(words: tuple[str, str] | None) -> bool:
        return words is not None and all(words) and (words in known or words[0] == words[1])

    disputed = [pair for pair in zip(declared, other, strict=True) if pair[0] != pair[1]]
    as_declared = sum(is_known(first) for first, _ in disputed)
    otherwise = sum(is_known(second) for _, second in disputed)
    return len(disputed), as_declared, otherwise


def _find_better_tokenizer(
    source: dict[str, Sentences], target: dict[str, Sentences], links: SentenceLinks, declared: str
) -> Finding | None:
    """Report it if the links join more known translations under other tokenizers."""
    declared_words = _linked_words(source[declared], target[declared], links)
    best = None
    best_gain = 0.0
    for source_tokenizer, target_tokenizer in product(TOKENIZERS, repeat=2):
        if source_tokenizer == target_tokenizer == declared:
            continue
        words = _linked_words(source[source_tokenizer], target[target_tokenizer], links)
        disputed, as_declared, otherwise = _count_known_translations(declared_words, words)
        gain: float = otherwise - as_declared
        by_chance = MIN_KNOWN_DEVIATIONS * (otherwise + as_declared) ** 0.5
        if otherwise < MIN_KNOWN_RATIO * as_declared or gain <= by_chance:
            continue
        # One tokenizer for both sides is the likelier story, unless two do far better.
        if source_tokenizer == target_tokenizer:
            gain *= MIN_KNOWN_RATIO
        if gain <= best_gain:
            continue
        best_gain = gain
        likely = f'"{source_tokenizer}"'
        if source_tokenizer != target_tokenizer:
            likely += f' for the source and "{target_tokenizer}" for the target'
        message = (
            f'the links are read by tokenizer="{declared}", but fit {likely}: of {disputed:,} '
            f"sampled links that the choice changes, {as_declared / disputed:.0%} join known "
            f"translations as read, and {otherwise / disputed:.0%} the other way"
        )
        evidence: Evidence = {
            "source_tokenizer": source_tokenizer,
            "target_tokenizer": target_tokenizer,
            "known_as_read": as_declared / disputed,
            "known_otherwise": otherwise / disputed,
        }
        best = Finding(KIND, message, evidence)
    return best


def _find_early_ends(
    side: dict[str, Sentences], linked_lengths: Sequence[int], name: str, declared: str
) -> Finding | None:
    """Report it if the links end where another tokenizer's words do, though the sentences go on.

    `linked_lengths` gives each sentence's number of words up to its last linked one.
    """
    for other in TOKENIZERS:
        longer = 0
        at_the_end = 0
        beyond = 0
        for words, other_words, linked_length in zip(
            side[declared], side[other], linked_lengths, strict=True
        ):
            if linked_length and any(words[len(other_words) :]):
                longer += 1
                at_the_end += linked_length == len(other_words)
                beyond += linked_length > len(other_words)
        if longer >= MIN_LONGER_SENTENCES and beyond == 0 and at_the_end > longer / 2:
            message = (
                f'the links are read by tokenizer="{declared}", but fit "{other}": in all '
                f"{longer:,} sampled {name} sentences that the first gives more words, no link "
                "goes beyond the second's count"
            )
            return Finding(KIND, message, {f"{name}_tokenizer": other, "count": longer})
    return None


def _find_unlinked_names(
    source: Sentences, target: Sentences, links: SentenceLinks
) -> Finding | None:
    """Report it if names and numbers that stand once on each side are seldom linked together."""
    names = 0
    linked = 0
    for left, right, pairs in zip(source, target, links, strict=True):
        left_counts = Counter(left)
        right_counts = Counter(right)
        for i in {i for i, _ in pairs}:
            word = left[i]
            is_name = len(word) >= MIN_NAME_LENGTH or word.isdigit()
            if is_name and left_counts[word] == 1 and right_counts[word] == 1:
                names += 1
                linked += (i, right.index(word)) in pairs
    if names < MIN_SHARED_NAMES or linked >= MIN_LINKED_NAME_SHARE * names:
        return None
    message = (
        f"of {names:,} sampled names and numbers that stand on both sides, only "
        f"{linked / names:.0%} are linked to each other; the links may have been made for another "
        "tokenization, for the other direction or for other text"
    )
    return Finding(KIND, message, {"count": names, "share_linked": linked / names})


def _find_mismatch(
    sides: Sequence[Sequence[str]], languages: Sequence[str | None], links: Links
) -> Finding | None:
    """Report the strongest evidence that positions which are all in range count other words."""
    lines = sample_lines(len(links)).tolist()
    sampled = [links[line] for line in lines]
    tokenizations = []
    for side, language in zip(sides, languages, strict=True):
        sentences = [side[line] for line in lines]
        tokenizations.append(
            {name: _comparable_words(sentences, name, language) for name in TOKENIZERS}
        )
    source, target = tokenizations
    source_lengths = [max((i + 1 for i, _ in pairs), default=0) for pairs in sampled]
    target_lengths = [max((j + 1 for _, j in pairs), default=0) for pairs in sampled]
    declared = links.tokenizer
    return (
        _find_better_tokenizer(source, target, sampled, declared)
        or _find_early_ends(source, source_lengths, "source", declared)
        or _find_early_ends(target, target_lengths, "target", declared)
        or _find_unlinked_names(source[declared], target[declared], sampled)
    )


@type_checked
def check_links(corpus: Corpus, links: Links) -> Findings:
    """Check whether links were made for another tokenization of the corpus.

    Such links may all be in range, and still join the wrong words.

    Args:
        corpus: The text that the links are meant for.
        links: Links with as many pairs as the corpus.

    Returns:
        No finding, or one of the kind `mismatched links`. It gives the evidence and, where one of
        the tokenizers fits, its name.

    Example:
        >>> corpus, links = il.load_gold_links("sample", "test", "de")
        >>> il.check_links(corpus, links)
        No findings in 50 pairs
        >>> il.check_links(il.Corpus(corpus.source[::-1], corpus.target), links).kinds
        ['mismatched links']
    """
    require_tokenizer(links.tokenizer)
    sides = sides_of(corpus)
    if len(links) != len(corpus):
        raise InputError(
            f"the links are for {len(links):,} pairs, but the corpus has {len(corpus):,}"
        )
    languages = links.languages
    finding = _find_out_of_range(sides, languages, links) or _find_mismatch(sides, languages, links)
    return Findings(len(corpus), (finding,) if finding else ())


def refuse_mismatched_links(corpus: Corpus, links: Links) -> None:
    """Raise an `InputError` if `check_links` finds that the links join the wrong words."""
    findings = check_links(corpus, links)
    if findings:
        raise InputError(str(findings[0]))
