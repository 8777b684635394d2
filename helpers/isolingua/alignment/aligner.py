"""From a corpus to its links."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from isolingua.alignment.bitext import Bitext, split_corpus
from isolingua.alignment.decoding import POSTERIOR
from isolingua.alignment.methods import find_method
from isolingua.alignment.model import EncoderOptions, Scheduler
from isolingua.alignment.trained import Aligner
from isolingua.arguments import type_checked
from isolingua.compute.cache import CacheError, cached, digest
from isolingua.errors import InputError
from isolingua.io.store import Arrays, from_json, to_json
from isolingua.text.checks import warn_about_corpus
from isolingua.text.corpus import Corpus
from isolingua.text.links import Languages, Links

STAGE_VERSION = 1


def languages_for(corpus: Corpus, languages: Sequence[str | None] | None) -> Languages:
    """The two languages that a caller names, or else those of the corpus."""
    if languages is None:
        languages = corpus.languages or (None, None)
    labels = [] if isinstance(languages, str) else list(languages)
    if len(labels) != 2 or not all(isinstance(label, str | None) for label in labels):
        raise InputError(f'languages must be two codes, such as ("en", "de"), not {languages!r}')
    return labels[0], labels[1]


def _training_text(
    corpus: Corpus, tokenizer: str, languages: Sequence[str | None] | None
) -> Bitext:
    bitext = split_corpus(corpus, tokenizer, languages_for(corpus, languages))
    if not bitext.cells:
        raise InputError("the corpus has no pair with words on both sides")
    warn_about_corpus(corpus, tokenizer)
    return bitext


@type_checked
def align(
    corpus: Corpus,
    symmetrize: str | None = None,
    *,
    method: str = "fast_align",
    tokenizer: str = "words",
    languages: Sequence[str | None] | None = None,
    threshold: float | None = None,
    model: str | Path | None = None,
    layers: Sequence[int] | None = None,
    device: str = "auto",
    scheduler: Scheduler = None,
) -> Links:
    """Link the words of each sentence pair. Each link has a score from 0 to 1.

    Args:
        symmetrize: `forward` (each target word picks a source word), `reverse`, `intersect`,
            `union`, `grow-diag-final-and`, or `posterior` (the links whose mean probability in the
            two directions is above a threshold). The default is `intersect` for fast_align, and
            `posterior` for the others.
        method: `fast_align`, `hmm` (better, and as free of downloads) or `neural` (better still,
            even on a single pair, with a multilingual encoder).
        tokenizer: `words` splits off punctuation. `spaces` takes the text as it is, split on
            spaces, as other aligners do. `icu` knows languages, and segments Chinese or Thai.
            Case is ignored, except by fast_align with `spaces`, and by an encoder.
        languages: The two sides' languages, for `icu`. By default, the corpus's own.
        threshold: Keep the links that score above this. A low one keeps weak links too.
        model: For `neural`, a Hugging Face name or a folder.
        layers: For `neural`, the layers to average. By default, layer 6 of the default model,
            and in another those from half to two thirds of the way up.
        device: For `neural`: `auto`, `cpu`, `cuda` or `mps`.
        scheduler: For `neural`, a Dask client or address to encode on.

    Only the first 1,000 words of a sentence are aligned; a warning counts the longer ones.
    """
    options = EncoderOptions(model, layers, device, scheduler)
    chosen = find_method(method, options)
    rule = chosen.rule(symmetrize, threshold)
    bitext = _training_text(corpus, tokenizer, languages)
    return chosen.model.train_and_link(bitext, options, rule)


@type_checked
def train_aligner(
    corpus: Corpus,
    method: str = "fast_align",
    *,
    tokenizer: str = "words",
    languages: Sequence[str | None] | None = None,
    model: str | Path | None = None,
    layers: Sequence[int] | None = None,
    device: str = "auto",
    scheduler: Scheduler = None,
) -> Aligner:
    """Learn from a corpus, to align other text later. The options are those of `align`.

    On the same corpus, the aligner gives the links that `align` gives.
    """
    options = EncoderOptions(model, layers, device, scheduler)
    chosen = find_method(method, options)
    bitext = _training_text(corpus, tokenizer, languages)
    return Aligner(method, tokenizer, bitext.languages, chosen.model.train(bitext, options))


@type_checked
def cached_align(
    corpus: Corpus,
    symmetrize: str | None = None,
    method: str = "fast_align",
    tokenizer: str = "words",
    *,
    languages: Sequence[str | None] | None = None,
    threshold: float | None = None,
    model: str | Path | None = None,
    layers: Sequence[int] | None = None,
    device: str = "auto",
    scheduler: Scheduler = None,
) -> Links:
    """`align`, through the disk cache. It warns of the same faults of the corpus every time."""
    options = EncoderOptions(model, layers, device, scheduler)
    chosen = find_method(method, options)
    rule = chosen.rule(symmetrize, threshold)
    bitext = _training_text(corpus, tokenizer, languages)

    def compute() -> Arrays:
        links = chosen.model.train_and_link(bitext, options, rule)
        return {
            "links": np.stack([links.pair, links.source, links.target]),
            "scores": np.asarray(links.scores),
            "tensions": to_json(links.tensions),
        }

    parts = [STAGE_VERSION, list(corpus.source), list(corpus.target), rule.symmetrize]
    if (method, tokenizer) != ("fast_align", "words") or rule.symmetrize == POSTERIOR:
        # The languages decide the words only under ICU.
        word_rules = [tokenizer, bitext.source.key_language, bitext.target.key_language]
        parts += [rule.threshold, word_rules, method, chosen.model.cache_key(options)]
    key = digest(*parts)
    arrays = cached("links", key, compute)
    if "scores" not in arrays:  # an entry of version 0.1, which serves as it is if read-only
        with suppress(CacheError):
            arrays = cached("links", digest(key, "scores"), compute)
    pair, source, target = arrays["links"]
    links = bitext.links(pair, source, target, arrays.get("scores"))
    return replace(links, tensions=from_json(arrays["tensions"]))
