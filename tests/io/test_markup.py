import pytest
from hypothesis import given
from hypothesis import strategies as st

import isolingua as il
from isolingua.text.markup import remove_markup
from isolingua.text.words import split_words


def lettered_words(sentence, tokenizer):
    return [word for word in split_words(sentence, tokenizer) if any(map(str.isalpha, word))]


@pytest.mark.parametrize("tokenizer", ["words", "spaces", "icu"])
def test_escaped_tags_and_placeholders_are_no_words(cases, tokenizer):
    corpus = il.read_parallel(cases / "escaped-tags.tmx")
    assert lettered_words(corpus.source[0], tokenizer) == ["Press", "Start", "in"]
    assert corpus.markup == {"tags": 4, "placeholders": 2}
    assert "4 tags taken out; 2 placeholders taken out" in repr(corpus)


def test_moses_escapes_are_written_out_in_place(cases):
    corpus = il.read_parallel(cases / "moses-escapes.tsv")
    assert corpus.source == ['it \'s " cold "', "it 's warm"]
    assert corpus.markup == {"escapes": 6}


def test_links_keep_the_positions_of_the_file(write):
    corpus = il.read_parallel(write("a", 'See <a href="x"> this </a> ||| Sieh { $name } das\n'))
    links = il.read_links(write("links", "0-0 3-4\n"), corpus)
    source, target = links[0][1]
    assert split_words(corpus.source[0], "spaces")[source] == "this"
    assert split_words(corpus.target[0], "spaces")[target] == "das"


def test_markup_is_kept_on_request_and_in_lists(write):
    assert il.read_parallel(write("a", "<b>a</b> ||| b"), keep_markup=True).source == ["<b>a</b>"]
    corpus = il.read_parallel(["<b>a</b>"], ["b"])
    assert corpus.source == ["<b>a</b>"]
    assert corpus.without_markup() == il.read_parallel(["<b>a</b>"], ["b"], keep_markup=False)
    assert corpus.without_markup().source == ["a"]


MARKED = {
    "one<br/>two": "one two",
    "<b>H</b>ouse <span class='x y'>red</span>": "House red",
    "&lt;i&gt;a&lt;/i&gt; &amp;quot;b&amp;quot; & quot ; c&nbsp;d": "a b c d",
    "&lt; b &gt; a &lt; / b &gt;": "a",
    "a %s b %1$d c %(name)s d %.2f e %{count} %PRODUCTNAME": "a b c d e",
    "a {0} {name} {{ user.name }} ${path} {size:>4} $BRAND$ b": "a b",
    "{count, plural, one {# file} other {# files}}": "file files",
    "{\\an8}a [b]b[/b] [url=x]c[/url]": "a b c",
    "a\\nB well ##AT##-##AT## known -LRB- c -RRB-": "a B well known c",
    "a <!-- a note --> b": "a b",
    "CO<sub>2</sub> <b><i>w</i></b>ater Spül&shy;bar<wbr>keit": "CO2 water Spülbarkeit",
    "a di@@ sh@@ washer , a dish ##wash ##er": "a dishwasher a dishwasher",
    "▁a ▁dish wash er ▁runs": "a dishwasher runs",
}
CLEAN = [
    "R&D at AT&T; x < y and y > z; a<b",
    "## A title @@ -1 +1 @@ C# ▁▂▃ up",
    "50% off, 100%ig, 5 % d'eau, %50'si",
    "<<Bonjour>> <info@example.org> {a, b} [sic] [i]t was $5 #1",
    "C:\\new\\table &unknown; http://a.example/?a=1&copy=2",
]


@pytest.mark.parametrize("sentence", MARKED)
def test_kinds_of_markup(sentence):
    cleaned, counts = remove_markup([sentence])
    assert " ".join(lettered_words(cleaned[0], "words")) == MARKED[sentence]
    assert counts


def test_clean_text_is_untouched():
    assert remove_markup(CLEAN) == (CLEAN, {})


parts = st.sampled_from([*" ".join(MARKED).split(" "), *CLEAN, "&#32;", "&#10;", "\xa0", "\t"])


@given(st.lists(st.tuples(parts, st.sampled_from([" ", ""]))))
def test_the_words_between_spaces_keep_their_number(pieces):
    sentence = "".join(part + space for part, space in pieces)
    cleaned, _ = remove_markup([sentence])
    assert len(split_words(cleaned[0], "spaces")) == len(split_words(sentence, "spaces"))


MENU = [("_Open", "Ö_ffnen"), ("&Close", "&Schließen"), ("~Help", "~Hilfe")]
NAMES = [
    ("Ask R&D", "F&E fragen"),
    ("Enter the file_name", "file_name eingeben"),
    ("file_name", "tên_tệp"),
    ("Call a teacher", "Gọi giáo_viên"),
    ("Drag & drop ~5 MAX_SIZE", "Ziehen & ablegen ~5 MAX_SIZE"),
]


@pytest.mark.parametrize(
    "marked, cleaned",
    [
        (("_Print...", "打印(_P)..."), ("Print...", "打印...")),
        (("_1", "_1"), ("1", "1")),
        (("For_mat", "For_mat"), ("Format", "Format")),
        (("_Set file_name", "file_name _setzen"), ("Set file_name", "file_name setzen")),
        (("_Teacher", "Giáo_viên"), ("Teacher", "Giáo_viên")),
        (("Zoom", "_Zoomen"), ("Zoom", "Zoomen")),
    ],
)
def test_menu_keys_go_and_names_stay(pairs, marked, cleaned):
    assert pairs([marked, *NAMES, *MENU], keep_markup=False)[:-3] == [cleaned, *NAMES]


def test_keys_go_even_if_the_translations_have_none(pairs):
    rows = [("_Open", "افتح"), ("Sa_ve", "احفظ"), ("_Quit", "اخرج")]
    assert [source for source, _ in pairs(rows, keep_markup=False)] == ["Open", "Save", "Quit"]


def test_marks_stay_where_messages_have_no_keys(pairs):
    rows = [("Set _id", "_id setzen"), ("See ~user", "Siehe ~user"), *NAMES]
    assert pairs(rows, keep_markup=False) == rows
