"""Score an aligner on one language's gold links."""

from collections.abc import Callable

from isolingua.alignment.quality import Agreement, alignment_error
from isolingua.checked import require
from isolingua.datasets.catalogue import dataset
from isolingua.datasets.corpora import concatenate, from_pairs, load_corpus, remove_sentences
from isolingua.datasets.gold_links import GOLD_SETS, load_gold_links
from isolingua.text.corpus import Corpus
from isolingua.text.links import Links
from isolingua.text.words import split_words


def _space_tokens(sentence: str) -> str:
    return " ".join(split_words(sentence))


def _map_sentences(change: Callable[[str], str], corpus: Corpus) -> Corpus:
    """Apply a function to every sentence of both sides."""
    pairs = zip(map(change, corpus.source), map(change, corpus.target), strict=True)
    return from_pairs(list(pairs), {})


def _training_text(name: str, language: str, test: Corpus) -> Corpus:
    """Load the data set's pairs that have no gold links, tokenized as the gold pairs are."""
    form = dataset(name).form
    if form == "gold-files":
        return Corpus([], [])
    corpus = load_corpus(name, "en", language)
    if form != "sample":
        return corpus
    return remove_sentences(_map_sentences(_space_tokens, corpus), test.source, "in the test")


class GoldTest:
    """The gold links between English and one language, with text for an aligner to train on.

    Attributes:
        corpus: What to align, with `tokenizer="spaces"`: the data set's training text, if it has
            any, and then the gold pairs.
        lower_case: The same in lower case, for an aligner that does not fold case itself.
        gold: The links of the gold pairs.
    """

    def __init__(self, language: str) -> None:
        require("gold language", language, GOLD_SETS)
        self.data_set = GOLD_SETS[language]
        test, self.gold = load_gold_links(self.data_set, "test", language)
        self.corpus = concatenate([_training_text(self.data_set, language, test), test])
        self.lower_case = _map_sentences(str.lower, self.corpus)

    def score(self, links: Links) -> Agreement:
        """Score links of `corpus` against the gold links, which cover its last pairs."""
        return alignment_error(links, self.gold, start=len(self.corpus) - len(self.gold))
