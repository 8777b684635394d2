"""The chapters' own cells: their form, and the experiments that they make."""

import ast
import re
import symtable

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from scipy import stats

import isolingua as il
from isolingua.chapters import Settings
from isolingua.chapters.outputs import all_outputs
from isolingua.runner import notebooks

NUMBERS = [path.stem[:2] for path in notebooks.chapters()]
each_chapter = pytest.mark.parametrize("number", NUMBERS)


def read(number):
    return notebooks.read_notebook(notebooks.find_chapter(number))


def code_cells(number):
    return [cell for cell in read(number)["cells"] if cell["cell_type"] == "code"]


def run_cells(number, until=None, **parameters):
    """Run a chapter in this process, up to the cell that holds `until`, and return its names."""
    namespace = {}
    with mpl.rc_context(), pytest.MonkeyPatch.context() as patch:
        patch.setattr("isolingua.chapters.outputs.store_input_warnings", lambda: None)
        for cell in code_cells(number):
            source = notebooks.source_of(cell)
            exec(source, namespace)
            plt.close("all")
            if notebooks.has_tag(cell, "parameters"):
                namespace.update(parameters)
            if until and until in source:
                break
    return namespace


@each_chapter
def test_every_parameter_but_the_profile_ships_as_none(number):
    values = notebooks.parameters(read(number))
    assert {name: value for name, value in values.items() if value is not None} == {
        "profile": "sample"
    }


@each_chapter
def test_no_later_cell_binds_the_name_of_a_setting(number):
    bound = set()
    for cell in code_cells(number)[1:]:
        symbols = symtable.symtable(notebooks.source_of(cell), "cell", "exec").get_symbols()
        bound |= {symbol.get_name() for symbol in symbols if symbol.is_assigned()}
    assert "settings" in bound
    assert bound.isdisjoint(Settings.model_fields)


@each_chapter
def test_each_figure_is_followed_by_its_numbered_caption(number):
    cells = read(number)["cells"]
    captions = []
    for cell, following in zip(cells, cells[1:], strict=False):
        if any("image/png" in out.get("data", {}) for out in all_outputs({"cells": [cell]})):
            assert notebooks.has_tag(following, "caption")
            captions.append(re.match(r"\*\*Figure ([\d.]+)\*\* \w", notebooks.source_of(following)))
    assert captions
    assert [found[1] for found in captions] == [
        f"{int(number)}.{count + 1}." for count in range(len(captions))
    ]


class WithValues(ast.NodeTransformer):
    """Writes each setting's value where a cell reads it from `settings`."""

    def __init__(self, settings):
        self.settings = settings

    def visit(self, node):
        if isinstance(node, ast.Attribute | ast.Call) and ast.unparse(node).startswith("settings."):
            value = eval(ast.unparse(node), {"settings": self.settings})
            return ast.parse(repr(value), mode="eval").body
        return self.generic_visit(node)


@pytest.mark.slow
@pytest.mark.parametrize(
    "number, made",
    [("01", "links"), ("02", "anchors"), ("05", "result"), ("11", "normalized"), ("12", "anchors")],
)
def test_a_real_run_works_in_an_empty_notebook(number, made, tiny_profile, tmp_path):
    given = {"profile": tiny_profile, "output_folder": str(tmp_path)}
    settings = run_cells(number, until="Chapter(", **given)["settings"]
    namespace = {"il": il, "pd": pd}
    for cell in code_cells(number):
        if notebooks.has_tag(cell, "real-run"):
            pasted = ast.unparse(WithValues(settings).visit(ast.parse(notebooks.source_of(cell))))
            assert "settings" not in pasted
            exec(pasted, namespace)
    assert isinstance(namespace[made], il.Links | il.Anchors | il.Evaluation | il.SpaceMap)


@pytest.fixture(scope="module")
def planted_vectors(anchors, tmp_path_factory):
    """Static vectors that are the same for a word and its most frequent link."""
    folder = tmp_path_factory.mktemp("static")
    targets = sorted({*anchors.targets.words, *anchors.link_counts["translation"]})
    german = il.Vectors(targets, np.random.default_rng(0).normal(size=(len(targets), 16)))
    table = anchors.words.table
    il.Vectors(list(table["word"]), german.of(table["translation"])).save(folder / "en.vec")
    german.save(folder / "de.vec")
    return {code: str(folder / f"{code}.vec") for code in ("en", "de")}


@pytest.mark.slow
class TestLanguages:
    @pytest.fixture(scope="class")
    @classmethod
    def names(cls, tiny_profile, planted_vectors):
        return run_cells("06", profile=tiny_profile, static_vectors=planted_vectors)

    def test_all_kinds_of_vector_answer_the_same_queries(self, names):
        kinds = [kind for name, kind in names["spaces"] if name == "de"]
        assert kinds == ["static", "input", "word", "sense"]
        assert len({tuple(names["score"]("de", kind).details.index) for kind in kinds}) == 1
        assert ("ar", "static") not in names["spaces"]

    def test_planted_static_vectors_score_as_the_links_and_have_one_shape(self, names):
        result = names["score"]("de", "static", False, "nn")
        assert result.p1 == result.control
        shape = names["geometry"](names["spaces"]["de", "static"], "word", True)
        assert (shape["RS"], shape["Dm"]) == pytest.approx((1, 0), abs=1e-4)

    def test_the_test_words_choose_nothing_and_enter_no_fit(self, names):
        test = names["test"]["ar"]
        held_out = names["held_out"]["ar"]
        assert held_out and held_out.keys().isdisjoint(test)
        trial = names["fit_recipe"]("ar", ("neural", "occurrences", 3), held_out=held_out)
        assert trial.fitted.isdisjoint([*test, *held_out])
        assert all(mapping.fitted.isdisjoint(test) for mapping in names["maps"].values())

    def test_over_all_words_every_link_counts(self, names):
        among_anchors = names["on_all_words"](names["fit"]("de", "word", True), "de").control
        assert names["fair"]["de"]["most frequent link"] > among_anchors

    def test_a_missing_pipeline_is_named_and_left_out(self, tiny_profile, capsys):
        pipelines = {"en": "xx_core_none_lg", "de": "xx_core_none_lg"}
        given = {"target_languages": ["de"], "static_vectors": pipelines}
        names = run_cells("06", until="spaces = {}", profile=tiny_profile, **given)
        assert "python -m spacy download xx_core_none_lg" in capsys.readouterr().out
        assert {kind for _, kind in names["spaces"]} == {"input", "word", "sense"}

    def test_a_language_with_no_dictionary_is_refused_at_once(self, tiny_profile):
        with pytest.raises(il.InputError, match="no en-pl dictionary.*target_languages"):
            run_cells("06", profile=tiny_profile, target_languages=["de", "pl"])


@pytest.mark.slow
class TestControls:
    @pytest.fixture(scope="class")
    @classmethod
    def names(cls, tiny_profile, planted_vectors):
        return run_cells("07", profile=tiny_profile, static_vectors=planted_vectors)

    def test_the_control_differs_from_disjoint_only_in_its_candidates(self, names):
        control = names["one_half"]
        halves = names["halves"]
        assert control.words.table.equals(halves.words.table)
        assert np.array_equal(control.words.x, halves.words.x)
        assert not np.array_equal(control.targets.of(["haus"]), halves.targets.of(["haus"]))

    def test_unseen_words_are_in_no_pair_that_the_map_saw(self, names):
        half = np.array(names["corpus"].source)[il.first_half(names["corpus"])]
        assert sorted([*names["rest"].source, *names["deleted"]]) == sorted(half)
        seen = {il.word_key(word) for text in names["rest"].source for word in il.split_words(text)}
        assert seen.isdisjoint(names["test"])

    def test_static_vectors_are_tested_under_every_protocol(self, names):
        tests = names["claims"].query("claim == 'context beats static vectors'")
        assert list(tests["protocol"]) == ["linked", "independent", "disjoint"]
        assert (tests["gain"] < 0).all()  # the tiny encoders are random

    def test_links_get_the_highest_weight_where_the_vectors_are_random(self, names):
        assert {choice["link_weight"] for choice in names["choices"].values()} == {2}

    @pytest.mark.parametrize("clouds", [1, 2, 4])
    def test_the_gap_statistic_counts_separate_clouds(self, names, clouds):
        points = 12 * np.eye(10)[np.arange(120) % clouds]
        points += np.random.default_rng(0).normal(size=points.shape)
        assert len(set(names["gap_senses"](points))) == clouds

    def test_the_knee_in_view_gives_the_packages_senses(self, names):
        ours = names["with_senses"](names["RULES"]["knee"]).splits
        theirs = names["anchors"].splits
        in_order = ours[ours.table.sort_values(["word", "sense"]).index]
        expected = theirs[theirs.table.sort_values(["word", "sense"]).index]
        assert len(ours) and np.allclose(in_order.x, expected.x, atol=1e-5)

    def test_senses_are_scored_on_sentences_that_the_links_never_saw(self, names):
        assert set(names["cases"]["word"]) == {"bank", "hard"}
        assert set(names["cases"]["en"]).isdisjoint(names["german_text"].source)

    def test_an_answer_may_have_a_short_ending(self, names):
        answers = ["ufer", "ufern", "strandes", "uferweg", ""]
        listed = [names["is_listed"](answer, "ufer strand") for answer in answers]
        assert listed == [True, True, True, False, False]


@pytest.mark.slow
def test_gold_pairs_stand_once_and_last_in_the_text_that_is_aligned(tiny_profile):
    names = run_cells("15", until="gold_texts = {}", profile=tiny_profile)
    labelled, _ = il.load_gold_links("sample", "test", "de")
    sources = names["gold_texts"]["de"].source
    start = len(sources) - len(labelled)
    assert start > 1000
    assert sources[start:] == list(labelled.source)
    assert set(sources[:start]).isdisjoint(labelled.source)


@pytest.mark.slow
def test_paraphrases_are_scored_by_their_own_model_which_never_saw_them(tiny_profile, monkeypatch):
    texts = il.load_paraphrases("sample-paraphrases")
    sample = il.load_corpus("sample", "en", "de")
    leaky = il.Corpus(
        [*sample.source, texts["en"][50], "a"], [*sample.target, "x", texts["de4"][70]]
    )
    monkeypatch.setattr(il, "load_corpus", lambda *_: leaky)
    names = run_cells("10", until="KINDS = ", profile=tiny_profile, paraphrase_rows=10)
    assert names["corpus"].source == sample.source
    nats = il.score(texts["de3"][:10], names["trained"]["monolingual", "de"].final)["nats"]
    assert np.allclose(names["german"]["monolingual", "bits"]["de3"], nats / np.log(2))


@pytest.mark.slow
class TestReferences:
    @pytest.fixture(scope="class")
    @classmethod
    def names(cls, tiny_profile, tmp_path_factory):
        """The whole chapter on the design that it recommends: each sentence is translated once."""
        folder = tmp_path_factory.mktemp("shared")
        texts = il.load_paraphrases("sample-paraphrases")
        texts.loc[0, "en"] = f"“{il.load_corpus('sample', 'en', 'de').source[3].upper()}”"
        for number, column in enumerate(texts):
            is_theirs = (texts.index % 4 == number - 1) | (column == "en")
            (folder / column).write_text(
                "\n".join(texts[column].where(is_theirs, "")) + "\n", "utf-8"
            )
        given = {
            "files": {"en": str(folder / "en")},
            "paraphrase_files": [str(folder / column) for column in texts.columns[1:]],
            "translated_languages": ["de"],
        }
        return run_cells("16", profile=tiny_profile, **given)

    def test_a_shared_test_gets_a_gap_and_an_empty_line_costs_nothing(self, names):
        assert not names["has_repeats"]
        assert names["translated"]["de", "monolingual", "bits"].count().tolist() == [25] * 4
        assert names["gaps"]["de", "monolingual", "bits"].translators == 4

    def test_no_test_sentence_is_trained_on_in_any_spelling(self, names):
        assert names["training"].equals(il.load_multiparallel("sample", ["en", "de"]).drop([3]))

    def test_the_plans_keep_their_promise(self, names):
        assert names["powers"]["power (%)"].min() > 73

    def test_the_naive_interval_fails_as_theory_says_and_the_others_hold(self, names):
        random = np.random.default_rng(0)
        population = random.normal(size=(4000, 1)) + np.tile([-0.2, 0.2], 15)
        table = names["simulate_coverage"](population + random.normal(size=(4000, 30)), 200)
        coverage = table.set_index("interval")["coverage"]
        error = np.sqrt(2 / 200)
        expected = 100 * np.diff(stats.norm(0.2, error).cdf([-1.96 * error, 1.96 * error]))[0]
        assert coverage["naive, 1 translator"] == pytest.approx(expected, abs=6)
        assert coverage[["5 translators", "5 sharing"]].between(90, 99).all()


@pytest.mark.slow
def test_the_validity_tables_give_total_bits_the_lead(mirror):
    names = run_cells("19", until="parts = []", profile="book")
    assert names["scores"].groupby("model").size().tolist() == [117] * 4
    bloom = names["by_model"]["BLOOM-7B"]
    expected = -stats.spearmanr(bloom["nats"] / bloom["bytes"], bloom["accuracy"]).statistic
    found = names["results"].query("subset == 'all languages'").set_index(["model", "score"])
    assert found["validity"]["BLOOM-7B", "per byte"] == pytest.approx(expected)
    assert (found["lead"] >= 0).all()


@pytest.mark.slow
def test_a_finished_sweep_is_read_and_not_run(write, monkeypatch):
    lines = ["point,status,quota,metric,value,n", "a,ok,1,p1,70,100", "b,ok,5,p1,80,100"]
    folder = write("done/results.csv", "\n".join(lines)).parent
    monkeypatch.setattr(il, "sweep", None)
    names = run_cells("14", sweep_folder=str(folder))
    assert names["table"]["main effect"].to_dict() == {"quota": 10}
