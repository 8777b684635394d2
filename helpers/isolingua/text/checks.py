"""Check a corpus for faults that do not show in reading its files, such as slipped lines."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from isolingua.arguments import as_strings, type_checked
from isolingua.errors import warn
from isolingua.text.copies import describe_duplicates, find_untranslated_copies, mark_duplicates
from isolingua.text.corpus import Corpus, require_equal_lengths
from isolingua.text.findings import Finding, Findings
from isolingua.text.language_checks import SampledWords, find_same_language
from isolingua.text.line_features import LineFeatures, measure_lines
from isolingua.text.mojibake import find_mojibake, refuse_mojibake
from isolingua.text.slips import find_slips
from isolingua.text.swaps import find_misplaced_languages
from isolingua.text.unsegmented import find_unsegmented_lines
from isolingua.text.words import require_tokenizer

# Clean corpora lack the odd translation. A fault passes both limits.
MIN_EMPTY = 10
MIN_EMPTY_SHARE = 0.05


def sides_of(corpus: Corpus) -> tuple[list[str], list[str]]:
    """Return the two sides as checked lists of strings, since a user may have edited them."""
    source = as_strings("corpus.source", corpus.source)
    target = as_strings("corpus.target", corpus.target)
    require_equal_lengths(source, target)
    return source, target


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


@dataclass(frozen=True)
class Inspection:
    """The findings in a corpus, and which pairs have text on both sides or repeat another."""

    findings: Findings
    has_text: np.ndarray
    is_duplicate: np.ndarray


def _inspect(source: list[str], target: list[str], tokenizer: str | None) -> Inspection:
    """Run the checks. Each skips the pairs that those before it condemn, which would mislead it."""
    source_features = measure_lines(source)
    target_features = measure_lines(target)
    has_text = (source_features.lengths > 0) & (target_features.lengths > 0)
    is_duplicate = mark_duplicates(source, target, has_text)
    found = describe_duplicates(source, is_duplicate)

    def usable() -> np.ndarray:
        is_usable = has_text & ~is_duplicate
        for finding in found:
            is_usable[finding.pairs] = False
        return is_usable

    found += find_mojibake(source, "source")
    found += find_mojibake(target, "target")
    found += find_untranslated_copies(source, source_features, target_features, usable())
    differs = source_features.letter_hashes != target_features.letter_hashes
    found += find_misplaced_languages(source, target, usable() & differs)
    found += find_same_language(SampledWords(source, target, usable() & differs))
    found += _find_empty_sides(source_features, target_features)
    source_features = source_features.emptied(kept=usable())
    target_features = target_features.emptied(kept=usable())
    found += find_slips(source_features, target_features, np.flatnonzero(~is_duplicate))
    found += find_unsegmented_lines(source, source_features, "source", tokenizer)
    found += find_unsegmented_lines(target, target_features, "target", tokenizer)
    return Inspection(Findings(len(source), tuple(found)), has_text, is_duplicate)


# Keyed by a hash, so that it does not keep the text alive.
_last_inspection: dict[int, Inspection] = {}


def inspect_pairs(source: list[str], target: list[str], tokenizer: str | None) -> Inspection:
    """Run the checks, unless they last ran on the same text, as they do to align it."""
    key = hash((tuple(source), tuple(target), tokenizer))
    inspection = _last_inspection.get(key) or _inspect(source, target, tokenizer)
    _last_inspection.clear()
    _last_inspection[key] = inspection
    return inspection


@type_checked
def check_corpus(corpus: Corpus, tokenizer: str | None = None) -> Findings:
    """Check parallel text for faults, and give the evidence for each. It needs no model.

    It finds slipped lines, text that is not parallel, one language on both sides, swapped sides,
    copies, empty sides, mojibake and unsegmented lines. `build_lexicon` and `build_anchors` leave
    out the pairs that are surely at fault, which each finding lists.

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
    return inspect_pairs(*sides_of(corpus), tokenizer).findings


def refuse_wrong_encoding(source: Sequence[str], target: Sequence[str], findings: Findings) -> None:
    """Raise an `InputError` if a side is garbled in more than a few scattered lines."""
    if "mojibake" in findings.kinds:
        refuse_mojibake(source, "source")
        refuse_mojibake(target, "target")


def check_before_aligning(corpus: Corpus, tokenizer: str | None = None) -> None:
    """Check a corpus of which every pair gets links: refuse a wrong encoding, warn of the rest."""
    source, target = sides_of(corpus)
    findings = inspect_pairs(source, target, tokenizer).findings
    refuse_wrong_encoding(source, target, findings)
    for finding in findings:
        note = " (lexicons and anchors leave these pairs out)"
        warn(str(finding) + (note if len(finding.pairs) else ""))
