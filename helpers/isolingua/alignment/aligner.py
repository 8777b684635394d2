"""Align a corpus, or train an aligner on it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from isolingua.alignment.bitext import Bitext, split_corpus
from isolingua.alignment.link_selection import POSTERIOR
from isolingua.alignment.model import EncoderOptions, Scheduler
from isolingua.alignment.registry import DEFAULT_METHOD, find_aligner
from isolingua.alignment.trained import Aligner
from isolingua.arguments import type_checked
from isolingua.compute.cache import cached, digest
from isolingua.errors import InputError
from isolingua.io.store import Arrays, from_json, to_json
from isolingua.text.checks import check_before_aligning
from isolingua.text.corpus import Corpus
from isolingua.text.links import Languages, Links
from isolingua.text.words import as_given

STAGE_VERSION = 1


def languages_of_sides(corpus: Corpus, languages: Sequence[str | None] | None) -> Languages:
    """Return the two language codes that the caller gave, or else the corpus's own."""
    if languages is None:
        languages = corpus.languages or (None, None)
    labels = [] if isinstance(languages, str) else list(languages)
    if len(labels) != 2 or not all(isinstance(label, str | None) for label in labels):
        raise InputError(f'languages must be two codes, such as ("en", "de"), not {languages!r}')
    return labels[0], labels[1]


def _prepare_training_text(
    corpus: Corpus, tokenizer: str | None, languages: Sequence[str | None] | None
) -> Bitext:
    """Tokenize a corpus. Refuse one without words, and warn of any other fault."""
    bitext = split_corpus(corpus, tokenizer, languages_of_sides(corpus, languages))
    if not bitext.cells:
        raise InputError("the corpus has no pair with words on both sides")
    check_before_aligning(corpus, bitext.tokenizer)
    return bitext


@type_checked
def align(
    corpus: Corpus,
    symmetrize: str | None = None,
    *,
    method: str = DEFAULT_METHOD,
    tokenizer: str | None = None,
    languages: Sequence[str | None] | None = None,
    threshold: float | None = None,
    model: str | Path | None = None,
    layers: Sequence[int] | None = None,
    device: str = "auto",
    scheduler: Scheduler = None,
) -> Links:
    """Align the words of each sentence pair, with a model trained on the corpus itself.

    Only the first 1,000 words of a sentence are aligned; a warning counts the longer ones.

    Args:
        corpus: The sentence pairs.
        symmetrize: `forward` (each target word picks a source word), `reverse`, `intersect`,
            `union`, `grow-diag-final-and`, or `posterior` (the links whose mean posterior in the
            two directions is above a threshold). The default is `posterior`, or for fast_align
            `intersect`.
        method: `hmm`; `fast_align` (the paper's, and less accurate); or `neural` (the most
            accurate, even on a single pair; it needs `isolingua[models]` and an encoder).
        tokenizer: `words` splits off punctuation. `spaces` splits on spaces alone, as other
            aligners do. `icu` follows each language's rules, and segments Chinese or Thai.
            The default is `words`, or `icu` if a side needs segmenting. Sentences that were given
            as tokens keep them, and a corpus of those alone counts as `spaces`.
            Case is ignored, except by fast_align with `spaces`, and by an encoder.
        languages: The two sides' language codes, for `icu`. By default, the corpus's own.
        threshold: Keep the links that score above this, from 0 to below 1. It implies `posterior`.
        model: For `neural`, the encoder: a Hugging Face name or a folder.
        layers: For `neural`, the layers to average. By default, layer 6 of the default model,
            and in another those from half to two thirds of the way up.
        device: For `neural`: `auto`, `cpu`, `cuda` or `mps`.
        scheduler: For `neural`, a Dask client or address to encode on.

    Returns:
        The links. `links[n]` lists the (source position, target position) of each link in pair n,
        counted from 0, and `links.scores` holds every link's posterior, from 0 to 1.
        `links.tokenizer` names the tokenizer whose words the positions count.

    Example:
        >>> rows = [("red", "rojo"), ("car", "coche"), ("red car", "coche rojo")] * 3
        >>> links = il.align(il.read_parallel(rows))
        >>> links[2]
        [(0, 1), (1, 0)]
    """
    options = EncoderOptions(model, layers, device, scheduler)
    entry = find_aligner(method, options)
    rule = entry.rule(symmetrize, threshold)
    bitext = _prepare_training_text(corpus, tokenizer, languages)
    return entry.model.train_and_link(bitext, options, rule)


@type_checked
def train_aligner(
    corpus: Corpus,
    method: str = DEFAULT_METHOD,
    *,
    tokenizer: str | None = None,
    languages: Sequence[str | None] | None = None,
    model: str | Path | None = None,
    layers: Sequence[int] | None = None,
    device: str = "auto",
    scheduler: Scheduler = None,
) -> Aligner:
    """Train an aligner on a corpus, to save it or to align other text.

    Args:
        corpus: The sentence pairs to train on.
        method: `hmm`, `fast_align` or `neural`, as in `align`.
        tokenizer: `words`, `spaces` or `icu`, as in `align`. The aligner keeps it.
        languages: The two sides' language codes, for `icu`. By default, the corpus's own.
        model: For `neural`, the encoder, as in `align`.
        layers: For `neural`, the layers to average, as in `align`.
        device: For `neural`: `auto`, `cpu`, `cuda` or `mps`.
        scheduler: For `neural`, a Dask client or address to encode on.

    Returns:
        The aligner. On the training corpus it gives the same links as `align`.

    Example:
        >>> rows = [("red", "rojo"), ("car", "coche"), ("red car", "coche rojo")] * 3
        >>> aligner = il.train_aligner(il.read_parallel(rows))
        >>> aligner.align(il.Corpus(["red car"], ["coche rojo"]))[0]
        [(0, 1), (1, 0)]
    """
    options = EncoderOptions(model, layers, device, scheduler)
    entry = find_aligner(method, options)
    bitext = _prepare_training_text(corpus, tokenizer, languages)
    trained = entry.model.train(bitext, options)
    return Aligner(method, bitext.tokenizer, bitext.languages, trained)


@type_checked
def cached_align(
    corpus: Corpus,
    symmetrize: str | None = None,
    method: str = DEFAULT_METHOD,
    tokenizer: str | None = None,
    *,
    languages: Sequence[str | None] | None = None,
    threshold: float | None = None,
    model: str | Path | None = None,
    layers: Sequence[int] | None = None,
    device: str = "auto",
    scheduler: Scheduler = None,
) -> Links:
    """Align a corpus as `align` does, and keep the links in the disk cache for the next call.

    The corpus is checked on every call, so its warnings appear even when the links are cached.

    Args:
        corpus: The sentence pairs.
        symmetrize: How to combine the two directions, as in `align`.
        method: `hmm`, `fast_align` or `neural`, as in `align`.
        tokenizer: `words`, `spaces` or `icu`, as in `align`.
        languages: The two sides' language codes, for `icu`. By default, the corpus's own.
        threshold: Keep the links that score above this, from 0 to below 1.
        model: For `neural`, the encoder, as in `align`.
        layers: For `neural`, the layers to average, as in `align`.
        device: For `neural`: `auto`, `cpu`, `cuda` or `mps`.
        scheduler: For `neural`, a Dask client or address to encode on.

    Returns:
        The links that `align` gives, with scores from 0 to 1.

    Example:
        >>> rows = [("red", "rojo"), ("car", "coche"), ("red car", "coche rojo")] * 3
        >>> il.cached_align(il.read_parallel(rows))[2]
        [(0, 1), (1, 0)]
    """
    options = EncoderOptions(model, layers, device, scheduler)
    entry = find_aligner(method, options)
    rule = entry.rule(symmetrize, threshold)
    bitext = _prepare_training_text(corpus, tokenizer, languages)

    def compute() -> Arrays:
        links = entry.model.train_and_link(bitext, options, rule)
        return {
            "links": np.stack([links.pair, links.source, links.target]),
            "scores": np.asarray(links.scores),
            "tensions": to_json(links.tensions),
        }

    # fast_align and `words`, with no threshold, add nothing to the key.
    key_parts = [STAGE_VERSION, as_given(corpus.source), as_given(corpus.target), rule.symmetrize]
    if (method, bitext.tokenizer) != ("fast_align", "words") or rule.symmetrize == POSTERIOR:
        # Only the ICU tokenizer depends on the languages; under the others they are None here.
        word_rules = [bitext.tokenizer, bitext.source.key_language, bitext.target.key_language]
        key_parts += [rule.threshold, word_rules, method, entry.model.cache_key(options)]
    arrays = cached("links", digest(*key_parts), compute)
    pair, source, target = arrays["links"]
    links = bitext.links(pair, source, target, arrays.get("scores"))
    return replace(links, tensions=from_json(arrays["tensions"]))
