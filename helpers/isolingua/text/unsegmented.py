"""Find lines of Chinese, Japanese, Thai and the like that have no spaces between their words."""

from collections.abc import Sequence

import numpy as np
import regex

from isolingua.text.findings import Evidence, Finding, quote
from isolingua.text.line_features import LineFeatures
from isolingua.text.words import UNSPACED

# Segmented text has a few long names too, so a side in such a script needs this share of lines.
MIN_UNSEGMENTED_SHARE = 0.05
# After this many lines in other scripts, an unspaced script is a change of language.
LATE_START = 100

# A run that is too long for a word, or a short one with its full stop or comma still attached.
_CLAUSE = regex.compile(
    r"[\p{Han}\p{Hiragana}]{9}|[\p{Han}\p{Hiragana}\p{Katakana}]{4}[。，、？！]"
    r"|[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]{20}"
)


def _is_unsegmented(line: str) -> bool:
    return bool(_CLAUSE.search(line)) and len(UNSPACED.findall(line)) > len(line) / 2


def find_unsegmented_lines(
    lines: Sequence[str], features: LineFeatures, side: str, tokenizer: str | None
) -> list[Finding]:
    """Report unsegmented lines that stand amid other scripts or that the tokenizer cannot split."""
    candidates = np.flatnonzero(features.has_unspaced_script)
    if len(candidates) == 0:
        return []
    has_text = features.lengths > 0
    is_minority = len(candidates) < has_text.sum() / 2
    is_mixed = is_minority or has_text[: candidates[0]].sum() >= LATE_START
    needs_spaces = tokenizer in ("words", "spaces")
    if not is_mixed and not needs_spaces:
        return []
    found = [line for line in candidates.tolist() if _is_unsegmented(lines[line])]
    if not found or (not is_mixed and len(found) < MIN_UNSEGMENTED_SHARE * len(candidates)):
        return []
    message = (
        f"{len(found):,} of the {side} lines have no spaces between their words, first line "
        f"{found[0] + 1:,} ({quote(lines[found[0]], 20)})"
    )
    if is_mixed:
        message += "; other lines are in another script, so two languages may be mixed"
    if tokenizer != "icu":
        message += "; only the icu tokenizer splits such lines into words"
    evidence: Evidence = {"side": side, "count": len(found), "first_line": found[0] + 1}
    # A side that merely starts in another script may be sound, if the tokenizer can split it.
    faulty = np.array(found if is_minority or needs_spaces else [], dtype=np.int64)
    return [Finding("unsegmented lines", message, evidence, faulty)]
