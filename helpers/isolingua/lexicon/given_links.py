"""A corpus split into the words that the positions of someone's own links count."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher

import numpy as np

from isolingua.alignment.bitext import Bitext
from isolingua.errors import InputError
from isolingua.text.corpus import Corpus
from isolingua.text.links import Links
from isolingua.text.words import Tokens, require_segmented, split_words, tokenize

BLANK = "·"  # a symbol, which gets no entry


def _split(
    sentences: Sequence[str], cleaned: Sequence[str], tokenizer: str, language: str | None
) -> Tokens:
    """The tokens in their positions, with a blank for each that was markup."""
    if tokenizer == "spaces":  # taking markup out moves none of these
        return tokenize(cleaned, tokenizer, language)
    tokens = tokenize(sentences, tokenizer, language)
    ids = tokens.ids.copy()
    for line, (sentence, plain) in enumerate(zip(sentences, cleaned, strict=True)):
        if sentence == plain:
            continue
        words = split_words(plain, tokenizer, language)
        start = tokens.offsets[line]
        for change, first, last, _, _ in SequenceMatcher(None, tokens[line], words).get_opcodes():
            if change != "equal":
                ids[start + first : start + last] = len(tokens.vocabulary)
    return replace(tokens, vocabulary=[*tokens.vocabulary, BLANK], ids=ids)


def _require_inside(tokens: Tokens, lines: np.ndarray, positions: np.ndarray, name: str) -> None:
    require_segmented(tokens, name)
    is_outside = (positions < 0) | (positions >= tokens.lengths[lines])
    if is_outside.any():
        raise InputError(
            f"line {lines[is_outside.argmax()] + 1:,} has a link beyond its last {name} word; "
            "were the links made for this corpus?"
        )


def split_as_linked(corpus: Corpus, cleaned: Corpus, links: Links) -> Bitext:
    """`cleaned` is the corpus without its markup."""
    if len(links) != len(corpus):
        raise InputError(
            f"the links are of {len(links):,} pairs, but the corpus has {len(corpus):,}"
        )
    source = _split(corpus.source, cleaned.source, links.tokenizer, links.languages[0])
    target = _split(corpus.target, cleaned.target, links.tokenizer, links.languages[1])
    _require_inside(source, links.pair, links.source, "source")
    _require_inside(target, links.pair, links.target, "target")
    return Bitext(source, target)
