"""The files in `format-1` never change, and every later version must read them."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import isolingua as il
from isolingua.io.store import from_json, read_arrays, to_json, write_arrays

FOLDER = Path(__file__).with_name("format-1")
EXPECTED = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))
TEXT = il.Corpus(EXPECTED["source"], EXPECTED["target"])
METHODS = ["fast_align", "hmm", pytest.param("neural", marks=pytest.mark.slow)]


def load(path, method):
    return il.load_aligner(path, model=FOLDER / "encoder" if method == "neural" else None)


@pytest.mark.parametrize("method", METHODS)
def test_format_1_gives_the_links_that_it_always_gave(method):
    links = load(FOLDER / f"{method}.npz", method).align(TEXT)
    assert list(links.lines()) == EXPECTED[method]["links"]
    np.testing.assert_allclose(links.scores, EXPECTED[method]["scores"], atol=1e-3)
    assert links.languages == ("en", "de")


def damaged_forms(array):
    yield array[..., None]
    yield array.astype(np.complex64)
    if array.ndim:
        yield array[:-1]
    if array.dtype == np.uint8:
        yield to_json(7)
        yield to_json([["a"], None])
        return
    extremes = [-1, np.nan, np.inf] if array.dtype.kind == "f" else [-1, np.iinfo(array.dtype).max]
    for value in extremes:
        changed = array.copy()
        changed.flat[array.size // 2] = 1000 * value if value == -1 else value
        yield changed


@pytest.mark.parametrize("method", METHODS)
def test_any_missing_or_impossible_part_is_refused(method, tmp_path):
    arrays = read_arrays(FOLDER / f"{method}.npz")
    path = tmp_path / "damaged.npz"
    for name, array in arrays.items():
        others = {key: value for key, value in arrays.items() if key != name}
        for replacement in [{}, *({name: form} for form in damaged_forms(array))]:
            if array.dtype == np.uint8 and replacement and replacement[name].ndim == 2:
                continue  # the same bytes, and so the same JSON
            write_arrays(path, others | replacement)
            with pytest.raises(il.InputError, match="damaged.npz"):
                load(path, method)


@pytest.mark.parametrize(
    "method, name, change, message",
    [
        ("hmm", "links_0_columns", lambda array: array + 1, "must lie between"),
        ("hmm", "links_1_starts", lambda array: array[::-1], "must rise"),
        ("hmm", "links_2_values", lambda array: array * 100, "more links"),
        ("fast_align", "reverse_values", lambda array: array * 0, "above 0"),
        ("fast_align", "source_words", lambda array: to_json(from_json(array) * 2), "repeats"),
        ("hmm", "header", lambda _: to_json({"kind": "aligner", "format_version": 2}), "upgrade"),
        ("hmm", "header", lambda _: to_json({"kind": "mapping"}), "load_mapping"),
    ],
)
def test_parts_that_do_not_fit_together_are_refused(method, name, change, message, tmp_path):
    arrays = read_arrays(FOLDER / f"{method}.npz")
    arrays[name] = change(arrays[name])
    write_arrays(tmp_path / "changed.npz", arrays)
    with pytest.raises(il.InputError, match=message):
        il.load_aligner(tmp_path / "changed.npz")


def test_a_cut_or_pickled_file_is_refused(write, tmp_path):
    content = (FOLDER / "hmm.npz").read_bytes()
    with pytest.raises(il.InputError, match="damaged"):
        il.load_aligner(write("cut.npz", content[: len(content) // 2]))
    arrays = read_arrays(FOLDER / "hmm.npz")
    arrays["aligner"] = np.array({"method": "hmm"}, dtype=object)
    np.savez(tmp_path / "pickled.npz", **arrays)
    with pytest.raises(il.InputError, match="damaged"):
        il.load_aligner(tmp_path / "pickled.npz")


@pytest.mark.slow
def test_another_encoder_is_refused(tmp_path):
    changed = shutil.copytree(FOLDER / "encoder", tmp_path / "encoder")
    config = json.loads((changed / "config.json").read_text(encoding="utf-8"))
    config["hidden_act"] = "relu"
    (changed / "config.json").write_text(json.dumps(config), encoding="utf-8")
    with pytest.raises(il.InputError, match="not the encoder that this aligner was trained with"):
        il.load_aligner(FOLDER / "neural.npz", model=changed)
