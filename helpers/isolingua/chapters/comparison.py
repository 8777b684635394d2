"""Xu and Koehn's comparison of static, word-level and sense-level vectors, for one pair."""

from collections.abc import Sequence
from functools import cached_property

from isolingua.chapters.pair import LanguagePair
from isolingua.checked import require
from isolingua.datasets.pretrained import STREAMED_VECTORS, download_elmo, load_wikipedia_vectors
from isolingua.errors import InputError
from isolingua.io.vectors import read_vectors
from isolingua.spaces.anchors import Anchors
from isolingua.spaces.evaluation import Evaluation, evaluate
from isolingua.spaces.geometry import describe_geometry
from isolingua.spaces.mapping import SpaceMap, fit_mapping
from isolingua.spaces.normalization import iterative_normalize
from isolingua.spaces.static import input_embeddings, restricted, static_anchors, train_fasttext
from isolingua.spaces.word_rules import SIDES
from isolingua.text.vectors import Vectors

VECTORS = ("fastText", "input", "word", "sense")


def _level(vectors: str) -> str:
    return "sense" if vectors == "sense" else "word"


class Comparison:
    """Scores several kinds of vector on the same words, training pairs and queries.

    Attributes:
        kinds: The kinds to build, among VECTORS. A method's `vectors` is one of them, or the name
            of further anchors put into `spaces`.
    """

    def __init__(self, pair: LanguagePair, kinds: Sequence[str] = VECTORS) -> None:
        for kind in kinds:
            require("kind of vector", kind, VECTORS)
        if not pair.has_train:
            raise InputError(
                f"there is no training dictionary for {pair.name}; take it out of "
                "target_languages, or give train_dictionary where a chapter has that parameter"
            )
        self.pair = pair
        self.settings = pair.settings
        self.kinds = list(kinds)
        self._mappings: dict[tuple[str, bool], SpaceMap] = {}
        self._queries: dict[str, list[str]] = {}

    def _fasttext(self, anchors: Anchors, side: str) -> Vectors:
        """Train, download or read one side's fastText vectors, as `static_vectors` says."""
        code = self.pair.codes[SIDES.index(side)]
        choice = self.settings.static_vectors
        if choice == "train":
            rules = anchors.word_rules(side)
            return train_fasttext(
                getattr(self.pair.corpus, side),
                self.settings.seed,
                tokenizer=self.pair.links.tokenizer,
                language=rules.language,
            )
        if choice == "wikipedia":
            return load_wikipedia_vectors(self.pair.plain_codes[SIDES.index(side)])
        if code not in choice:
            raise InputError(f"static_vectors names no file for {code!r}")
        return read_vectors(choice[code], limit=STREAMED_VECTORS)

    def _input_embeddings(self, anchors: Anchors, side: str) -> Vectors:
        """Return the encoder's input embeddings for one side's words."""
        words = set(anchors.words.table["word"] if side == "source" else anchors.target_words)
        if side == "target" and anchors.splits is not None:
            words.update(anchors.splits.table["translation"])
        return input_embeddings(
            self.pair.models[SIDES.index(side)],
            words,
            getattr(self.pair.corpus, side),
            tokenizer=self.pair.links.tokenizer,
            language=anchors.word_rules(side).language,
        )

    @cached_property
    def spaces(self) -> dict[str, Anchors]:
        """The anchors of each kind. If fastText is a kind, all are cut to the words that it has."""
        anchors = self.pair.anchors(senses="sense" in self.kinds)
        spaces = {}
        if "fastText" in self.kinds:
            source = self._fasttext(anchors, "source")
            target = self._fasttext(anchors, "target")
            anchors = restricted(anchors, source, target)
            spaces["fastText"] = static_anchors(anchors, source, target, "fastText")
        if "input" in self.kinds:
            source = self._input_embeddings(anchors, "source")
            target = self._input_embeddings(anchors, "target")
            spaces["input"] = static_anchors(anchors, source, target, "input-embeddings")
        spaces["word"] = anchors
        if "sense" in self.kinds:
            spaces["sense"] = anchors
        return spaces

    def add_elmo(self) -> None:
        """Build anchors from the settings' ELMo weights, and add them to `spaces` as `ELMo`."""
        source_weights = self.settings.source_elmo
        target_weights = self.settings.target_elmo
        if self.settings.elmo_weights and not (source_weights or target_weights):
            source_weights, target_weights = download_elmo(self.settings.elmo_weights)
        if not (source_weights and target_weights):
            raise InputError("ELMo needs both source_elmo and target_elmo")
        elmo = self.pair.anchors(
            senses=False, source_model=source_weights, target_model=target_weights
        )
        bert = self.spaces["word"]
        self.spaces["ELMo"] = restricted(elmo, set(bert.words.table["word"]), bert.targets)

    def _iterations(self, normalized: bool) -> int:
        return self.settings.iterations if normalized else 0

    def mapping(self, vectors: str, normalized: bool) -> SpaceMap:
        """Fit the paper's map: Procrustes on the training dictionary's pairs."""
        require("kind of vector", vectors, self.spaces)
        if (vectors, normalized) not in self._mappings:
            self._mappings[vectors, normalized] = fit_mapping(
                self.spaces[vectors],
                dictionary=self.pair.train,
                exclude=self.pair.test,
                level=_level(vectors),
                iterations=self._iterations(normalized),
            )
        return self._mappings[vectors, normalized]

    def queries(self, protocol: str = "linked") -> list[str]:
        """Return the test words that all kinds are scored on: those the senses can answer."""
        if protocol not in self._queries:
            vectors = "sense" if "sense" in self.kinds else "word"
            mapping = self.mapping(vectors, normalized=True)
            result = evaluate(mapping, self.pair.test, protocol=protocol, retrieval="nn")
            self._queries[protocol] = list(result.details.index)
        return self._queries[protocol]

    def score(
        self, vectors: str, normalized: bool, retrieval: str = "csls", protocol: str = "linked"
    ) -> Evaluation:
        """Evaluate one kind of vector on the `queries` of this protocol."""
        return evaluate(
            self.mapping(vectors, normalized),
            self.pair.test,
            protocol=protocol,
            retrieval=retrieval,
            k=self.settings.csls_k,
            queries=self.queries(protocol),
        )

    def geometry(self, vectors: str, normalized: bool) -> dict[str, float]:
        """Compute a row of the paper's Table 2, with the number `n` of anchors behind it."""
        pairs = self.spaces[vectors].at(_level(vectors))
        x = iterative_normalize(pairs.x, self._iterations(normalized))
        y = iterative_normalize(pairs.y, self._iterations(normalized))
        return describe_geometry(x, y, self.settings.seed) | {"n": len(x)}
