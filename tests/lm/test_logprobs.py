import json
import math
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import isolingua as il
from isolingua.datasets.sample import sample_table

pytestmark = pytest.mark.filterwarnings("error::isolingua.InputWarning")

TEXTS = ["The dog sleeps.", "Schön, daß du da bist!", "今天 is warm", "A cat."]
GENERATED = -0.25


@pytest.fixture(scope="module")
def prompt_output(gpt):
    """vLLM's output for a text, made by transformers alone."""
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(gpt)
    network = AutoModelForCausalLM.from_pretrained(gpt)

    def prompt_output(text, start=True, top=0):
        prompt = tokenizer.decode([0]) + text if start else text
        ids = tokenizer(prompt, add_special_tokens=False)["input_ids"]
        with torch.no_grad():
            table = network(torch.tensor([ids])).logits[0].log_softmax(-1)
        entries = [None]
        for row, token in zip(table, ids[1:], strict=False):
            entry = {}
            for candidate in [token, *row.topk(top).indices.tolist()]:
                entry[candidate] = SimpleNamespace(
                    logprob=row[candidate].item(),
                    rank=1 + (row > row[candidate]).sum().item(),
                    decoded_token=tokenizer.decode([candidate]),
                )
            entries.append(entry)
        return SimpleNamespace(
            prompt=prompt,
            prompt_token_ids=ids,
            prompt_logprobs=entries,
            spellings=[tokenizer.decode([token]) for token in ids],
        )

    return prompt_output


def own(output, name):
    """A field of the prompt's own token at each position."""
    pairs = zip(output.prompt_logprobs[1:], output.prompt_token_ids[1:], strict=True)
    return [getattr(entry[token], name) for entry, token in pairs]


def as_json(value, **options):
    return json.loads(json.dumps(value, default=vars, **options))


def choice(output):
    logprobs = {
        "tokens": [*output.spellings, " so"],
        "token_logprobs": [None, *own(output, "logprob"), GENERATED],
    }
    return {"text": f"{output.prompt} so", "logprobs": logprobs}


def response(output):
    return {"choices": [choice(output)], "usage": {"prompt_tokens": len(output.spellings)}}


def sample(text, total):
    return {"arguments": {"gen_args_0": {"arg_0": text}}, "filtered_resps": [str(total)]}


def assert_same(found, expected, unknown):
    assert list(found) == list(expected)
    assert found[unknown].isna().all(axis=None)
    pd.testing.assert_frame_equal(
        found.drop(columns=unknown), expected.drop(columns=unknown), rtol=1e-4
    )


@pytest.mark.parametrize("start", [True, False])
@pytest.mark.parametrize(
    "form",
    [
        lambda output: output,
        lambda output: output.prompt_logprobs,
        lambda output: as_json(output, sort_keys=True),
        lambda output: {"choices": [{"prompt_logprobs": as_json(output.prompt_logprobs)}]},
    ],
    ids=["output", "prompt_logprobs", "sorted JSON", "server"],
)
def test_vllm_gives_the_frame_of_score(form, start, prompt_output, gpt):
    outputs = [form(prompt_output(text, start, top=3)) for text in TEXTS]
    found = il.scores_from_logprobs(TEXTS, outputs, model="tiny")
    assert_same(found, il.score(TEXTS, gpt, start_token=start), ["unknown"])
    assert found.attrs["signature"].startswith(f"model:tiny|start:{'given' if start else 'none'}")


@pytest.mark.parametrize("start", [True, False])
@pytest.mark.parametrize("form", [response, choice])
def test_an_echo_loses_its_generated_token(form, start, prompt_output, gpt):
    answers = [form(prompt_output(text, start)) for text in TEXTS]
    found = il.scores_from_logprobs(TEXTS, answers)
    assert_same(found, il.score(TEXTS, gpt, start_token=start), ["mrr", "unknown"])
    assert (found.attrs["start_token"] is not None) == start


def test_one_response_may_hold_a_batch_in_any_order(prompt_output, gpt):
    choices = [choice(prompt_output(text)) | {"index": place} for place, text in enumerate(TEXTS)]
    found = il.scores_from_logprobs(TEXTS, {"choices": choices[::-1]})
    assert_same(found, il.score(TEXTS, gpt), ["mrr", "unknown"])


@pytest.mark.parametrize("start", [True, False])
def test_arrays_in_bits_with_ranks_and_a_tokenizer_give_every_column(start, prompt_output, gpt):
    texts = pd.Series(TEXTS, index=list("wxyz"))
    outputs = [prompt_output(text, start) for text in texts]
    bits = [np.array([np.nan, *own(output, "logprob")]) / math.log(2) for output in outputs]
    ranks = [own(output, "rank") for output in outputs]
    found = il.scores_from_logprobs(texts, bits, ranks=ranks, tokenizer=gpt, base=2)
    assert_same(found, il.score(texts, gpt, start_token=start), [])
    assert (found.attrs["start_token"] is not None) == start


@pytest.mark.parametrize(
    "form",
    [sample, lambda text, total: total, lambda text, total: (total, False)],
    ids=["sample", "rolling", "loglikelihood"],
)
def test_totals_have_token_counts_only_with_a_tokenizer(form, gpt):
    expected = il.score(TEXTS, gpt)
    answers = [form(text, -nats) for text, nats in zip(TEXTS, expected["nats"], strict=True)]
    found = il.scores_from_logprobs(TEXTS, answers)
    assert_same(found, expected, ["tokens", "nll", "ppl", "mrr", "unknown"])
    found = il.scores_from_logprobs(TEXTS, answers, tokenizer=gpt, start_token=True)
    assert_same(found, expected, ["mrr"])


def test_totals_go_through_every_comparison_and_the_unknown_stays_unknown(gpt):
    table = sample_table("paraphrases.tsv")[["en", "de1", "de2"]][:32]
    direct = {name: il.score(table[name], gpt) for name in table}
    handed = {}
    for name, rows in direct.items():
        handed[name] = il.scores_from_logprobs(table[name], -rows["nats"], start_token=True)
    unknown = ["tokens", "nll", "ppl", "mrr"]

    assert il.totals(handed["en"])[[*unknown, "unknown"]].isna().all()
    assert_same(il.compare_languages(handed), il.compare_languages(direct), unknown)
    expected = il.metric_intervals(direct)
    expected.loc[expected["metric"].isin(unknown), ["value", "low", "high"]] = np.nan
    pd.testing.assert_frame_equal(il.metric_intervals(handed), expected)

    def consistency(scores, metric):
        versions = np.transpose([scores["de1"][metric], scores["de2"][metric]])
        return il.consistency(scores["en"][metric], versions)

    assert consistency(handed, "bpc") == consistency(direct, "bpc")
    with pytest.raises(il.InputError, match="no row has a score"):
        consistency(handed, "mrr")
    comparison = il.compare_models({"direct": direct, "handed": handed})
    assert comparison.gaps["gap"].tolist() == [0, 0, 0]


def test_unscored_texts_keep_their_rows():
    with pytest.warns(il.InputWarning, match=r"2 of 4 texts .* first texts\[1\]"):
        found = il.scores_from_logprobs(["ab", "c", "", "d"], [[None, -2.0], [None], [], None])
    assert found["tokens"].tolist() == [1, 0, 0, 0]
    assert found["bpc"].isna().tolist() == [False, True, True, True]
    assert il.totals(found)[["texts", "characters", "nats"]].tolist() == [1, 2, 2]
    assert "start:unknown" in found.attrs["signature"]


def test_pieces_of_characters_say_nothing_false_about_the_start():
    def start_of(*spellings):
        entries = [{7: {"logprob": -1.0, "decoded_token": piece}} for piece in spellings]
        return il.scores_from_logprobs(["今天。"], [[None, *entries]]).attrs["start_token"]

    assert start_of("", "今", "天", "。") == "given"
    assert start_of("天", "。") is None
    assert start_of("", "", "天", "。") == "unknown"


@pytest.mark.parametrize(
    ("text", "spellings"),
    [
        ("Schön [*]", ["Sch", "\ufffd", "\ufffd", "n", " [", "*", "]"]),
        ("Schön", ["Sch", "", "ö", "n"]),
        ("Schön da", ["Sch", "Ã¶", "n", "Ġda"]),
        ("Schön", ["▁Sch", "<0xC3>", "<0xB6>", "n"]),
        ("So’s", ["So", "bytes:\\xe2\\x80", "bytes:\\x99", "s"]),
        ("Nun… ﬁx\u00a0es", ["Nun", "...", " fix", " es"]),
    ],
    ids=["replaced", "completed", "byte-level", "byte fallback", "bytes", "normalized"],
)
def test_each_servers_spelling_of_a_text_is_known(text, spellings):
    entries = [{7: {"logprob": -1.0, "decoded_token": piece}} for piece in spellings]
    assert il.scores_from_logprobs([text], [[None, *entries]]).attrs["start_token"] == "given"
    assert il.scores_from_logprobs([text], [[None, *entries[1:]]]).attrs["start_token"] != "given"


def test_an_echo_that_generates_nothing_is_read_whatever_its_usage_counts():
    only = {"text": "<s>A cat", "logprobs": echo("<s>", "A", " cat")}
    answer = {"choices": [only], "usage": {"prompt_tokens": 3, "completion_tokens": 1}}
    assert il.scores_from_logprobs(["A cat"], [answer])["nats"].tolist() == [2]


def echo(*tokens):
    return {"tokens": list(tokens), "token_logprobs": [None] + [-1.0] * (len(tokens) - 1)}


def candidates(*ranks):
    return {str(rank): {"logprob": -rank, "rank": rank} for rank in ranks}


@pytest.mark.parametrize(
    ("answer", "options", "cause"),
    [
        ([-1.0, 0.3], {}, r"logprobs\[0\] holds 0.3, but .* never positive"),
        (12.5, {}, "negate a loss"),
        ([-1.0, -math.inf], {}, "probability of 0"),
        ([-1.0, -9999.0], {}, "probability of 0"),
        ([None, -1.0, None], {}, "no value for token 2"),
        ([-1.0, math.nan], {}, "no value for token 1"),
        (["-1.5"], {}, "holds '-1.5' where"),
        ([[-1.0, -2.0]], {}, "where a log-probability should be"),
        ([-1.0] * 20, {}, "too many for its text"),
        (0.0, {}, "every log-probability is 0"),
        ([-1.0, -2.0], {"ranks": [[0, 3]]}, "the best is 1"),
        ([-1.0, -2.0], {"ranks": [[1]]}, "2 entries, but 1 ranks"),
        (-3.0, {"ranks": [[1]]}, "is a total"),
        (-3.0, {"base": 1}, "base must be above 1"),
        ({"error": "overloaded"}, {}, "holds no log-probabilities"),
        ({"choices": [{"logprobs": {"content": []}}]}, {}, "only the generated tokens"),
        ({"text": " so", "logprobs": echo(" so")}, {}, "is for ' so'"),
        (echo("A", " dog"), {}, "does not show where"),
        (echo("Say", ":", "A", " cat"), {}, "is for 'Say:A cat'"),
        (echo("A", " cat"), {"start_token": True}, "first token was not scored"),
        (
            {"choices": [{"logprobs": echo("<s>", "<s>", "A cat")}], "usage": {"prompt_tokens": 3}},
            {},
            "scores '<s>A cat'",
        ),
        ({"prompt": "A dog", "prompt_logprobs": [None]}, {}, "is for 'A dog'"),
        ([None, candidates(1), candidates(1, 7)], {}, "does not say which is the text's"),
        (sample("A dog", -3), {}, "is for 'A dog'"),
        ({"filtered_resps": [["-1", "False"], ["-2", "False"]]}, {}, "one response"),
    ],
)
def test_what_would_give_a_wrong_number_is_refused(answer, options, cause):
    with pytest.raises(il.InputError, match=cause):
        il.scores_from_logprobs(["A cat"], [answer], **options)


@pytest.mark.parametrize(
    ("logprobs", "cause"),
    [
        ([[-1.0]], "2 texts, but logprobs has 1"),
        ("out.jsonl", "must be a list"),
        ([[0.0, -1.0], [0.0, -2.0, -1.0]], "put None there"),
        (np.array([[-1.0, 0, 0], [-1.0, -2.0, -1.0]]), "padded with zeros"),
    ],
)
def test_lists_that_do_not_match_the_texts_are_refused(logprobs, cause):
    with pytest.raises(il.InputError, match=cause):
        il.scores_from_logprobs(["A cat", "A dog"], logprobs)


def test_a_tokenizer_finds_a_generated_token(prompt_output, gpt):
    logprobs = [[*own(prompt_output(text), "logprob"), GENERATED] for text in TEXTS]
    with pytest.raises(il.InputError, match="a generated token"):
        il.scores_from_logprobs(TEXTS, logprobs, tokenizer=gpt)
    with pytest.raises(il.InputError, match="say start_token"):
        il.scores_from_logprobs(["A cat"], [-3.0], tokenizer=gpt)
