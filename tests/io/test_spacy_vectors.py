import json

import numpy as np
import pytest

import isolingua as il


@pytest.fixture
def pipeline(tmp_path, monkeypatch):
    """An installed pipeline whose rows, like English's, are not in the order of its words."""
    spacy = pytest.importorskip("spacy")
    nlp = spacy.blank("en")
    data = np.array([[3, 0], [0, 0], [1, 0], [2, 0]], np.float32)
    nlp.vocab.vectors = spacy.vectors.Vectors(strings=nlp.vocab.strings, data=data)
    for word, row in [("the", 2), ("Cat", 3), ("cat", 0), ("void", 1), ("kitten", 3)]:
        nlp.vocab.vectors.add(nlp.vocab.strings.add(word), row=row)
    nlp.meta.update(name="core_tiny_md", version="1.0.0")

    package = tmp_path / "en_core_tiny_md"
    package.mkdir()
    nlp.to_disk(package / "en_core_tiny_md-1.0.0")
    (package / "meta.json").write_text(json.dumps(nlp.meta))
    (package / "__init__.py").write_text(
        "from spacy.util import load_model_from_init_py\n"
        "def load(**options):\n"
        "    return load_model_from_init_py(__file__, **options)\n"
    )
    information = tmp_path / "en_core_tiny_md-1.0.0.dist-info"
    information.mkdir()
    (information / "METADATA").write_text("Name: en_core_tiny_md\nVersion: 1.0.0\n")
    monkeypatch.syspath_prepend(tmp_path)
    return package.name


@pytest.mark.slow
def test_a_pipeline_gives_its_words_most_frequent_first(pipeline):
    vectors = il.read_vectors(pipeline)
    assert vectors.words == ["the", "cat", "kitten"]
    assert vectors.array[:, 0].tolist() == [1, 2, 2]
    assert il.read_vectors(pipeline, limit=2).words == ["the", "cat"]


def test_a_missing_pipeline_says_how_to_get_it():
    with pytest.raises(il.MissingPackageError, match="python -m spacy download xx_core_none_lg"):
        il.read_vectors("xx_core_none_lg")


def test_a_file_with_a_pipelines_name_is_read_as_a_file(write, monkeypatch):
    monkeypatch.chdir(write("de_core_news_lg", "haus 1 0\n").parent)
    assert il.read_vectors("de_core_news_lg").words == ["haus"]
