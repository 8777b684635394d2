"""Inputs that the readers must get right under default settings."""

from pathlib import Path

import pytest
from openpyxl import Workbook

import isolingua as il
from isolingua.cli import main

CASES = Path(__file__).with_name("formats")


def pairs(*arguments, **options):
    corpus = il.read_parallel(*arguments, **options)
    return list(zip(corpus.source, corpus.target, strict=True))


def words(sentence):
    return [word for word in il.split_words(sentence) if word.isalnum()]


@pytest.mark.parametrize(
    "source, target, languages",
    [
        ("s.en", "s.de", ("en", "de")),
        ("en.txt", "news.pt-BR.txt", ("en", "pt-BR")),
        ("deu_Latn.dev", "zho_Hant.dev", ("de", "zh-Hant")),
        ("corpus.en-de.de", "corpus.en-de.en", ("de", "en")),
    ],
)
def test_two_files_have_the_languages_of_their_names(write, source, target, languages):
    assert il.read_parallel(write(source, "a"), write(target, "b")).languages == languages
    assert il.read_parallel(write("new.src", "a"), write("old.tok", "b")).languages is None


def test_names_that_contradict_the_labels_are_refused(write, tmp_path, capsys):
    files = [str(write("s.de", "der Hund\n")), str(write("s.en", "the dog\n"))]
    out = tmp_path / "g.tsv"
    assert main(["lexicon", *files, "--languages", "en", "de", "--out", str(out)]) != 0
    assert "its name says de" in capsys.readouterr().err
    assert not out.exists()


def test_links_count_the_tokens_that_were_given(write):
    source = [["I", "don't", "know"], ["New York", "U.S.", "20\xa0euros"]]
    target = [["ich", "weiß", "nicht"], ["New York", "USA", "20\xa0Euro"]]
    whole = il.read_parallel(source * 3, target * 3)
    corpus = il.Corpus(whole.source[1:], whole.target[1:])
    assert il.split_words(corpus.source[0]) == source[1]
    assert il.align(corpus)[0] == [(0, 0), (1, 1), (2, 2)]
    assert il.read_links(write("links", "0-0 1-1\n" * 5), corpus)[0] == [(0, 0), (1, 1)]
    with pytest.raises(il.InputError, match="out of range"):
        il.read_links(write("links", "0-0 3-3\n" * 5), corpus)


def test_every_sheet_of_a_workbook_is_read(tmp_path):
    book = Workbook()
    rows = [(f"house number {number}", f"Haus Nummer {number}") for number in range(400)]
    for sheet, part in ((book.active, rows[:100]), (book.create_sheet(), rows[100:])):
        for row in [("en", "de"), *part]:
            sheet.append(row)
    book.save(tmp_path / "book.xlsx")
    assert pairs(tmp_path / "book.xlsx") == rows


@pytest.mark.parametrize(
    "name, finished, skipped_count",
    [
        ("xliff1-states.xlf", ["Öffnen Sie das Ventil."], 6),
        ("trados-drafts.sdlxliff", ["Öffnen Sie das Ventil."], 2),
        ("fuzzy-column.csv", ["Ventil öffnen", ""], 1),
    ],
)
def test_unfinished_translations_are_skipped_and_counted(name, finished, skipped_count):
    corpus = il.read_parallel(CASES / name)
    assert corpus.target == finished
    assert sum(corpus.skipped.values()) == skipped_count


def test_a_tracked_deletion_is_no_text():
    assert il.read_parallel(CASES / "memoq-changes.mqxliff").target == ["Reinigen Sie den Filter."]


def test_menu_keys_are_markup():
    assert pairs(CASES / "menu-keys.po")[:3] == [
        ("Print", "Drucken"),
        ("Print preview", "Druckvorschau"),
        ("Settings", "Einstellungen"),
    ]


def test_a_soft_hyphen_leaves_a_word_whole():
    assert pairs(CASES / "soft-hyphen.po") == [("Dishwasher", "Spülmaschine")]


def test_a_change_of_style_leaves_a_word_whole():
    assert pairs(CASES / "codes-in-word.tmx") == [("CO2 and water", "CO2 und Wasser")]


def test_regions_are_kept():
    assert il.read_parallel(CASES / "regions.tmx").languages == ("en-US", "pt-BR")


@pytest.mark.parametrize(
    "name, language, codes",
    [("regions.tmx", "pt-PT", "en-US, pt-BR"), ("two-regions.tmx", "pt", "pt-PT or pt-BR")],
)
def test_regions_that_clash_are_refused(name, language, codes):
    with pytest.raises(il.InputError, match=codes):
        pairs(CASES / name, languages=("en", language))


def test_every_variant_gives_a_pair():
    assert il.read_parallel(CASES / "two-variants.tmx").target == ["der Aufzug", "der Fahrstuhl"]


def test_message_keys_are_refused():
    with pytest.raises(il.InputError, match="its sources are keys"):
        pairs(CASES / "message-keys.po")


def test_subword_pieces_are_joined():
    source, target = pairs(CASES / "bpe.txt")[0]
    assert words(source) == ["the", "dishwasher", "runs"]
    assert words(target) == ["die", "Spülmaschine", "läuft"]


def test_plural_forms_and_the_language_of_a_catalogue():
    corpus = il.read_parallel(CASES / "three-plurals.po")
    assert list(map(words, corpus.target)) == [["jabłko"], ["jabłka"]]
    assert corpus.languages == (None, "pl")


def test_an_obsolete_message_with_its_previous_source():
    assert pairs(CASES / "obsolete-previous.po") == [("Open the valve", "Ventil öffnen")]


@pytest.mark.parametrize(
    "name, labels",
    [
        ("lowercase-locales", {"de-at", "de-de", "en", "fr", "pt"}),
        ("rare-languages", {"de", "en", "hne", "mey"}),
        ("flores200-names", {"acm", "en"}),
    ],
)
def test_every_file_of_a_folder_is_read(name, labels):
    texts = il.read_texts(CASES / name)
    assert set(texts) == labels
    assert il.read_texts(CASES / name, languages=list(labels)) == texts


def test_the_first_reference_is_read():
    assert il.read_texts(CASES / "second-reference")["es"] == ["A line in news-ref.spa.txt"]


@pytest.mark.parametrize("read", [il.read_texts, il.read_parallel])
@pytest.mark.parametrize("languages", [None, ("en", "de")])
def test_a_folder_of_folders_names_them(read, languages):
    with pytest.raises(il.InputError, match="dev, devtest"):
        read(CASES / "flores-top", languages=languages)


def test_links_that_may_count_a_no_break_space_are_refused():
    with pytest.raises(il.InputError, match="pair 1 has a no-break space"):
        il.read_links(CASES / "nbsp.links", il.read_parallel(CASES / "nbsp.txt"))


def test_scores_after_links_are_dropped():
    links = il.read_links(CASES / "scores.links", il.read_parallel(CASES / "nbsp.txt"))
    assert list(links.lines()) == ["0-0 1-1", "0-0 1-1 2-2"]


def test_time_codes_are_no_texts():
    with pytest.raises(il.InputError, match="subtitles"):
        il.read_texts(CASES / "no-numbers.srt")


@pytest.mark.parametrize("text", ["id\n1\n2\n", "ID\nabc\ndef\n", "sentence_id\ns-1\ns-2\n"])
def test_ids_are_no_texts(write, text):
    with pytest.raises(il.InputError, match="holds ids"):
        il.read_texts(write("a.csv", text))


@pytest.mark.parametrize(
    "name, pair",
    [
        ("job.mqxlz", ("Clean the filter.", "Reinigen Sie den Filter.")),
        ("no-seg.tmx", ("the bus", "der Bus")),
    ],
)
def test_packed_and_loose_memories_are_read(name, pair):
    assert pairs(CASES / name) == [pair]


@pytest.mark.parametrize(
    "content, cause",
    [
        ("<!DOCTYPE html><html><p>My essay</p></html>", "HTML page; save its text"),
        ("one ||| eins\ntw\0o ||| zwei\n", "line 2: holds a NUL"),
    ],
)
def test_the_true_cause_is_named(write, content, cause):
    with pytest.raises(il.InputError, match=cause):
        pairs(write("a.txt", content))
