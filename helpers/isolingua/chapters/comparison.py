"""The paper's comparison for one language pair: four kinds of vector on the same words."""

from collections.abc import Sequence
from functools import cached_property

from isolingua.chapters.pair import LanguagePair
from isolingua.datasets.pretrained import STREAMED_VECTORS, load_wikipedia_vectors
from isolingua.errors import InputError
from isolingua.io.vectors import read_vectors
from isolingua.spaces.anchors import Anchors
from isolingua.spaces.evaluation import Evaluation, evaluate
from isolingua.spaces.geometry import describe_geometry
from isolingua.spaces.mapping import SpaceMap, fit_mapping
from isolingua.spaces.normalization import iterative_normalize
from isolingua.spaces.static import input_embeddings, restricted, static_anchors, train_fasttext
from isolingua.text.vectors import Vectors

VECTORS = ("fastText", "input", "word", "sense")


def _level(vectors: str) -> str:
    return "sense" if vectors == "sense" else "word"


class Comparison:
    """`vectors` is one of VECTORS, or the name of further anchors put into `spaces`."""

    def __init__(self, pair: LanguagePair) -> None:
        self.pair = pair
        self.settings = pair.settings
        self._mappings: dict[tuple[str, bool], SpaceMap] = {}

    def _fasttext(self, code: str, sentences: Sequence[str]) -> Vectors:
        choice = self.settings.static_vectors
        if choice == "train":
            return train_fasttext(sentences, self.settings.seed)
        if choice == "wikipedia":
            return load_wikipedia_vectors(code)
        if code not in choice:
            raise InputError(f"static_vectors names no file for {code!r}")
        return read_vectors(choice[code], limit=STREAMED_VECTORS)

    def _input_embeddings(self, anchors: Anchors) -> Anchors:
        source_model, target_model = self.pair.models
        senses = anchors.at("sense").table
        target_words = [
            *anchors.targets.words,
            *anchors.words.table["translation"],
            *senses["translation"],
        ]
        source = input_embeddings(source_model, senses["word"], self.pair.corpus.source)
        target = input_embeddings(target_model, target_words, self.pair.corpus.target)
        return static_anchors(anchors, source, target, "input-embeddings")

    @cached_property
    def spaces(self) -> dict[str, Anchors]:
        """The anchors of each kind, all cut to the words that fastText has."""
        source_code, target_code = self.pair.codes
        source = self._fasttext(source_code, self.pair.corpus.source)
        target = self._fasttext(target_code, self.pair.corpus.target)
        anchors = restricted(self.pair.anchors(senses=True), source, target)
        return {
            "fastText": static_anchors(anchors, source, target, "fastText"),
            "input": self._input_embeddings(anchors),
            "word": anchors,
            "sense": anchors,
        }

    def _rounds(self, normalized: bool) -> int:
        return self.settings.iterations if normalized else 0

    def mapping(self, vectors: str, normalized: bool) -> SpaceMap:
        if (vectors, normalized) not in self._mappings:
            self._mappings[vectors, normalized] = fit_mapping(
                self.spaces[vectors],
                dictionary=self.pair.train,
                exclude=self.pair.test,
                level=_level(vectors),
                iterations=self._rounds(normalized),
            )
        return self._mappings[vectors, normalized]

    def score(
        self, vectors: str, normalized: bool, retrieval: str = "csls", protocol: str = "linked"
    ) -> Evaluation:
        """Always on the queries that the word anchors can answer under this protocol."""
        word_mapping = self.mapping("word", normalized=True)
        reference = evaluate(word_mapping, self.pair.test, protocol=protocol, retrieval="nn")
        return evaluate(
            self.mapping(vectors, normalized),
            self.pair.test,
            protocol=protocol,
            retrieval=retrieval,
            k=self.settings.csls_k,
            queries=reference.details.index,
        )

    def geometry(self, vectors: str, normalized: bool) -> dict[str, float]:
        """A row of the paper's Table 2, and the number `n` of anchors behind it."""
        pairs = self.spaces[vectors].at(_level(vectors))
        x = iterative_normalize(pairs.x, self._rounds(normalized))
        y = iterative_normalize(pairs.y, self._rounds(normalized))
        return describe_geometry(x, y, self.settings.seed) | {"n": len(x)}
