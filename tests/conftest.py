import os
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import isolingua as il
from isolingua.datasets.corpora import load_corpus
from isolingua.datasets.dictionaries import load_dictionary
from isolingua.datasets.sample import sample_table

settings.register_profile(
    "quick",
    max_examples=30,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def shared_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ISOLINGUA_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        patch.setenv("OMP_NUM_THREADS", "1")  # for the kernels and workers that tests start
        patch.setenv("ISOLINGUA_PRECISION", "float32")  # so that every machine gives one result
        yield


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ISOLINGUA_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def write(tmp_path):
    def write(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write


@pytest.fixture
def mirror():
    folder = os.environ.get("ISOLINGUA_MIRROR", "")
    if not folder or not Path(folder).is_dir():
        pytest.skip("needs real corpora: set ISOLINGUA_MIRROR to a folder that holds them")
    return Path(folder)


@pytest.fixture
def server(tmp_path, empty_cache, monkeypatch):
    """The address at which the folder `served` can be read over HTTP, on loopback."""

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

        def copyfile(self, source, output):
            output.write(source.read(10 if "cut-short" in self.path else -1))

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    handler = partial(Handler, directory=tmp_path / "served")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as http:
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{http.server_port}"
        http.shutdown()


@pytest.fixture
def page():
    """A phone-sized page with the network off. `problems` lists its errors and failed requests."""
    from playwright.sync_api import sync_playwright

    program = (
        shutil.which("chromium")
        or shutil.which("chromium-browser")
        or shutil.which("google-chrome")
    )
    if not program:
        pytest.skip("needs Chromium or Chrome on the PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        page = browser.new_page(offline=True, viewport={"width": 390, "height": 800})
        page.problems = []
        page.on("console", lambda note: note.type == "error" and page.problems.append(note.text))
        page.on("pageerror", lambda error: page.problems.append(str(error)))
        page.on("requestfailed", lambda request: page.problems.append(request.url))
        yield page
        browser.close()


def make_bert(folder, texts, width, seed, lowercase):
    """A BERT of random weights. Its vocabulary is the frequent words, and letters for the rest."""
    from collections import Counter

    import torch
    from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors
    from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

    normalizer, splitter = (
        normalizers.BertNormalizer(lowercase=lowercase),
        pre_tokenizers.BertPreTokenizer(),
    )
    words = Counter(
        w for t in texts for w, _ in splitter.pre_tokenize_str(normalizer.normalize_str(t))
    )
    letters = sorted(set("".join(words)))
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *letters, *(f"##{letter}" for letter in letters)]
    pieces += [word for word, count in words.items() if count > 1 and len(word) > 1]
    tokenizer = Tokenizer(models.WordPiece({p: n for n, p in enumerate(pieces)}, unk_token="[UNK]"))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizer, splitter
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    names = {f"{name}_token": f"[{name.upper()}]" for name in ("pad", "unk", "cls", "sep")}
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, **names).save_pretrained(folder)
    torch.manual_seed(seed)
    sizes = {"num_hidden_layers": 5, "num_attention_heads": 2, "intermediate_size": width}
    model = BertModel(BertConfig(vocab_size=len(pieces), hidden_size=width, **sizes))
    model.embeddings.position_embeddings.weight.data[::2, 0] += 0.3  # two "senses" for every word
    model.save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def berts(tmp_path_factory):
    """An uncased source encoder and a cased, narrower target encoder."""
    table, folder = sample_table("text/*.tsv"), tmp_path_factory.mktemp("berts")
    others = [text for code in ("de", "nl", "ar") for text in table[code].dropna()]
    return (
        make_bert(folder / "tiny-source", table["en"], 32, 0, True),
        make_bert(folder / "tiny-target", others, 24, 1, False),
    )


@pytest.fixture(scope="session")
def gpt(tmp_path_factory):
    """A GPT-2 of random weights, with a context of 64 tokens."""
    import torch
    from transformers import GPT2Config, GPT2LMHeadModel

    from isolingua.lm.training import train_tokenizer

    folder = tmp_path_factory.mktemp("lm") / "tiny-gpt"
    tokenizer = train_tokenizer(list(sample_table("text/*.tsv")["en"]), 500)
    tokenizer.save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"n_positions": 64, "n_embd": 16, "n_layer": 1, "n_head": 2, "initializer_range": 0.3}
    config = GPT2Config(vocab_size=len(tokenizer), bos_token_id=0, eos_token_id=0, **sizes)
    GPT2LMHeadModel(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def tiny_profile(tmp_path_factory, berts, gpt):
    folder = tmp_path_factory.mktemp("profile")
    (folder / "grid.yml").write_text(
        "chapter: 05_mapping\nparameters: {full_table: false}\ngrid: {iterations: [0, 5]}\n"
    )
    (folder / "tiny.yml").write_text(f"""
base: sample
languages:
  en: {{model: {berts[0]}}}
  de: {{model: {berts[1]}}}
  nl: {{model: {berts[1]}}}
  ar: {{model: {berts[1]}}}
model: {gpt}
aligner_model: {berts[1]}
aligner_layers: [3]
shared_model: {berts[1]}
target_languages: [de, ar]
budgets: [5000, 20000]
grid: {folder / "grid.yml"}
lm_languages: [en, de, ar]
recipe: {{vocabulary: 400, layers: 1, width: 16, feed_forward: 16, block: 64, batch: 16,
  epochs: 1, saves: 2, learning_rate: 0.02}}
joint_vocabulary: 500
seeds: [0, 1]
paraphrase_epochs: 1
""")
    return str(folder / "tiny.yml")


@pytest.fixture(scope="session")
def corpus():
    return load_corpus(["sample"], "en", "de")


@pytest.fixture(scope="session")
def links(corpus):
    return il.align(corpus, method="fast_align")


@pytest.fixture(scope="session")
def anchors(corpus, links, berts):
    return il.build_anchors(corpus, links, *berts, min_count=2, senses=True, sense_threshold=30)


@pytest.fixture(scope="session")
def gold():
    return load_dictionary("sample", "test", "en", "de")


@pytest.fixture(scope="session")
def mapping(anchors, gold):
    return il.fit_mapping(anchors, exclude=gold)
