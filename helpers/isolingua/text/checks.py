"""Check a corpus for faults that do not show in reading its files, such as slipped lines."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from isolingua.arguments import as_strings, type_checked
from isolingua.text.corpus import Corpus, require_equal_lengths
from isolingua.text.findings import Finding, Findings, quote
from isolingua.text.language_checks import (
    SampledWords,
    find_identical_pairs,
    find_same_language,
    find_swapped_sides,
)
from isolingua.text.length_model import WINDOW
from isolingua.text.line_features import LineFeatures, measure_lines
from isolingua.text.mojibake import find_mojibake, refuse_mojibake
from isolingua.text.slips import find_slips
from isolingua.text.unsegmented import find_unsegmented_lines
from isolingua.text.words import require_tokenizer

# Clean corpora repeat short sentences and lack the odd translation. A fault passes both its limits.
MIN_COPIES = 20
MIN_COPIED_SHARE = 0.1
MIN_EMPTY = 10
MIN_EMPTY_SHARE = 0.05


def sides_of(corpus: Corpus) -> tuple[list[str], list[str]]:
    """Return the two sides as checked lists of strings, since a user may have edited them."""
    source = as_strings("corpus.source", corpus.source)
    target = as_strings("corpus.target", corpus.target)
    require_equal_lengths(source, target)
    return source, target


def _find_copies(source: Sequence[str], target: Sequence[str]) -> list[Finding]:
    """Report it if many pairs repeat another. Their hashes clear most corpora in little memory."""
    hashes = np.fromiter(map(hash, zip(source, target, strict=True)), np.int64, len(source))
    min_copies = max(MIN_COPIES, MIN_COPIED_SHARE * len(source))
    if np.count_nonzero(np.diff(np.sort(hashes)) == 0) < min_copies:
        return []
    counts = Counter(pair for pair in zip(source, target, strict=True) if all(pair))
    copies = counts.total() - len(counts)
    if copies < min_copies:
        return []
    originals = sum(count > 1 for count in counts.values())
    commonest, times = counts.most_common(1)[0]
    share = copies / len(source)
    message = (
        f"{copies:,} pairs ({share:.0%}) are copies of {originals:,} of the others, and outweigh "
        f"the rest; {quote(commonest[0])} occurs {times:,} times. Keep each pair once"
    )
    return [Finding("copies", message, {"count": copies, "share": share, "originals": originals})]


def _find_empty_sides(source: LineFeatures, target: LineFeatures) -> list[Finding]:
    """Report it if many pairs have one side only. Blank rows between paragraphs do not count."""
    no_source = (source.lengths == 0) & (target.lengths > 0)
    no_target = (target.lengths == 0) & (source.lengths > 0)
    lines = np.flatnonzero(no_source | no_target)
    if len(lines) < max(MIN_EMPTY, MIN_EMPTY_SHARE * len(source.lengths)):
        return []
    share = len(lines) / len(source.lengths)
    first_line = int(lines[0]) + 1
    message = (
        f"{len(lines):,} pairs ({share:.0%}) have text on one side only, first at line "
        f"{first_line:,}: {no_source.sum():,} lack the source and {no_target.sum():,} the target"
    )
    evidence = {"count": len(lines), "share": share, "first_line": first_line}
    return [Finding("empty sides", message, evidence)]


def _find_language_faults(source: Sequence[str], target: Sequence[str]) -> list[Finding]:
    """Check the languages. Identical and swapped pairs come first: they too share common words."""
    sample = SampledWords(source, target)
    found = find_identical_pairs(source, target) + find_swapped_sides(sample)
    return found or find_same_language(sample)


def _drop_side_effects_of_swaps(found: list[Finding]) -> list[Finding]:
    """Drop a short `not parallel` stretch if sides are swapped, which upsets nearby lengths."""
    if all(finding.kind != "swapped sides" for finding in found):
        return found
    return [
        finding
        for finding in found
        if finding.kind != "not parallel" or int(finding.evidence["count"]) > 2 * WINDOW
    ]


@type_checked
def check_corpus(corpus: Corpus, tokenizer: str | None = None) -> Findings:
    """Check parallel text for faults, and give the evidence for each. It needs no model.

    It finds slipped lines, text that is not parallel, one language on both sides, swapped sides,
    copies, empty sides, mojibake and unsegmented lines.

    Args:
        corpus: The text to check.
        tokenizer: The tokenizer that will split the text: `words`, `spaces` or `icu`. Name it to
            hear of any lines that it cannot split.

    Returns:
        The findings, which are false when there are none.

    Example:
        >>> il.check_corpus(il.load_corpus("sample", "en", "de", limit=500))
        No findings in 500 pairs
        >>> findings = il.check_corpus(il.Corpus(["Yes", "Greetings"], ["Ja", "SchÃ¶nen Tag"]))
        >>> findings.kinds, findings[0].evidence
        (['mojibake'], {'side': 'target', 'count': 1, 'first_line': 2})
    """
    if tokenizer is not None:
        require_tokenizer(tokenizer)
    source, target = sides_of(corpus)
    source_features = measure_lines(source)
    target_features = measure_lines(target)
    found = find_slips(source_features, target_features)
    found += _find_language_faults(source, target)
    found = _drop_side_effects_of_swaps(found)
    found += _find_copies(source, target)
    found += _find_empty_sides(source_features, target_features)
    found += find_mojibake(source, "source")
    found += find_mojibake(target, "target")
    found += find_unsegmented_lines(source, source_features, "source", tokenizer)
    found += find_unsegmented_lines(target, target_features, "target", tokenizer)
    return Findings(len(source), tuple(found))


def warn_about_corpus(corpus: Corpus, tokenizer: str | None = None) -> None:
    """Check a corpus before work on it: refuse garbled text, and warn of any other finding."""
    findings = check_corpus(corpus, tokenizer)
    if "mojibake" in findings.kinds:
        refuse_mojibake(list(corpus.source), "source")
        refuse_mojibake(list(corpus.target), "target")
    findings.warn()
