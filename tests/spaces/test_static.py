import numpy as np
import pytest
from transformers import AutoModel, AutoTokenizer

import isolingua as il
from isolingua.spaces.static import FASTTEXT, input_embeddings, static_anchors, train_fasttext


def test_static_vectors_take_the_place_of_the_anchors_that_they_cover(planted):
    all_but_one = planted.words[1:]
    source = il.Vectors(all_but_one.table["word"].tolist(), 2 * all_but_one.x)
    static = static_anchors(planted, source, planted.targets, "static")
    assert len(static.words) == 199
    assert np.array_equal(static.words.x, source.array)
    assert np.array_equal(static.words.y[:1], planted.targets.of(["f101"]))
    with pytest.raises(il.InputError, match="do not depend on a context"):
        il.fit_mapping(static).translate("e9", context="e9")


def test_input_embeddings_are_the_tables_rows_in_the_usual_case(berts):
    row = AutoTokenizer.from_pretrained(berts[1]).vocab["Haus"]
    table = AutoModel.from_pretrained(berts[1]).embeddings.word_embeddings.weight.detach()
    found = input_embeddings(berts[1], ["haus"], ["Haus Haus haus"])
    assert np.allclose(found.array[0], table[row], atol=1e-4)
    assert len(input_embeddings(berts[1], [], ["Haus"])) == 0


@pytest.mark.slow
def test_fasttext_is_gensims():
    from gensim.models import FastText

    expected = FastText([["a", "river", "."]] * 5, seed=3, workers=1, **FASTTEXT).wv
    trained = train_fasttext(["A river."] * 5, seed=3)
    assert np.array_equal(trained.of(["river"])[0], expected["river"])
