import pytest

from isolingua.errors import InputError
from isolingua.io.file_names import file_language, label_file_names, languages_of_files

NAMES = {
    "en": "talks.en en.txt x.EN English.txt x.en.tok.bpe.gz x.en.bak en_train.txt manual_en_v2.txt",
    "de": "deu_Latn.dev corpus.en-de.de TED.de-en.de.id train_de.txt fr/x.deu.txt",
    "id": "TED.en-id.id",
    "pt-BR": "news.pt-BR.txt pt-br.txt messages_pt_BR.txt",
    "de-DE": "de-de.txt",
    "fr-CA": "fr-ca.txt news-ref.fra-CA.txt",
    "es-419": "x.es-419 messages_es_419.txt",
    "zh-TW": "x.zh_tw",
    "sr-Latn": "srp_Latn.dev",
    None: "a.txt b new.txt old.txt x.tok x.bpe x.src x.tgt x.ref x.dev train.in test.out x.en-de "
    "x.en-de.src train_en_de.txt the_cat.txt my_text.txt contrat_de_vente.txt x.ch de/x.txt",
}


@pytest.mark.parametrize("tag", NAMES)
def test_a_name_gives_its_language(tag):
    names = NAMES[tag].split()
    assert {name: file_language(name) for name in names} == dict.fromkeys(names, tag)


@pytest.mark.parametrize(
    "source, target, languages",
    [
        ("x.en", "x.ar", ("English", "arz")),
        ("x.en", "x.no", ("en-US", "nb")),
        ("x.en", "x.mt", ("en", "de")),
        ("x.en", "x.se", ("en", "sv")),
        ("x.en", "x.de", ("en", "my dialect")),
        ("it.src", "it.tgt", ("en", "de")),
    ],
)
def test_labels_that_the_names_allow(source, target, languages):
    assert languages_of_files(source, target, languages) == languages


@pytest.mark.parametrize(
    "source, target, languages",
    [
        ("x.en", "x.fr", ("en", "de")),
        ("x.en", "x.pt-BR", ("en", "pt-PT")),
        ("x.txt", "x.mt", ("mt", "en")),
    ],
)
def test_labels_that_the_names_contradict(source, target, languages):
    with pytest.raises(InputError, match=f"{target}: is to be read as {languages[1]}"):
        languages_of_files(source, target, languages)


def test_a_rare_code_counts_where_its_neighbours_have_a_language():
    names = ["talks_en.txt", "talks_hne.txt", "talks_no.txt", "x.mey.txt", "word_map.txt"]
    assert label_file_names(names) == ["en", "hne", "no", "mey", None]


def test_a_word_that_both_names_share_is_no_language():
    assert languages_of_files("my.src.txt", "my.de.txt", None) is None
    assert languages_of_files("talks.my", "talks.de", None) == ("my", "de")
