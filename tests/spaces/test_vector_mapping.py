from pathlib import Path

import numpy as np
import pytest
from scipy.stats import ortho_group

import isolingua as il
from isolingua.io import store
from isolingua.spaces.mapping_methods import METHODS
from isolingua.spaces.vector_mapping import map_vectors

pytestmark = pytest.mark.filterwarnings("error::isolingua.InputWarning")

FORMAT_2 = Path(__file__).with_name("format-2")
WORDS = 600


def pairs(rows):
    return {f"e{row}": f"f{row}" for row in rows}


TEST = pairs(range(50))
TRAIN = pairs(range(50, 200))


@pytest.fixture
def source():
    array = np.random.default_rng(0).normal(size=(WORDS, 24))
    return il.Vectors([f"e{row}" for row in range(WORDS)], array)


@pytest.fixture
def target(source):
    """A rotation of the source with a little noise, in another order. e7 translates as f7."""
    random = np.random.default_rng(1)
    array = source.array @ ortho_group.rvs(24, random_state=0)
    array += 0.1 * random.normal(size=array.shape)
    order = random.permutation(WORDS)
    return il.Vectors([f"f{row}" for row in order], array[order])


@pytest.fixture
def mapped(source, target):
    return map_vectors(source, target, TRAIN)


def renamed(vectors, names):
    return il.Vectors([names.get(word, word) for word in vectors.words], vectors.array)


def format_version(path):
    return store.from_json(store.read_arrays(path)["header"])["format_version"]


@pytest.mark.parametrize("method", METHODS)
def test_a_dictionary_recovers_a_planted_rotation(source, target, method):
    result = il.evaluate(map_vectors(source, target, TRAIN, exclude=TEST, method=method), TEST)
    assert (result.p1, result.queries, result.candidates) == (100, 50, WORDS)


def test_refinement_recovers_it_from_words_spelt_alike_among_false_friends(source, target):
    friends = {f"f{row}": f"e{row}" for row in range(100, 130)}
    false_friends = {f"f{row}": f"e{row + 100}" for row in range(200, 290)}
    target = renamed(target, friends | false_friends)
    plain = il.evaluate(map_vectors(source, target, exclude=TEST, refinements=0), TEST)
    refined = il.evaluate(map_vectors(source, target, exclude=TEST), TEST)
    assert plain.p1 < 50
    assert refined.p1 == 100
    assert "fit:identical" in refined.signature


def test_refinement_grows_a_dictionary_smaller_than_the_width(source, target):
    scores = []
    for refinements in (0, 10):
        seeds = pairs(range(50, 64))
        mapping = map_vectors(source, target, seeds, exclude=TEST, refinements=refinements)
        scores.append(il.evaluate(mapping, TEST).p1)
    assert scores[0] < 80
    assert scores[1] == 100


def test_refinement_pairs_only_the_frequent_words(source, target):
    mapping = map_vectors(source, target, TRAIN, refinements=2, frequent=300)
    assert set(TRAIN) < mapping.fitted <= set(source.words[:300])


def test_excluded_words_have_no_effect_on_the_fit(source, target):
    options = {"dictionary": TRAIN | TEST, "exclude": TEST, "refinements": 2}
    first = map_vectors(source, target, **options)
    source.array[:50] += 5
    second = map_vectors(source, target, **options)
    assert np.array_equal(first.matrix, second.matrix)
    assert first.fitted.isdisjoint(TEST)


def test_a_score_names_its_protocol_and_has_no_link_control(mapped):
    result = il.evaluate(mapped, TEST | {"absent": "f1"})
    assert result.protocol == "independent"
    assert result.coverage == pytest.approx(100 * 50 / 51)
    assert "600 independent candidates" in repr(result)
    assert "link" not in repr(result)
    assert result.systems()["system"].tolist() == ["map", "copy the word"]
    assert "control" not in result.row()
    assert [row["metric"] for row in result.results()] == ["p1", "p5", "copy", "coverage"]
    assert list(result.details) == ["answer", "hit", "hit5", "copy_hit"]


def test_the_signature_follows_the_vectors(source, target, mapped):
    source.array[-1, -1] += 1
    changed = map_vectors(source, target, TRAIN)
    assert il.evaluate(changed, TEST).signature != il.evaluate(mapped, TEST).signature


def test_what_needs_links_is_refused(mapped, source, target, tmp_path):
    calls = [
        lambda: il.evaluate(mapped, TEST, protocol="linked"),
        lambda: il.evaluate(mapped, TEST, protocol="disjoint"),
        lambda: il.evaluate(mapped, TEST, link_weight=1),
        lambda: mapped.translate("e1", link_weight=1),
        lambda: il.fit_mapping(mapped.anchors),
        lambda: il.static_anchors(mapped.anchors, source, target, "again"),
        lambda: mapped.anchors.save(tmp_path / "anchors"),
    ]
    for call in calls:
        with pytest.raises(il.InputError, match="needs the links of a parallel text"):
            call()


def test_it_translates_both_ways(mapped):
    assert mapped.translate(["E7", "e500"], top=1)["translation"].tolist() == ["f7", "f500"]
    assert mapped.translate("f7", top=1, reverse=True)["translation"].tolist() == ["e7"]
    with pytest.raises(il.InputError, match="'f7' has no vector among the source words"):
        mapped.translate("f7")


def test_it_is_stored_in_format_2_and_comes_back_the_same(mapped, planted, tmp_path):
    mapped.save(tmp_path / "static")
    il.fit_mapping(planted).save(tmp_path / "linked")
    assert format_version(tmp_path / "static") == 2
    assert format_version(tmp_path / "linked") == 1
    loaded = il.load_mapping(tmp_path / "static")
    assert il.evaluate(loaded, TEST).row() == il.evaluate(mapped, TEST).row()
    assert loaded.translate(list(TEST)).equals(mapped.translate(list(TEST)))


def test_a_mapping_of_format_2_still_opens():
    mapping = il.load_mapping(FORMAT_2 / "mapping.npz")
    assert mapping.translate("f3", top=1, reverse=True)["translation"].tolist() == ["e3"]
    result = il.evaluate(mapping, pairs(range(5)))
    assert (result.p1, result.protocol, result.candidates) == (100, "independent", 30)


def test_capitals_duplicates_and_another_width_are_accepted(source, target):
    words = [word.upper() for word in source.words] + ["e7"]
    array = np.vstack([source.array, -source.array[7]])
    wider = il.Vectors(words, np.pad(array, [(0, 0), (0, 8)]).astype(np.float16))
    mapping = map_vectors(wider, target, TRAIN)
    assert il.evaluate(mapping, TEST).p1 == 100
    assert len(mapping.mapped) == WORDS


def test_too_few_seeds_are_an_error_with_advice(source, target):
    with pytest.raises(il.InputError, match="0 words that are spelt alike.*`dictionary`"):
        map_vectors(source, target)
    with pytest.raises(il.InputError, match="wrong direction"):
        map_vectors(target, source, TRAIN)
    with pytest.raises(il.InputError, match="0 pairs .* not excluded"):
        map_vectors(source, target, TRAIN, exclude=TRAIN)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"source": "wiki.en.vec"}, "read_vectors"),
        ({"dictionary": "train.txt"}, "`dictionary` must be"),
        ({"target": il.Vectors([1], np.ones((1, 2)))}, "target.words"),
        ({"target": il.Vectors(["zero"], np.zeros((1, 2)))}, "'zero' is zero or NaN"),
        ({"target": il.Vectors([], np.zeros((0, 2)))}, "too few"),
        ({"refinements": -1}, "refinements must be"),
        ({"frequent": 0}, "frequent must be"),
        ({"method": "muse"}, "procrustes"),
    ],
)
def test_bad_arguments_are_named(source, target, change, message):
    arguments = {"source": source, "target": target, "dictionary": TRAIN} | change
    with pytest.raises(il.InputError, match=message):
        map_vectors(**arguments)


@pytest.mark.slow
def test_exported_anchors_are_mapped_again_after_a_rotation(mapping, tmp_path):
    targets = mapping.anchors.targets
    shared = mapping.map_target(targets.array)
    rotation = ortho_group.rvs(shared.shape[1], random_state=0)
    mapping.mapped.save(tmp_path / "source.vec")
    il.Vectors(targets.words, shared @ rotation).save(tmp_path / "target.vec")
    source = il.read_vectors(tmp_path / "source.vec")
    target = il.read_vectors(tmp_path / "target.vec")

    # The models are random, so the right answers are taken to be those of the first mapping.
    best = mapping.translate(source.words, top=1).query("sense == 1")
    answers = dict(zip(best["word"], best["translation"], strict=True))
    test = {word: answers[word] for word in source.words[::5]}
    again = map_vectors(source, target, answers, exclude=test, iterations=0)
    result = il.evaluate(again, test)
    assert result.coverage == 100
    assert result.p1 > 60
