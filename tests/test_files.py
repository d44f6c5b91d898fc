"""Personas, settings and saved chat, as people really save them."""

import json
import unicodedata

import numpy as np
import pytest
import soundfile
from virtual_time import run_virtually

from dazi import persona_library
from dazi.chat.comment import Comment
from dazi.chat.saved import SavedChat, read_chat
from dazi.clock import Clock
from dazi.errors import DaziError
from dazi.files import read_json_lines
from dazi.hearing.microphone import FileMicrophone
from dazi.learn.cards.card import open_card
from dazi.learn.novel import read_book
from dazi.learn.recordings.subtitles import read_subtitles
from dazi.persona import read_persona
from dazi.settings import read_settings, settings_file, update_settings
from dazi.tasks.gate import Consistency

PERSONA = 'name = "小桃"\nfacts = ["我喜欢下雨。"]\n\n[profile]\nage = 20\nlikes = ["茶", "猫"]\n'
CHAT = (
    '{"t": 1, "author": "ann", "text": "你好"}\n{"t": 2.5, "author": "", "text": "hi", "id": 7}\n'
)
SAVED_AS = {
    "plain": lambda text: text.encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n \n")).encode(),
    "old line ends": lambda text: text.replace("\n", "\r").encode(),
    "capitals": lambda text: text.replace("name", "Name").replace('"text"', '"Text"').encode(),
}


@pytest.fixture
def file(tmp_path):
    (tmp_path / "直播 Café").mkdir()
    return tmp_path / "直播 Café" / "saved"


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_persona_reads_the_same_however_it_is_saved(file, form):
    file.write_bytes(SAVED_AS[form](PERSONA))
    persona = read_persona(file)
    assert persona.language == "zh"
    assert list(map(str, persona.statements())) == [
        *("name: 小桃", "age: 20", "likes: 茶, 猫", "我喜欢下雨。")
    ]


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_chat_prints_the_same_however_it_is_saved(file, form, dazi):
    file.write_bytes(SAVED_AS[form](CHAT))
    status, out = dazi("chat", file)
    assert status == 0
    assert [json.loads(line) for line in out.splitlines()] == [
        {"t": 1, "author": "ann", "text": "你好"},
        {"t": 2.5, "author": "", "text": "hi", "id": "7"},
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (PERSONA.encode("gbk"), "not UTF-8"),
        (PERSONA.encode("utf-16"), "not UTF-8"),
        ('name = "Wren"'.encode("utf-16-le"), "not UTF-8"),
        (b"", "name is missing"),
        (b'nmae = "A"', "did you mean name?"),
        (b'name = "A"\nfacts = ["x"]\nFacts = []', "facts is given twice, once as Facts"),
        (b'name = "A"\nfacts = "x"', "facts: expected a list"),
        (b'name = "A"\nfacts = ["x", " "]', "facts.1: it is empty"),
        (b'name = "A"\nvoice = "C:\\Users\\kim"', "in single quotes"),
        (b'name = "A"\nlearnt = "D:\\new\\test"', "learnt: a backslash was read as an escape"),
        ("name = “小桃”".encode(), 'Use plain "'),
        ('name =\xa0"A"'.encode(), "no-break"),
        (b"name = " + b"9" * 5000, "not valid TOML"),
        (b"a." * 40 + b"a = 1", "nested too deeply"),
        (b"a = " + b"[" * 5000, "nested too deeply"),
        (b'name = "A"\n[profile' + b".a" * 9 + b"]", "nested more than 8 deep"),
        (b'name = "A"\nfacts = [' + b'"x",' * 5001 + b"]", "facts: more than 5,000 entries"),
        (b'name = "A"\nprofile.a = [' + b"1," * 1001 + b"]", "more than 1,000 values"),
        (b'name = "' + b"A" * 2001 + b'"', "name: longer than 2,000 characters"),
        (b"\n" * 1_000_001, "more than 1,000,000 lines"),
        (b'name = "A"\nfatcs = []', "did you mean facts?"),
        (b'name = "A"\nlanguage = "fr"', "language"),
        (b'name = "A"\n[profile]\nfacts = ["x"]', "above the [profile] line"),
        (b'name = "A"\n[[examples]]\ncomment = "x"', "examples.0.reply is missing"),
        (b"name = A", "not valid TOML"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_a_bad_persona_is_refused_with_its_name_and_the_cause(file, content, cause, dazi):
    file.write_bytes(content)
    message, _ = dazi("run", "--headless", "--persona", file, "--mic", "none", "--speaker", "none")
    assert str(file) in message
    assert cause in message
    assert "\n" not in message
    assert file.read_bytes() == content


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"t": 3, "text": "cut', "not one JSON object"),
        ('{"t": "soon", "text": "x"}', "t: Input should be a valid number"),
        ('{"t": NaN, "text": "x"}', "finite"),
        ('{"t": 3}', "text is missing"),
        ('{"t": 3, "txt": "x"}', "unknown key txt .did you mean text"),
        ('{"t": 3, "text": "x", "auther": "ann"}', "did you mean author"),
        ("[1]", "expected keys and values"),
        ("[" * 100_000, "not one JSON object"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_chat_line_stops_the_run_before_it_starts(file, line, cause):
    file.write_text(CHAT + line, encoding="utf-8")
    with pytest.raises(DaziError, match=f"line 3: .*{cause}"):
        SavedChat(file)


def test_an_unsorted_chat_plays_in_time(file):
    file.write_text("".join(reversed(CHAT.splitlines(keepends=True))), encoding="utf-8")

    async def play():
        clock = Clock(speed=2)
        clock.start()
        items = SavedChat(file).read(clock)
        return [(clock.now(), item.text) async for item in items if isinstance(item, Comment)]

    assert run_virtually(play()) == [(1, "你好"), (2.5, "hi")]


@pytest.mark.parametrize(("rate", "channels"), [(16_000, 1), (48_000, 2), (44_100, 1), (8000, 1)])
def test_a_sound_file_is_heard_alike_in_any_format(tmp_path, rate, channels):
    tone = np.sin(2 * np.pi * 440 * np.arange(rate) / rate) / 2
    soundfile.write(tmp_path / "in.wav", np.tile(tone[:, None], channels), rate)

    async def listen():
        clock = Clock()
        clock.start()
        blocks = [block async for _, block in FileMicrophone(tmp_path / "in.wav").read(clock)]
        return np.concatenate(blocks), clock.now()

    sound, took = run_virtually(listen())
    assert took == pytest.approx(1)
    assert np.abs(np.fft.rfft(sound, 16_000)).argmax() == 440


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--chat", "missing.jsonl"], "missing.jsonl: "),
        (["--mic", "missing.wav"], "missing.wav: "),
        (["--mic", __file__], "not a WAV"),
        (["--speaker", "out.mp3"], "must end in .wav"),
        (["--mic", "in.wav", "--speaker", "in.wav"], "already uses that file"),
        (["--chat", "c.jsonl", "--events", "c.jsonl"], "already uses that file"),
    ],
)
def test_a_run_that_cannot_work_says_why(dazi, arguments, cause):
    assert cause in dazi("run", "--headless", "--mic", "none", "--speaker", "none", *arguments)[0]


def settings_in(file):
    settings_file().parent.mkdir(exist_ok=True)
    settings_file().write_bytes(file.read_bytes())
    return read_settings().today["game"]


def first_text(file):
    return next(read_chat(file)).text


KINDS = {
    "persona": ('name = "@"\n', lambda file: read_persona(file).name),
    "settings": ('[today]\ngame = "@"\n', settings_in),
    "rows": ('{"reply": "@"}\n', lambda file: next(read_json_lines(file, Consistency.row)).reply),
    "chat lines": ('{"t": 1, "text": "@"}\n', first_text),
    "array": ('[\n{"message": "@", "time_in_seconds": 1}]', first_text),
    "table": ("time,author,text\n1,ann,@\n", first_text),
    "log": ("[14:05:09] ann: @\n", first_text),
    "irc": (":a!a PRIVMSG #den :@\n", first_text),
    "xml": ('<i>\n<d p="1,1">@</d></i>', first_text),
    "card": ('{\n"name": "@"}', lambda file: open_card(file).name),
    "subtitles": ("1\n00:00:01,000 --> 00:00:02,000\n@\n", lambda f: read_subtitles(f)[0].text),
    "book": ('Nora said: "@"\n', lambda file: read_book(file).paragraphs[0][1].text),
}


@pytest.mark.parametrize("kind", KINDS)
def test_utf_8_is_read_with_or_without_a_mark(file, kind):
    content, read = KINDS[kind]
    for encoding, newline in (("utf-8", "\n"), ("utf-8-sig", "\r\n")):
        file.write_text(content.replace("@", "你好 Zoé"), encoding, newline=newline)
        assert read(file) == "你好 Zoé"


@pytest.mark.parametrize("kind", KINDS)
def test_another_encoding_is_refused_with_the_fix_and_left_intact(file, kind):
    content, read = KINDS[kind]
    for text, encoding in (
        *(("你好", "gbk"), ("你好", "big5"), ("Zoé", "cp1252"), ("你好", "utf-16")),
        *(("你好", "utf-16-le"), ("hello", "utf-16-le"), ("hello", "utf-16-be")),
    ):
        file.write_bytes(saved := content.replace("@", text).encode(encoding))
        with pytest.raises(DaziError, match=r"not UTF-8 text\. Save it"):
            read(file)
        assert file.read_bytes() == saved


@pytest.mark.parametrize("encoding", ["gb18030", "utf-16", "utf-16-be"])
def test_a_book_is_read_in_the_encoding_that_is_named(file, encoding):
    file.write_text('Nora said: "你好"', encoding)
    assert read_book(file, encoding).paragraphs[0][1].text == "你好"


@pytest.mark.parametrize("kind", ["persona", "card", "subtitles", "book"])
def test_an_accent_that_a_mac_saved_apart_joins_its_letter(file, kind):
    content, read = KINDS[kind]
    file.write_text(content.replace("@", unicodedata.normalize("NFD", "Zoé")), "utf-8")
    assert read(file) == "Zoé"


def test_keys_and_choices_may_be_in_any_letter_case(file):
    settings_file().parent.mkdir()
    settings_file().write_text(
        '[STREAM]\nMode = " Solo"\nApprove-First = true\n[safety]\nallow = ["Politics"]'
    )
    stream, safety = read_settings().stream, read_settings().safety
    assert (stream.mode, stream.approve_first, safety.allow) == ("solo", True, ("politics",))

    file.write_text(
        '{"Reply": "A", "history": [{"speaker": "SELF", "text": "B"}], "gold": "Entailed"}'
    )
    [row] = read_json_lines(file, Consistency.row)
    assert (row.reply, row.history[0].speaker, row.gold) == ("A", "self", "entailed")

    file.write_text(
        '{"T": 1, "Text": "A", "authorId": "U7", "authors": 2, "author": "", "tags": []}'
    )
    assert [*read_chat(file)] == [Comment(1, "", "A", author_id="U7")]


def test_the_library_offers_a_persona_whatever_the_case_of_its_ending():
    (file := persona_library.new_file("Wren").with_suffix(".TOML")).parent.mkdir(parents=True)
    file.touch()
    file.with_name("._Wren.toml").touch()
    assert [*persona_library.choices().items()][3:] == [(str(file), "Wren")]


def test_saving_settings_keeps_what_the_user_wrote():
    settings_file().parent.mkdir()
    settings_file().write_text('# mine\n[Safety]\nTopics = ["spoilers"]  # no plot\n')
    update_settings("safety", never_say=["Ada"])
    update_settings("stream", mode="solo")
    assert "# no plot" in settings_file().read_text()
    settings = read_settings()
    assert (settings.safety.topics, settings.safety.never_say) == (("spoilers",), ("Ada",))
    assert settings.stream.mode == "solo"


def test_settings_that_are_not_understood_are_never_overwritten():
    settings_file().parent.mkdir()
    settings_file().write_text("format = 2\n")
    with pytest.raises(DaziError, match="format"):
        update_settings("stream", mode="solo")
    assert settings_file().read_text() == "format = 2\n"


def test_an_emoji_that_was_cut_in_two_is_dropped(file):
    file.write_text(r'{"t": 0, "text": "\ud83d\ude00 hi \ud83d"}', encoding="utf-8")
    assert [comment.text for comment in read_chat(file)] == ["😀 hi "]
