"""The neural aligner's links for the few sentences that doubtful words need.

A word's sentences are chosen without regard to other words, so its entries are the same whether
the lexicon is made for a list of words or for all.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from isolingua.alignment.bitext import Bitext
from isolingua.alignment.decoding import POSTERIOR, Rule
from isolingua.alignment.model import EncoderOptions
from isolingua.alignment.neural import Neural
from isolingua.compute.cache import cached, digest
from isolingua.io.store import Arrays
from isolingua.lexicon.side import Side
from isolingua.lexicon.spans import Spans, ranges
from isolingua.text.links import Links
from isolingua.text.words import Tokens

STAGE_VERSION = 2
SENTENCES = 6  # for each doubtful word
LEAST_SCORE = 0.05
BATCH = 4096  # pairs in one entry of the cache; an interrupted run loses at most so many


def shortest_uses(spans: Spans, source: Side, target: Side) -> Spans:
    """For each word among the spans, its uses in the shortest distinct sentence pairs."""
    lines = source.sentence_of[spans.start]
    source_texts, _ = pd.factorize(np.array(source.sentences, object))
    target_texts, _ = pd.factorize(np.array(target.sentences, object))
    uses = pd.DataFrame({"word": source.codes(spans)})
    uses["source"] = source_texts[lines]
    uses["target"] = target_texts[lines]
    uses["length"] = source.keys.lengths[lines] + target.keys.lengths[lines]
    uses = uses[target.keys.lengths[lines] > 0]
    uses = uses.drop_duplicates().sort_values("length", kind="stable")
    return spans.where(np.sort(uses.groupby("word").head(SENTENCES).index))


def _only(tokens: Tokens, lines: np.ndarray) -> Tokens:
    lengths = tokens.lengths[lines]
    ids = tokens.ids[ranges(tokens.offsets[lines], lengths)]
    return replace(tokens, ids=ids, offsets=np.concatenate([[0], np.cumsum(lengths)]))


def _batch_links(
    bitext: Bitext, lines: np.ndarray, model: Callable[[], Neural], key: str
) -> Arrays:
    def compute() -> Arrays:
        part = Bitext(_only(bitext.source, lines), _only(bitext.target, lines))
        batch_model = replace(model(), compared={})
        cells = np.concatenate([matrix.ravel() for matrix in batch_model.compare(part)])
        links = batch_model.links(part, Rule(POSTERIOR, LEAST_SCORE))
        rows = part.grid.cells[links.pair] + links.source * part.target.lengths[links.pair]
        return {
            "links": np.stack([lines[links.pair], links.source, links.target]),
            "scores": np.asarray(links.scores),
            "similarities": cells[rows + links.target],
        }

    return cached("lexicon-links", digest(key, lines), compute)


def neural_links(
    bitext: Bitext, lines: np.ndarray, options: EncoderOptions
) -> tuple[Links, np.ndarray]:
    """The links of these lines, and the similarity of each link's words, through the cache.

    The lines are in order, and have words on both sides. There is at least one.
    """
    sides = (bitext.source, bitext.target)
    text = [[side.vocabulary, side.ids, side.offsets, side.key_language] for side in sides]
    key = digest(STAGE_VERSION, Neural.cache_key(options), text)

    @cache
    def model() -> Neural:
        return Neural.train(bitext, options)

    batches = [
        _batch_links(bitext, lines[first : first + BATCH], model, key)
        for first in range(0, len(lines), BATCH)
    ]
    pair, source, target = np.hstack([batch["links"] for batch in batches])
    links = bitext.links(pair, source, target, np.hstack([batch["scores"] for batch in batches]))
    return links, np.hstack([batch["similarities"] for batch in batches])
