"""Find lines that have slipped against their translations.

Where the lines fit badly as they stand, a Viterbi search finds the offsets at which they fit best.
"""

from dataclasses import dataclass

import numpy as np

from isolingua.text.findings import Finding
from isolingua.text.pairing import WINDOW, Side, length_correlation, pairing_fit
from isolingua.text.surface import Surface, stretches

FEWEST_PAIRS = 30

# These are in nats.
SUSPECT = 6.0  # the misfit at which a stretch is searched
SWITCH = 8.0  # the cost of a change of offset
SLIP = 20.0  # how much better a slipped stretch fits at its offset than as it stands
LAST_SLIP = 12.0  # the same for one that runs to the end, which chance has fewer places to fake
SLIP_FIT = 8.0  # how much better it fits than unrelated lines would

NEAR_OFFSETS = 12  # all offsets up to this are tried
FAR_OFFSETS = 12  # and this many more, from the peaks of the cross-correlation
MARGIN = 20  # lines searched on either side of a suspect stretch
FEWEST_UNRELATED = 60
UNRELATED_CORRELATION = 0.3
FEWEST_UNRELATED_NARROW = 250  # the same two limits, where lengths vary little
UNRELATED_NARROW = 0.12
SHORTEST_SENTENCES = 15  # characters; the lengths of single words say little


def _candidate_offsets(source: Side, target: Side, start: int, stop: int) -> list[int]:
    """Zero, the near offsets, and those at which the lengths of this stretch correlate best."""
    offsets = sorted(range(-NEAR_OFFSETS, NEAR_OFFSETS + 1), key=abs)
    reach = 4 * (stop - start)
    first = max(start - reach, 0)
    x = source.standard[start:stop]
    y = target.standard[first : stop + reach]
    size = 1 << (len(x) + len(y)).bit_length()
    correlation = np.fft.irfft(np.fft.rfft(y, size) * np.fft.rfft(x, size).conj(), size)
    for peak in np.argpartition(-correlation, FAR_OFFSETS)[:FAR_OFFSETS].tolist():
        lag = peak if peak < len(y) else peak - size
        offsets.append(first + lag - start)
    return list(dict.fromkeys(offsets))


def _best_path(fits: np.ndarray) -> np.ndarray:
    """The column for each row that gives the highest sum, where each change costs `SWITCH`."""
    totals = np.full(fits.shape[1], -SWITCH)
    totals[0] = 0
    leaders = np.zeros(len(fits), dtype=np.int64)
    switched = np.zeros(fits.shape, dtype=bool)
    for row, fit in enumerate(fits):
        leaders[row] = totals.argmax()
        after_switch = totals[leaders[row]] - SWITCH
        switched[row] = totals < after_switch
        totals = np.maximum(totals, after_switch) + fit
    path = np.zeros(len(fits), dtype=np.int64)
    column = totals.argmax()
    for row in reversed(range(len(fits))):
        path[row] = column
        if switched[row, column]:
            column = leaders[row]
    return path


@dataclass
class _Slip:
    start: int
    stop: int
    offset: int

    def runs_to(self, end: int) -> bool:
        return self.stop + abs(self.offset) + 3 >= end


def _are_sentences(source: Side, target: Side, lines: np.ndarray) -> bool:
    longer = np.maximum(source.lengths[lines], target.lengths[lines])
    return bool(np.median(longer) >= SHORTEST_SENTENCES)


def _are_repeats(source: Side, target: Side, lines: np.ndarray) -> bool:
    """Whether the lines are a few pairs over and over, which counts their evidence many times."""
    lengths = zip(source.lengths[lines].tolist(), target.lengths[lines].tolist(), strict=True)
    return len(set(lengths)) < min(len(lines) / 2, FEWEST_UNRELATED)


def _is_convincing(source: Side, target: Side, slip: _Slip, fit: float, usual_fit: float) -> bool:
    lines = np.arange(slip.start, slip.stop)
    least_fit = SLIP_FIT
    # Chance does more for an offset that was picked from many, and in a list of single words.
    if abs(slip.offset) > NEAR_OFFSETS or not _are_sentences(source, target, lines):
        least_fit *= 3
    least_gain = LAST_SLIP if slip.runs_to(len(source.lengths)) else SLIP
    if fit - usual_fit < least_gain or fit < least_fit or _are_repeats(source, target, lines):
        return False
    return length_correlation(source, target, lines, slip.offset) > UNRELATED_CORRELATION


def _slips_within(source: Side, target: Side, start: int, stop: int) -> list[_Slip]:
    offsets = _candidate_offsets(source, target, start, stop)
    step = 1 + (stop - start) // 4000  # lines to a row, which bounds the work of the search
    rows = np.arange(0, stop - start, step)
    fits = np.zeros((len(rows), len(offsets) + 1))  # the last column is for unrelated lines
    for column, offset in enumerate(offsets):
        fits[:, column] = np.add.reduceat(pairing_fit(source, target, start, stop, offset), rows)
    path = _best_path(fits)
    edges = [0, *(np.flatnonzero(np.diff(path)) + 1).tolist(), len(path)]
    slips = []
    for first, last in zip(edges, edges[1:], strict=False):
        column = path[first]
        if column in (0, len(offsets)):
            continue
        totals = fits[first:last].sum(axis=0)
        slip = _Slip(start + first * step, min(start + last * step, stop), offsets[column])
        if _is_convincing(source, target, slip, totals[column], totals[0]):
            slips.append(slip)
    return slips


def _suspects(source: Side, target: Side) -> list[tuple[int, int]]:
    """The stretches that fit badly as they stand, with a margin, and joined where they meet."""
    count = len(source.lengths)
    suspects: list[tuple[int, int]] = []
    for start, stop in stretches(-pairing_fit(source, target, 0, count, 0), SUSPECT):
        start = max(start - MARGIN, 0)
        if suspects and start <= suspects[-1][1]:
            start = suspects.pop()[0]
        suspects.append((start, min(stop + MARGIN, count)))
    return suspects


def _joined(slips: list[_Slip]) -> list[_Slip]:
    """Slips of one offset with only a short gap between them are one slip."""
    joined: list[_Slip] = []
    for slip in slips:
        if joined and joined[-1].offset == slip.offset and slip.start - joined[-1].stop < WINDOW:
            joined[-1].stop = slip.stop
        else:
            joined.append(slip)
    return joined


def _slip_finding(source: Side, target: Side, slips: list[_Slip]) -> Finding:
    count = len(source.lengths)
    slip = slips[0]
    lines = np.arange(slip.start, slip.stop)
    as_it_stands = length_correlation(source, target, lines)
    when_shifted = length_correlation(source, target, lines, slip.offset)
    to_the_end = slip.runs_to(count)
    first_line = max(slip.start + min(slip.offset, 0), 0) + 1  # the earlier, of the two files
    end = "the end" if to_the_end else f"about line {slip.stop:,}"
    distance = "1 line" if abs(slip.offset) == 1 else f"{abs(slip.offset):,} lines"
    direction = "later" if slip.offset > 0 else "earlier"
    message = (
        f"from about line {first_line:,} to {end}, each source line's translation stands "
        f"{distance} {direction} in the target (lengths correlate at {when_shifted:.2f} there, "
        f"and at {as_it_stands:.2f} as paired); look for a missing, extra or split line"
    )
    if len(slips) > 1:
        starts = ", ".join(f"{other.start + 1:,}" for other in slips[1:6])
        more = f" and {len(slips) - 6:,} more" if len(slips) > 6 else ""
        message += f". Further slips begin at about line {starts}{more}"
        message += f", with {sum(other.stop - other.start for other in slips):,} pairs in all"
    evidence = {
        "first_line": first_line,
        "last_line": count if to_the_end else slip.stop,
        "offset": slip.offset,
        "correlation": as_it_stands,
        "shifted_correlation": when_shifted,
        "slips": len(slips),
    }
    return Finding("slipped lines", message, evidence)


def _are_unrelated(source: Side, target: Side, lines: np.ndarray) -> bool:
    """Whether these are enough sentences, of lengths that vary but do not vary together."""
    lines = lines[source.varied[lines] & target.varied[lines]]
    if len(lines) < FEWEST_UNRELATED or not _are_sentences(source, target, lines):
        return False
    if _are_repeats(source, target, lines):
        return False
    correlation = np.corrcoef(source.standard[lines], target.standard[lines])[0, 1]
    if np.mean(source.wide[lines] & target.wide[lines]) > 0.5:
        return bool(correlation < UNRELATED_CORRELATION)
    return len(lines) >= FEWEST_UNRELATED_NARROW and bool(correlation < UNRELATED_NARROW)


def _unrelated_finding(source: Side, target: Side, lines: np.ndarray) -> Finding:
    correlation = length_correlation(source, target, lines)
    first_line = int(lines[0]) + 1
    last_line = int(lines[-1]) + 1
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


def find_slips(source_surface: Surface, target_surface: Surface) -> list[Finding]:
    """Findings for the lines that have slipped, and for those that match at no offset."""
    if len(source_surface.lengths) < FEWEST_PAIRS:
        return []
    source = Side(source_surface)
    target = Side(target_surface)
    slips = []
    unrelated = []
    for start, stop in _suspects(source, target):
        found = _slips_within(source, target, start, stop)
        slips += found
        unexplained = np.ones(stop - start, dtype=bool)
        for slip in found:
            # The lines that a far slip has skipped lie before it, and have no translation.
            first = max(slip.start - abs(slip.offset) - start, 0)
            unexplained[first : slip.stop + abs(slip.offset) - start] = False
        lines = start + np.flatnonzero(unexplained)
        if _are_unrelated(source, target, lines):
            unrelated.append(lines)
    findings = []
    if slips:
        findings.append(_slip_finding(source, target, _joined(slips)))
    if unrelated:
        findings.append(_unrelated_finding(source, target, np.concatenate(unrelated)))
    return findings
