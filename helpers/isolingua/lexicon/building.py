"""Check a corpus, align it, and build its lexicon."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from pathlib import Path
from typing import TYPE_CHECKING

from isolingua.alignment.bitext import Bitext, split_corpus
from isolingua.alignment.model import EncoderOptions, Scheduler
from isolingua.alignment.registry import find_aligner
from isolingua.arguments import require_at_least, type_checked
from isolingua.errors import InputError
from isolingua.extras import require_extra
from isolingua.lexicon.glossary import Lexicon, build_table, one_or_many, require_mapping
from isolingua.lexicon.language_pair import resolve_languages
from isolingua.lexicon.linked_text import LinkedText
from isolingua.lexicon.memory import release_freed_memory
from isolingua.lexicon.phrase_extraction import index_links
from isolingua.lexicon.tagging import TaggedText
from isolingua.text.corpus import Corpus
from isolingua.text.links import Languages, Links
from isolingua.text.screening import screen_corpus
from isolingua.text.words import TokenizedSentence, Tokens, require_segmented, split_words, tokenize

if TYPE_CHECKING:
    from isolingua.spaces.space_map import SpaceMap

# The HMM's links are summed as soft counts, so even weak ones are kept.
MIN_HMM_POSTERIOR = 0.02
# Stands for a token that was markup. It is a symbol, and so gets no entry.
MARKUP_TOKEN = "·"
# A full stop between two sentences that lack a space. ICU would take "end.Then" for one word.
_RUN_ON = re.compile(r"\.(?<=[a-zß-ÿ]{3}\.)(?=[A-ZÀ-Þ][a-zß-ÿ])")


def _separate_run_ons(sentences: Sequence[str]) -> list[str]:
    """Put a space after each full stop that joins two sentences. Given tokens stay as they are."""
    return [
        sentence if isinstance(sentence, TokenizedSentence) else _RUN_ON.sub(". ", sentence)
        for sentence in sentences
    ]


def _tokenize_masking_markup(
    sentences: Sequence[str], cleaned: Sequence[str], tokenizer: str, language: str | None
) -> Tokens:
    """Tokenize so that every position stays, with `MARKUP_TOKEN` for what `cleaned` lacks."""
    if tokenizer == "spaces":  # removing markup moves none of these tokens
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
    return replace(tokens, vocabulary=[*tokens.vocabulary, MARKUP_TOKEN], ids=ids)


def _tokenize_for_links(corpus: Corpus, cleaned: Corpus, links: Links) -> Bitext:
    """Tokenize the corpus as the user's links count it, and refuse links that do not fit."""
    tokenizer = links.tokenizer
    source = _tokenize_masking_markup(corpus.source, cleaned.source, tokenizer, links.languages[0])
    target = _tokenize_masking_markup(corpus.target, cleaned.target, tokenizer, links.languages[1])
    sides = (("source", source, links.source), ("target", target, links.target))
    for name, tokens, positions in sides:
        require_segmented(tokens, name)
        is_outside = (positions < 0) | (positions >= tokens.lengths[links.pair])
        if is_outside.any():
            line = links.pair[is_outside.argmax()] + 1
            raise InputError(
                f"line {line:,} has a link beyond its last {name} word; "
                "were the links made for this corpus?"
            )
    return Bitext(source, target)


def _align(bitext: Bitext, method: str) -> tuple[Links, str]:
    """Return the statistical aligner's links, and the name of the weights that suit them."""
    no_encoder = EncoderOptions()
    if method in ("hmm", "neural"):
        aligner = find_aligner("hmm", no_encoder)
        rule = aligner.rule(None, MIN_HMM_POSTERIOR)
        return aligner.model.train_and_link(bitext, no_encoder, rule), "hmm"
    aligner = find_aligner(method, no_encoder)
    return aligner.model.train_and_link(bitext, no_encoder, aligner.rule(None, None)), "links"


def leave_out_faults(
    corpus: Corpus, languages: Languages, links: Links | None
) -> tuple[Corpus, Links | None, dict[str, int]]:
    """Empty the pairs that the check is sure are faulty, drop their links, and count them."""
    if links is not None and len(links) != len(corpus):
        raise InputError(
            f"the links are of {len(links):,} pairs, but the corpus has {len(corpus):,}"
        )
    screening = screen_corpus(corpus, "icu" if links is None else links.tokenizer, languages)
    if links is not None:
        links = links.where(screening.kept[links.pair])
    return screening.blank(corpus), links, screening.left_out


def link_corpus(
    corpus: Corpus, languages: Languages, method: str, links: Links | None, options: EncoderOptions
) -> LinkedText:
    """Clean, tokenize and tag the corpus, and align it unless its links are given."""
    cleaned = corpus.without_markup()
    if links is None:
        spaced = Corpus(_separate_run_ons(cleaned.source), _separate_run_ons(cleaned.target))
        bitext = split_corpus(spaced, "icu", languages)
    else:
        bitext = _tokenize_for_links(corpus, cleaned, links)
    if not bitext.cells:
        raise InputError("the corpus has no pair with words on both sides")
    release_freed_memory()

    weight_set = "links"
    if links is None:
        links, weight_set = _align(bitext, method)
    release_freed_memory()
    token_links = index_links(links, bitext)
    del links  # as large as the index, and not needed beside it
    release_freed_memory()
    source = TaggedText(cleaned.source, bitext.source, languages[0])
    target = TaggedText(cleaned.target, bitext.target, languages[1])
    encoder = options if method == "neural" else None
    return LinkedText(source, target, bitext, token_links, weight_set, encoder)


@type_checked
def build_lexicon(
    corpus: Corpus,
    languages: Sequence[str | None] | None = None,
    *,
    method: str = "hmm",
    links: Links | None = None,
    mapping: "SpaceMap | None" = None,
    top: int = 3,
    words: str | Iterable[str] | None = None,
    link_weight: float = 0.5,
    model: str | Path | None = None,
    layers: Sequence[int] | None = None,
    device: str = "auto",
    scheduler: Scheduler = None,
) -> Lexicon:
    """Extract a bilingual lexicon of every word and term in a parallel corpus.

    By default it needs no model and no dictionary. Duplicates, and the pairs that `check_corpus` is
    sure are faulty, are left out and counted.

    Args:
        corpus: The sentence pairs, from `read_parallel` or `load_corpus`.
        languages: The two sides' languages, such as `("en", "de")`; by default the corpus's own.
            They decide the word breaks, the base forms and the function words.
        method: The aligner: `hmm`; `neural`, which also shows a few sentences of each uncertain
            word to a multilingual encoder, and needs `isolingua[models]`; or `fast_align`.
        links: Your own links for the corpus, in place of the HMM's or fast_align's.
        mapping: Adds senses, translation in context, and guesses for words outside the text.
        top: The most translations to list for a word or a sense.
        words: Only these words and phrases get entries. A phrase need not be a term by the
            lexicon's own rules. With `neural`, only their sentences are encoded.
        link_weight: With a mapping, the weight of a translation's share of the links beside its
            CSLS. At 0 the vectors alone rank the translations.
        model: For `neural`, the encoder's name or folder, as in `align`.
        layers: For `neural`, the encoder's layers, as in `align`.
        device: For `neural`, where the encoder runs, as in `align`.
        scheduler: For `neural`, a Dask cluster to encode on, as in `align`.

    Returns:
        A `Lexicon`, whose `table` has a row for each word and translation, with a confidence
        from 0 to 1.

    Example:
        >>> corpus = il.load_corpus(["sample"], "en", "de")
        >>> lexicon = il.build_lexicon(corpus, words=["house", "water"], top=1)
        >>> sorted(lexicon.table["translation_written"])
        ['Haus', 'Wasser']
    """
    require_at_least("top", top, 1)
    if mapping is not None:
        require_mapping(mapping, link_weight)
    wanted = None if words is None else one_or_many("words", words)
    stated = corpus.languages or (links.languages if links else (None, None))
    labels = resolve_languages(languages, stated)
    options = EncoderOptions(model, layers, device, scheduler)
    find_aligner(method, options)  # refuses an unknown method, or options that it does not take
    if method == "neural":
        require_extra("models")

    corpus, links, left_out = leave_out_faults(corpus, labels, links)
    text = link_corpus(corpus, labels, method, links, options)
    lexicon = Lexicon(build_table(text, wanted, top), labels, left_out, text, top, wanted)
    release_freed_memory()
    return lexicon if mapping is None else lexicon.with_mapping(mapping, link_weight)
