"""Leaks, shared files, underdetermined maps and faulty corpora, in anchors and mappings."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ortho_group

import isolingua as il

STORED = Path(__file__).parents[1] / "spaces"
METHODS = ["procrustes", "least-squares", "whitened", "rcsls", "refined"]


def pairs(rows):
    return {f"e{row}": f"f{row}" for row in rows}


TEST = pairs(range(40))


def rotated(words, width, noise):
    """Two sets of vectors, of which the second is a noisy rotation of the first."""
    random = np.random.default_rng(0)
    x = random.normal(size=(words, width))
    y = x @ ortho_group.rvs(width, random_state=0) + noise * random.normal(size=x.shape)
    source = il.Vectors([f"e{row}" for row in range(words)], x.astype(np.float32))
    target = il.Vectors([f"f{row}" for row in range(words)], y.astype(np.float32))
    return source, target


def linked(source, target):
    table = pd.DataFrame({"word": source.words, "sense": 1, "translation": target.words})
    table = table.assign(links=5, encoded=5)
    settings = {"source_model": "a", "target_model": "b", "quota": 5}
    settings |= {"disjoint": False, "subwords": False}
    words = il.Pairs(table, source.array, target.array)
    return il.Anchors(words, None, target, table[["word", "translation", "links"]], settings, {})


@pytest.fixture
def noisy():
    """Anchors on which a map scores far better for the words that it was fitted on."""
    return linked(*rotated(200, 48, noise=1.5))


def assert_scored_fairly(fit, test, change=lambda mapping: mapping, **options):
    result = il.evaluate(change(fit(exclude=())), test, **options)
    expected = il.evaluate(fit(exclude=test), test, **options)
    assert result.row() == expected.row()
    assert result.details.equals(expected.details)
    assert "fitted again" in repr(result)
    assert "fitted again" not in repr(expected)


def reloaded(mapping, folder):
    mapping.save(folder / "mapping.npz")
    return il.load_mapping(folder / "mapping.npz")


def reloaded_without_inputs(mapping, folder):
    """The mapping from a file that, like those of version 0.1, has only the fitted words."""
    mapping.save(folder / "mapping.npz")
    arrays = dict(np.load(folder / "mapping.npz"))
    metadata = json.loads(arrays["mapping"].tobytes())
    metadata.pop("inputs", None)
    arrays["mapping"] = np.frombuffer(json.dumps(metadata).encode(), np.uint8)
    np.savez(folder / "mapping.npz", **arrays)
    return il.load_mapping(folder / "mapping.npz")


def ridge(x, y):
    return np.linalg.solve(x.T @ x + np.eye(x.shape[1]), x.T @ y)


@pytest.mark.parametrize("level", ["word", "sense"])
@pytest.mark.parametrize("method", [*METHODS, ridge])
def test_every_method_is_fitted_again_without_the_test_words(anchors, gold, method, level):
    def fit(exclude):
        return il.fit_mapping(anchors, exclude=exclude, method=method, level=level, iterations=2)

    assert_scored_fairly(fit, gold, protocol="independent", link_weight=0.1)


@pytest.mark.parametrize("seeds", [None, pairs(range(20, 150))])
def test_a_saved_mapping_keeps_its_seeds_and_its_other_exclusions(noisy, seeds, tmp_path):
    def fit(exclude):
        return il.fit_mapping(noisy, dictionary=seeds, exclude=[*exclude, "E60", "e199"])

    shouted = {word.upper(): translation.upper() for word, translation in TEST.items()}
    assert_scored_fairly(fit, shouted, lambda mapping: reloaded(mapping, tmp_path))


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"dictionary": pairs(range(150))},
        {"dictionary": pairs(range(50, 150)), "refinements": 2, "frequent": 180},
        {"dictionary": pairs(range(55))},  # too few seeds, but only without the test words
    ],
)
def test_static_vectors_are_mapped_again_without_the_test_words(options, tmp_path):
    source, target = rotated(200, 24, noise=0.5)
    test = TEST
    if not options:
        target = il.Vectors(source.words, target.array)
        test = {word: word for word in TEST}

    def fit(exclude):
        return il.map_vectors(source, target, exclude=exclude, **options)

    assert_scored_fairly(fit, test, lambda mapping: reloaded(mapping, tmp_path))


@pytest.mark.parametrize("seeds", [None, pairs(range(20, 150))])
def test_a_file_without_its_inputs_is_fitted_again_if_they_can_be_inferred(noisy, seeds, tmp_path):
    def fit(exclude):
        return il.fit_mapping(noisy, dictionary=seeds, exclude=exclude)

    assert_scored_fairly(fit, TEST, lambda mapping: reloaded_without_inputs(mapping, tmp_path))


def test_a_mapping_of_format_1_is_fitted_again():
    mapping = il.load_mapping(STORED / "format-1" / "mapping.npz")
    test = pairs(range(3))
    fair = il.fit_mapping(mapping.anchors, exclude=test, method="whitened")
    assert il.evaluate(mapping, test).row() == il.evaluate(fair, test).row()


def test_a_fit_that_cannot_be_repeated_is_refused(noisy, tmp_path):
    random = np.random.default_rng(0)
    seeded = il.fit_mapping(noisy, dictionary=pairs(range(150)), exclude=["e199"])
    mappings = {
        "does not hold the function": reloaded(il.fit_mapping(noisy, method=ridge), tmp_path),
        "another matrix": il.fit_mapping(noisy, method=lambda x, y: random.random((48, 48))),
        "which words": reloaded_without_inputs(seeded, tmp_path),
        "seed dictionary": il.load_mapping(STORED / "format-2" / "mapping.npz"),
        "too few": il.fit_mapping(noisy, dictionary=TEST),
    }
    for cause, mapping in mappings.items():
        with pytest.raises(il.InputError, match=f"{cause}.*exclude=test.*allow_fitted=True"):
            il.evaluate(mapping, TEST)


def test_fitted_words_are_scored_only_on_request(noisy):
    mapping = il.fit_mapping(noisy)
    fair = il.evaluate(mapping, TEST)
    assert "|fit:all:160|" in fair.signature
    leaky = il.evaluate(mapping, TEST, allow_fitted=True)
    assert leaky.p1 > fair.p1 + 10
    assert (leaky.leaked, fair.leaked, len(mapping.fitted)) == (40, 0, 200)
    assert leaky.signature.endswith("|leaked:40")


@pytest.fixture
def private(berts, tmp_path):
    """Copies of the encoders, in a folder whose name must not be shared."""
    folder = tmp_path / "secret@client" / "models"
    return [shutil.copytree(model, folder / Path(model).name) for model in berts]


@pytest.fixture
def local(corpus, links, private):
    return il.build_anchors(corpus, links, *private, quota=1)


def test_nothing_saved_holds_a_folder(local, gold, tmp_path):
    mapping = il.fit_mapping(local, exclude=gold)
    mapping.save(tmp_path / "mapping.npz")
    local.save(tmp_path / "anchors.npz")
    for path in tmp_path.glob("*.npz"):
        assert b"secret" not in path.read_bytes()
    loaded = il.load_mapping(tmp_path / "mapping.npz")
    assert "|tiny-source+tiny-target|" in il.evaluate(loaded, gold).signature
    assert il.evaluate(loaded, gold).row() == il.evaluate(mapping, gold).row()
    assert loaded.translate("river", "the river").equals(mapping.translate("river", "the river"))


@pytest.mark.parametrize("moved", ["encoder", "mapping"])
def test_a_moved_mapping_asks_where_its_encoder_is(local, private, moved, tmp_path, monkeypatch):
    mapping = il.fit_mapping(local)
    expected = mapping.translate("river", "the river")
    mapping.save(tmp_path / "mapping.npz")
    local.save(tmp_path / "anchors.npz")
    folder = private[0]
    if moved == "encoder":
        folder = folder.rename(tmp_path / "elsewhere")
    else:
        monkeypatch.setenv("ISOLINGUA_CACHE", str(tmp_path / "another-cache"))

    lost = il.load_mapping(tmp_path / "mapping.npz")
    assert lost.translate("river").equals(mapping.translate("river"))
    with pytest.raises(il.InputError, match="where is .*'tiny-source'.*`source_model`"):
        lost.translate("river", "the river")
    with pytest.raises(il.InputError, match="is not the source encoder"):
        il.load_mapping(tmp_path / "mapping.npz", source_model=private[1])
    found = il.load_mapping(tmp_path / "mapping.npz", source_model=folder)
    assert found.translate("river", "the river").equals(expected)
    anchors = il.load_anchors(tmp_path / "anchors.npz", source_model=folder)
    assert il.fit_mapping(anchors).translate("river", "the river").equals(expected)


def test_a_map_of_fewer_words_than_dimensions_says_so():
    for words, expected in [(388, True), (900, False)]:
        mapping = il.fit_mapping(linked(*rotated(words, 768, noise=0)), exclude=TEST)
        result = il.evaluate(mapping, TEST)
        for text in (repr(mapping), repr(result), result.signature):
            assert ("underdetermined" in text) == expected
        assert mapping.underdetermined == result.underdetermined == expected


def test_few_seeds_are_refined_by_default(tmp_path):
    source, target = rotated(2000, 300, noise=0)
    test = pairs(range(1000, 1200))
    mapping = il.map_vectors(source, target, pairs(range(50)), exclude=test)
    assert il.evaluate(mapping, test).p1 == 100
    assert "underdetermined by 50 seed words in 300" in repr(reloaded(mapping, tmp_path))


def test_a_reversed_dictionary_is_refused_though_its_names_fit():
    source, target = rotated(200, 8, noise=0)
    source = il.Vectors([*source.words[:50], *target.words[50:]], source.array)
    backwards = dict(zip(target.words, source.words, strict=True))
    anchors = linked(source, target)
    calls = [
        lambda: il.fit_mapping(anchors, dictionary=backwards),
        lambda: il.map_vectors(source, target, backwards),
        lambda: il.evaluate(il.fit_mapping(anchors), backwards),
    ]
    for call in calls:
        with pytest.raises(il.InputError, match="wrong direction"):
            call()


def test_swapped_encoders_are_refused_unless_they_are_meant(corpus, links, berts):
    swapped = berts[::-1]
    for function in (il.plan_anchors, il.build_anchors):
        with pytest.raises(il.InputError, match="swapped.*allow_swapped=True"):
            function(corpus, links, *swapped, subwords=True, budget=300)
    assert il.plan_anchors(corpus, links, *swapped, subwords=True, allow_swapped=True).pieces > 0


def with_copies(corpus, links, rows):
    """The corpus and its links, with a copy of these pairs at the end."""
    rows = [*range(len(corpus)), *rows]
    longer = il.Corpus([corpus.source[row] for row in rows], [corpus.target[row] for row in rows])
    cells = [(pair, i, j) for pair, row in enumerate(rows) for i, j in links[row]]
    pair, source, target = np.array(cells, np.int32).T
    return longer, il.Links(pair, source, target, len(rows), links.tokenizer)


@pytest.mark.parametrize("disjoint", [False, True])
def test_a_repeated_pair_counts_once_in_anchors(corpus, links, berts, disjoint):
    options = {"quota": 1, "disjoint": disjoint}
    repeated = with_copies(corpus, links, [*range(50)] * 9)
    expected = il.build_anchors(corpus, links, *berts, **options)
    found = il.build_anchors(*repeated, *berts, **options)
    assert found.words.table.equals(expected.words.table)
    assert found.targets.words == expected.targets.words
    assert np.array_equal(found.targets.array, expected.targets.array)
    left_out = {"pairs": len(corpus) + 450, "pairs left out as duplicates": 450}
    assert found.report == expected.report | left_out
    assert "450 pairs left out as duplicates" in repr(found)
    assert "450 pairs left out as duplicates" in repr(il.plan_anchors(*repeated, *berts))


def test_a_retyped_pair_is_never_in_both_halves(corpus, berts):
    source = [*corpus.source, *(text.upper() for text in corpus.source[:100])]
    target = [*corpus.target, *(text.replace(".", " .") for text in corpus.target[:100])]
    retyped = il.Corpus(source, target)
    plan = il.plan_anchors(retyped, il.align(retyped, method="fast_align"), *berts, disjoint=True)
    assert len(plan.target_sentences) > 100
    assert set(plan.pairs % len(corpus)).isdisjoint(plan.target_sentences % len(corpus))


def test_untranslated_copies_stay_out_of_anchors_and_are_counted(corpus, berts):
    target = list(corpus.target)
    target[::3] = corpus.source[::3]
    copied = il.Corpus(corpus.source, target)
    links = il.align(copied, method="fast_align")
    with pytest.warns(il.InputWarning) as caught:
        anchors = il.build_anchors(copied, links, *berts, quota=1, subwords=True)
    assert {"the", "with", "were"}.isdisjoint(anchors.targets.words)
    assert anchors.report["pairs left out as untranslated copies"] > 0.3 * len(corpus)
    assert any("left out as untranslated copies" in str(note.message) for note in caught)


@pytest.mark.parametrize("languages", [("de", "en"), ("de-AT", "en"), None])
def test_the_stop_words_are_those_of_the_source(corpus, berts, languages):
    german = il.Corpus(corpus.target, corpus.source, languages=languages)
    links = il.align(german, method="fast_align")
    plan = il.plan_anchors(german, links, *berts[::-1], senses=True, sense_threshold=20)
    clustered = set(np.array(plan.source.words.vocabulary)[plan.clustered])
    assert clustered
    assert clustered.isdisjoint(["der", "und", "ist"])


def test_a_language_without_a_stop_list_gets_no_other(corpus, links, berts):
    swahili = replace(corpus, languages=("sw", "de"))
    plan = il.plan_anchors(swahili, replace(links, languages=(None, None)), *berts, senses=True)
    assert plan.options.stop_words == []
