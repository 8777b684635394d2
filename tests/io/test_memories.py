"""TMX, XLIFF, PO and WMT's forms."""

import pytest

import isolingua as il
from isolingua.io.files import CHUNK_SIZE

FERRY = [("The ferry leaves at noon.", "Die Fähre legt mittags ab.")]


def tmx(source, target="Text", label="de", declaration=""):
    return (
        f'{declaration}<tmx><header srclang="en"/><body><tu><tuv xml:lang="en"><seg>{source}</seg>'
        f'</tuv><tuv xml:lang="{label}"><seg>{target}</seg></tuv></tu></body></tmx>'
    )


@pytest.mark.parametrize(
    "name", ["plain-codes.tmx", "memory.tmx.zip", "job.xlf", "app.po", "pairs.jsonl"]
)
@pytest.mark.parametrize("languages", [None, ("en-US", "de-DE"), ("eng", "German")])
def test_each_form_by_its_content(pairs, cases, write, name, languages):
    path = write("unnamed", (cases / name).read_bytes())
    assert pairs(path, languages=languages) == FERRY
    assert pairs(path, languages=("de", "en")) == [FERRY[0][::-1]]
    with pytest.raises(il.InputError, match="`languages`"):
        pairs(path, languages=("en", "fr"))


def test_a_line_break_parts_words(pairs, cases):
    assert pairs(cases / "line-break.tmx")[0][0] == "Close the valve Open the lid"


@pytest.mark.parametrize(
    "segment, text",
    [
        ("a<ph/>b <ph>{1}</ph> c<ph/>.", "a b c."),
        ("<bpt>&lt;b&gt;</bpt>H<ept>&lt;/b&gt;</ept>ouse", "House"),
        ("a<ept>&lt;/li&gt;</ept><bpt>&lt;li&gt;</bpt>b", "a b"),
        ("a\x0bb&#1;c&#xD800;d\0e", "a b c d e"),
        ("caf&eacute;", "café"),
        ("<hi>" * 2000 + "deep" + "</hi>" * 2000, "deep"),
    ],
    ids=["placeholder", "style", "list", "controls", "entity", "nested"],
)
def test_inline_codes(pairs, write, segment, text):
    assert pairs(write("a.tmx", tmx(segment)))[0][0] == text


def test_a_control_character_becomes_a_space(pairs, cases, write):
    found = pairs(cases / "control-character.tmx")
    assert found == [*FERRY, ("First second", "Erstens zweitens"), *FERRY]
    before = "a" * (CHUNK_SIZE - 2 - tmx("@").index("@"))  # the reference spans two chunks
    assert pairs(write("a.tmx", tmx(f"{before}&#xB;b")))[0][0] == f"{before} b"


@pytest.mark.parametrize(
    "declared, actual",
    [("Shift_JIS", "cp932"), ("UTF-16", "utf-16"), ("UTF-16", "utf-16-be"), ("UTF-16", "utf-8")],
)
def test_declared_encodings(pairs, write, declared, actual):
    text = tmx("A book", "本①", "ja", f'<?xml version="1.0" encoding="{declared}"?>')
    assert pairs(write("a", text, actual)) == [("A book", "本①")]


def test_gb2312(pairs, cases):
    assert pairs(cases / "gb2312.tmx") == [("The ferry leaves.", "渡轮 出发 了 。")]


def test_a_wrong_declaration_gives_way_to_the_option(pairs, write):
    path = write(
        "a", tmx("door", "Tür", "de", '<?xml version="1.0" encoding="UTF-8"?>\n'), "cp1252"
    )
    with pytest.raises(il.InputError, match="line 2: not UTF-8"):
        pairs(path)
    assert pairs(path, encoding="cp1252") == [("door", "Tür")]


def test_a_long_code_is_found_by_a_short_one(pairs, write):
    path = write("a.tmx", tmx("house", "Haus", "deu"))
    assert pairs(path, languages=("de", "en")) == [("Haus", "house")]
    assert il.read_parallel(path).languages == ("en", "de")


@pytest.mark.parametrize("languages", [None, ("en", "zh")])
def test_two_scripts_are_not_merged(pairs, cases, languages):
    with pytest.raises(il.InputError, match="zh-CN or zh-TW"):
        pairs(cases / "two-scripts.tmx", languages=languages)
    assert pairs(cases / "two-scripts.tmx", languages=("en", "zho_Hant")) == [("book", "書")]


def test_two_varieties_of_one_language(pairs, write):
    path = write("a.tmx", tmx("color", "colour", "en-GB"))
    assert pairs(path) == [("color", "colour")]
    assert pairs(path, languages=("en-GB", "en")) == [("colour", "color")]


def test_xliff_1_gives_marked_sentences_and_no_suggestions(write):
    text = """<xliff version="1.2"><file source-language="en" target-language="de"><body>
      <trans-unit><source>One. Two.</source>
        <seg-source><mrk mtype="seg" mid="1">One.</mrk><mrk mtype="seg" mid="2">Two.</mrk>
        </seg-source>
        <target><mrk mtype="seg" mid="1"><g>Eins</g>.</mrk><mrk mtype="seg" mid="2">Zwei.</mrk>
        </target></trans-unit>
      <trans-unit><source>Three</source><alt-trans><target>Vier</target></alt-trans></trans-unit>
      <trans-unit><source>Five</source><target state="new">Five</target></trans-unit>
    </body></file></xliff>"""
    corpus = il.read_parallel(write("a.sdlxliff", text))
    assert corpus.target == ["Eins.", "Zwei."]
    assert corpus.skipped == {"not translated": 2}


def test_xliff_2(pairs, write):
    text = """<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="de" trgLang="en">
      <file><unit><segment><source>Ein <pc>Haus</pc></source><target>A<ph/>house</target></segment>
      <ignorable><source> </source></ignorable></unit></file></xliff>"""
    assert pairs(write("a", text), languages=("en", "de")) == [("A house", "Ein Haus")]


def test_po_with_plurals_fuzzy_messages_and_a_charset(write):
    text = r"""msgid ""
msgstr ""
"PO-Revision-Date: some day\n"
"Language: de_DE\n"
"Content-Type: text/plain; charset=ISO-8859-1\n"

msgctxt "a room"
msgid "one "
"door"
msgid_plural "many\ndoors"
msgstr[0] "eine Tür"
msgstr[1] "viele \"Türen\""

#, fuzzy
msgid "house"
msgstr "Maus"

msgid "cat"
msgstr ""

#~ msgid "old"
#~ msgstr "alt"
"""
    corpus = il.read_parallel(write("a.po", text, "latin-1"))
    assert corpus.source == ["one door", "many doors"]
    assert corpus.target == ["eine Tür", 'viele "Türen"']
    assert corpus.skipped == {"marked fuzzy": 1, "not translated": 1}


def test_po_comments_and_line_separators(pairs, write):
    text = (
        '#no space\n#:a.c:1\nmsgid "one\u2028two"\nmsgstr "eins zwei"\n\n'
        '#,fuzzy\n#~| msgid "older"\n#~ msgid "old"\n#~ msgstr "alt"\n\n'
        'msgid "cat"\nmsgstr "Katze"\n# the end\n'
    )
    assert pairs(write("a.po", text)) == [("one two", "eins zwei"), ("cat", "Katze")]
    with pytest.raises(il.InputError, match="b.po: not valid PO.*line 3"):
        pairs(write("b.po", 'msgid "a"\nmsgstr "b"\nnonsense\n'))


def test_po_with_more_than_two_plural_forms(pairs, write):
    header = 'msgid ""\nmsgstr "Plural-Forms: nplurals=4; plural=n<3 ? n : 3;"\n\n'
    forms = ["none", "one", "two", "many"]
    message = 'msgid "day"\nmsgid_plural "days"\n'
    message += "".join(f'msgstr[{index}] "{form}"\n' for index, form in enumerate(forms))
    assert pairs(write("a.po", header + message)) == [("day", "one"), ("days", "many")]
    with pytest.raises(il.InputError, match="no valid Plural-Forms"):
        pairs(write("b.po", message))


def test_sgml(pairs, cases, write):
    assert pairs(cases / "news.en.sgm", cases / "news.de.sgm") == FERRY
    with pytest.raises(il.InputError, match="is SGML in one language"):
        pairs(cases / "news.en.sgm")
    loose = write("a", '<srcset>\n<DOC docid="a">\n<seg id=1>R&D: 1 < 2 &amp; so on</seg>')
    assert pairs(loose, ["x"]) == [("R&D: 1 < 2 & so on", "x")]
    with pytest.raises(il.InputError, match="line 2: this <seg> is never closed"):
        pairs(write("b", "<srcset>\n<seg id=1>cut"), ["x"])


def test_wmt_xml_gives_the_source_and_the_first_reference(pairs, write):
    text = f"""<?xml version="1.0"?><dataset id="news"><doc id="a">
      <src lang="en"><p><seg id="1">{FERRY[0][0]}</seg></p></src>
      <hyp lang="de" system="x"><p><seg id="1">Maschine</seg></p></hyp>
      <ref lang="de" translator="A"><p><seg id="1">{FERRY[0][1]}</seg></p></ref>
      <ref lang="de" translator="B"><p><seg id="1">Anders</seg></p></ref></doc></dataset>"""
    assert pairs(write("a.xml", text)) == FERRY


@pytest.mark.slow
@pytest.mark.parametrize("language, last", [("fr", "?"), ("zh", "？")])
def test_the_tico19_memories(mirror, language, last):
    corpus = il.read_parallel(next(mirror.glob(f"tico-19/*/*/data/TM/all.en-{language}.tmx.zip")))
    assert len(corpus) == 3071
    assert corpus.languages == ("en", language)
    assert corpus.source[0].endswith("going on?")
    assert corpus.target[0].endswith(last)
    assert not any("&amp;" in text or "www.speech" in text for text in corpus.source)


@pytest.mark.parametrize(
    "unit, target, counts",
    [
        ("", "", True),
        ("", 'state="x-checked"', True),
        ('approved="no"', 'state="translated" state-qualifier="fuzzy-match"', True),
        ('approved="no"', "", False),
        ("", 'state-qualifier="mt-suggestion"', False),
        ("", 'state="translated" state-qualifier="rejected-grammar"', False),
        ("", 'state="needs-review-l10n"', False),
        ('xmlns:mq="MQXliff" mq:status="PreTranslated"', "", False),
        ('xmlns:m="m" m:confirmed="0"', "", False),
    ],
)
def test_the_marks_of_xliff_1(pairs, write, unit, target, counts):
    text = f"""<xliff><trans-unit><source>a</source><target>b</target></trans-unit>
      <trans-unit {unit}><source>c</source><target {target}>d</target></trans-unit></xliff>"""
    assert (("c", "d") in pairs(write("a.xlf", text))) == counts


def test_the_marks_of_xliff_2_are_inherited(write):
    segment = "<segment {}><source>a</source><target>{}</target></segment>".format
    text = f"""<xliff srcLang="en" trgLang="de"><file translate="no">
      <unit>{segment("", "locked")}</unit>
      <group translate="yes"><unit>{segment("", "no state")}{segment('state="initial"', "draft")}
        {segment('state="reviewed"', "reviewed")}{segment("", "")}</unit></group></file></xliff>"""
    corpus = il.read_parallel(write("a.xlf", text))
    assert corpus.target == ["no state", "reviewed"]
    assert list(corpus.skipped.values()) == [1, 1, 1]


def test_a_memory_with_nothing_finished_says_why(pairs, write):
    text = tmx("a").replace("<tu>", '<tu><prop type="x-ConfirmationLevel">Draft</prop>')
    with pytest.raises(il.InputError, match="no translated text; 1 marked unfinished"):
        pairs(write("a.tmx", text))


def test_a_region_beside_a_bare_code_is_one_language(write):
    text = tmx("a", label="DE").replace("</body></tmx>", "")
    text += tmx("b", label="de-AT").partition("<body>")[2]
    corpus = il.read_parallel(write("a.tmx", text))
    assert (corpus.source, corpus.languages) == (["a", "b"], ("en", "de-AT"))


def test_two_catalogues_of_keys_are_paired_by_their_keys(pairs, write):
    def catalogue(language, **messages):
        entries = [f'msgid "menu.{key}"\nmsgstr "{text}"\n' for key, text in messages.items()]
        header = f'msgid ""\nmsgstr "Language: {language}"\n'
        return write(f"{language}.po", "\n".join([header, *entries]))

    english = catalogue("en", open="Open", quit="Quit")
    serbian = catalogue("sr@latin", open="Otvori", quit="Izađi")
    assert pairs(english, serbian, languages=("en", "sr-Latn"))[1] == ("Quit", "Izađi")
    german = catalogue("de", save="Sichern", quit="", open="Öffnen")
    found = pairs(english, german, languages=("en", "de"))
    assert found == [("Open", "Öffnen"), ("Quit", ""), ("", "Sichern")]


def test_a_language_with_one_form_has_it_for_the_plural_too(pairs, write):
    header = 'msgid ""\nmsgstr "Plural-Forms: nplurals=1; plural=0;\\n"\n\n'
    path = write("a.po", header + 'msgid "file"\nmsgid_plural "files"\nmsgstr[0] "文件"\n')
    assert pairs(path) == [("file", "文件"), ("files", "文件")]
