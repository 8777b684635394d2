import gzip
import hashlib
import io
import socket
import tarfile
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

import isolingua as il
from isolingua.datasets import multiparallel, pretrained, sentence_pairs
from isolingua.datasets.catalogue import catalogue
from isolingua.datasets.corpora import load_corpus
from isolingua.datasets.download import download, download_head, fetch
from isolingua.datasets.multiparallel import load_multiparallel
from isolingua.io.opus import stream_opus_pairs

TEXT = b"A whole file of more than ten bytes.\n"
SHA = hashlib.sha256(TEXT).hexdigest()


def kept(cache):
    return [path for path in cache.rglob("*") if path.is_file()]


def test_a_mirror_over_http_is_asked_once(server, write, monkeypatch):
    served = write("served/owner/repo/a b.txt", TEXT)
    monkeypatch.setenv("ISOLINGUA_MIRROR", server)
    assert fetch("owner/repo/a b.txt", SHA).read_bytes() == TEXT
    served.unlink()
    assert fetch("owner/repo/a b.txt", SHA).read_bytes() == TEXT


@pytest.mark.parametrize(
    "name, content, sha, cause",
    [
        ("cut-short", TEXT, SHA, "cannot download"),
        ("error", b"<html>Sign in</html>", SHA, "checksum"),
        ("error", b"<html>Sign in</html>", None, "web page"),
    ],
)
def test_a_bad_download_leaves_nothing(server, write, empty_cache, name, content, sha, cause):
    write(f"served/{name}", content)
    with pytest.raises(il.InputError, match=cause):
        download(f"{server}/{name}", sha)
    assert kept(empty_cache) == []


@pytest.mark.parametrize(
    "name, content, cause",
    [
        ("cut-short.gz", gzip.compress(TEXT * 9), "cannot download|cut short"),
        ("cut-short.txt", TEXT * 9, "cannot download"),
        ("damaged.gz", gzip.compress(TEXT)[:-12], "cut short or damaged"),
        ("endless.gz", gzip.compress(b"a" * 5_000_000), "too long"),
        ("bloated.gz", gzip.compress((b"a" * 1_000_000 + b"\n") * 5), "too long"),
        ("page.gz", b"<!DOCTYPE html>\n<p>Sign in", "web page"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_stream_leaves_nothing(server, write, empty_cache, name, content, cause):
    write(f"served/{name}", content)
    with pytest.raises(il.InputError, match=cause):
        download_head(f"{server}/{name}", 5)
    assert kept(empty_cache) == []


def test_no_network_says_what_to_do(server, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("ISOLINGUA_MIRROR", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(il.InputError, match="ISOLINGUA_MIRROR.*`sample` profile"):
            fetch("a", SHA)


def test_a_mirror_folder_is_checked_too(write, tmp_path, monkeypatch):
    write("a", b"changed")
    monkeypatch.setenv("ISOLINGUA_MIRROR", str(tmp_path))
    with pytest.raises(il.InputError, match="checksum"):
        fetch("a", SHA)


@pytest.fixture
def papers_sources(server, monkeypatch):
    """The catalogue's unchecked addresses, each with its host replaced by the test's server."""
    for name, entry in catalogue().items():
        if entry.url:
            url = f"{server}/{name}/{entry.url.rpartition('/')[2]}"
            monkeypatch.setitem(catalogue(), name, replace(entry, url=url))


def test_paracrawl_is_streamed_up_to_the_limit(papers_sources, write):
    lines = "".join(f"Line {n}\tZeile {n}\n" for n in range(50))
    write("served/paracrawl/en-de.txt.gz", gzip.compress(lines.encode()))
    assert load_corpus(["paracrawl"], "de", "en", 3).source == [
        "Zeile 0",
        "Zeile 1",
        "Zeile 2",
    ]


def test_opus_corpora_are_joined_on_english(papers_sources, tmp_path):
    (folder := tmp_path / "served" / "un").mkdir(parents=True)
    for pair, code, text in (("ar-en", "ar", "one\ntwo"), ("en-fr", "fr", "two\nthree")):
        with zipfile.ZipFile(folder / f"{pair}.txt.zip", "w") as archive:
            archive.writestr(f"UNPC.{pair}.en", text)
            archive.writestr(f"UNPC.{pair}.{code}", f"{code} a\n{code} b")
    table = load_multiparallel(["un"], ["en", "ar", "fr"])
    assert table.to_numpy().tolist() == [["two", "ar b", "fr a"]]


@pytest.fixture
def large_opus(papers_sources, tmp_path):
    """Two corpora of 20,000 pairs that share every thousandth English sentence."""
    folder = tmp_path / "served" / "un"
    folder.mkdir(parents=True)
    for pair, code in (("ar-en", "ar"), ("en-fr", "fr")):
        english = [f"Both {n}" if n % 1000 == 0 else f"Only {code} {n}" for n in range(20_000)]
        with zipfile.ZipFile(folder / f"{pair}.txt.zip", "w") as archive:
            archive.writestr(f"UNPC.{pair}.en", "\n".join(english))
            archive.writestr(f"UNPC.{pair}.{code}", "\n".join(f"{code} {s}" for s in english))


def test_an_opus_corpus_is_read_no_further_than_the_limit(large_opus, monkeypatch):
    read = []

    def counted(*arguments):
        for pair in stream_opus_pairs(*arguments):
            read.append(pair)
            yield pair

    monkeypatch.setattr(sentence_pairs, "stream_opus_pairs", counted)
    assert load_corpus("un", "en", "ar", limit=2).target == ["ar Both 0", "ar Only ar 1"]
    assert len(read) == 3


def test_a_join_of_opus_corpora_holds_only_the_shared_rows(large_opus, monkeypatch):
    sizes = []
    pivot_join = multiparallel.pivot_join

    def measured(corpora):
        sizes.extend(len(corpus) for corpus in corpora.values())
        return pivot_join(corpora)

    monkeypatch.setattr(multiparallel, "pivot_join", measured)
    table = load_multiparallel("un", ["en", "ar", "fr"])
    assert table["fr"].tolist() == [f"fr Both {n}" for n in range(0, 20_000, 1000)]
    assert load_multiparallel("un", ["en", "ar", "fr"], limit=3).equals(table[:3])
    assert sizes == [20, 20, 3, 3]


def test_flores_is_read_from_its_archive(papers_sources, write):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as archive:
        for name, text in (("eng_Latn", b"One\n"), ("swe_Latn", b"Ett\n")):
            member = tarfile.TarInfo(f"./flores200_dataset/devtest/{name}.devtest")
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text))
    write("served/flores200-archive/flores200_dataset.tar.gz", data.getvalue())
    table = load_multiparallel(["flores200-archive"], ["en", "sv"])
    assert table.to_numpy().tolist() == [["One", "Ett"]]


def test_wikipedia_vectors_stop_at_the_limit(papers_sources, write, monkeypatch):
    monkeypatch.setattr(pretrained, "STREAMED_VECTORS", 2)
    write("served/fasttext-wikipedia/wiki.de.vec", "3 2\nder 1 2 \ndie 3 4 \ndas 5 6 \n")
    assert pretrained.load_wikipedia_vectors("de").words == ["der", "die"]


def test_elmo_weights_arrive_beside_their_options(papers_sources, write):
    for name in catalogue()["elmo"].names.values():
        write(f"served/elmo/{name}", name)
    english, german = map(Path, pretrained.download_elmo("elmo"))
    assert english.name.endswith("en_weights.hdf5") and german.name.endswith("de_weights.hdf5")
    assert len(list(english.parent.glob("*options*.json"))) == 1
