"""Choose the pairs of a corpus that a lexicon or anchors may be built on."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from isolingua.errors import InputError
from isolingua.text.checks import inspect_pairs, refuse_wrong_encoding, sides_of
from isolingua.text.corpus import Corpus
from isolingua.text.findings import Findings
from isolingua.text.language_checks import SampledWords
from isolingua.text.language_labels import refuse_one_language, refuse_swapped_labels

# The cause under which a finding's pairs are counted, where that is not the finding's kind.
CAUSES = {"same language": "untranslated copies", "mojibake": "garbled lines"}
MAX_FAULTY_SHARE = 0.5  # of the distinct pairs; with more, the files are wrong and not some lines


@dataclass(frozen=True)
class Screening:
    """The pairs that the check of a corpus lets through.

    Attributes:
        kept: For each pair, whether it may be used.
        left_out: The number of the others, by cause. Each counts under one cause.
    """

    kept: np.ndarray
    left_out: dict[str, int]

    def blank(self, corpus: Corpus) -> Corpus:
        """Empty both sides of each pair that is left out, so that the others keep their lines."""
        source = list(corpus.source)
        target = list(corpus.target)
        for line in np.flatnonzero(~self.kept).tolist():
            source[line] = ""
            target[line] = ""
        return replace(corpus, source=source, target=target)


def screen_corpus(
    corpus: Corpus, tokenizer: str | None = None, languages: Sequence[str | None] | None = None
) -> Screening:
    """Find the pairs to leave out, or refuse a corpus that is wrong as a whole.

    A finding that condemns no pair is given as a warning. The caller reports the counts.
    """
    source, target = sides_of(corpus)
    inspection = inspect_pairs(source, target, tokenizer)
    refuse_wrong_encoding(source, target, inspection.findings)
    kept = ~inspection.is_duplicate
    distinct = np.count_nonzero(kept & inspection.has_text)
    faulty: Counter[str] = Counter()
    reasons = []
    for finding in inspection.findings:
        lines = finding.pairs[kept[finding.pairs] & inspection.has_text[finding.pairs]]
        if len(lines):
            kept[lines] = False
            faulty[CAUSES.get(finding.kind, finding.kind)] += len(lines)
            reasons.append(str(finding))
    if faulty.total() > MAX_FAULTY_SHARE * distinct:
        raise InputError(
            f"{faulty.total():,} of the corpus's {distinct:,} distinct pairs cannot be used, "
            f"which is more than half; {' | '.join(reasons)}"
        )

    labels = languages or corpus.languages or (None, None)
    doubts = [finding for finding in inspection.findings if not len(finding.pairs)]
    refuse_swapped_labels(SampledWords(source, target, kept & inspection.has_text), labels)
    refuse_one_language(doubts, labels)
    Findings(len(source), tuple(doubts)).warn()
    duplicates = Counter(duplicates=int(inspection.is_duplicate.sum()))
    return Screening(kept, dict(duplicates + faulty))
