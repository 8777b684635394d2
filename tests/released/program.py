"""A program written against the user docs of version 0.1, with only the names that they show.

Its arguments are a profile with tiny models and a folder to write to.
"""

import json
import sys
from dataclasses import asdict
from pathlib import Path

import numpy as np

import isolingua as il
from isolingua import plots
from isolingua.chapters import (
    Chapter,
    find_grid,
    language_name,
    published,
    read_yaml,
)

folder = Path(sys.argv[2])
chapter = Chapter({"profile": sys.argv[1], "seed": None, "paraphrase_rows": 10})
settings = chapter.settings
chapter.introduce(text="sample")
facts = {}
options = {
    "source_model": settings.for_language("en").model,
    "target_model": settings.for_language("de").model,
    "min_count": settings.min_count,
    "senses": settings.senses,
    "sense_threshold": settings.sense_threshold,
}

# Text and links.
(folder / "text").write_text("a b ||| x y\na ||| x\n")
(folder / "links").write_text("0-0 1p1\n0-0\n")
(folder / "words").write_text("a x\nb y\n")
tiny = il.read_parallel(folder / "text", columns=None, header=None, languages=None, encoding=None)
gold = il.read_links(folder / "links", tiny, base=0, tokenizer="spaces")
found = il.align(tiny, "union", method="fast_align", tokenizer="spaces")
error = il.alignment_error(found, gold, start=0)
facts["error"] = [error.precision, error.recall, error.aer]
facts["dictionary"] = sorted(il.read_dictionary(folder / "words", encoding=None))

corpus = il.load_corpus(["sample"], "en", "de")
links = il.align(corpus, method="fast_align")
facts["corpus"] = [len(corpus), corpus.empty, dict(corpus.skipped)]
facts["links"] = [links[0], next(links.lines()), len(links.one_to_one().pair)]
facts["tensions"] = dict(links.tensions)
facts["symmetrized"] = [
    len(il.cached_align(corpus, way, method="fast_align").pair)
    for way in ("forward", "reverse", "intersect", "union", "grow-diag-final-and")
]
facts["words"] = [il.split_words("A two-week trip."), il.word_key("Schön")]

# Anchors and mappings.
plan = il.plan_anchors(corpus, links, **options)
facts["plan"] = [plan.pieces]
assert plan.missing >= 0 and plan.seconds() >= 0
rows, x, y = plan.occurrences("bank")
assert len(il.knee_senses(x, 0)) == len(y)
assert len(il.translation_senses(x, list(rows["translation"]), 0)) == len(y)

il.build_anchors(corpus, links, **options).save(folder / "anchors.npz")
anchors = il.load_anchors(folder / "anchors.npz")
facts["anchors"] = [len(anchors.words), len(anchors.targets), anchors.report]
assert len(anchors.at("sense")) > len(anchors.words)

x = il.iterative_normalize(anchors.words.x, 5)
y = il.iterative_normalize(anchors.words.y, iterations=5)
measures = [il.isotropy(x), il.isotropy(y), il.isometry(x, y), il.relational_similarity(x, y)]
assert list(il.describe_geometry(x, y, 0).values()) == measures
names = [str(number) for number in range(len(y))]
assert il.Index(names, y, sources=x @ il.procrustes(x, y)).scores(y).size

train = il.load_dictionary("sample", "train", "en", "de")
test = il.load_dictionary("sample", "test", "en", "de")
il.fit_mapping(anchors, dictionary=train, exclude=test, level="word").save(folder / "mapping.npz")
mapping = il.load_mapping(folder / "mapping.npz")
result = il.evaluate(mapping, test, protocol="linked", retrieval="csls", k=10, link_weight=0)
facts["result"] = [result.queries, result.control, result.copy, result.coverage, result.candidates]
facts["columns"] = [
    list(result.row()),
    list(result.details),
    list(result.systems()),
    list(mapping.translate("bank", top=2)),
    list(mapping.translate("bank", "The bank is shut.")),
]
facts["paired"] = il.paired(result.details["link_hit"], result.details["copy_hit"])
facts["precision"] = il.precision(result.details["link_hit"])
il.Vectors(anchors.targets.words, mapping.map_target(anchors.targets.array)).save(folder / "de.vec")
mapping.mapped.save(folder / "en.vec")
il.write_table(result.details, folder / "details.tsv")
in_river = il.in_context(mapping.source_encoder, ["river"], ["the river"])
monolingual = il.from_monolingual(mapping.source_encoder, ["river"], ["the river"])
assert np.allclose(monolingual.array, in_river)
assert mapping.index("independent").search(mapping.map_source(in_river), 1)[0].shape == (1, 1)
assert il.sentence_vectors(mapping.target_encoder, ["der Fluss"]).shape == (1, 24)

# Language models.
texts = il.load_multiparallel(["sample-paraphrases"], ["en", "de"], 10)
scores = {code: il.score(texts[code], settings.model, start_token=True) for code in texts}
counts = ["texts", "tokens", "characters", "bytes"]
facts["totals"] = il.totals(scores["en"])[counts].tolist()
facts["languages"] = il.compare_languages(scores, "en")[counts].to_dict("list")
facts["intervals"] = il.metric_intervals(scores, "en")["metric"].tolist()
facts["tokens"] = il.score_tokens("Can you play chess", settings.model)["token"].tolist()
recipe = settings.recipe.model_copy(update={"vocabulary": 300})
trained = il.train_language_model(list(texts["en"]) * 9, recipe, 0)
facts["trained"] = [list(trained.checkpoints), trained.parameters, trained.unigram_nll([5, 6])]
assert trained.final.is_dir()
paraphrases = il.load_paraphrases(settings.paraphrases)[: settings.paraphrase_rows]
facts["study"] = [list(paraphrases)]
lengths = paraphrases.map(len).to_numpy()
facts["consistency"] = asdict(il.consistency(lengths[:, 0], lengths[:, 1:]))
flip_rate = il.flip_rate(lengths[:, 0], lengths[:, 1:], 1, seed=0)
facts["variance"] = [flip_rate, il.within_share(lengths)]

# The rest of what a chapter imports.
facts["tables"] = [published("poster").shape]
facts["names"] = [language_name("de"), list(il.load_paraphrases("sample-paraphrases"))]
facts["grid"] = list(read_yaml(find_grid("quick"))["grid"])
plots.intervals(plots.panels("A title"), result.systems(), "p1", "system")
assert callable(il.sweep) and issubclass(il.InputError, ValueError)
assert issubclass(il.InputWarning, UserWarning)

(folder / "facts.json").write_text(json.dumps(facts, indent=1))
