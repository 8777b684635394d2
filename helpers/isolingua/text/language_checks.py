"""Find one language on both sides of a corpus, and sides that change places."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from isolingua.text.findings import Finding
from isolingua.text.line_features import find_runs, sample_lines
from isolingua.text.words import FIRST_UNSPACED, UNSPACED, tokenize

# Names and numbers are rightly the same on both sides, so a few identical pairs are no fault.
MIN_IDENTICAL = 10
MIN_IDENTICAL_SHARE = 0.1
# With fewer pairs or words than these, the rates of words are noise.
MIN_PAIRS = 30
MIN_WORDS = 50
PREFIX_LENGTH = 150  # characters of a line that are enough to tell its language
PART_SIZE = 200  # sampled pairs that are compared at a time, so that a fault in one part shows
COMMON_WORDS = 100  # mostly function words, which tell the language and not the subject
SAME_LANGUAGE_OVERLAP = 0.72  # Czech and Slovak reach 0.63, and two German references 0.86
SWAP_VOTES = 10  # sampled pairs in a row that make a swapped stretch
CONTRARY_VOTE = -4.0  # for a pair that is the other way round, so that a mixture makes no stretch
POWER_ITERATIONS = 12  # the contrast between two languages stands out, so few are needed


def find_identical_pairs(source: Sequence[str], target: Sequence[str]) -> list[Finding]:
    """Report it if many pairs have the same text on both sides."""
    lines = [
        line
        for line, (left, right) in enumerate(zip(source, target, strict=True), 1)
        if len(left) == len(right) and left.lower() == right.lower() and _has_letters(left)
    ]
    if len(lines) < max(MIN_IDENTICAL, MIN_IDENTICAL_SHARE * len(source)):
        return []
    share = len(lines) / len(source)
    message = (
        f"{len(lines):,} pairs ({share:.0%}) are identical on both sides, first at line "
        f"{lines[0]:,}; was one file or column given twice, or left untranslated?"
    )
    evidence = {"count": len(lines), "share": share, "first_line": lines[0]}
    return [Finding("same language", message, evidence)]


def _has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))


def _line_prefix(line: str) -> str:
    """Return the start of a line in lower case, with each Chinese or Thai character as a word."""
    prefix = line[:PREFIX_LENGTH].lower()
    if not prefix.isascii() and max(prefix) >= FIRST_UNSPACED:
        return UNSPACED.sub(r" \g<0> ", prefix)
    return prefix


class SampledWords:
    """The words of evenly spread pairs, with one vocabulary for both sides.

    Attributes:
        lines: The corpus's index of each sampled pair.
        words: For each occurrence of a word, its index in `vocabulary`.
        pairs: For each occurrence, its pair's index in `lines`.
        in_source: For each occurrence, whether it is on the source side.
    """

    def __init__(self, source: Sequence[str], target: Sequence[str]) -> None:
        self.total = len(source)
        self.lines = sample_lines(self.total)
        count = len(self.lines)
        prefixes = [_line_prefix(side[line]) for side in (source, target) for line in self.lines]
        tokens = tokenize(prefixes, "spaces")
        self.vocabulary = tokens.vocabulary
        is_word = np.array([word[0].isalpha() for word in tokens.vocabulary], dtype=bool)
        kept = is_word[tokens.ids]
        rows = np.repeat(np.arange(2 * count), tokens.lengths)[kept]
        self.words = tokens.ids[kept]
        self.pairs = rows % max(count, 1)
        self.in_source = rows < count

    def counts(self, chosen: np.ndarray) -> np.ndarray:
        """Count each word among the occurrences that a mask selects."""
        return np.bincount(self.words[chosen], minlength=len(self.vocabulary))

    def line_range(self, start: int, stop: int) -> tuple[int, int]:
        """Return the first and last line of the corpus that these sampled pairs stand for."""
        last_line = int(self.lines[stop]) if stop < len(self.lines) else self.total
        return int(self.lines[start]) + 1, last_line


def _overlap(source_counts: np.ndarray, target_counts: np.ndarray) -> float:
    """Compute the histogram intersection of two texts over their commonest words, from 0 to 1."""
    if min(source_counts.sum(), target_counts.sum()) < MIN_WORDS:
        return 0.0
    source_rates = source_counts / source_counts.sum()
    target_rates = target_counts / target_counts.sum()
    mean_rates = (source_rates + target_rates) / 2
    common = np.argsort(-mean_rates, kind="stable")[:COMMON_WORDS]
    shared = np.minimum(source_rates[common], target_rates[common])
    return float(shared.sum() / mean_rates[common].sum())


def find_same_language(sample: SampledWords) -> list[Finding]:
    """Report it if the two sides have the same common words, throughout or in some part."""
    count = len(sample.lines)
    if count < MIN_PAIRS:
        return []
    edges = np.linspace(0, count, max(count // PART_SIZE, 1) + 1).astype(int).tolist()
    alike = []
    overlaps = []
    shared = np.zeros(len(sample.vocabulary), dtype=np.int64)
    for start, stop in pairwise(edges):
        inside = (sample.pairs >= start) & (sample.pairs < stop)
        source_counts = sample.counts(inside & sample.in_source)
        target_counts = sample.counts(inside & ~sample.in_source)
        overlap = _overlap(source_counts, target_counts)
        if overlap >= SAME_LANGUAGE_OVERLAP:
            alike.append(sample.line_range(start, stop))
            overlaps.append(overlap)
            shared += np.minimum(source_counts, target_counts)
    if not alike:
        return []
    first_line = alike[0][0]
    last_line = alike[-1][1]
    overlap = float(np.mean(overlaps))
    examples = ", ".join(repr(sample.vocabulary[word]) for word in np.argsort(-shared)[:3])
    message = (
        f"the two sides share {overlap:.0%} of the uses of their commonest words ({examples}) "
        f"from about line {first_line:,} to about line {last_line:,}; they seem to be in one "
        "language, or in a mixture of the same two"
    )
    evidence = {"overlap": overlap, "first_line": first_line, "last_line": last_line}
    return [Finding("same language", message, evidence)]


def _orient_pairs(sample: SampledWords) -> np.ndarray:
    """Label each sampled pair 1 or -1 by the language of its source, or 0 if that is unclear.

    Take a pair as its source's word counts minus its target's. The leading singular vector of
    those differences is the contrast between the languages, whichever way round each pair is.
    Power iteration finds it.
    """
    signs = np.where(sample.in_source, 1.0, -1.0)
    size = len(sample.vocabulary)
    # A word weighs less than its count, or one long run of a single word could be the contrast.
    weights = signs / np.bincount(sample.words, minlength=size)[sample.words] ** 0.25
    scores: np.ndarray = np.random.default_rng(0).normal(size=len(sample.lines))
    for _ in range(POWER_ITERATIONS):
        contrast = np.bincount(sample.words, weights * scores[sample.pairs], size)
        scores = np.bincount(sample.pairs, weights * contrast[sample.words], len(scores))
        scores = scores / max(np.abs(scores).max(), 1e-12)
    clear = np.abs(scores) > 0.1 * np.abs(scores).mean()
    return np.sign(scores) * clear


def find_swapped_sides(sample: SampledWords) -> list[Finding]:
    """Report it if the languages change places for a stretch of the corpus."""
    if len(sample.lines) < MIN_PAIRS:
        return []
    orientations = _orient_pairs(sample)
    runs = {}
    for sign in (1, -1):
        votes = np.where(orientations == -sign, CONTRARY_VOTE, np.abs(orientations))
        runs[sign] = find_runs(votes, SWAP_VOTES)
    if not runs[1] or not runs[-1]:
        return []
    swapped = max(runs.values())  # the direction that appears second
    first_line = sample.line_range(*swapped[0])[0]
    last_line = sample.line_range(*swapped[-1])[1]
    inside = np.zeros(len(sample.lines), dtype=bool)
    for start, stop in swapped:
        inside[start:stop] = True
    usual_source = sample.counts(sample.in_source & ~inside[sample.pairs])
    usual_target = sample.counts(~sample.in_source & ~inside[sample.pairs])
    swapped_source = sample.counts(sample.in_source & inside[sample.pairs])
    swapped_target = sample.counts(~sample.in_source & inside[sample.pairs])
    # A true swap moves the source's words to the target, and undoing it parts the two languages.
    if _overlap(usual_source, swapped_target) <= _overlap(usual_source, swapped_source):
        return []
    restored_overlap = _overlap(usual_source + swapped_target, usual_target + swapped_source)
    if restored_overlap >= SAME_LANGUAGE_OVERLAP:
        return []
    source_word = sample.vocabulary[(usual_source - usual_target).argmax()]
    target_word = sample.vocabulary[(usual_target - usual_source).argmax()]
    message = (
        f"from about line {first_line:,} to about line {last_line:,} ({inside.mean():.0%} of the "
        f"pairs) the source's language, with {source_word!r}, stands in the target, and the "
        f"target's, with {target_word!r}, in the source"
    )
    evidence = {"first_line": first_line, "last_line": last_line, "share": float(inside.mean())}
    return [Finding("swapped sides", message, evidence)]
