"""A program written against the first release. It may be added to, but is never changed.

It uses every public function, and the other names and attributes that the released notebooks use.
Its arguments are a profile with tiny models and a folder to write to.
"""

import json
import sys
from pathlib import Path

import numpy as np

import isolingua as il
from isolingua import plots
from isolingua.alignment.aligner import cached_align
from isolingua.alignment.fast_align import fast_align
from isolingua.alignment.symmetrization import METHODS
from isolingua.checked import require
from isolingua.intervals import RESAMPLES, paired, resampled_sums
from isolingua.io.datasets import (
    held_out_senses,
    join,
    load_corpus,
    load_multiparallel,
    load_paraphrases,
    sample_table,
    without,
)
from isolingua.io.spreadsheet import write_table
from isolingua.io.text import read_aligned
from isolingua.io.vectors import Vectors
from isolingua.io.words import split_words, tokenize, word_key
from isolingua.lm.metrics import metric_intervals
from isolingua.lm.models import LanguageModel
from isolingua.lm.paraphrases import flip_rate, within_share
from isolingua.lm.training import train
from isolingua.runner.chapter import Chapter, language_name, published
from isolingua.runner.comparison import VECTORS, Comparison
from isolingua.runner.paraphrase_study import ParaphraseStudy
from isolingua.runner.searchable import searchable_table
from isolingua.runner.settings import find_shipped, read_yaml
from isolingua.spaces.building import plan_anchors
from isolingua.spaces.context import encoder_of, from_monolingual, in_context, sentence_vectors
from isolingua.spaces.evaluation import precision
from isolingua.spaces.geometry import describe
from isolingua.spaces.lexicon import lexicon
from isolingua.spaces.normalization import unit
from isolingua.spaces.retrieval import Index
from isolingua.spaces.senses import knee, knee_senses, stem, translation_senses
from isolingua.spaces.static import restricted

folder = Path(sys.argv[2])
chapter = Chapter({"profile": sys.argv[1], "seed": None, "paraphrase_rows": 10})
settings = chapter.settings
pair = chapter.pair()
chapter.introduce(pair, text=pair.origin)
facts = {"pair": [pair.name, *pair.codes, pair.origin, *pair.words]}
facts["options"] = sorted(pair.options)

# Text and links.
(folder / "text").write_text("a b ||| x y\na ||| x\n")
(folder / "links").write_text("0-0 1p1\n0-0\n")
(folder / "words").write_text("a x\nb y\n")
tiny = il.read_parallel(folder / "text", columns=None, header=None, languages=None, encoding=None)
gold = il.read_links(folder / "links", tiny, base=0, tokenizer="spaces")
error = il.alignment_error(il.align(tiny, "union", tokenizer="spaces"), gold, start=0)
facts["error"] = [error.precision, error.recall, error.aer]
facts["dictionary"] = sorted(il.read_dictionary(folder / "words", encoding=None))
facts["aligned"] = read_aligned([folder / "words", folder / "words"], None)

corpus = pair.corpus
links = il.align(corpus)
facts["corpus"] = [len(corpus), corpus.empty, dict(corpus.skipped), len(join([corpus, tiny]))]
facts["without"] = dict(without(corpus, corpus.source[:3], "gone").skipped)
facts["links"] = [links[0], next(links.lines()), len(links.one_to_one().pair)]
facts["tensions"] = dict(links.tensions)
facts["symmetrized"] = [len(cached_align(corpus, method).pair) for method in METHODS]
short = load_corpus(["sample"], "en", "de", limit=20)
english = tokenize(short.source).keyed()
german = tokenize(short.target).keyed()
facts["one way"] = fast_align(english, german, optimize=False)[0][:10].tolist()
facts["words"] = [split_words("A two-week trip."), word_key("Schön"), stem("schwere"), english[0]]
facts["senses"] = held_out_senses("sample")["word"].tolist()

# Anchors and mappings.
plan = plan_anchors(corpus, links, **pair.options)
facts["plan"] = [plan.pieces, int(plan.costs.sum()), len(plan.pairs), len(plan.used)]
facts["skipped"] = [plan.source.skipped, int(plan.target.usable.sum()), len(plan.links)]
assert plan.missing >= 0 and plan.seconds() >= 0
encoder = pair.showcase.source.encoder
assert encoder.tokenizer.tokenize("the river") and encoder.network.device and encoder.layers
rows, x, y = pair.showcase.occurrences("bank")
assert np.array_equal(x, pair.showcase.vectors(pair.showcase.links_of(["bank"]), "source"))
assert len(knee_senses(x, 0)) == len(translation_senses(x, list(rows["translation"]), 0)) == len(y)
facts["examples"] = [len(pair.examples.corpus), len(rows), knee([9, 3, 2.5, 2.2, 2])]

anchors = il.build_anchors(corpus, pair.links, **pair.options)
assert np.array_equal(anchors.words.x, pair.changed(seed=0).anchors(senses=True).words.x)
anchors.save(folder / "anchors.npz")
anchors = il.load_anchors(folder / "anchors.npz")
facts["anchors"] = [len(anchors.words), len(anchors.targets), anchors.report]
assert len(anchors.at("sense")) > len(anchors.words) and len(anchors.splits.table)
assert len(restricted(anchors, set(anchors.words.table["word"]), anchors.targets).words)

x = il.iterative_normalize(anchors.words.x, 5)
y = il.iterative_normalize(anchors.words.y, iterations=5)
measures = [il.isotropy(x), il.isotropy(y), il.isometry(x, y), il.relational_similarity(x, y)]
assert list(describe(x, y, 0).values()) == measures
assert Index(list(map(str, range(len(y)))), y, sources=unit(x @ il.procrustes(x, y))).scores(y).size

mapping = il.fit_mapping(anchors, dictionary=pair.train, exclude=pair.test, level="word")
mapping.save(folder / "mapping.npz")
mapping = il.load_mapping(folder / "mapping.npz")
result = il.evaluate(mapping, pair.test, protocol="linked", retrieval="csls", k=10, link_weight=0)
facts["result"] = [result.queries, result.control, result.copy, result.coverage, result.candidates]
facts["columns"] = [
    list(result.row()),
    list(result.details),
    list(result.systems()),
    list(result.results()[0]),
    list(mapping.translate("bank", top=2)),
    list(mapping.translate("bank", "The bank is shut.")),
    list(lexicon(mapping, 1, 0.5)),
]
facts["paired"] = paired(result.details["link_hit"], result.details["copy_hit"])
facts["precision"] = precision(result.details["link_hit"])
Vectors(anchors.targets.words, mapping.map_target(anchors.targets.array)).save(folder / "de.vec")
mapping.mapped.save(folder / "en.vec")
write_table(lexicon(mapping), folder / "lexicon.tsv")
searchable_table(lexicon(mapping), folder / "lexicon.html", rows=3)
in_river = in_context(mapping.source_encoder, ["river"], ["the river"])
monolingual = from_monolingual(mapping.source_encoder, ["river"], ["the river"])
assert np.allclose(monolingual.array, in_river)
assert mapping.index("independent").search(mapping.map_source(in_river), 1)[0].shape == (1, 1)
assert sentence_vectors(encoder_of(anchors, "target", "cpu"), ["der Fluss"]).shape == (1, 24)
comparison = Comparison(chapter.pair("de"))
facts["comparison"] = [comparison.score(kind, True, "nn").queries for kind in VECTORS]

# Language models.
texts = load_multiparallel(["sample-paraphrases"], ["en", "de"], 10)
scores = {code: il.score(texts[code], settings.model, start_token=True) for code in texts}
counts = ["texts", "tokens", "characters", "bytes"]
facts["totals"] = il.totals(scores["en"])[counts].tolist()
facts["languages"] = il.compare_languages(scores, "en")[counts].to_dict("list")
facts["intervals"] = metric_intervals(scores, "en")["metric"].tolist()
facts["tokens"] = il.score_tokens("Can you play chess", settings.model)["token"].tolist()
model = LanguageModel(settings.model, None, "float32", settings.device)
facts["ids"] = [model.start_id, model.encode(["the river"]), model.device]
with model.running() as network:
    assert not network.training
trained = train(list(texts["en"]) * 9, settings.recipe.model_copy(update={"vocabulary": 300}), 0)
facts["trained"] = [list(trained.checkpoints), trained.parameters, trained.unigram_nll([5, 6])]
assert trained.final.is_dir()
study = ParaphraseStudy(settings)
facts["study"] = [list(study.texts), study.corpora, len(study.corpus), sorted(study.options)]
lengths = study.scores("pretrained")["characters"].to_numpy()
facts["consistency"] = vars(il.consistency(lengths[:, 0], lengths[:, 1:]))
facts["variance"] = [flip_rate(lengths[:, 0], lengths[:, 1:], 1, seed=0), within_share(lengths)]
assert len(resampled_sums(lengths)) == RESAMPLES

# The rest of what a chapter imports.
require("metric", "p1", ["p1"])
facts["tables"] = [published("poster").shape, sample_table("paraphrases.tsv").shape]
facts["names"] = [language_name("de"), list(load_paraphrases("sample-paraphrases"))]
facts["grid"] = list(read_yaml(find_shipped("quick", "grid", "sweeps"))["grid"])
plots.intervals(plots.panels("A title"), result.systems(), "p1", "system")
assert callable(il.sweep) and issubclass(il.InputError, ValueError)
assert issubclass(il.InputWarning, UserWarning)

(folder / "facts.json").write_text(json.dumps(facts, indent=1))
