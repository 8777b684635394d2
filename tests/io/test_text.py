"""Text to score."""

import gzip

import pytest

import isolingua as il
from isolingua.io.text import read_aligned, read_texts

pytestmark = pytest.mark.filterwarnings("error::isolingua.errors.InputWarning")
TEXTS = ['A café, "small".', "x < y &amp; {z}"]


@pytest.mark.parametrize(
    "name, content",
    [
        ("a.txt", 'A café, "small". \r\nx < y &amp; {z}'),
        ("a.txt", '1\tA café, "small".\n2\tx < y &amp; {z}\n'),
        ("a.txt", '{"text": "A caf\\u00e9, \\"small\\"."}\n{"id": "b", "text": "x < y &amp; {z}"}'),
        ("a.jsonl", '"A café, \\"small\\"."\n"x < y &amp; {z}"'),
        ("a.csv", 'My report\n\ntext\n"A café, ""small""."\nx < y &amp; {z}\n'),
        ("a.csv", 'id,sentence\n1,"A café, ""small""."\n2,x < y &amp; {z}\n'),
        ("a.csv", 'A café, "small".\nx < y &amp; {z}\n'),
        ("a.tsv", 'id\ttext\n1\tA café, "small".\n2\tx < y &amp; {z}\n'),
    ],
)
def test_one_file(write, name, content):
    path = write(f"{name}.gz", gzip.compress(content.encode()))
    assert read_texts(path) == TEXTS
    assert read_aligned([path, path]) == [TEXTS, TEXTS]


def test_parquet_and_workbooks(parquet, workbook):
    assert read_texts(parquet([{"id": 1, "text": text} for text in TEXTS])) == TEXTS
    assert read_texts(workbook([[text] for text in TEXTS])) == TEXTS


def test_other_fields_are_listed(write):
    path = write("a.jsonl", '{"question": "Why?", "answer": "Because."}')
    with pytest.raises(il.InputError, match="has the fields 'question', 'answer'.*`column`"):
        read_aligned([path])
    assert read_texts(path, column="answer") == ["Because."]


@pytest.mark.parametrize("name", ["pairs.jsonl", "plain-codes.tmx"])
def test_languages_within_one_file(cases, name):
    texts = read_texts(cases / name, languages=["de", "en"])
    assert texts == {"de": ["Die Fähre legt mittags ab."], "en": ["The ferry leaves at noon."]}
    with pytest.raises(il.InputError, match="`languages`"):
        read_texts(cases / name)


def test_a_file_of_one_language_is_not_given_as_two(write):
    with pytest.raises(il.InputError, match="does not hold en and de apart"):
        read_texts(write("a", "one\n"), languages=["en", "de"])


@pytest.mark.parametrize("separator", [" ||| ", "\t"])
def test_pairs_are_not_read_as_one_text(write, separator):
    path = write("a", f"a{separator}b\nc{separator}d\n")
    with pytest.raises(il.InputError, match="every line holds.*`column`"):
        read_texts(path)
    assert read_texts(path, column=1) == ["b", "d"]


def test_a_tsv_file_without_tabs(write):
    assert read_texts(write("a.tsv", "id;text\n1;Yes, it is.\n")) == ["Yes, it is."]
    assert read_texts(write("b.tsv", "Yes, it is.\nNo, sir.\n")) == ["Yes, it is.", "No, sir."]


def test_a_folder_and_a_mapping(write):
    names = {"eng_Latn": "book", "zho_Hans": "书", "zho_Hant": "書"}
    paths = {name: write(f"flores/{name}.dev", text) for name, text in names.items()}
    folder = write("flores/README", "").parent
    assert read_texts(folder) == {"en": ["book"], "zho_Hans": ["书"], "zho_Hant": ["書"]}
    assert read_texts(folder, languages=["zh-TW", "en"]) == {"zh-TW": ["書"], "en": ["book"]}
    assert read_texts(paths) == {name: [text] for name, text in names.items()}
    with pytest.raises(il.InputError, match="zho_Hans or zho_Hant"):
        read_texts(folder, languages=["zh"])
    with pytest.raises(il.InputError, match="has 1 lines but .* has 2"):
        read_texts({"en": paths["eng_Latn"], "de": write("two", "a\nb\n")})


@pytest.mark.parametrize("source", [5, ["a.txt"], {"en": 5}, {}])
def test_wrong_types_are_input_errors(source):
    with pytest.raises(il.InputError, match="must be"):
        read_texts(source)
