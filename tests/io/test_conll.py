import gzip

import pytest

import isolingua as il

WORDS = [["In", "New", "York", "Anna", "sings"], ["#", "1"]]
LABELS = [["O", "B-LOC", "I-LOC", "B-PER", "O"], ["O", "O"]]
PLAIN = "In O\nNew B-LOC\nYork I-LOC\nAnna B-PER\nsings O\n\n# O\n1 O\n"
XSID = (
    "# text = In New York Anna sings\n# slots: 3:11:LOC\n1\tIn\tplay\tO\n2\tNew\tplay\tB-LOC\n"
    "3\tYork\tplay\tI-LOC\n4\tAnna\tplay\tB-PER\n5\tsings\tplay\tO\n\n"
    "# text = O\n1\t#\tstop\tO\n2\t1\tstop\tO\n"
)
CONLL_2003 = (
    "-DOCSTART- -X- O O\n\nIn IN I-PP O\nNew NNP I-NP I-LOC\nYork NNP I-NP I-LOC\n"
    "Anna NNP B-NP I-PER\nsings VBZ I-VP O\n\n# # I-NP O\n1 CD I-NP O\n"
)
FORMS = {
    "plain": PLAIN,
    "tabs": PLAIN.replace(" ", "\t"),
    "aligned columns": PLAIN.replace(" ", "    "),
    "windows": "\ufeff" + PLAIN.replace("\n", "\r\n"),
    "blank rows": "\n\n" + PLAIN.replace(" ", "\t").replace("\n\n", "\n\t\n \n") + "\n\n",
    "trailing spaces": PLAIN.replace("\n", " \n"),
    "lower-case prefixes": PLAIN.replace(" O", " o").replace(" B-", " b-").replace(" I-", " i-"),
    "bioes": PLAIN.replace("I-LOC", "E-LOC").replace("B-PER", "S-PER"),
    "a header": "word label\n" + PLAIN,
    "xsid": XSID,
    "conll 2003": CONLL_2003,
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_words_and_labels(form, tmp_path):
    (tmp_path / "text.gz").write_bytes(gzip.compress(FORMS[form].encode()))
    text = il.read_labelled(tmp_path / "text.gz")
    assert (text.words, text.labels) == (WORDS, LABELS)


def test_conllu_gives_its_words_without_contractions_or_empty_nodes(write):
    rows = ["1-2 im _ _ _", "1 in in ADP APPR", "2 dem der DET ART", "2.1 x _ _ _", "3 O O X XY"]
    lines = [row.replace(" ", "\t") + "\t_" * 5 for row in rows]
    path = write("a.conllu", "\n".join(["# text = im O", *lines]))
    assert il.read_labelled(path) == il.LabelledText([["in", "dem", "O"]], [["ADP", "DET", "X"]])
    assert il.read_labelled(path, column=4).labels == [["APPR", "ART", "XY"]]
    with pytest.raises(il.InputError, match="columns 2 to 9"):
        il.read_labelled(path, column=10)


@pytest.mark.parametrize(
    "text, cause",
    [
        (PLAIN.replace("B-LOC", "I-LOC"), "line 2: I-LOC continues no span"),
        (PLAIN.replace("York I-LOC", "York I-PER"), "line 3: I-PER continues no span"),
        (PLAIN.replace("B-PER", "PER"), "line 4: 'PER' is not O"),
        ("a O\nb I-PER\n", "line 2: I-PER continues no span"),
        ("a B-PER\nb PER\nc PER\n", "line 2: 'PER' is not O"),
        (PLAIN.replace("sings O", "sings"), "line 5: has 1 columns"),
        (PLAIN.replace(" ", ","), "line 1: has no label"),
        ("\n\n", "holds no words"),
    ],
)
def test_a_fault_is_refused_with_its_line(text, cause, write):
    with pytest.raises(il.InputError, match=f"bad.conll.*{cause}"):
        il.read_labelled(write("bad.conll", text))


def test_the_samples_labels_are_parallel():
    english = il.load_labelled("sample-entities", "test", "en")
    for code in ("de", "nl", "ar"):
        other = il.load_labelled("sample-entities", "test", code)
        for ours, theirs in zip(english.labels, other.labels, strict=True):
            assert sorted(x for x in ours if x[0] == "B") == sorted(
                x for x in theirs if x[0] == "B"
            )
    with pytest.raises(il.InputError, match="no labelled de text in `dev`"):
        il.load_labelled("sample-tags", "dev", "de")
