"""Models by name, from a stand-in for the hub on loopback."""

import hashlib
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

pytestmark = pytest.mark.slow

COMMIT = "c0ffee" + "0" * 34
PROGRAM = """
import json, sys
import isolingua as il
from isolingua.compute import hub
from isolingua.encoding.encoders import load_encoder

hub.TIMEOUT = 2
found = {}
for name in sys.argv[2:]:
    try:
        encoder = load_encoder(name)
        encoder.encode([["Hello"]])
        found[name] = [il.score(sys.argv[1], name)["nats"][0], encoder.name, encoder.key]
    except il.InputError as error:
        found[name] = str(error)
print(json.dumps(found))
"""


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def content(self):
        """A file, a repository's commit or the list of its files; None if there is none."""
        address = self.path.partition("?")[0].removeprefix("/api/models")
        _, owner, name, kind, _, *filename = address.split("/")
        folder = self.server.folder / name
        if kind == "resolve":
            path = folder.joinpath(*filename)
            return path.read_bytes() if path.is_file() else None
        if not folder.is_dir():
            return None
        if kind == "revision":
            return json.dumps({"id": f"{owner}/{name}", "sha": COMMIT}).encode()
        listing = [
            {"type": "file", "path": path.name, "size": path.stat().st_size, "oid": COMMIT}
            for path in folder.iterdir()
        ]
        return json.dumps(listing).encode()

    def do_HEAD(self):
        self.server.requests.append(self.path)
        if self.server.state == "silent":
            self.server.closing.wait()
            return
        content = self.content()
        status = 404 if content is None else 200
        content = content or b""
        self.send_response(503 if self.server.state == "overloaded" else status)
        if status == 404:
            self.send_header("X-Error-Code", "EntryNotFound")
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("ETag", hashlib.sha256(content).hexdigest())
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(content)

    do_GET = do_HEAD


@pytest.fixture
def hub(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.folder = tmp_path
        server.state = "up"
        server.requests = []
        server.closing = threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()


def run(hub, text, *names):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    environment["HF_ENDPOINT"] = f"http://127.0.0.1:{hub.server_port}"
    environment["HF_HOME"] = str(hub.folder / "hugging-face")
    environment["HF_HUB_DISABLE_TELEMETRY"] = "1"
    environment["HF_HUB_ETAG_TIMEOUT"] = "3"
    environment["no_proxy"] = "127.0.0.1"
    command = [sys.executable, "-c", PROGRAM, text, *names]
    result = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


@pytest.mark.parametrize("state", ["silent", "overloaded", "closed"])
def test_a_downloaded_model_asks_a_failing_hub_only_once(tiny, hub, state):
    model = tiny.model()
    tiny.save(model)
    _, pinned, key = run(hub, "Hello", "ours/model")["ours/model"]
    assert pinned == f"ours/model@{COMMIT}"

    hub.state = state
    hub.requests.clear()
    if state == "closed":
        hub.shutdown()
        hub.server_close()
    found = run(hub, tiny.sentence, "ours/model", pinned, "ours/other")
    assert found["ours/model"] == [pytest.approx(tiny.nats(model)), pinned, key]
    assert found[pinned] == found["ours/model"]
    assert "out of reach" in found["ours/other"]
    assert len(hub.requests) == (0 if state == "closed" else 2)  # one is for the other model


def test_a_model_that_is_loaded_again_asks_the_hub_nothing_more(tiny, hub):
    tiny.save(tiny.model())
    run(hub, "Hello", "ours/model")
    counts = []
    for repeats in (1, 3):
        hub.requests.clear()
        run(hub, "Hello", *["ours/model"] * repeats)
        counts.append(len(hub.requests))
    assert counts[0] == counts[1]


def test_a_name_that_is_no_model_on_the_hub_says_why(tiny, hub):
    tiny.tokenizer.save_pretrained(hub.folder / "tokenizer")
    found = run(hub, "Hello", "ours/absent", "ours/tokenizer", "not/a/name")
    assert "the Hugging Face hub did not supply it" in found["ours/absent"]
    assert "on the hub it has no config.json" in found["ours/tokenizer"]
    assert "not a name on the hub" in found["not/a/name"]


@pytest.mark.parametrize("beside_its_base", [False, True])
def test_an_adapter_on_the_hub(tiny, hub, beside_its_base):
    peft = pytest.importorskip("peft", reason="needs the extra `peft`")
    model = tiny.model()
    tiny.save(model, "adapter" if beside_its_base else "model")
    adapted = peft.get_peft_model(model, peft.LoraConfig(r=2, init_lora_weights=False)).eval()
    adapted.peft_config["default"].base_model_name_or_path = "ours/model"
    adapted.save_pretrained(hub.folder / "adapter", save_embedding_layers=False)
    for state in ("up", "overloaded"):
        hub.state = state
        hub.requests.clear()
        nats, pinned, _ = run(hub, tiny.sentence, "ours/adapter")["ours/adapter"]
        assert nats == pytest.approx(tiny.nats(adapted))
        assert pinned == f"ours/adapter@{COMMIT}"
    assert len(hub.requests) == 1
