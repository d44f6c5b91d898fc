import json
import textwrap
import zipfile

import pytest

from dazi.errors import DaziError
from dazi.learn.novel import Character, character_called, characters_in, persona_from, read_book
from dazi.learn.novel.characters import cast_of, others_than
from dazi.learn.novel.circle import circle_of
from dazi.learn.novel.quotes import Splitter
from dazi.learn.novel.turns import Turn, turns_in
from dazi.persona import Example, Lore, read_persona
from dazi_models.speakers import Line, Mentions

STORY = [
    "Nora Quill came down to the harbour at dawn, and found that Mr. Tarn had got there first.",
    "“You are late, and the tide won’t wait for either of us,” said Mr. Tarn.",
    "“I was feeding the animals,” said Nora. “I have a goat named Pepper.”",
    "Tarn coiled a rope and looked at the so-called “good weather” with distrust.",
    "“Do you like the sea, Norrie?” he asked.",
    "“Only from the shore, where it cannot get at me.”",
    "“Then why come at all?”",
    "“Somebody has to see that you don’t drown,” Nora answered.",
    "Mrs. Tarn put her head out of the window of the net loft above them.",
    "“Breakfast is getting cold!” cried Mrs. Tarn.",
]
CHINESE = [
    "林小满一早就到了码头，周大海已经在船上了。",
    "周大海抬起头问：「你怎么才来？」",
    "小满笑着说：「我在喂羊。我养了一只山羊。」",
    "「你喜欢海吗？」周大海又问。",
    "「只喜欢在岸上看。」小满回答说。",
    "周大海叹了口气，把所谓的「好天气」看了又看。",
]
NUMBERS = '<span epub:type="pagebreak">12</span><a role="doc-noteref" href="#n">2</a>'


@pytest.fixture
def file(tmp_path):
    (tmp_path / "小说.txt").write_text("\n\n".join(STORY), encoding="utf-8")
    return tmp_path / "小说.txt"


def write_epub(path, paragraphs, **more):
    """The chapters' names are out of order, so that only the spine gives it."""
    pages = [
        "".join(f"<p>{one}</p>\n" for one in part) for part in (paragraphs[:4], paragraphs[4:])
    ]
    page = '<?xml version="1.0"?><html><head><title>“No.”</title></head><body>{}</body></html>'
    members = {
        "META-INF/container.xml": '<container xmlns="urn:x"><rootfiles>'
        '<rootfile full-path="book/all.opf"/></rootfiles></container>',
        "book/all.opf": '<package xmlns="urn:y"><manifest><item id="b" href="a.xhtml"/>'
        '<item id="a" href="z%201.xhtml"/></manifest>'
        '<spine><itemref idref="a"/><itemref idref="b"/></spine></package>',
        "book/a.xhtml": page.format(pages[1].replace("sea", f"<i>sea</i><sup>1</sup>{NUMBERS}")),
        "book/z 1.xhtml": page.format(pages[0].replace("“", "&ldquo;").replace(" the", "\nthe")),
    }
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in (members | more).items():
            archive.writestr(name, content)


WRAPPED = "\n\n".join(textwrap.fill(one, 40) for one in STORY)
START, END = (f"*** {one} OF THE PROJECT GUTENBERG EBOOK ***" for one in ("START", "END"))
LAYOUTS = {
    "a line each": "\n".join(STORY),
    "bom and crlf": "\ufeff" + "\r\n\r\n".join(STORY),
    "wrapped": WRAPPED.replace("Only", "_Only_"),
    "indented": "\n".join(textwrap.fill(one, 40, initial_indent="   ") for one in STORY),
    "gutenberg": f"“Read me.”\n\n{START}\n\n{WRAPPED}\n\n{END}\n\nFree.",
}


@pytest.mark.parametrize("layout", [*LAYOUTS, "epub"])
def test_a_book_reads_the_same_however_it_is_laid_out(file, layout):
    clean = read_book(file)
    if layout == "epub":
        write_epub(file, STORY)
    else:
        file.write_bytes(LAYOUTS[layout].encode())
    assert read_book(file) == clean
    assert len(clean.paragraphs) == len(STORY)


@pytest.mark.parametrize("marks", ["“”", '""', "‘’", "''", "«»", "「」", "『』"])
def test_each_style_of_quotation_gives_the_same_speech(marks):
    texts = [one.translate(str.maketrans("“”", marks)) for one in STORY]
    split = Splitter(texts)
    assert [line.text for text in texts for line in split(text) if line.is_quote] == [
        "You are late, and the tide won’t wait for either of us,",
        "I was feeding the animals,",
        "I have a goat named Pepper.",
        "Do you like the sea, Norrie?",
        "Only from the shore, where it cannot get at me.",
        "Then why come at all?",
        "Somebody has to see that you don’t drown,",
        "Breakfast is getting cold!",
    ]


def test_inner_quotes_open_ends_and_dashes():
    texts = ["“He said ‘Go!’ and left.", "“And so I went.”"]
    assert Splitter(texts)(texts[0]) == (Line("He said ‘Go!’ and left.", True),)
    dashed = "—Come in, Nora said."
    assert Splitter([dashed])(dashed) == (Line("Come in,", True), Line("Nora said."))


@pytest.mark.parametrize(
    ("cause", "write"),
    [
        ("not UTF-8", lambda file: file.write_bytes("\n".join(CHINESE).encode("gb18030"))),
        ("no dialogue", lambda file: file.write_text("")),
        ("a PDF", lambda file: file.write_text("%PDF-1.7")),
        ("damaged", lambda file: file.write_bytes(b"PK\3\4 cut off")),
        ("a paragraph is longer", lambda file: file.write_text('"a ' * 9000)),
        (
            "nested too deeply",
            lambda file: write_epub(file, STORY, **{"book/a.xhtml": "<b>" * 999}),
        ),
        ("2,000,000 tags", lambda file: write_epub(file, STORY, **{"book/a.xhtml": "<" * 2**21})),
        ("not valid XML", lambda file: write_epub(file, STORY, **{"book/all.opf": "<a"})),
        ("larger than", lambda file: write_epub(file, STORY, **{"book/a.xhtml": " " * 61_000_000})),
        (
            "DRM",
            lambda file: write_epub(
                file,
                STORY,
                **{"META-INF/encryption.xml": '<e><CipherReference URI="book/a.xhtml"/></e>'},
            ),
        ),
    ],
)
def test_a_bad_book_is_refused_with_its_name_and_the_cause(file, cause, write):
    write(file)
    with pytest.raises(DaziError, match=f"{file.name}: .*{cause}"):
        read_book(file)


def test_characters_are_listed_by_their_lines(file, dazi):
    status, listed = dazi("persona", "import", file)
    assert status == 0
    assert [line.split(maxsplit=1) for line in listed.splitlines()] == [
        ["3", "Mr. Tarn  (Tarn)"],
        ["3", "Nora  (Nora Quill)"],
        ["1", "Mrs. Tarn"],
    ]


def test_chinese_characters_are_found_with_their_given_names(file):
    file.write_bytes("\n".join(CHINESE).encode("gb18030"))
    book = read_book(file, "gb18030")
    assert book.language == "zh"
    assert {one.names for one in characters_in(book)} == {("林小满", "小满"), ("周大海",)}


def test_the_user_corrects_the_aliases(file):
    book = read_book(file)
    assert character_called(book, "NORA quill", ["Norrie"]).names == (
        "Nora Quill",
        "Norrie",
        "Nora",
    )
    assert character_called(book, "Mr Tarn", remove=["tarn"]).names == ("Mr. Tarn",)
    assert others_than(book, character_called(book, "Nora", ["Mrs. Tarn"])) == [
        Character("Mr. Tarn", ("Tarn",), 3)
    ]
    with pytest.raises(DaziError, match=r"nobody in it is called Norah.*Did you mean Nora"):
        character_called(book, "Norah")


def test_a_mention_is_a_whole_name_and_the_narrator_is_outside_quotes():
    mentions = Mentions({"Mr. Tarn": ["Tarn"], "Mrs. Tarn": [], "Narrator": ["I"]})
    text = "I met Mrs. Tarn, not TARN, in Tarnow"
    assert [name for *_, name in mentions(Line(text))] == ["Narrator", "Mrs. Tarn", "Mr. Tarn"]
    assert len([*mentions(Line(text, is_quote=True))]) == 2


def test_a_line_with_no_tag_is_given_to_the_one_whose_turn_it_is(file):
    book = read_book(file)
    cast = cast_of(*characters_in(book))
    turns = list(turns_in(book, cast, lambda done, total: None))
    assert [turn.speaker for turn in turns] == [*["Mr. Tarn", "Nora"] * 3, "Mrs. Tarn"]
    assert turns[1].text == "I was feeding the animals. I have a goat named Pepper."


def circle_in(file, name, paragraphs, said):
    file.write_text("\n".join(paragraphs), encoding="utf-8")
    book = read_book(file)
    character = character_called(book, name)
    own = [Turn(0, said, character.name, 1)]
    return circle_of(character, others_than(book, character), book, own, own, lambda text: True)


def test_a_character_knows_their_family_and_what_the_book_says_of_others(file):
    more = ["“Supper!” said Mr. Quill.", "“Coming,” said Edda.", "Mr. Tarn was a patient man; so."]
    said = "My father is kind. Ask my father. I obey my father. I miss my cousin Edda. "
    said += "I met my aunt Tarn. My friend, Mrs. Tarn, sit down. Mrs. Tarn is very wise."
    circle = circle_in(file, "Nora", STORY + more, said)
    assert set(circle.facts()) == {"My father is Mr. Quill.", "My cousin is Edda."}
    answers = {one.comment: one.reply for one in circle.examples()}
    assert answers["Who is Tarn?"] == "Mr. Tarn was a patient man."
    assert answers["What do you think of Mrs. Tarn?"] == "Mrs. Tarn is very wise."
    assert answers["Who is your father?"] == "My father is Mr. Quill."
    assert Lore(text="Mr. Tarn was a patient man.", keys=("Mr. Tarn", "Tarn")) in circle.lore()
    chinese = circle_in(file, "林小满", CHINESE, "我的师父周大海很有耐心。")
    assert chinese.facts() == ["我的师父是周大海。"]


def test_a_knight_is_no_mister_and_a_family_is_no_character(file):
    tags = ["Sir Walter Finch", "Sir Walter", "Mr. Finch", "Miss Roe", "Miss Roe", "the Miss Roes"]
    file.write_text("\n".join(f"“Yes,” said {one}." for one in tags), encoding="utf-8")
    assert len(characters_in(read_book(file))) == 3


def test_progress_can_cancel(file):
    def cancel(done, total):
        if done:
            raise InterruptedError

    book = read_book(file)
    with pytest.raises(InterruptedError):
        persona_from(book, characters_in(book)[0], cancel)


@pytest.mark.models
def test_a_character_of_a_book_becomes_a_persona(file, tmp_path, dazi):
    out = tmp_path / "nora.toml"
    assert dazi("persona", "import", file, "--character", "nora", "--out", out) == (0, "")
    persona = read_persona(out)
    assert "I have a goat named Pepper." in persona.facts
    assert Example(comment="Do you know Tarn?", reply="I know Mr. Tarn.") in persona.examples
    unattributed = Example(
        comment="Do you like the sea, Norrie?",
        reply="Only from the shore, where it cannot get at me.",
    )
    assert unattributed in persona.examples
    assert not any("tide" in one.reply or "Breakfast" in one.reply for one in persona.examples)


def test_the_speaker_task(tmp_path, dazi):
    english = [{"name": "Nora Quill"}, {"name": "Mr. Tarn", "aliases": ["Tarn"]}]
    chinese = [{"name": "林小满", "aliases": ["小满"]}, {"name": "周大海"}]
    rows = [
        {"before": STORY[:5], "quote": STORY[5], "after": STORY[6:8], "characters": english},
        {"before": STORY[:6], "quote": STORY[6], "after": STORY[7:8], "characters": english},
        {"before": CHINESE[:4], "quote": "只喜欢在岸上看。", "characters": chinese},
    ]
    (file := tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    answers = [
        json.loads(line)["answer"] for line in dazi("predict", "speaker", file)[1].splitlines()
    ]
    assert answers == ["Nora Quill", "Mr. Tarn", "林小满"]
