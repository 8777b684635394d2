import inspect
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import torch
from transformers import AutoModel, AutoTokenizer

import isolingua as il
from isolingua.encoding import encoded_text
from isolingua.encoding.encoded_text import EncodedText
from isolingua.encoding.encoders import load_encoder
from isolingua.encoding.transformer import TransformerEncoder
from isolingua.spaces.building import build_anchors, plan_anchors
from isolingua.spaces.options import AnchorOptions
from isolingua.spaces.senses import SENSE_METHODS
from isolingua.text.words import split_words


class Reference:
    """Word vectors from transformers itself: one sentence at a time, with pieces counted."""

    def __init__(self, folder):
        self.tokenizer = AutoTokenizer.from_pretrained(folder)
        self.model = AutoModel.from_pretrained(folder)

    def vector(self, words, position):
        ids = [self.tokenizer.cls_token_id]
        spans = []
        for word in words:
            pieces = self.tokenizer.encode(word, add_special_tokens=False)
            spans.append(slice(len(ids), len(ids) + len(pieces)))
            ids += pieces
        ids.append(self.tokenizer.sep_token_id)
        with torch.no_grad():
            output = self.model(torch.tensor([ids]), output_hidden_states=True)
        top_four = torch.cat(output.hidden_states[-4:])
        mean = top_four[:, spans[position]].mean(dim=(0, 1))
        return (mean / mean.norm()).numpy()


def test_anchors_are_the_means_of_transformers_own_vectors(corpus, links, berts, anchors):
    source = Reference(berts[0])
    target = Reference(berts[1])
    whole_words = target.tokenizer.vocab
    x = []
    y = []
    for number, pair_links in enumerate(links):
        english = split_words(corpus.source[number])
        german = split_words(corpus.target[number])
        for i, j in pair_links:
            if english[i].lower() == "river" and german[j] in whole_words:
                x.append(source.vector(english, i))
                y.append(target.vector(german, j))

    river = anchors.words[anchors.words.table["word"] == "river"]
    assert river.table["links"][0] == len(x) > 5
    assert river.table["translation"][0] == "fluss"
    assert np.allclose(river.x[0], np.mean(x, axis=0), atol=5e-4)
    assert np.allclose(river.y[0], np.mean(y, axis=0), atol=5e-4)


def test_odd_words_do_not_shift_the_later_ones(berts):
    sentence = "a \ufffd 猫 two-week zyxgarden river by the house"
    words = split_words(sentence)
    text = EncodedText([sentence], load_encoder(berts[0], max_length=19), subwords=True)
    text.encode(np.array([0]))
    usable = np.flatnonzero(text.usable)
    usable_words = [words[position] for position in usable]
    assert usable_words == ["a", "two", "week", "zyxgarden", "river", "by", "the"]
    assert text.skipped == {
        "unknown to the model": 1,
        "cut by truncation": 1,
        "split into subwords": 0,
    }
    reference = Reference(berts[0])
    expected = [reference.vector(words[:-1], position) for position in usable]
    assert np.allclose(text.vectors(usable), expected, atol=5e-4)


def test_an_uncased_model_does_not_merge_accented_words(berts):
    corpus = il.read_parallel([("schön", "river"), ("schon", "house")])
    links = il.align(corpus)
    anchors = build_anchors(corpus, links, berts[0], berts[0], subwords=True, min_count=1)
    assert sorted(anchors.words.table["word"]) == ["schon", "schön"]


def test_a_quota_serves_every_word_for_less(corpus, links, berts):
    full = plan_anchors(corpus, links, *berts)
    lean = plan_anchors(corpus, links, *berts, quota=3)
    assert set(lean.used["word"]) == set(full.used["word"])
    assert lean.used["word"].value_counts().min() >= 3
    assert lean.pieces < full.pieces / 2


def test_a_budget_and_a_cap_are_kept(corpus, links, berts):
    assert plan_anchors(corpus, links, *berts, budget=900).pieces <= 900
    capped = plan_anchors(corpus, links, *berts, max_count=6)
    assert capped.used["word"].value_counts().max() == 6


def test_disjoint_candidates_share_no_sentence_with_the_anchors(corpus, links, berts):
    plan = plan_anchors(corpus, links, *berts, disjoint=True, quota=5)
    assert len(plan.target_sentences) > 100
    assert set(plan.target_sentences).isdisjoint(plan.pairs)


def test_only_frequent_content_words_are_split(anchors):
    assert anchors.splits.table["links"].min() > 30
    assert "the" not in set(anchors.splits.table["word"])


def test_senses_average_to_their_word(anchors):
    word = anchors.splits.table["word"][0]
    senses = anchors.splits[anchors.splits.table["word"] == word]
    whole = anchors.words[anchors.words.table["word"] == word]
    mean = np.average(senses.x, axis=0, weights=senses.table["encoded"])
    assert np.allclose(mean, whole.x, atol=1e-5)


class Shards:
    """The sizes of the shards that were encoded. The one numbered `interrupt_at` is interrupted."""

    def __init__(self):
        self.sizes = []
        self.interrupt_at = None


@pytest.fixture
def shards(monkeypatch, empty_cache):
    shards = Shards()
    encode = TransformerEncoder.encode

    def counting_encode(self, sentences):
        if len(shards.sizes) == shards.interrupt_at:
            raise KeyboardInterrupt
        shards.sizes.append(len(sentences))
        return encode(self, sentences)

    monkeypatch.setattr(TransformerEncoder, "encode", counting_encode)
    monkeypatch.setattr(encoded_text, "SHARD_PIECES", 2000)
    return shards


@pytest.mark.slow
def test_an_interrupted_run_resumes_to_the_same_result(corpus, links, berts, shards, empty_cache):
    uninterrupted = build_anchors(corpus, links, *berts, quota=2)
    expected_sizes = shards.sizes
    shutil.rmtree(empty_cache)

    shards.sizes = []
    shards.interrupt_at = 2
    with pytest.raises(KeyboardInterrupt):
        build_anchors(corpus, links, *berts, quota=2)
    shards.interrupt_at = None
    resumed = build_anchors(corpus, links, *berts, quota=2)
    assert np.array_equal(resumed.words.x, uninterrupted.words.x)
    assert shards.sizes == expected_sizes


@pytest.mark.slow
def test_two_runs_on_one_cache_share_the_work(corpus, links, berts, shards):
    first = plan_anchors(corpus, links, *berts, quota=2)
    second = plan_anchors(corpus, links, *berts, quota=2)
    assert first.missing == first.pieces
    assert first.seconds() > 0

    shards.sizes = []
    with ThreadPoolExecutor(2) as pool:
        for run in [pool.submit(first.encode), pool.submit(second.encode)]:
            run.result()
    assert sum(shards.sizes) == 2 * len(first.pairs)
    assert second.missing == 0
    assert second.seconds() == 0


def test_changed_text_is_never_answered_from_the_cache(berts):
    def source_vectors(article):
        corpus = il.read_parallel([(f"{article} house", "das Haus"), ("house", "Haus")])
        return build_anchors(corpus, il.align(corpus), *berts, min_count=1).words.x

    assert not np.array_equal(source_vectors("the"), source_vectors("a"))


def test_the_precision_is_in_the_key_and_the_signature(
    corpus, links, berts, gold, tmp_path, monkeypatch
):
    mappings = {}
    for precision in ("bfloat16", "float32"):
        monkeypatch.setenv("ISOLINGUA_PRECISION", precision)
        anchors = build_anchors(corpus, links, *berts, quota=1)
        mappings[precision] = il.fit_mapping(anchors, exclude=gold)
    assert not np.array_equal(mappings["bfloat16"].pairs.x, mappings["float32"].pairs.x)
    assert "|bfloat16|" in il.evaluate(mappings["bfloat16"], gold).signature
    assert "float" not in il.evaluate(mappings["float32"], gold).signature
    mappings["bfloat16"].save(tmp_path / "mapping")
    assert len(il.load_mapping(tmp_path / "mapping").translate("river", "the river")) == 5


def test_ready_tokens_are_not_answered_from_the_cache_of_their_text(berts):
    def source_words(corpus):
        links = il.Links(np.array([0]), np.array([0]), np.array([0]), 1, "words")
        anchors = build_anchors(corpus, links, *berts, min_count=1, subwords=True)
        return anchors.words.table["word"].tolist()

    assert source_words(il.read_parallel(["two-week trip"], ["Reise"])) == ["two"]
    assert source_words(il.read_parallel([["two-week", "trip"]], [["Reise"]])) == ["two-week"]


@pytest.mark.parametrize("function", [build_anchors, plan_anchors])
@pytest.mark.parametrize(
    "options, cause",
    [
        ({"sense": True}, "did you mean 'senses'"),
        ({"devise": "cpu"}, "did you mean 'device'"),
        ({"quota": 0}, "quota cannot be 0"),
        ({"min_count": [5]}, r"min_count cannot be \[5\]"),
        ({"layers": [9]}, "has layers 0 to 5"),
        ({"min_count": 10**6}, "found 0 anchors.*lower min_count"),
        ({"budget": 1}, "does not cover one pair"),
        ({"device": ["cpu"]}, "`device` must be a name"),
    ],
)
def test_bad_options_are_refused(corpus, links, berts, function, options, cause):
    with pytest.raises(il.InputError, match=cause):
        function(corpus, links, *berts, **options)


def test_an_unknown_device_is_refused(corpus, links, berts, empty_cache):
    with pytest.raises(il.InputError, match="device 'abacus' is not available"):
        build_anchors(corpus, links, *berts, device="abacus")


def test_options_are_converted_from_text(corpus, links, berts):
    plan = plan_anchors(corpus, links, *berts, quota="5", subwords="true", layers=("1", 2))
    assert plan.options == AnchorOptions(quota=5, subwords=True, layers=[1, 2], stop_words="en")


@pytest.mark.parametrize("function", [build_anchors, plan_anchors])
def test_the_signature_has_every_option_with_its_default(function):
    defaults = {}
    outside = ("device", "scheduler", "allow_swapped")
    for name, parameter in inspect.signature(function).parameters.items():
        assert parameter.annotation is not parameter.empty
        assert parameter.kind is not parameter.VAR_KEYWORD
        if parameter.kind is parameter.KEYWORD_ONLY and name not in outside:
            defaults[name] = parameter.default
    assert defaults == AnchorOptions().model_dump()


def test_every_option_reaches_the_plan_and_the_anchors(corpus, links, berts):
    options = {
        "layers": [1],
        "max_length": 20,
        "subwords": True,
        "min_count": 3,
        "max_count": 9,
        "quota": 2,
        "senses": True,
        "sense_method": "translations",
        "sense_threshold": 999,
        "sense_quota": 8,
        "stop_words": ["the"],
        "disjoint": True,
        "selection": "random",
        "budget": 900,
        "seed": 7,
    }
    assert plan_anchors(corpus, links, *berts, **options).options.model_dump() == options
    assert options.items() <= build_anchors(corpus, links, *berts, **options).settings.items()


def test_the_docstring_describes_every_option_as_the_settings_do():
    docstring = " ".join(build_anchors.__doc__.split())
    for name, field in AnchorOptions.model_fields.items():
        assert f"{name}: {field.description}" in docstring


def test_every_sense_method_can_be_chosen():
    schema = AnchorOptions.model_json_schema()
    assert schema["properties"]["sense_method"]["enum"] == list(SENSE_METHODS)


@pytest.mark.slow
def test_a_type_checker_rejects_a_misspelt_option(write):
    program = write(
        "program.py",
        "import isolingua as il\n"
        "def run(corpus: il.Corpus, links: il.Links) -> None:\n"
        "    il.build_anchors(corpus, links, 'a', 'b', senses=True, quota=5)\n"
        "    il.build_anchors(corpus, links, 'a', 'b', sense=True)\n",
    )
    project = Path(__file__).parents[2]
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", program]
    result = subprocess.run(
        command,
        cwd=project,
        env=os.environ | {"MYPYPATH": str(project / "helpers")},
        capture_output=True,
        text=True,
    )
    errors = [line for line in result.stdout.splitlines() if ": error:" in line]
    assert len(errors) == 1, result.stdout
    assert 'program.py:4: error: Unexpected keyword argument "sense"' in errors[0]
