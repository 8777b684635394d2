"""Find lines that have slipped against their translations, and text that is not parallel at all.

`length_model` scores each pair of lines. Where a stretch scores badly as it is paired, a Viterbi
search finds the offsets between source and target at which it scores best. A stretch that scores
well at no offset is not parallel.
"""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from isolingua.text.findings import Finding
from isolingua.text.length_model import WINDOW, LengthProfile, length_correlation, pair_scores
from isolingua.text.line_features import LineFeatures, find_runs

MIN_PAIRS = 30  # fewer give too little evidence

# Sums of scores, in nats. With these, no clean corpus of the catalogue gives a finding.
SUSPECT_LOSS = 6.0  # a stretch that scores this far below 0 is searched
SWITCH_COST = 8.0  # what the search pays for a change of offset
MIN_GAIN = 20.0  # of a slipped stretch at its offset, over the stretch as it is paired
MIN_GAIN_AT_END = 12.0  # the same for one that runs to the end, which chance has fewer ways to fake
MIN_SCORE = 8.0  # of a slipped stretch at its offset
SOUND_SCORE = 15.0  # a fault reaches as far as the nearest stretch that scores so much as paired
EDGE = 3  # and so many lines into it, since wrong pairs at its edge may fit by chance

NEAR_OFFSETS = 12  # all offsets up to this are tried
FAR_OFFSETS = 12  # and this many more, from the peaks of the cross-correlation
MARGIN = 20  # lines searched on either side of a suspect stretch
MAX_SEARCH_ROWS = 4000  # a longer stretch is searched several lines to a row, to bound the work
# So many lines whose lengths correlate less than this are not parallel. Translations give 0.5 or
# more. Where lengths vary little they give less, so the second two limits hold.
MIN_UNRELATED_LINES = 60
UNRELATED_CORRELATION = 0.3
MIN_UNRELATED_LINES_NARROW = 250
UNRELATED_CORRELATION_NARROW = 0.12
MIN_SENTENCE_LENGTH = 15  # characters; the lengths of single words say little


def _candidate_offsets(
    source: LengthProfile, target: LengthProfile, start: int, stop: int
) -> list[int]:
    """List zero, the near offsets, and the peaks of the cross-correlation of the lengths."""
    offsets = sorted(range(-NEAR_OFFSETS, NEAR_OFFSETS + 1), key=abs)
    reach = 4 * (stop - start)
    first = max(start - reach, 0)
    x = source.z_scores[start:stop]
    y = target.z_scores[first : stop + reach]
    size = 1 << (len(x) + len(y)).bit_length()
    correlation = np.fft.irfft(np.fft.rfft(y, size) * np.fft.rfft(x, size).conj(), size)
    for peak in np.argpartition(-correlation, FAR_OFFSETS)[:FAR_OFFSETS].tolist():
        lag = peak if peak < len(y) else peak - size
        offsets.append(first + lag - start)
    return list(dict.fromkeys(offsets))


def _viterbi(scores: np.ndarray) -> np.ndarray:
    """Pick a column for each row to maximize the sum, less `SWITCH_COST` for each change."""
    totals = np.full(scores.shape[1], -SWITCH_COST)
    totals[0] = 0
    best_before = np.zeros(len(scores), dtype=np.int64)
    switched = np.zeros(scores.shape, dtype=bool)
    for row, score in enumerate(scores):
        best_before[row] = totals.argmax()
        after_switch = totals[best_before[row]] - SWITCH_COST
        switched[row] = totals < after_switch
        totals = np.maximum(totals, after_switch) + score
    path = np.zeros(len(scores), dtype=np.int64)
    column = totals.argmax()
    for row in reversed(range(len(scores))):
        path[row] = column
        if switched[row, column]:
            column = best_before[row]
    return path


@dataclass
class _Slip:
    """Source lines `start` to `stop`, whose translations stand `offset` lines further on."""

    start: int
    stop: int
    offset: int

    def runs_to(self, end: int) -> bool:
        """Tell whether the slip reaches this line, but for the few that it leaves unpaired."""
        return self.stop + abs(self.offset) + 3 >= end


def _are_sentences(source: LengthProfile, target: LengthProfile, lines: np.ndarray) -> bool:
    """Tell whether the lines are sentences, and not the single words of a list."""
    longer = np.maximum(source.lengths[lines], target.lengths[lines])
    return bool(np.median(longer) >= MIN_SENTENCE_LENGTH)


def _are_repeats(source: LengthProfile, target: LengthProfile, lines: np.ndarray) -> bool:
    """Tell whether the lines repeat a few pairs, whose evidence would count many times."""
    lengths = zip(source.lengths[lines].tolist(), target.lengths[lines].tolist(), strict=True)
    return len(set(lengths)) < min(len(lines) / 2, MIN_UNRELATED_LINES)


def _is_convincing(
    source: LengthProfile, target: LengthProfile, slip: _Slip, score: float, paired_score: float
) -> bool:
    """Tell whether a slip beats chance, given its score at its offset and as it is paired."""
    lines = np.arange(slip.start, slip.stop)
    min_score = MIN_SCORE
    # Chance does more for an offset that was picked from many, and in a list of single words.
    if abs(slip.offset) > NEAR_OFFSETS or not _are_sentences(source, target, lines):
        min_score *= 3
    min_gain = MIN_GAIN_AT_END if slip.runs_to(len(source.lengths)) else MIN_GAIN
    if score - paired_score < min_gain or score < min_score or _are_repeats(source, target, lines):
        return False
    return length_correlation(source, target, lines, slip.offset) > UNRELATED_CORRELATION


def _search_stretch(
    source: LengthProfile, target: LengthProfile, start: int, stop: int
) -> list[_Slip]:
    """Find the convincing slips in one stretch."""
    offsets = _candidate_offsets(source, target, start, stop)
    step = 1 + (stop - start) // MAX_SEARCH_ROWS
    rows = np.arange(0, stop - start, step)
    scores = np.zeros((len(rows), len(offsets) + 1))  # the last column is for unrelated lines
    for column, offset in enumerate(offsets):
        line_scores = pair_scores(source, target, start, stop, offset)
        scores[:, column] = np.add.reduceat(line_scores, rows)
    path = _viterbi(scores)
    edges = [0, *(np.flatnonzero(np.diff(path)) + 1).tolist(), len(path)]
    slips = []
    for first, last in pairwise(edges):
        column = path[first]
        if column in (0, len(offsets)):
            continue
        totals = scores[first:last].sum(axis=0)
        slip = _Slip(start + first * step, min(start + last * step, stop), offsets[column])
        if _is_convincing(source, target, slip, totals[column], totals[0]):
            slips.append(slip)
    return slips


def _find_suspect_stretches(scores: np.ndarray) -> list[tuple[int, int]]:
    """Find the stretches that score badly as paired. Add a margin, and join those that meet."""
    suspects: list[tuple[int, int]] = []
    for start, stop in find_runs(-scores, SUSPECT_LOSS):
        start = max(start - MARGIN, 0)
        if suspects and start <= suspects[-1][1]:
            start = suspects.pop()[0]
        suspects.append((start, min(stop + MARGIN, len(scores))))
    return suspects


def _extend_to_sound_text(is_faulty: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Return the faulty lines, with all around them that are not shown to be paired rightly."""
    is_doubtful = np.ones(len(scores), dtype=bool)
    for start, stop in find_runs(scores, SOUND_SCORE):
        is_doubtful[start:stop] = False
    is_doubtful |= is_faulty
    stretches = np.cumsum(~is_doubtful)  # a number that the lines of one doubtful stretch share
    is_reached = is_doubtful & np.isin(stretches, stretches[is_faulty])
    return np.flatnonzero(np.convolve(is_reached, np.ones(2 * EDGE + 1), mode="same"))


def _merge_slips(slips: list[_Slip]) -> list[_Slip]:
    """Merge the slips that have the same offset and only a short gap between them."""
    joined: list[_Slip] = []
    for slip in slips:
        if joined and joined[-1].offset == slip.offset and slip.start - joined[-1].stop < WINDOW:
            joined[-1].stop = slip.stop
        else:
            joined.append(slip)
    return joined


def _describe_slips(
    source: LengthProfile, target: LengthProfile, slips: list[_Slip], numbers: np.ndarray
) -> Finding:
    """Describe the first slip in full, and say where the others begin."""
    slip = slips[0]
    lines = np.arange(slip.start, slip.stop)
    as_paired = length_correlation(source, target, lines)
    when_shifted = length_correlation(source, target, lines, slip.offset)
    to_the_end = slip.runs_to(len(numbers))
    first_line = int(numbers[max(slip.start + min(slip.offset, 0), 0)])  # in the earlier file
    last_line = int(numbers[-1 if to_the_end else slip.stop - 1])
    end = "the end" if to_the_end else f"about line {last_line:,}"
    distance = "1 line" if abs(slip.offset) == 1 else f"{abs(slip.offset):,} lines"
    direction = "later" if slip.offset > 0 else "earlier"
    message = (
        f"from about line {first_line:,} to {end}, each source line's translation stands "
        f"{distance} {direction} in the target (lengths correlate at {when_shifted:.2f} there, "
        f"and at {as_paired:.2f} as paired); look for a missing, extra or split line, or "
        "let `isolingua sentences` pair the lines"
    )
    if len(slips) > 1:
        starts = ", ".join(f"{numbers[other.start]:,}" for other in slips[1:6])
        more = f" and {len(slips) - 6:,} more" if len(slips) > 6 else ""
        message += f". Further slips begin at about line {starts}{more}"
        message += f", with {sum(other.stop - other.start for other in slips):,} pairs in all"
    evidence = {
        "first_line": first_line,
        "last_line": last_line,
        "offset": slip.offset,
        "correlation": as_paired,
        "shifted_correlation": when_shifted,
        "slips": len(slips),
    }
    return Finding("slipped lines", message, evidence)


def _are_unrelated(source: LengthProfile, target: LengthProfile, lines: np.ndarray) -> bool:
    """Tell whether these are enough sentences, with lengths that vary but are uncorrelated."""
    lines = lines[source.is_informative[lines] & target.is_informative[lines]]
    if len(lines) < MIN_UNRELATED_LINES or not _are_sentences(source, target, lines):
        return False
    if _are_repeats(source, target, lines):
        return False
    correlation = np.corrcoef(source.z_scores[lines], target.z_scores[lines])[0, 1]
    if np.mean(source.varies_widely[lines] & target.varies_widely[lines]) > 0.5:
        return bool(correlation < UNRELATED_CORRELATION)
    return len(lines) >= MIN_UNRELATED_LINES_NARROW and bool(
        correlation < UNRELATED_CORRELATION_NARROW
    )


def _describe_unrelated(
    source: LengthProfile, target: LengthProfile, lines: np.ndarray, numbers: np.ndarray
) -> Finding:
    correlation = length_correlation(source, target, lines)
    first_line = int(numbers[lines[0]])
    last_line = int(numbers[lines[-1]])
    message = (
        f"{len(lines):,} pairs from about line {first_line:,} to about line {last_line:,} do not "
        f"look like translations at any offset (lengths correlate at {correlation:.2f}, where "
        "translations give 0.5 to 0.95); were the files sorted, shuffled or filtered apart?"
    )
    evidence = {
        "first_line": first_line,
        "last_line": last_line,
        "count": len(lines),
        "correlation": correlation,
    }
    return Finding("not parallel", message, evidence)


def find_slips(
    source_features: LineFeatures, target_features: LineFeatures, positions: np.ndarray
) -> list[Finding]:
    """Report, among the pairs at these positions, those that have slipped or match at no offset."""
    if len(positions) < MIN_PAIRS:
        return []
    source = LengthProfile(source_features.select(positions))
    target = LengthProfile(target_features.select(positions))
    scores = pair_scores(source, target, 0, len(positions), 0)
    slips = []
    is_slipped = np.zeros(len(positions), dtype=bool)
    is_unrelated = np.zeros(len(positions), dtype=bool)
    for start, stop in _find_suspect_stretches(scores):
        found = _search_stretch(source, target, start, stop)
        slips += found
        unexplained = np.ones(stop - start, dtype=bool)
        for slip in found:
            is_slipped[slip.start : slip.stop] = True
            # The lines that a far slip has skipped lie before it, and have no translation.
            first = max(slip.start - abs(slip.offset) - start, 0)
            unexplained[first : slip.stop + abs(slip.offset) - start] = False
        unexplained[: MARGIN if start > 0 else 0] = False
        unexplained[stop - start - (MARGIN if stop < len(scores) else 0) :] = False
        lines = start + np.flatnonzero(unexplained)
        is_unrelated[lines] = _are_unrelated(source, target, lines)
    findings = []
    if slips:
        finding = _describe_slips(source, target, _merge_slips(slips), positions + 1)
        lines = _extend_to_sound_text(is_slipped, scores)
        findings.append(replace(finding, pairs=positions[lines]))
    if is_unrelated.any():
        lines = _extend_to_sound_text(is_unrelated, scores)
        finding = _describe_unrelated(source, target, lines, positions + 1)
        findings.append(replace(finding, pairs=positions[lines]))
    return findings
