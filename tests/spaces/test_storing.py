import pickle
from pathlib import Path

import numpy as np
import pytest

import isolingua as il
from isolingua.io import store

FORMAT_1 = Path(__file__).with_name("format-1")


def test_saved_anchors_come_back_whole(anchors, tmp_path):
    anchors.save(tmp_path / "anchors")
    loaded = il.load_anchors(tmp_path / "anchors")
    assert loaded.at("sense").table.equals(anchors.at("sense").table)
    assert loaded.report == anchors.report
    with pytest.raises(il.InputError, match=r"use load_anchors\(\)"):
        il.load_mapping(tmp_path / "anchors")


def test_a_saved_mapping_scores_the_same(mapping, gold, tmp_path):
    mapping.save(tmp_path / "mapping")
    loaded = il.load_mapping(tmp_path / "mapping")
    assert il.evaluate(loaded, gold).row() == il.evaluate(mapping, gold).row()


def test_vectors_that_are_no_encoders_are_saved_without_folders_too(anchors, berts, tmp_path):
    source = il.Vectors(anchors.words.table["word"].tolist(), anchors.words.x)
    static = il.static_anchors(anchors, source, anchors.targets, f"{berts[0]}/wiki.vec")
    for derived in (static, anchors.transformed(np.negative)):
        derived.save(tmp_path / "anchors")
        assert Path(berts[0]).parent.name.encode() not in (tmp_path / "anchors").read_bytes()


@pytest.mark.parametrize("model", ["/home/ann/gone/bert", "C:\\Users\\ann\\bert"])
def test_a_file_that_holds_a_lost_path_asks_and_is_saved_without_it(model, tmp_path):
    mapping = il.load_mapping(FORMAT_1 / "mapping.npz")
    mapping.anchors.settings["source_model"] = model
    with pytest.raises(il.InputError, match="where is the local encoder 'bert'"):
        mapping.translate("e3", "e3 e4")
    mapping.save(tmp_path / "again")
    assert il.load_mapping(tmp_path / "again").anchors.settings["source_model"] == "local:bert"


def test_pickles_are_refused(write, tmp_path):
    np.savez(tmp_path / "objects.npz", header=np.array([{}], dtype=object))
    for path in (write("plain", pickle.dumps({})), tmp_path / "objects.npz"):
        with pytest.raises(il.InputError, match="not an isolingua mapping"):
            il.load_mapping(path)


def test_a_later_format_is_refused(tmp_path):
    store.save(tmp_path / "later", "mapping", {}, version=99)
    with pytest.raises(il.InputError, match="format version 99.*upgrade"):
        il.load_mapping(tmp_path / "later")


def test_a_mapping_of_format_1_still_opens():
    mapping = il.load_mapping(FORMAT_1 / "mapping.npz")
    assert mapping.translate("e3", top=1)["translation"].tolist() == ["f3", "f4"]


def test_anchors_of_format_1_still_open():
    anchors = il.load_anchors(FORMAT_1 / "anchors.npz")
    assert len(anchors.words) == 20
    assert len(anchors.at("sense")) == 21
    assert anchors.report == {"pairs": 9}
