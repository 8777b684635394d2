import gzip

import pytest

import isolingua as il
from isolingua.datasets.references import read_references

SOUND = "S-7\tHello.\nT-7\tHallo.\nR1-7\tHallo.\nS-3\tNull\nT-3\tNA\nR1-3\tNull\tnull\n"


def test_rows_keep_their_order_their_repeats_and_their_text(write):
    table = read_references(write("refs.gz", gzip.compress(SOUND.encode())))
    assert table.to_dict("list") == {
        "en": ["Hello.", "Null"],
        "T": ["Hallo.", "NA"],
        "R1": ["Hallo.", "Null\tnull"],
    }


def test_lines_are_placed_by_their_labels(write):
    lines = "R10-1\tj\r\nS-2\tB\r\nR2-1\tb\r\n\r\nT-1\ta\r\nR2-2\ty\r\nT-2\tx\r\nS-1\tA\r\nR10-2\tz"
    table = read_references(write("refs", lines))
    assert list(table) == ["en", "T", "R2", "R10"]
    assert table.to_numpy().tolist() == [["A", "a", "b", "j"], ["B", "x", "y", "z"]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no sentences"),
        (SOUND.replace("T-3\t", "T-3 "), "line 5: does not begin with a label"),
        (SOUND.replace("T-3", "H-3"), "line 5: does not begin with a label"),
        (SOUND.replace("T-3", "T-7"), "line 5: T-7 is there a second time"),
        (SOUND.replace("NA", " "), "line 5: T-3 has no text"),
        (SOUND.replace("R1-7\tHallo.\n", ""), "the line R1-7 is missing"),
        (SOUND.replace("S-3\tNull\n", ""), "the line S-3 is missing"),
        (SOUND.replace("NA", "Grüße").encode("cp1252"), "line 5: not UTF-8"),
        (gzip.compress(SOUND.encode())[:-12], "cut short or damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\t" not in value else "",
)
def test_a_damaged_file_is_named_with_the_cause(content, message, write):
    with pytest.raises(il.InputError, match=f"refs.gz.*{message}"):
        read_references(write("refs.gz", content))


def test_the_sample_loads_as_its_paraphrases():
    table = il.load_references("sample-paraphrases", "de")
    assert list(table) == ["en", "de1", "de2", "de3", "de4"]
    assert table.equals(il.load_paraphrases("sample-paraphrases"))


@pytest.mark.parametrize(
    ("name", "language", "message"),
    [
        ("wmt14-references", "nl", "in de, fr, but not in 'nl'"),
        ("wmt19-paraphrases", "fr", "in de, but not in 'fr'"),
        ("sample-paraphrases", "nl", "in de, but not in 'nl'"),
        ("ted", "de", "these do: .*wmt14-references"),
        ("wmt14-reference", "de", "did you mean wmt14-references"),
    ],
)
def test_a_wrong_choice_is_refused_before_any_download(name, language, message):
    with pytest.raises(il.InputError, match=message):
        il.load_references(name, language)


@pytest.mark.slow
def test_the_public_data_sets(mirror):
    german = il.load_references("wmt14-references", "de")
    french = il.load_references("wmt14-references", "fr")
    assert list(german) == list(french) == ["en", "T", *(f"R{number}" for number in range(1, 11))]
    assert len(german) == len(french) == 500
    assert german["en"].isin(french["en"]).sum() == 41
    assert german.drop(columns="en").nunique(axis=1).mean() == pytest.approx(9.7, abs=0.05)
    assert il.load_references("wmt19-paraphrases", "de").shape == (1997, 5)
