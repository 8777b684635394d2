"""Find pairs that repeat another pair, and targets that are copies of their sources."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
import regex

from isolingua.text.findings import Finding, quote
from isolingua.text.line_features import LineFeatures
from isolingua.text.words import UNSPACED

# Clean corpora repeat short sentences. Duplicates are reported once they pass both limits.
MIN_DUPLICATES = 20
MIN_DUPLICATE_SHARE = 0.1
# They also have the odd pair that differs from another only in case or spacing, as a heading does
# from a sentence. Such variants are duplicates once they pass both limits.
MIN_VARIANTS = 10
MIN_VARIANT_SHARE = 0.001
# And they have the odd quotation, or sentence that both languages spell alike. Identical phrases
# are untranslated copies once their lower-case words pass both limits.
MIN_COPIED_WORDS = 12
MIN_COPIED_WORDS_PER_PAIR = 0.01
# With this share of identical pairs, and so many, even names and single words are copies.
GIVEN_TWICE_SHARE = 0.9
MIN_GIVEN_TWICE = 10
# A name or a title, such as "The Lord of the Rings", has no more words than these.
MAX_NAME_WORDS = 6
MAX_NAME_LOWER_CASE_WORDS = 2

_UNSPACED_WORD = regex.compile(UNSPACED.pattern + "{1,4}")
# Letters between spaces, but for punctuation. Addresses, codes and placeholders are no words.
_WORD = regex.compile(r"(?<!\S)[\p{Pi}\p{Ps}\"'¿¡]*(\p{L}[\p{L}\p{M}'’-]*)\p{P}*(?!\S)")


def _repeats(pairs: Iterable[tuple[str, str]]) -> np.ndarray:
    """Mark each pair that equals an earlier one. Only a 64-bit hash of each is held."""
    hashes = np.fromiter(map(hash, pairs), np.int64)
    is_repeat = np.ones(len(hashes), dtype=bool)
    is_repeat[np.unique(hashes, return_index=True)[1]] = False
    return is_repeat


def _fold(line: str) -> str:
    return "".join(line.casefold().split())


def mark_duplicates(
    source: Sequence[str], target: Sequence[str], has_text: np.ndarray
) -> np.ndarray:
    """Mark each pair that has text on both sides and repeats an earlier one."""
    exact = _repeats(zip(source, target, strict=True)) & has_text
    folded = _repeats(zip(map(_fold, source), map(_fold, target), strict=True)) & has_text
    variants = folded.sum() - exact.sum()
    min_variants = max(MIN_VARIANTS, MIN_VARIANT_SHARE * np.count_nonzero(~exact))
    return folded if variants >= min_variants else exact


def describe_duplicates(source: Sequence[str], is_duplicate: np.ndarray) -> list[Finding]:
    """Report it if many pairs repeat another."""
    lines = np.flatnonzero(is_duplicate)
    if len(lines) < max(MIN_DUPLICATES, MIN_DUPLICATE_SHARE * len(source)):
        return []
    counts = Counter(source[line] for line in lines.tolist())
    commonest, times = counts.most_common(1)[0]
    share = len(lines) / len(source)
    message = (
        f"{len(lines):,} pairs ({share:.0%}) are copies of {len(counts):,} of the others; "
        f"{quote(commonest)} occurs {times + 1:,} times"
    )
    evidence = {"count": len(lines), "share": share, "originals": len(counts)}
    return [Finding("copies", message, evidence, lines)]


def _count_translatable_words(line: str) -> int:
    """Count a line's lower-case words, or at least half of all. A name or a lone word gives 0."""
    words = _WORD.findall(_UNSPACED_WORD.sub(" x ", line))
    lower_case = sum(word == word.lower() for word in words)
    if len(words) < 2:
        return 0
    is_short = len(words) <= MAX_NAME_WORDS and lower_case <= MAX_NAME_LOWER_CASE_WORDS
    is_sentence = lower_case > 0 and line.endswith((".", "?", "!"))
    if is_short and words[-1] != words[-1].lower() and not is_sentence:
        return 0
    return max(lower_case, len(words) // 2)


def find_untranslated_copies(
    text: Sequence[str], source: LineFeatures, target: LineFeatures, usable: np.ndarray
) -> list[Finding]:
    """Report the targets that have just the letters of their source, which is `text`."""
    has_letters = usable & (source.letter_hashes != 0)
    lines = np.flatnonzero(has_letters & (source.letter_hashes == target.letter_hashes))
    if len(lines) < max(MIN_GIVEN_TWICE, GIVEN_TWICE_SHARE * has_letters.sum()):
        words = np.array([_count_translatable_words(text[line]) for line in lines.tolist()])
        if words.sum() < max(MIN_COPIED_WORDS, MIN_COPIED_WORDS_PER_PAIR * usable.sum()):
            return []
        lines = lines[words > 0]
    share = len(lines) / int(usable.sum())
    first_line = int(lines[0]) + 1
    message = (
        f"{len(lines):,} pairs ({share:.0%}) are identical on both sides, first at line "
        f"{first_line:,}; was one file or column given twice, or left untranslated?"
    )
    evidence = {"count": len(lines), "share": share, "first_line": first_line}
    return [Finding("same language", message, evidence, lines)]
