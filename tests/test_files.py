"""Personas, settings and saved chat, as people really save them."""

import json

import numpy as np
import pytest
import soundfile
from virtual_time import run_virtually

from dazi.chat.comment import Comment
from dazi.chat.saved import SavedChat, read_chat
from dazi.clock import Clock
from dazi.errors import DaziError
from dazi.hearing.microphone import FileMicrophone
from dazi.persona import read_persona
from dazi.settings import read_settings, settings_file, update_settings

PERSONA = 'name = "小桃"\nfacts = ["我喜欢下雨。"]\n\n[profile]\nage = 20\nlikes = ["茶", "猫"]\n'
CHAT = (
    '{"t": 1, "author": "ann", "text": "你好"}\n{"t": 2.5, "author": "", "text": "hi", "id": 7}\n'
)
SAVED_AS = {
    "plain": lambda text: text.encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n \n")).encode(),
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
        (b"", "name is missing"),
        (b'name = "A"\nfatcs = []', "did you mean facts?"),
        (b'name = "A"\nlanguage = "fr"', "language"),
        (b'name = "A"\n[profile]\nfacts = ["x"]', "above the [profile] line"),
        (b'name = "A"\n[[examples]]\ncomment = "x"', "examples.0.reply is missing"),
        (b"name = A", "not valid TOML"),
    ],
)
def test_a_bad_persona_is_refused_with_its_name_and_the_cause(file, content, cause, dazi):
    file.write_bytes(content)
    message, _ = dazi("run", "--headless", "--persona", file, "--mic", "none", "--speaker", "none")
    assert str(file) in message
    assert cause in message
    assert "\n" not in message


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"t": 3, "text": "cut', "not one JSON object"),
        ('{"t": "soon", "text": "x"}', "t: Input should be a valid number"),
        ('{"t": NaN, "text": "x"}', "finite"),
        ('{"t": 3}', "text is missing"),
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
        (["--chat", "missing.jsonl"], "missing.jsonl: No such file"),
        (["--mic", "missing.wav"], "missing.wav: No such file"),
        (["--mic", __file__], "not a WAV"),
        (["--speaker", "out.mp3"], "must end in .wav"),
        (["--mic", "in.wav", "--speaker", "in.wav"], "already uses that file"),
        (["--chat", "c.jsonl", "--events", "c.jsonl"], "already uses that file"),
    ],
)
def test_a_run_that_cannot_work_says_why(dazi, arguments, cause):
    assert cause in dazi("run", "--headless", "--mic", "none", "--speaker", "none", *arguments)[0]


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
