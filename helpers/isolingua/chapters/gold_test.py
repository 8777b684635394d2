"""Score an aligner on one language's gold links."""

from isolingua.alignment.quality import Agreement, alignment_error
from isolingua.checked import require
from isolingua.datasets.catalogue import dataset
from isolingua.datasets.corpora import from_pairs, join, load_corpus, without
from isolingua.datasets.forms import pairs_of
from isolingua.datasets.gold_links import GOLD_SETS, load_gold_links
from isolingua.text.corpus import Corpus
from isolingua.text.links import Links
from isolingua.text.words import split_words


def _spaced(sentence: str) -> str:
    return " ".join(split_words(sentence))


def _further_text(name: str, language: str, test: Corpus) -> Corpus:
    """The pairs that come with the gold ones, split into words as those are."""
    form = dataset(name).form
    if form == "gold-files":
        return Corpus([], [])
    corpus = load_corpus(name, "en", language)
    if form != "sample":
        return corpus
    pairs = [(_spaced(source), _spaced(target)) for source, target in pairs_of(corpus)]
    return without(from_pairs(pairs, {}), test.source, "in the test")


class GoldTest:
    """English and one other language. The aligner sees no gold link, only text.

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
        self.corpus = join([_further_text(self.data_set, language, test), test])
        lowered = [(source.lower(), target.lower()) for source, target in pairs_of(self.corpus)]
        self.lower_case = from_pairs(lowered, {})

    def score(self, links: Links) -> Agreement:
        """Judge the links of `corpus` by its last pairs."""
        return alignment_error(links, self.gold, start=len(self.corpus) - len(self.gold))
