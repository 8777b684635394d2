"""The check of a corpus, for faults that no reader can see."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from isolingua.arguments import type_checked
from isolingua.errors import InputError
from isolingua.text.characters import mojibake, unsegmented_lines
from isolingua.text.corpus import Corpus
from isolingua.text.findings import Finding, Findings, quoted
from isolingua.text.pairing import WINDOW
from isolingua.text.sides import SampledWords, identical_pairs, same_language, swapped_sides
from isolingua.text.slips import find_slips
from isolingua.text.surface import Surface, measure
from isolingua.text.words import require_strings, require_tokenizer

FEWEST_COPIES = 20
COPIED_SHARE = 0.1
FEWEST_EMPTY = 10
EMPTY_SHARE = 0.05


def sides_of(corpus: Corpus) -> tuple[list[str], list[str]]:
    """The two sides as lists, which are sure to hold strings and as many of them."""
    source = list(corpus.source)
    target = list(corpus.target)
    if len(source) != len(target):
        raise InputError(f"the source has {len(source):,} lines and the target {len(target):,}")
    require_strings(source, "source")
    require_strings(target, "target")
    return source, target


def _copies(source: Sequence[str], target: Sequence[str]) -> list[Finding]:
    hashes = np.fromiter(map(hash, zip(source, target, strict=True)), np.int64, len(source))
    fewest = max(FEWEST_COPIES, COPIED_SHARE * len(source))
    if np.count_nonzero(np.diff(np.sort(hashes)) == 0) < fewest:
        return []
    counts = Counter(pair for pair in zip(source, target, strict=True) if all(pair))
    copies = counts.total() - len(counts)
    if copies < fewest:
        return []
    originals = sum(count > 1 for count in counts.values())
    commonest, times = counts.most_common(1)[0]
    share = copies / len(source)
    message = (
        f"{copies:,} pairs ({share:.0%}) are copies of {originals:,} of the others, and outweigh "
        f"the rest; {quoted(commonest[0])} occurs {times:,} times. Keep each pair once"
    )
    return [Finding("copies", message, {"count": copies, "share": share, "originals": originals})]


def _empty_sides(source: Surface, target: Surface) -> list[Finding]:
    """Pairs that are empty on both sides, as between paragraphs, lose nothing and do not count."""
    no_source = (source.lengths == 0) & (target.lengths > 0)
    no_target = (target.lengths == 0) & (source.lengths > 0)
    lines = np.flatnonzero(no_source | no_target)
    if len(lines) < max(FEWEST_EMPTY, EMPTY_SHARE * len(source.lengths)):
        return []
    share = len(lines) / len(source.lengths)
    first_line = int(lines[0]) + 1
    message = (
        f"{len(lines):,} pairs ({share:.0%}) have text on one side only, first at line "
        f"{first_line:,}: {no_source.sum():,} lack the source and {no_target.sum():,} the target"
    )
    evidence = {"count": len(lines), "share": share, "first_line": first_line}
    return [Finding("empty sides", message, evidence)]


def _language_findings(source: Sequence[str], target: Sequence[str]) -> list[Finding]:
    """Swapped sides give both sides the same common words too, so they are looked for first."""
    sample = SampledWords(source, target)
    found = identical_pairs(source, target) + swapped_sides(sample)
    return found or same_language(sample)


def _without_echoes(found: list[Finding]) -> list[Finding]:
    """Lengths are judged against their neighbours', so lines around a swap can look unrelated."""
    if all(finding.kind != "swapped sides" for finding in found):
        return found
    return [
        finding
        for finding in found
        if finding.kind != "not parallel" or int(finding.evidence["count"]) > 2 * WINDOW
    ]


@type_checked
def check_corpus(corpus: Corpus, tokenizer: str | None = None) -> Findings:
    """Look for faults in parallel text that reads cleanly, and give the evidence for each.

    It finds slipped lines, text that is not parallel, one language on both sides, swapped sides,
    copies, empty sides, mojibake and unsegmented lines. It needs no model. Name the `tokenizer`
    that will split the text to hear of any lines that it cannot split.
    """
    if tokenizer is not None:
        require_tokenizer(tokenizer)
    source, target = sides_of(corpus)
    source_surface = measure(source)
    target_surface = measure(target)
    found = find_slips(source_surface, target_surface)
    found += _language_findings(source, target)
    found = _without_echoes(found)
    found += _copies(source, target)
    found += _empty_sides(source_surface, target_surface)
    found += mojibake(source, "source")
    found += mojibake(target, "target")
    found += unsegmented_lines(source, source_surface, "source", tokenizer)
    found += unsegmented_lines(target, target_surface, "target", tokenizer)
    return Findings(len(source), tuple(found))


def warn_about_corpus(corpus: Corpus, tokenizer: str | None = None) -> None:
    """Give each finding of `check_corpus` as an `InputWarning`."""
    check_corpus(corpus, tokenizer).warn()
