"""Find the pairs whose sides are swapped, and those with one language on both sides.

A sample of the corpus teaches a naive Bayes classifier to tell its two languages apart by their
letter trigrams. It then scores every line, so it needs to know neither language beforehand.
"""

from collections.abc import Sequence

import numpy as np

from isolingua.text.findings import Finding
from isolingua.text.language_checks import MIN_PAIRS, SAME_LANGUAGE_OVERLAP, SampledWords, overlap
from isolingua.text.line_features import character_blocks, find_runs, letter_codes

POWER_ITERATIONS = 12  # the contrast between two languages stands out, so few are needed
TRIGRAM_BITS = 18  # of a trigram's hash
SMOOTHING = 1.0  # added to the count of each trigram
# In nats. Trigrams overlap, so the classifier overstates its evidence several times.
SURE = 20.0
LIKELY = 2.0  # enough for a short pair, in a corpus that surely has swapped ones
# Clean corpora quote the other language now and then, so a fault passes both limits.
MIN_UNTRANSLATED = 5
MIN_UNTRANSLATED_SHARE = 0.02


def _orient_pairs(sample: SampledWords) -> np.ndarray:
    """Label each sampled pair 1 if it is the usual way round, -1 if not, or 0 if that is unclear.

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
    orientations = np.sign(scores) * (np.abs(scores) > 0.1 * np.abs(scores).mean())
    majority = orientations.sum() or scores[0]
    return orientations if majority >= 0 else -orientations


def _trigrams(code_points: np.ndarray) -> np.ndarray:
    """Hash the three characters that start at each position. All but letters count as spaces."""
    codes = np.pad(letter_codes().take(code_points, mode="clip"), (0, 2))
    return (codes[:-2] + 3 * codes[1:-1] + 11 * codes[2:]) >> (32 - TRIGRAM_BITS)


def _count_trigrams(lines: Sequence[str]) -> np.ndarray:
    counts = np.zeros(1 << TRIGRAM_BITS, dtype=np.int64)
    for code_points, _ in character_blocks(lines):
        counts += np.bincount(_trigrams(code_points), minlength=len(counts))
    return counts


def _train(source: Sequence[str], target: Sequence[str]) -> np.ndarray:
    """Give each trigram its log odds of being in the source's language, and not the target's."""
    counts = np.stack([_count_trigrams(source), _count_trigrams(target)])
    totals = counts.sum(axis=1, keepdims=True)
    rates = counts / totals + SMOOTHING / totals.mean()
    log_odds = np.log(rates[0] / rates[1]).astype(np.float32)
    log_odds[0] = 0  # three characters that are no letters
    return log_odds


def _score(lines: Sequence[str], log_odds: np.ndarray) -> np.ndarray:
    sums = [
        np.add.reduceat(log_odds.take(_trigrams(code_points)), starts)
        for code_points, starts in character_blocks(lines)
    ]
    return np.concatenate(sums)


def _describe(kind: str, fault: str, lines: np.ndarray, total: int) -> Finding:
    first_line = int(lines[0]) + 1
    last_line = int(lines[-1]) + 1
    share = len(lines) / total
    message = f"{len(lines):,} pairs ({share:.0%}) from line {first_line:,} to line {last_line:,} "
    evidence = {
        "first_line": first_line,
        "last_line": last_line,
        "count": len(lines),
        "share": share,
    }
    return Finding(kind, message + fault, evidence, lines)


def _mark_swapped(source_scores: np.ndarray, target_scores: np.ndarray) -> np.ndarray:
    """Mark the runs in which both sides are in the other's language, and then the likely pairs."""
    evidence = np.minimum(-source_scores, target_scores)
    is_swapped = np.zeros(len(evidence), dtype=bool)
    for start, stop in find_runs(evidence, SURE):
        is_swapped[start:stop] = True
    if not is_swapped.any():
        return is_swapped
    difference = target_scores - source_scores
    return difference > np.where(is_swapped, -SURE, LIKELY)


def find_misplaced_languages(
    source: Sequence[str], target: Sequence[str], usable: np.ndarray
) -> list[Finding]:
    """Report the usable pairs of which one side or both are in the other side's language."""
    sample = SampledWords(source, target, usable)
    if len(sample.lines) < MIN_PAIRS:
        return []
    orientations = _orient_pairs(sample)
    in_first = sample.in_source == (orientations[sample.pairs] >= 0)
    if overlap(sample.counts(in_first), sample.counts(~in_first)) >= SAME_LANGUAGE_OVERLAP:
        return []
    # A doubtful pair is held out of training, or its own trigrams would decide its case.
    usual = sample.lines[orientations > 0]
    if len(usual) < MIN_PAIRS / 2:
        return []
    log_odds = _train([source[line] for line in usual], [target[line] for line in usual])
    lines = np.flatnonzero(usable)
    source_scores = _score(source, log_odds)[lines]
    target_scores = _score(target, log_odds)[lines]

    found = []
    is_swapped = _mark_swapped(source_scores, target_scores)
    if is_swapped.any():
        fault = "have their languages the other way round than the rest"
        found.append(_describe("swapped sides", fault, lines[is_swapped], len(lines)))
    # Both lines score alike, which a translation that keeps a long name does not.
    weaker = np.minimum(np.abs(source_scores), np.abs(target_scores))
    is_untranslated = weaker > np.maximum(SURE, np.abs(source_scores - target_scores))
    if is_untranslated.sum() >= max(MIN_UNTRANSLATED, MIN_UNTRANSLATED_SHARE * len(lines)):
        fault = "have the same language on both sides; were they left untranslated?"
        found.append(_describe("same language", fault, lines[is_untranslated], len(lines)))
    return found
