"""A user's own mapping method, and a user's own transformation of the anchors."""

import subprocess
import sys
from functools import partial

import numpy as np
import pytest
from scipy.linalg import orthogonal_procrustes

import isolingua as il
from isolingua.io import store


def ridge(x, y, penalty=1.0):
    return np.linalg.solve(x.T @ x + penalty * np.eye(x.shape[1]), x.T @ y)


def centre(rows):
    return rows - rows.mean(axis=0)


def signature(anchors, test, **options):
    return il.evaluate(il.fit_mapping(anchors, exclude=test, **options), test).signature


def test_a_function_gets_the_normalized_pairs_without_the_test_words(planted, held_out):
    calls = []

    def my_fit(x, y):
        calls.append((x, y))
        return orthogonal_procrustes(x, y)[0]

    mapping = il.fit_mapping(planted, exclude=held_out, method=my_fit)
    [(x, y)] = calls
    assert np.array_equal(x, il.iterative_normalize(planted.words.x[20:]))
    assert np.array_equal(y, il.iterative_normalize(planted.words.y[20:]))
    assert mapping.fitted.isdisjoint(held_out)
    assert il.evaluate(mapping, held_out, protocol="independent").p1 == 100


def test_map_vectors_takes_a_function_too(planted, held_out):
    source = il.Vectors(planted.words.table["word"].tolist(), planted.words.x)
    seeds = {f"e{row}": f"f{row}" for row in range(200)}
    mapping = il.map_vectors(source, planted.targets, seeds, exclude=held_out, method=ridge)
    result = il.evaluate(mapping, held_out)
    assert result.p1 == 100
    assert "|ridge@" in result.signature


@pytest.mark.parametrize(
    "function, cause",
    [
        (lambda x, y: x, r"shape \(16, 16\).*returned the shape \(200, 16\)"),
        (lambda x, y: None, "returned a NoneType"),
        (orthogonal_procrustes, "returned a tuple"),
        (lambda x, y: np.eye(16) * 1j, "complex"),
        (lambda x, y: np.full((16, 16), np.nan), "NaN or infinity"),
        (lambda x, y: np.eye(16) * 1e60, "NaN or infinity"),
        (lambda x, y: np.zeros((16, 16)), "maps a word to zero"),
    ],
)
def test_a_fit_that_gives_no_usable_matrix_is_refused(planted, function, cause):
    with pytest.raises(il.InputError, match=cause):
        il.fit_mapping(planted, method=function)


def test_a_strength_is_not_dropped_in_silence(planted):
    with pytest.raises(il.InputError, match="functools.partial"):
        il.fit_mapping(planted, method=ridge, strength=3)


def test_the_signature_tells_fits_apart(planted, held_out):
    def closure(penalty):
        return lambda x, y: ridge(x, y, penalty)

    methods = ["procrustes", il.procrustes, ridge, closure(1), closure(2)]
    methods += [partial(ridge, penalty=3), partial(ridge, penalty=4)]
    signatures = [signature(planted, held_out, method=method) for method in methods]
    assert len(set(signatures)) == len(methods)
    assert signatures[-1] == signature(planted, held_out, method=partial(ridge, penalty=4))
    assert "|ridge@" in signatures[-1]


def test_the_signature_tells_transformations_apart(planted, held_out):
    def shift(by):
        return lambda rows: rows + by

    first = planted.transformed(shift(1))
    variants = [planted, first, planted.transformed(shift(2)), first.transformed(centre)]
    signatures = [signature(anchors, held_out) for anchors in variants]
    assert len(set(signatures)) == len(variants)
    assert "|transformed:lambda@" in signatures[-1]
    assert "|transformed:centre@" in signatures[-1]


@pytest.mark.slow
def test_the_signature_is_the_same_in_another_process(planted, tmp_path):
    planted.save(tmp_path / "anchors")
    program = """
import isolingua as il

anchors = il.load_anchors("anchors").transformed(lambda rows: rows - rows.mean(axis=0))
mapping = il.fit_mapping(anchors, exclude=["e9"], method=lambda x, y: il.procrustes(x, y))
print(il.evaluate(mapping, {"e9": "f9"}).signature)
"""
    output = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    anchors = planted.transformed(lambda rows: centre(rows))
    here = signature(anchors, {"e9": "f9"}, method=lambda x, y: il.procrustes(x, y))
    assert output.strip() == here


def test_both_are_saved_in_format_1_and_score_the_same(anchors, gold, tmp_path):
    transformed = anchors.transformed(lambda rows: centre(rows)[:, :20])
    transformed.save(tmp_path / "anchors")
    mapping = il.fit_mapping(transformed, exclude=gold, method=ridge)
    mapping.save(tmp_path / "mapping")
    header = store.read_arrays(tmp_path / "mapping")["header"]
    assert store.from_json(header)["format_version"] == 1

    loaded = il.load_mapping(tmp_path / "mapping")
    refitted = il.fit_mapping(il.load_anchors(tmp_path / "anchors"), exclude=gold, method=ridge)
    for protocol in ("linked", "independent"):
        expected = il.evaluate(mapping, gold, protocol=protocol).row()
        assert il.evaluate(loaded, gold, protocol=protocol).row() == expected
        assert il.evaluate(refitted, gold, protocol=protocol).row() == expected
    with pytest.raises(il.InputError, match="transformed by lambda@"):
        loaded.translate("river", context="the river")


@pytest.mark.parametrize("side", ["source", "target"])
def test_all_rows_of_a_side_get_one_transformation(anchors, side):
    def centre_in_place(rows):
        rows -= rows.mean(axis=0)
        return rows

    before = np.vstack(anchors.vectors_of(side))
    centred = anchors.transformed(centre_in_place)
    assert np.allclose(np.vstack(centred.vectors_of(side)), centre(before), atol=1e-5)
    assert np.array_equal(np.vstack(anchors.vectors_of(side)), before)
    assert centred.at("sense").table.equals(anchors.at("sense").table)


def test_the_order_of_the_rows_does_not_give_away_the_pairs(planted, held_out):
    def by_position(rows):
        return np.random.default_rng(0).normal(size=rows.shape)

    mapping = il.fit_mapping(planted.transformed(by_position), exclude=held_out)
    assert il.evaluate(mapping, held_out).p1 < 20


@pytest.mark.parametrize(
    "function, cause",
    [
        (lambda rows: rows[:5], r"each of the 200 rows; it returned the shape \(5, 16\)"),
        (lambda rows: rows.mean(axis=1), r"of shape \(200,\)"),
        (lambda rows: None, "returned a NoneType"),
        (lambda rows: rows * np.nan, r"after lambda\(rows\), the vector of 'e0' is zero or NaN"),
        (lambda rows: rows * 0, "'e0' is zero or NaN"),
        (lambda rows: rows[:, :0], "'e0' is zero or NaN"),
    ],
)
def test_a_transformation_that_gives_no_usable_rows_is_refused(planted, function, cause):
    with pytest.raises(il.InputError, match=cause):
        planted.transformed(function)


def test_a_new_vector_never_skips_the_transformation(anchors, gold, corpus):
    centred = anchors.transformed(centre)
    mapping = il.fit_mapping(centred, exclude=gold)
    lexicon = il.build_lexicon(corpus).with_mapping(mapping)
    attempts = [
        lambda: mapping.map_source(anchors.words.x[:1]),
        lambda: mapping.map_target(anchors.targets.array[:1]),
        lambda: mapping.translate("river", context="the river"),
        lambda: mapping.translate("Fluss", context="der Fluss", reverse=True),
        lambda: mapping.source_encoder,
        lambda: lexicon.translate("river", context="the river"),
    ]
    for attempt in attempts:
        with pytest.raises(il.InputError, match="transformed by centre@"):
            attempt()
    with pytest.warns(il.InputWarning, match="zyxgarden"):
        assert set(lexicon.translate(["river", "zyxgarden"])["word"]) == {"river"}
    assert len(mapping.map_source(centred.splits.x.tolist())) == len(centred.splits)
    assert len(mapping.translate("fluss", reverse=True)) == 5
