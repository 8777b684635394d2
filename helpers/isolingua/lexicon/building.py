"""From a corpus to its lexicon."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from isolingua.alignment.aligner import languages_for
from isolingua.alignment.bitext import split_corpus
from isolingua.alignment.methods import find_method
from isolingua.alignment.model import EncoderOptions, Scheduler
from isolingua.arguments import type_checked
from isolingua.errors import InputError
from isolingua.lexicon.evidence import LinkedText
from isolingua.lexicon.given_links import split_as_linked
from isolingua.lexicon.glossary import Lexicon, require_mapping, require_top, strings, table_of
from isolingua.lexicon.side import Side
from isolingua.text.checks import sides_of, warn_about_corpus
from isolingua.text.corpus import Corpus
from isolingua.text.languages import language_of
from isolingua.text.links import Languages, Links

if TYPE_CHECKING:
    from isolingua.spaces.space_map import SpaceMap

LEAST_SCORE = 0.02  # of the HMM's links that are summed
# A full stop between two sentences that lack a space. ICU would take "end.Then" for one word.
_RUN_ON = re.compile(r"\.(?<=[a-zß-ÿ]{3}\.)(?=[A-ZÀ-Þ][a-zß-ÿ])")


def _with_spaces(sentences: Sequence[str]) -> list[str]:
    return [_RUN_ON.sub(". ", sentence) for sentence in sentences]


def _languages(corpus: Corpus, languages: Sequence[str | None] | None) -> Languages:
    labels = languages_for(corpus, languages)
    codes = [label and language_of(label) for label in labels]
    known = [language_of(label) for label in corpus.languages or ()]
    if codes == known[::-1] and codes != known:
        raise InputError(
            f"the corpus is {corpus.languages}, not {labels}; read it with those "
            "languages, or use the lexicon's reversed()"
        )
    return labels


def linked_text(
    corpus: Corpus, languages: Languages, method: str, links: Links | None, options: EncoderOptions
) -> LinkedText:
    find_method(method, options)
    sides_of(corpus)  # refuses anything but strings
    cleaned = corpus.without_markup()
    if links is None:
        spaced = Corpus(_with_spaces(cleaned.source), _with_spaces(cleaned.target))
        bitext = split_corpus(spaced, "icu", languages)
    else:
        bitext = split_as_linked(corpus, cleaned, links)
    if not bitext.cells:
        raise InputError("the corpus has no pair with words on both sides")
    warn_about_corpus(corpus, bitext.source.tokenizer)

    weights = "links"
    if links is None:
        aligner = find_method("hmm" if method == "neural" else method, EncoderOptions())
        is_hmm = method in ("hmm", "neural")
        rule = aligner.rule(None, LEAST_SCORE if is_hmm else None)
        links = aligner.model.train_and_link(bitext, EncoderOptions(), rule)
        weights = "hmm" if is_hmm else weights
    source = Side(cleaned.source, bitext.source, languages[0])
    target = Side(cleaned.target, bitext.target, languages[1])
    encoder = options if method == "neural" else None
    return LinkedText(source, target, bitext, links, weights, encoder)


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
    """Translate every word and term of a corpus. It needs no model and no dictionary.

    Args:
        languages: The two sides' languages, such as `("en", "de")`; by default the corpus's own.
            They decide the word breaks, the base forms and the function words.
        method: The aligner: `hmm`; `neural`, which also shows a few sentences of each doubtful
            word to a multilingual encoder; or `fast_align`.
        links: Your own links for the corpus, in place of the HMM's or fast_align's.
        mapping: Adds senses, translation in context, and guesses for words outside the text.
        top: The most translations to list for a word or a sense.
        words: Only these words and phrases get entries. A phrase need not be a term by the
            lexicon's own rules. With `neural`, only their sentences are encoded.
        link_weight: With a mapping, the weight of a translation's share of the links beside its
            CSLS. At 0 the vectors alone rank the translations.
        model, layers, device, scheduler: For `neural`, as in `align`.
    """
    require_top(top)
    if mapping is not None:
        require_mapping(mapping, link_weight)
    wanted = None if words is None else strings("words", words)
    options = EncoderOptions(model, layers, device, scheduler)
    text = linked_text(corpus, _languages(corpus, languages), method, links, options)
    lexicon = Lexicon(table_of(text, wanted, top), text, top, wanted)
    return lexicon if mapping is None else lexicon.with_mapping(mapping, link_weight)
