"""The aligners' defaults give the right links, and lose or leak nothing."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import isolingua as il
from isolingua.cli import main

RAW = {
    "Chinese": "我们今天下午在图书馆读了一本书",
    "Japanese": "私たちは今日の午後図書館で本を読みました",
    "Thai": "เราอ่านหนังสือที่ห้องสมุดเมื่อบ่ายวันนี้",
    "short clauses": "我们今天在家读书，他们写信。",
}
ENGLISH = "We read a book"


@pytest.fixture
def text(corpus):
    return il.Corpus(corpus.source[:200], corpus.target[:200])


@pytest.fixture
def files(text, write):
    return [str(write("a.en", "\n".join(text.source))), str(write("a.de", "\n".join(text.target)))]


def test_hmm_is_the_default(text, files, capsys):
    expected = list(il.align(text, method="hmm"))
    assert list(il.align(text)) == expected
    assert list(il.cached_align(text)) == expected
    assert list(il.train_aligner(text).align(text)) == expected
    assert main(["align", *files]) == 0
    by_spaces = il.align(text, method="hmm", tokenizer="spaces")
    assert capsys.readouterr().out.splitlines() == list(by_spaces.lines())


def test_the_command_gives_forward_links_only_for_fast_align(text, files, capsys):
    for method, symmetrize in [("fast_align", "forward"), (None, "posterior")]:
        assert main(["align", *files, *(["--method", method] if method else [])]) == 0
        expected = il.align(text, symmetrize, method=method or "hmm", tokenizer="spaces")
        assert capsys.readouterr().out.splitlines() == list(expected.lines())


def test_the_default_error_rate_on_dutch(mirror):
    train = il.load_corpus("xl-wa", "en", "nl")
    test, gold = il.load_gold_links("xl-wa", "test", "nl")
    both = il.Corpus([*train.source, *test.source], [*train.target, *test.target])
    links = il.align(both, tokenizer="spaces")
    assert il.alignment_error(links, gold, start=len(train)).aer < 0.105


@pytest.mark.filterwarnings("ignore::isolingua.InputWarning")
def test_duplicates_get_their_links_and_change_no_others(text):
    clean = list(il.align(text, method="hmm"))
    repeats = [*range(50), *[7] * 500]
    source = [*text.source, *(text.source[line].lower() for line in repeats)]
    target = [*text.target, *(text.target[line] for line in repeats)]
    links = il.align(il.Corpus(source, target), method="hmm")
    assert list(links) == clean + [clean[line] for line in repeats]


@pytest.mark.parametrize("sentence", RAW.values(), ids=RAW)
def test_raw_text_is_segmented_by_default(sentence):
    for corpus in (il.Corpus([ENGLISH], [sentence]), il.Corpus([sentence], [ENGLISH])):
        expected = il.align(corpus, tokenizer="icu")
        trained = il.train_aligner(corpus)
        for links in (il.align(corpus), il.cached_align(corpus), trained.align(corpus)):
            assert links.tokenizer == "icu"
            assert list(links) == list(expected)


@pytest.mark.parametrize("options", [[], ["--tokenizer", "words"], ["--method", "fast_align"]])
@pytest.mark.parametrize("sentence", RAW.values(), ids=RAW)
def test_the_command_names_its_own_flag_for_raw_text(sentence, options, write, capsys):
    path = str(write("raw.txt", f"{ENGLISH} ||| {sentence}\n"))
    code = main(["align", path, *options])
    message = capsys.readouterr().err
    assert 'tokenizer="' not in message
    # A tokenizer that is asked for is obeyed, where the clauses are as short as words.
    if not ("--tokenizer" in options and sentence == RAW["short clauses"]):
        assert code == 1
        assert "--tokenizer icu" in message


def test_links_count_the_tokens_that_were_given(write):
    source = [["New York", "isn't", "U.S."], ["isn't"], ["U.S."], ["New York"]]
    target = [["USA", "ist-nicht", "Neu-York"], ["ist-nicht"], ["USA"], ["Neu-York"]]
    corpus = il.read_parallel(source, target)
    gold = il.read_links(write("gold", "0-2 1-1 2-0\n0-0\n0-0\n0-0\n"), corpus)
    joined = il.Corpus([" ".join(line) for line in source], [" ".join(line) for line in target])
    il.cached_align(joined, tokenizer="spaces")
    for links in (il.align(corpus), il.cached_align(corpus)):
        assert il.alignment_error(links, gold).aer == 0


def test_save_never_replaces_an_input(files, capsys):
    before = Path(files[1]).read_bytes()
    assert main(["align", *files, "--save", files[1]]) == 1
    assert main(["align", *files, "--save", files[1], "--force"]) == 1
    assert "is an input" in capsys.readouterr().err
    assert Path(files[1]).read_bytes() == before


def test_save_replaces_a_users_file_only_by_force(files, write, capsys):
    notes = write("aligner.npz", "my notes")
    command = ["align", *files, "--save", str(notes)]
    assert main(command) == 1
    assert "--force" in capsys.readouterr().err
    assert notes.read_text() == "my notes"
    assert main([*command, "--force"]) == 0
    assert main(command) == 0
    assert il.load_aligner(notes).method == "hmm"


def test_a_saved_aligner_refuses_exchanged_sides(files, tmp_path, capsys):
    stored = str(tmp_path / "aligner.npz")
    assert main(["align", *files, "--languages", "en", "de", "--save", stored]) == 0
    assert main(["align", *reversed(files), "--languages", "de", "en", "--load", stored]) == 1
    assert "exchange its sides" in capsys.readouterr().err


@pytest.mark.slow
def test_a_saved_aligner_holds_no_folder_of_the_users(berts, tmp_path):
    encoder = shutil.copytree(berts[0], tmp_path / "private" / "encoder")
    pair = il.Corpus(["the water"], ["das Wasser"])
    stored = tmp_path / "aligner.npz"
    il.train_aligner(pair, "neural", model=encoder).save(stored)
    with np.load(stored) as arrays:
        assert not any(b"private" in array.tobytes() for array in arrays.values())
    expected = list(il.load_aligner(stored).align(pair))
    moved = encoder.rename(tmp_path / "moved")
    with pytest.raises(il.InputError, match="where is the local encoder 'encoder'"):
        il.load_aligner(stored)
    assert list(il.load_aligner(stored, model=moved).align(pair)) == expected


@pytest.mark.parametrize("first_import", ["sys", "numba"])
def test_compiled_code_loads_where_numba_cannot_cache(first_import, write, tmp_path):
    """A file in a folder's place stops even root from writing there."""
    no_caches = shutil.ignore_patterns("__pycache__")
    package = shutil.copytree(Path(il.__file__).parent, tmp_path / "isolingua", ignore=no_caches)
    for module in list(package.rglob("__init__.py")):
        module.with_name("__pycache__").touch()
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    home = write("home", "")
    places = {"HOME": home, "XDG_CACHE_HOME": home, "TMPDIR": scratch, "PYTHONPATH": tmp_path}
    environment = os.environ | {name: str(path) for name, path in places.items()}
    environment.pop("NUMBA_CACHE_DIR", None)
    program = f"import {first_import}, isolingua as il; il.align, il.build_lexicon"
    command = [sys.executable, "-c", program]
    result = subprocess.run(command, env=environment, cwd=scratch, capture_output=True, text=True)
    assert result.stderr == ""
    assert result.returncode == 0
    assert list(scratch.iterdir()) == []
