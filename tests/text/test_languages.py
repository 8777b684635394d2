import pytest

from isolingua.errors import InputError
from isolingua.text.languages import (
    language_name,
    language_of,
    matching_label,
    matching_labels,
    parse_language,
)

LABELS = {
    "en": ["en", "EN", "eng", "en-US", "en_GB", "eng_Latn", "English", "Englisch", "English (US)"],
    "de": ["Deutsch", "ger", "deu", "de-DE", "deu_Latn", "German (Germany)", "allemand"],
    "fr": ["fr_XX", "fre", "Français"],
    "ar": ["arb_Arab", "ara", "العربية"],
    "zh": ["zho_Hans", "zh-TW", "cmn", "Chinese (Simplified)", "Traditional Chinese", "中文"],
    "tr": ["tur", "Türkçe", "Turkish"],
    "no": ["no", "Norwegian"],
    "he": ["iw", "heb"],
    "acm": ["acm_Arab"],
    None: ["", "source", "src", "the", "house", "txt", "und", "The house is small.", "in-line"],
}


@pytest.mark.parametrize("code", LABELS)
def test_codes_and_names_give_the_base_code(code):
    assert {label: language_of(label) for label in LABELS[code]} == dict.fromkeys(
        LABELS[code], code
    )


@pytest.mark.parametrize(
    "wanted, labels, expected",
    [
        ("en-US", ["de", "en"], "en"),
        ("en", ["deu", "eng"], "eng"),
        ("German", ["eng_Latn", "deu_Latn"], "deu_Latn"),
        ("zh-TW", ["zho_Hans", "zho_Hant"], "zho_Hant"),
        ("zh-CN", ["zh-TW"], None),
        ("ar", ["arb_Latn", "arb_Arab", "arz_Arab"], "arb_Arab"),
        ("pt-BR", ["pt-PT", "pt_br"], "pt_br"),
        ("no", ["nob_Latn", "nno_Latn"], "nob_Latn"),
        ("klingon-2", ["en", "Klingon-2"], "Klingon-2"),
    ],
)
def test_the_nearest_label_is_picked(wanted, labels, expected):
    assert matching_label(wanted, labels, "a file") == expected


@pytest.mark.parametrize("match", [matching_label, matching_labels])
def test_two_scripts_are_never_merged(match):
    with pytest.raises(InputError, match="a file: 'zh' could be zh-CN or zh-TW"):
        match("zh", ["en", "zh-CN", "zh-TW"], "a file")


def test_a_region_is_merged_with_the_bare_code_but_with_no_other_region():
    labels = ["pt-BR", "pt-PT", "pt"]
    assert matching_labels("pt-BR", labels, "a file") == ["pt-BR", "pt"]
    assert matching_labels("pt-AO", labels[:2], "a file") == []
    with pytest.raises(InputError, match="could be pt or pt-BR or pt-PT"):
        matching_labels("pt", labels, "a file")


@pytest.mark.parametrize("word", ["text", "set", "key", "url", "Germany", "Polished", "no-value"])
def test_a_word_that_resembles_a_code_or_a_name_is_no_language(word):
    assert parse_language(word) is None


@pytest.mark.parametrize(
    "label, tag",
    [
        ("pt_br", "pt-BR"),
        ("zh-TW", "zh-Hant-TW"),
        ("srp_Cyrl", "sr-Cyrl"),
        ("Serbian (Latin)", "sr-Latn"),
        ("Spanish (Latin America)", "es-419"),
        ("English (UK)", "en-GB"),
        ("English (modified)", "en"),
        ("fr_XX", "fr"),
    ],
)
def test_region_and_script_are_kept(label, tag):
    assert str(parse_language(label)) == tag


def test_a_code_has_an_english_name_and_anything_else_stays():
    names = [language_name(code) for code in ("de", "pt_BR", "mine", "DE")]
    assert names == ["German", "Brazilian Portuguese", "mine", "DE"]
