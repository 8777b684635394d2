"""The paper's comparison for one language pair: four kinds of vector on the same words."""

from functools import cached_property

from isolingua.chapters.pair import LanguagePair
from isolingua.datasets.pretrained import load_wikipedia_vectors
from isolingua.errors import InputError
from isolingua.io.vectors import read_vectors
from isolingua.spaces.anchors import Anchors
from isolingua.spaces.evaluation import Evaluation, evaluate
from isolingua.spaces.geometry import describe
from isolingua.spaces.mapping import SpaceMap, fit_mapping
from isolingua.spaces.normalization import iterative_normalize
from isolingua.spaces.static import input_embeddings, restricted, static_anchors, train_fasttext
from isolingua.text.vectors import Vectors

VECTORS = ("fastText", "input", "word", "sense")


class Comparison:
    """`vectors` is one of VECTORS, or the name of further anchors put into `spaces`."""

    def __init__(self, pair: LanguagePair) -> None:
        self.pair, self.settings = pair, pair.settings
        self._mappings: dict[tuple[str, bool], SpaceMap] = {}

    def _fasttext(self, side: int) -> Vectors:
        choice, code, corpus = self.settings.static_vectors, self.pair.codes[side], self.pair.corpus
        if choice == "train":
            return train_fasttext((corpus.source, corpus.target)[side], self.settings.seed)
        if choice == "wikipedia":
            return load_wikipedia_vectors(code)
        if code not in choice:
            raise InputError(f"static_vectors names no file for {code!r}")
        return read_vectors(choice[code], limit=200_000)

    @cached_property
    def spaces(self) -> dict[str, Anchors]:
        pair, fasttext = self.pair, (self._fasttext(0), self._fasttext(1))
        anchors = restricted(pair.anchors(senses=True), *fasttext)
        table, options = anchors.at("sense").table, pair.options
        targets = [
            *anchors.targets.words,
            *anchors.words.table["translation"],
            *table["translation"],
        ]
        source = input_embeddings(options["source_model"], table["word"], pair.corpus.source)
        target = input_embeddings(options["target_model"], targets, pair.corpus.target)
        return {
            "fastText": static_anchors(anchors, *fasttext, "fastText"),
            "input": static_anchors(anchors, source, target, "input-embeddings"),
            "word": anchors,
            "sense": anchors,
        }

    def mapping(self, vectors: str, normalized: bool) -> SpaceMap:
        if (vectors, normalized) not in self._mappings:
            self._mappings[vectors, normalized] = fit_mapping(
                self.spaces[vectors],
                dictionary=self.pair.train,
                exclude=self.pair.test,
                level="sense" if vectors == "sense" else "word",
                iterations=self.settings.iterations * normalized,
            )
        return self._mappings[vectors, normalized]

    def score(
        self, vectors: str, normalized: bool, retrieval: str = "csls", protocol: str = "linked"
    ) -> Evaluation:
        """Always on the queries that the word anchors can answer under this protocol."""
        test, reference = self.pair.test, self.mapping("word", True)
        queries = evaluate(reference, test, protocol=protocol, retrieval="nn").details.index
        options = {"protocol": protocol, "retrieval": retrieval, "queries": queries}
        return evaluate(self.mapping(vectors, normalized), test, k=self.settings.csls_k, **options)

    def geometry(self, vectors: str, normalized: bool) -> dict[str, float]:
        pairs = self.spaces[vectors].at("sense" if vectors == "sense" else "word")
        rounds = self.settings.iterations * normalized
        x, y = (iterative_normalize(side, rounds) for side in (pairs.x, pairs.y))
        return describe(x, y, self.settings.seed) | {"n": len(x)}
