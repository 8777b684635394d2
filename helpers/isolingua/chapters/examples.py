"""Choose the sentences and the words that a chapter's figures show."""

from collections import Counter

import numpy as np

from isolingua.spaces.plan import Plan
from isolingua.spaces.stop_lists import stop_list
from isolingua.text.corpus import Corpus
from isolingua.text.links import Links
from isolingua.text.words import tokenize

PAPERS_WORDS = ["bank", "hard"]  # the ambiguous words of Xu and Koehn's Table 4
FEWEST_TO_DRAW = 10  # a scatter plot of fewer occurrences shows no senses
WORDS_TO_DRAW = 12  # a link grid of sentences this long fits the page


def short_pair(corpus: Corpus, number: int, links: Links) -> tuple[str, str]:
    """Return a sentence pair to draw. Number 0 is nearest to twelve words, as `links` counts."""
    source = tokenize(corpus.source, links.tokenizer, links.languages[0])
    target = tokenize(corpus.target, links.tokenizer, links.languages[1])
    lengths = np.maximum(source.lengths, target.lengths)
    nearest_first = np.argsort(abs(lengths - WORDS_TO_DRAW), kind="stable")
    chosen = nearest_first[number % len(corpus)]
    return corpus.source[chosen], corpus.target[chosen]


def words_to_draw(plan: Plan) -> list[str]:
    """Return *bank* and *hard* if the plan has enough of both, else its two most linked words."""
    counts = Counter(dict(zip(plan.source.words.vocabulary, plan.counts, strict=True)))
    enough = max(plan.options.min_count, FEWEST_TO_DRAW)
    if all(counts[word] >= enough for word in PAPERS_WORDS):
        return list(PAPERS_WORDS)
    stop_words = stop_list(plan.options.stop_words)
    return [word for word, _ in counts.most_common() if word not in stop_words][:2]
