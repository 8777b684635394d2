import json
import string
import sys

import numpy as np
import pytest
import torch
import transformers
from tokenizers import Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers, trainers
from tokenizers.processors import TemplateProcessing

import isolingua as il
from isolingua.compute.cache import digest
from isolingua.encoding.encoded_text import EncodedText
from isolingua.encoding.encoders import load_encoder

THAI = "กุญแจอยู่บนโต๊ะ"
TRAINING = ["The keys are on the table , and the cat is on the mat in 2024", "it isn't there"] * 3
WORDS = ["table", "keys", "isn't", "on", "the", "2024", "cat", ","]


def wrapped(backend, **tokens):
    return transformers.PreTrainedTokenizerFast(tokenizer_object=backend, bos_token="<s>", **tokens)


def trained(backend, alphabet):
    trainer = trainers.BpeTrainer(
        vocab_size=len(alphabet) + 45,
        special_tokens=["<s>", "<unk>"],
        initial_alphabet=alphabet,
        show_progress=False,
    )
    backend.train_from_iterator(TRAINING, trainer)
    backend.post_processor = TemplateProcessing("<s> $A", None, [("<s>", 0)])
    return backend


def like_llama3():
    backend = Tokenizer(models.BPE())
    words = pre_tokenizers.Split(Regex(r"'t| ?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+"), "isolated")
    to_bytes = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    backend.pre_tokenizer = pre_tokenizers.Sequence([words, to_bytes])
    backend.decoder = decoders.ByteLevel()
    return wrapped(trained(backend, pre_tokenizers.ByteLevel.alphabet()))


def like_gemma(merges_across_words=False):
    backend = Tokenizer(models.BPE(unk_token="<unk>"))
    backend.normalizer = normalizers.Replace(" ", "▁")
    if not merges_across_words:
        backend.pre_tokenizer = pre_tokenizers.Split("▁", "merged_with_next")
    return wrapped(trained(backend, list(string.ascii_letters)), unk_token="<unk>")


def of_class(name):
    """A byte-level tokenizer of one of transformers' own classes."""
    model = json.loads(like_llama3().backend_tokenizer.to_str())["model"]
    merges = [tuple(merge) for merge in model["merges"]]
    return getattr(transformers, name)(vocab=model["vocab"], merges=merges)


SPACED = {
    "Llama 3": like_llama3,
    "Gemma": like_gemma,
    "pieces across words": lambda: like_gemma(merges_across_words=True),
    "Qwen": lambda: of_class("Qwen2Tokenizer"),
    "bytes, in Python": transformers.ByT5Tokenizer,
}


def save_with(tiny, tokenizer):
    model = tiny.model("gpt2", n_embd=16, n_layer=1, n_head=2, initializer_range=0.3)
    return model, tiny.save(model, tokenizer=tokenizer)


@pytest.mark.parametrize("design", ["llama", "qwen2", "gemma"])
@pytest.mark.parametrize("kept", [[], ["tokenizer_config.json"]])
def test_a_folder_with_no_tokenizer_files_is_refused(tiny, use, design, kept):
    folder = tiny.save(tiny.model(design))
    for path in folder.glob("tokenizer*"):
        if path.name not in kept:
            path.unlink()
    with pytest.raises(il.InputError, match="tokenizer files"):
        use.run(folder)


def test_a_tokenizer_object_with_no_vocabulary_is_refused(gpt):
    with pytest.raises(il.InputError, match="no vocabulary"):
        il.score("Hello", gpt, tokenizer=transformers.GPT2Tokenizer())


@pytest.mark.parametrize("dropped", [[], ["tokenizer_config.json"]])
def test_a_tokenizer_may_have_a_folder_of_its_own(tiny, dropped, tmp_path):
    model = tiny.model(bos_token_id=0, **tiny.sizes)
    model.save_pretrained(tmp_path / "weights")
    tiny.tokenizer.save_pretrained(tmp_path / "tokenizer")
    for name in dropped:
        (tmp_path / "tokenizer" / name).unlink()
    scores = il.score(tiny.sentence, tmp_path / "weights", tokenizer=tmp_path / "tokenizer")
    assert scores["nats"][0] == pytest.approx(tiny.nats(model))


def test_another_models_tokenizer_is_refused(tiny, use):
    folder = tiny.save(tiny.model(vocab_size=100, **tiny.sizes))
    with pytest.raises(il.InputError, match="knows 100 tokens, but the tokenizer gives"):
        use.run(folder)


def test_a_tokenizer_that_needs_another_package_names_it(tiny, use, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "sacremoses", None)
    folder = tmp_path / "model"
    tiny.model("gpt2", n_embd=16, n_layer=1, n_head=2).save_pretrained(folder)
    (folder / "tokenizer_config.json").write_text('{"tokenizer_class": "BioGptTokenizer"}')
    (folder / "vocab.json").write_text('{"a</w>": 0}')
    (folder / "merges.txt").write_text("")
    with pytest.raises(il.InputError, match="not installed.*sacremoses"):
        use.run(folder)


def latin_only(kind):
    letters = ["<s>", "<unk>", "▁", *string.ascii_letters]
    vocabulary = {letter: number for number, letter in enumerate(letters)}
    if kind == "undeclared in Unigram":
        backend = Tokenizer(models.Unigram([(letter, -1.0) for letter in letters], unk_id=1))
    elif kind == "drops what it lacks":
        backend = Tokenizer(models.BPE(vocabulary, []))
    else:
        backend = Tokenizer(models.BPE(vocabulary, [], unk_token="<unk>", fuse_unk=True))
    backend.pre_tokenizer = pre_tokenizers.Metaspace()
    return wrapped(backend, unk_token="<unk>" if kind == "declared" else None)


@pytest.mark.parametrize(
    ("kind", "count"),
    [("declared", 1), ("undeclared", 1), ("undeclared in Unigram", 1), ("drops what it lacks", 11)],
)
def test_a_script_that_the_tokenizer_lacks_voids_the_comparison(tiny, kind, count, recwarn):
    _, folder = save_with(tiny, latin_only(kind))
    english = il.score([tiny.sentence, "Yes"], folder)
    assert not [caught for caught in recwarn if caught.category is il.InputWarning]
    for _ in ("computed", "cached"):
        with pytest.warns(il.InputWarning, match=rf"{count} unknown tokens in 1 of 2 texts.*void"):
            thai = il.score([THAI, "Yes"], folder)
    assert thai["unknown"].tolist() == [count, 0]
    assert il.totals(thai)["unknown"] == count
    with pytest.warns(il.InputWarning, match=f"comparison is void.*{count} in th"):
        table = il.compare_languages({"en": english, "th": thai})
    assert table["unknown"].to_dict() == {"en": 0, "th": count}


def test_the_start_token_is_the_one_that_the_tokenizer_adds(tiny):
    pieces = ["<s>", "<pad>", "</s>", "<unk>", "▁", *string.ascii_letters]
    tokenizer = transformers.XGLMTokenizer(vocab=[(piece, -1.0) for piece in pieces])
    model = tiny.model(
        "xglm", d_model=16, ffn_dim=16, num_layers=1, attention_heads=2, init_std=1.0
    )
    scores = il.score(tiny.sentence, tiny.save(model, tokenizer=tokenizer))
    assert tokenizer.bos_token == "<s>"
    assert scores.attrs["start_token"] == "</s>"
    assert scores["nats"][0] == pytest.approx(tiny.nats(model, start=[2], tokenizer=tokenizer))


@pytest.mark.parametrize(
    ("template", "start"), [("<unk> <s> $A", [1, 0]), ("<s> <s> $A", [0]), ("$A <unk>", [0])]
)
def test_other_templates(tiny, template, start):
    tokenizer = like_llama3()
    special = [("<s>", 0), ("<unk>", 1)]
    tokenizer.backend_tokenizer.post_processor = TemplateProcessing(template, None, special)
    model = tiny.model()
    scores = il.score(tiny.sentence, model, tokenizer=tokenizer)
    assert scores["nats"][0] == pytest.approx(tiny.nats(model, start=start, tokenizer=tokenizer))


def test_a_start_token_outside_the_vocabulary_is_refused(tiny):
    tokenizer = latin_only("declared")
    tokenizer.bos_token = None
    model = tiny.model("gpt2", n_embd=16, n_layer=1, n_head=2)
    with pytest.raises(il.InputError, match="the start token, 50256,"):
        il.score("Hello", model, tokenizer=tokenizer)


@pytest.mark.parametrize("kind", SPACED)
def test_an_encoder_sees_the_sentence_as_written(tiny, kind):
    tokenizer = SPACED[kind]()
    model, folder = save_with(tiny, tokenizer)
    encoder = load_encoder(folder, [-1])
    fed = []
    encoder.network.register_forward_pre_hook(lambda _, arguments: fed.append(arguments[0]))
    vectors = encoder.encode([WORDS])[0]
    assert fed[-1][0].tolist() == tokenizer(" ".join(WORDS)).input_ids
    assert np.allclose(np.linalg.norm(vectors, axis=1), np.ones(len(WORDS)))
    assert encoder.key != digest(1, encoder.checkpoint.revision, [1], encoder.max_pieces)


@pytest.mark.parametrize("kind", ["Llama 3", "Gemma"])
def test_each_piece_goes_to_its_own_word(tiny, kind):
    tokenizer = SPACED[kind]()
    encoder = load_encoder(save_with(tiny, tokenizer)[1])
    pieces = np.array(tokenizer.tokenize(" ".join(WORDS)))
    owners = encoder.encode_pieces([WORDS])[0].words
    spellings = ["".join(pieces[owners == number]) for number in range(len(WORDS))]
    assert [spelling.lstrip("Ġ▁") for spelling in spellings] == WORDS
    assert encoder.pieces(["cat", THAI])[1].tolist() == [True, kind == "Llama 3"]


@pytest.mark.parametrize("kind", ["Llama 3", "pieces across words"])
def test_every_word_that_is_counted_as_uncut_has_a_vector(tiny, kind):
    _, folder = save_with(tiny, SPACED[kind]())
    for max_length in (7, 8, 10):
        encoder = load_encoder(folder, max_length=max_length)
        text = EncodedText(["table on the mat in the cat", "The keys are on the"], encoder, True)
        text.encode(np.arange(2))
        usable = np.flatnonzero(text.usable)
        assert len(text.vectors(usable)) == len(usable) > 0


def test_a_tokenizer_that_can_add_the_spaces_itself_keeps_its_key(tiny):
    encoder = load_encoder(save_with(tiny, of_class("GPT2Tokenizer"))[1])
    assert encoder.key == digest(1, encoder.checkpoint.revision, [1], 150)
    expected = encoder.tokenizer(WORDS, is_split_into_words=True).word_ids()
    assert encoder.encode_pieces([WORDS])[0].words.tolist() == expected


def test_a_tokenizer_written_in_python_serves_both_uses(tiny, write):
    vocabulary = write("phobert/vocab.txt", "con 1\nm@@ 1\nè@@ 1\no 1\nđen 1\n")
    merges = write("phobert/bpe.codes", "c o 1\nco n</w> 1\nđ e 1\nđe n</w> 1\n")
    tokenizer = transformers.PhobertTokenizer(str(vocabulary), str(merges))
    model, folder = save_with(tiny, tokenizer)
    nats = il.score("con mèo đen", folder)["nats"][0]
    assert nats == pytest.approx(tiny.nats(model, "con mèo đen", tokenizer=tokenizer))

    pieces = load_encoder(folder, [-1]).encode_pieces([["con", "mèo", "đen"]])[0]
    with torch.no_grad():
        states = model.transformer(torch.tensor([tokenizer.encode("con mèo đen")]))[0]
    assert pieces.words.tolist() == [0, 1, 1, 1, 2]
    assert np.allclose(pieces.vectors, states[0, 1:-1], atol=1e-4)
