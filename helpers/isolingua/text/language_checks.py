"""Sample the words of a corpus, and find one language on both of its sides."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from isolingua.text.findings import Finding
from isolingua.text.line_features import sample_lines
from isolingua.text.words import FIRST_UNSPACED, UNSPACED, tokenize

# With fewer pairs or words than these, the rates of words are noise.
MIN_PAIRS = 30
MIN_WORDS = 50
PREFIX_LENGTH = 150  # characters of a line that are enough to tell its language
PART_SIZE = 200  # sampled pairs that are compared at a time, so that a fault in one part shows
COMMON_WORDS = 100  # mostly function words, which tell the language and not the subject
SAME_LANGUAGE_OVERLAP = 0.72  # Czech and Slovak reach 0.63, and two German references 0.86


def _line_prefix(line: str) -> str:
    """Return the start of a line in lower case, with each Chinese or Thai character as a word."""
    prefix = line[:PREFIX_LENGTH].lower()
    if not prefix.isascii() and max(prefix) >= FIRST_UNSPACED:
        return UNSPACED.sub(r" \g<0> ", prefix)
    return prefix


class SampledWords:
    """The words of a sample of the usable pairs, with one vocabulary for both sides.

    Attributes:
        lines: The corpus's index of each sampled pair.
        words: For each occurrence of a word, its index in `vocabulary`.
        pairs: For each occurrence, its pair's index in `lines`.
        in_source: For each occurrence, whether it is on the source side.
    """

    def __init__(self, source: Sequence[str], target: Sequence[str], usable: np.ndarray) -> None:
        self.total = len(source)
        candidates = np.flatnonzero(usable)
        self.lines = candidates[sample_lines(len(candidates))]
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


def overlap(source_counts: np.ndarray, target_counts: np.ndarray) -> float:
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
        part_overlap = overlap(source_counts, target_counts)
        if part_overlap >= SAME_LANGUAGE_OVERLAP:
            alike.append(sample.line_range(start, stop))
            overlaps.append(part_overlap)
            shared += np.minimum(source_counts, target_counts)
    if not alike:
        return []
    first_line = alike[0][0]
    last_line = alike[-1][1]
    mean_overlap = float(np.mean(overlaps))
    examples = ", ".join(repr(sample.vocabulary[word]) for word in np.argsort(-shared)[:3])
    message = (
        f"the two sides share {mean_overlap:.0%} of the uses of their commonest words ({examples}) "
        f"from about line {first_line:,} to about line {last_line:,}; they seem to be in one "
        "language, or in a mixture of the same two"
    )
    evidence = {
        "overlap": mean_overlap,
        "first_line": first_line,
        "last_line": last_line,
        "share": len(alike) / (len(edges) - 1),
    }
    return [Finding("same language", message, evidence)]
