import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from transformers import AutoModel, AutoTokenizer

import isolingua as il
from isolingua.encoding import encoded_text
from isolingua.encoding.encoded_text import EncodedText
from isolingua.encoding.encoders import load_encoder
from isolingua.encoding.transformer import TransformerEncoder
from isolingua.spaces.building import plan_anchors
from isolingua.text.words import split_words


def alone(folder):
    """Word vectors from transformers itself: one sentence at a time, with pieces counted."""
    tokenizer, model = AutoTokenizer.from_pretrained(folder), AutoModel.from_pretrained(folder)

    def vector(words, position):
        pieces = [tokenizer.encode(word, add_special_tokens=False) for word in words]
        ids = [tokenizer.cls_token_id, *sum(pieces, []), tokenizer.sep_token_id]
        with torch.no_grad():
            states = model(torch.tensor([ids]), output_hidden_states=True).hidden_states[-4:]
        start = 1 + sum(map(len, pieces[:position]))
        mean = torch.cat(states)[:, start : start + len(pieces[position])].mean((0, 1))
        return (mean / mean.norm()).numpy()

    return vector


def test_anchors_are_the_means_of_transformers_own_vectors(corpus, links, berts, anchors):
    source, target = map(alone, berts)
    whole = AutoTokenizer.from_pretrained(berts[1]).vocab
    found = []
    for n, own in enumerate(links):
        e, f = split_words(corpus.source[n]), split_words(corpus.target[n])
        found += [
            (source(e, i), target(f, j))
            for i, j in own
            if e[i].lower() == "river" and f[j] in whole
        ]
    row = anchors.words[anchors.words.table["word"] == "river"]
    assert row.table["links"][0] == len(found) > 5 and row.table["translation"][0] == "fluss"
    for ours, theirs in zip((row.x, row.y), zip(*found, strict=True), strict=True):
        assert np.allclose(ours[0], np.mean(theirs, axis=0), atol=5e-4)


def test_odd_words_do_not_shift_the_later_ones(berts):
    sentence = "a \ufffd 猫 two-week zyxgarden river by the house"
    text = EncodedText([sentence], load_encoder(berts[0], max_length=19), subwords=True)
    words = split_words(sentence)
    text.encode(np.array([0]))
    usable = np.flatnonzero(text.usable)
    assert [words[n] for n in usable] == ["a", "two", "week", "zyxgarden", "river", "by", "the"]
    assert text.skipped == {
        "unknown to the model": 1,
        "cut by truncation": 1,
        "split into subwords": 0,
    }
    vector = alone(berts[0])
    assert np.allclose(text.vectors(usable), [vector(words[:-1], n) for n in usable], atol=5e-4)


def test_an_uncased_model_does_not_merge_accented_words(berts):
    corpus = il.read_parallel([("schön", "river"), ("schon", "house")] * 5)
    found = il.build_anchors(corpus, il.align(corpus), berts[0], berts[0], subwords=True)
    assert sorted(found.words.table["word"]) == ["schon", "schön"]


def test_a_quota_serves_every_word_for_less(corpus, links, berts):
    full, lean = (plan_anchors(corpus, links, *berts, quota=quota) for quota in ("all", 3))
    assert set(lean.used["word"]) == set(full.used["word"]) and lean.pieces < full.pieces / 2
    assert lean.used["word"].value_counts().min() >= 3
    assert plan_anchors(corpus, links, *berts, budget=900).pieces <= 900
    assert plan_anchors(corpus, links, *berts, max_count=6).used["word"].value_counts().max() == 6


def test_disjoint_candidates_share_no_sentence_with_the_anchors(corpus, links, berts):
    plan = plan_anchors(corpus, links, *berts, disjoint=True, quota=5)
    assert len(plan.target_sentences) > 100 and not set(plan.target_sentences) & set(plan.pairs)


def test_only_frequent_content_words_are_split_and_senses_average_to_the_word(anchors):
    table = anchors.splits.table
    assert table["links"].min() > 30 and "the" not in set(table["word"])
    senses = anchors.splits[table["word"] == table["word"][0]]
    mean = np.average(senses.x, axis=0, weights=senses.table["encoded"])
    assert np.allclose(
        mean, anchors.words[anchors.words.table["word"] == table["word"][0]].x, atol=1e-5
    )


@pytest.fixture
def counted(monkeypatch, empty_cache):
    """Small shards, and a list of their sizes. The shard numbered `fail_at` is interrupted."""

    class Calls(list):
        fail_at = None

    calls, encode = Calls(), TransformerEncoder.encode

    def counting(self, sentences):
        if len(calls) == calls.fail_at:
            raise KeyboardInterrupt
        calls.append(len(sentences))
        return encode(self, sentences)

    monkeypatch.setattr(TransformerEncoder, "encode", counting)
    monkeypatch.setattr(encoded_text, "SHARD_PIECES", 2000)
    return calls


def test_an_interrupted_run_resumes_to_the_same_result(corpus, links, berts, counted, empty_cache):
    whole = il.build_anchors(corpus, links, *berts, quota=2)
    shards, counted[:], counted.fail_at = list(counted), [], 2
    shutil.rmtree(empty_cache)
    with pytest.raises(KeyboardInterrupt):
        il.build_anchors(corpus, links, *berts, quota=2)
    counted.fail_at = None
    assert np.array_equal(il.build_anchors(corpus, links, *berts, quota=2).words.x, whole.words.x)
    assert counted == shards


def test_two_runs_on_one_cache_share_the_work(corpus, links, berts, counted):
    plans = [plan_anchors(corpus, links, *berts, quota=2) for _ in range(2)]
    assert plans[0].missing == plans[0].pieces and plans[0].seconds() > 0
    counted.clear()
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda plan: plan.encode(), plans))
    assert sum(counted) == 2 * len(plans[0].pairs) and plans[1].missing == plans[1].seconds() == 0


def test_changed_text_is_never_answered_from_the_cache(berts):
    corpora = [
        il.read_parallel([(f"{word} house", "das Haus"), ("house", "Haus")] * 5)
        for word in ("the", "a")
    ]
    first, second = (il.build_anchors(c, il.align(c), *berts).words.x for c in corpora)
    assert not np.array_equal(first, second)


@pytest.mark.parametrize(
    "options, cause",
    [
        ({"sense": True}, "did you mean 'senses'"),
        ({"quota": 0}, "quota cannot be 0"),
        ({"layers": [9]}, "has layers 0 to 5"),
        ({"min_count": 10**6}, "found 0 anchors.*lower min_count"),
        ({"device": "abacus"}, "device 'abacus' is not available"),
    ],
)
def test_bad_options_are_refused(corpus, links, berts, empty_cache, options, cause):
    with pytest.raises(il.InputError, match=cause):
        il.build_anchors(corpus, links, *berts, **options)
