"""Project labels from a text to its translation."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from isolingua.alignment.aligner import align
from isolingua.alignment.bitext import tokenize_sides
from isolingua.alignment.labels import rules
from isolingua.alignment.labels.rules import LinkedSentence
from isolingua.alignment.model import EncoderOptions
from isolingua.alignment.registry import DEFAULT_METHOD, find_aligner
from isolingua.arguments import type_checked
from isolingua.errors import InputError
from isolingua.io.conll import write_conll
from isolingua.text.checks import sides_of
from isolingua.text.corpus import Corpus
from isolingua.text.labels import Labels, as_labels, find_fault, marks_spans, to_labels
from isolingua.text.links import Links
from isolingua.text.words import TokenizedSentence, Tokens, split_words, tokenize

FAINTEST_LINK = 0.02
# The weight of each aligner's links. The two err differently, so `neural` is helped by `hmm`.
NEURAL_WEIGHTS = {"neural": 2 / 3, "hmm": 1 / 3}
SPAN_COLUMNS = ["sentence", "kind", "source", "target", "start", "end", "score"]


@dataclass(frozen=True, eq=False, repr=False)
class Projection:
    """A translation with the labels of its source, from `project_labels`.

    Attributes:
        words, labels: For each sentence, the target's words, and a label for each.
        scores: For each of those labels, how sure it is, from 0 to 1. The words of a span share its
            score. It orders the labels, and is no calibrated probability.
        spans: A row for each source span: its `sentence`, its `kind`, its `source` and `target`
            words, the target's `start` and `end`, and its `score`. A span that found no words has
            an empty target and the score 0. With one tag a word, there are no rows.
    """

    words: list[list[str]]
    labels: Labels
    scores: list[list[float]]
    spans: pd.DataFrame

    def __len__(self) -> int:
        return len(self.words)

    def __repr__(self) -> str:
        notes = [f"{len(self):,} sentences", f"{sum(map(len, self.words)):,} words"]
        if len(self.spans):
            placed = (self.spans["target"] != "").sum()
            notes.append(f"{placed:,} of {len(self.spans):,} spans placed")
        return f"Projection({'; '.join(notes)})"

    @type_checked
    def save(self, path: str | Path, min_score: float = 0) -> int:
        """Write a CoNLL file: a word, a tab and its label a line.

        Args:
            path: The file to write or replace.
            min_score: Leave out each sentence with a span that scores less, since dropping the span
                alone would teach a model that its words are outside. With one tag a word, leave
                out each sentence whose mean score is less.

        Returns:
            The number of sentences that were written.
        """
        if not 0 <= min_score <= 1:
            raise InputError(f"min_score must be from 0 to 1, not {min_score}")
        if marks_spans(self.labels):
            weakest = self.spans.groupby("sentence")["score"].min()
            scores = weakest.reindex(range(len(self)), fill_value=1).tolist()
        else:
            scores = [np.mean(row or [0]) for row in self.scores]
        kept = [n for n, score in enumerate(scores) if score >= min_score and self.words[n]]
        words = (self.words[number] for number in kept)
        write_conll(words, (self.labels[number] for number in kept), Path(path).expanduser())
        return len(kept)


def _as_tokens(sentences: Sequence[str], tokenizer: str, language: str | None) -> list[str]:
    """Fix each sentence's words, so that every aligner counts the same ones."""
    tokens = tokenize(sentences, tokenizer, language)
    return [TokenizedSentence(tokens[number]) for number in range(len(tokens))]


def _tokenized(corpus: Corpus, tokenizer: str, languages: Sequence[str | None]) -> Corpus:
    source, target = sides_of(corpus)
    return replace(
        corpus,
        source=_as_tokens(source, tokenizer, languages[0]),
        target=_as_tokens(target, tokenizer, languages[1]),
    )


def _default_tokenizer(corpus: Corpus, labels: Labels) -> str:
    """Take plain strings for tokenized text if the source has as many labels as spaces give."""
    source, _ = sides_of(corpus)
    if any(isinstance(sentence, TokenizedSentence) for sentence in source):
        return "icu"
    counts = [len(split_words(sentence, "spaces")) for sentence in source]
    return "spaces" if counts == list(map(len, labels)) else "icu"


def _require_labels(source: Tokens, labels: Labels) -> None:
    """Refuse labels that do not fit the source's words, or are malformed BIO."""
    are_spans = marks_spans(labels)
    for number, (count, row) in enumerate(zip(source.lengths, labels, strict=True)):
        if count != len(row):
            raise InputError(
                f"labels[{number}] has {len(row)} labels, but that source sentence has {count} "
                "words; give the words as a list, as in read_parallel(text.words, translations)"
            )
        fault = find_fault(row) if are_spans else None
        if fault:
            raise InputError(f"labels[{number}][{fault[0]}]: {fault[1]}")


def _find_links(corpus: Corpus, method: str, options: EncoderOptions) -> list[tuple[Links, float]]:
    """Return the links of the method, down to faint ones, with the weight of each set."""
    find_aligner(method, options)
    if method != "neural":
        return [(align(corpus, method=method, threshold=FAINTEST_LINK), 1)]
    by_encoder = align(
        corpus,
        method=method,
        threshold=FAINTEST_LINK,
        model=options.model,
        layers=options.layers,
        device=options.device,
    )
    by_counts = align(corpus, method="hmm", threshold=FAINTEST_LINK)
    return [(by_encoder, NEURAL_WEIGHTS["neural"]), (by_counts, NEURAL_WEIGHTS["hmm"])]


def _linked_sentences(
    source: Tokens, target: Tokens, labels: Labels, weighted: Sequence[tuple[Links, float]]
) -> Iterator[LinkedSentence]:
    bounds = [links.pair.searchsorted(np.arange(len(labels) + 1)) for links, _ in weighted]
    for number, row in enumerate(labels):
        words = target[number]
        scores = np.zeros((len(row), len(words)))
        for (links, weight), starts in zip(weighted, bounds, strict=True):
            part = slice(starts[number], starts[number + 1])
            if (links.source[part] >= len(row)).any() or (links.target[part] >= len(words)).any():
                raise InputError("these links were not made for this corpus")
            values = 1 if links.scores is None else links.scores[part]
            scores[links.source[part], links.target[part]] += weight * values
        yield LinkedSentence(source[number], row, words, scores.clip(max=1))


def _project_spans(sentences: Iterable[LinkedSentence], habits: rules.Habits) -> Projection:
    found = Projection([], [], [], pd.DataFrame())
    rows = []
    for number, sentence in enumerate(sentences):
        spans = rules.project_sentence(sentence, habits)
        in_a_span = np.array(sentence.labels) != "O"
        scores = 1 - sentence.scores[in_a_span].max(axis=0, initial=0)
        for source, target, score in spans:
            start, end, _ = target or (0, 0, "")
            scores[start:end] = score
            source_text = " ".join(sentence.source[source.start : source.end])
            target_text = " ".join(sentence.target[start:end])
            rows.append((number, source.kind, source_text, target_text, start, end, score))
        placed = filter(None, (span.target for span in spans))
        found.words.append(list(sentence.target))
        found.labels.append(to_labels(placed, len(sentence.target)))
        found.scores.append(scores.tolist())
    return replace(found, spans=pd.DataFrame(rows, columns=SPAN_COLUMNS))


@type_checked
def project_labels(
    corpus: Corpus,
    labels: Iterable[Iterable[str]],
    *,
    method: str = DEFAULT_METHOD,
    links: Links | None = None,
    more_text: Corpus | None = None,
    tokenizer: str | None = None,
    model: str | Path | None = None,
    layers: Sequence[int] | None = None,
    device: str = "auto",
) -> Projection:
    """Carry the labels of a text's words across the word links to its translation.

    A span lands on the run of target words that is best linked to it, and no two overlap. Where
    there is one tag a word, such as a part of speech, each word takes that of its likeliest link.

    Args:
        corpus: The labelled sentences and their translations. Give the source as lists of words,
            as in `read_parallel(english.words, translations)`. The target may be so, or raw text.
        labels: For each source sentence, a label for each word: BIO, or any tags.
        method: The aligner, as in `align`. `neural` is the best on little text, and is averaged
            with `hmm`.
        links: Your own links for the corpus, in place of an aligner's.
        more_text: Further pairs of the same languages, with no labels, to train the aligner on.
        tokenizer: How to split the sentences that are not lists of words. By default `icu`, or
            `spaces` if the source is strings with a label for each word between spaces.
        model, layers, device: For `neural`, as in `align`.

    Returns:
        The target's `words`, their `labels` and `scores`, and a table of the `spans`.

    Example:
        >>> english = [["Anna", "sings"], ["in", "New", "York"], ["Anna", "is", "in", "Rome"]]
        >>> german = ["Anna singt", "in New York", "Anna ist in Rom"]
        >>> labels = [["B-PER", "O"], ["O", "B-LOC", "I-LOC"], ["B-PER", "O", "O", "B-LOC"]]
        >>> projected = il.project_labels(il.read_parallel(english, german), labels)
        >>> projected.labels[2]
        ['B-PER', 'O', 'O', 'B-LOC']
        >>> projected.spans["target"].tolist()
        ['Anna', 'New York', 'Anna', 'Rom']
    """
    labels = as_labels("labels", labels)
    if len(labels) != len(corpus):
        raise InputError(f"there are labels for {len(labels):,} of {len(corpus):,} sentences")
    if links is None:
        languages = corpus.languages or (None, None)
        corpus = _tokenized(corpus, tokenizer or _default_tokenizer(corpus, labels), languages)
        source, target = tokenize_sides(corpus, "spaces", (None, None))
        _require_labels(source, labels)
        more = _tokenized(more_text or Corpus([], []), "icu", languages)
        text = Corpus([*corpus.source, *more.source], [*corpus.target, *more.target])
        weighted = _find_links(text, method, EncoderOptions(model, layers, device, None))
    else:
        if more_text or tokenizer or model or method != DEFAULT_METHOD:
            raise InputError("with `links`, leave out method, more_text, tokenizer and model")
        if len(links) != len(corpus):
            raise InputError("these links were not made for this corpus")
        source, target = tokenize_sides(corpus, links.tokenizer, links.languages)
        _require_labels(source, labels)
        weighted = [(links, 1)]

    def sentences() -> Iterator[LinkedSentence]:
        return _linked_sentences(source, target, labels, weighted)

    if marks_spans(labels):
        return _project_spans(sentences(), rules.learn_habits(sentences()))
    tags, scores = rules.project_tags(sentences())
    words = [target[number] for number in range(len(target))]
    return Projection(words, tags, scores, pd.DataFrame(columns=SPAN_COLUMNS))
