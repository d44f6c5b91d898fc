"""Seeded properties of the parsers: what is written reads back, and damage is refused plainly."""

import csv
import io
import json
from xml.sax.saxutils import escape, quoteattr

import pysubs2
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from parsers import PARSERS, attempt, packed

from dazi.chat import addresses, bridge_messages
from dazi.chat.bilibili_packets import EVENT, packet, packets_in
from dazi.chat.comment import Comment
from dazi.chat.saved import chat_line, json_stream, read_chat, reading
from dazi.chat.twitch_lines import TwitchLines, split_line
from dazi.gate.markup import MarkupFilter
from dazi.gate.speakable import LONGEST_REPLY, clauses_of
from dazi.gate.wordlist import WordList
from dazi.learn.cards.macros import expand
from dazi.learn.novel.quotes import Splitter
from dazi.learn.recordings.subtitles import read_subtitles
from dazi_models.text import words

seeded = settings(
    max_examples=50,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)


def made_of(*pieces, most=8, least=0):
    return st.lists(st.sampled_from(pieces), min_size=least, max_size=most).map("".join)


ODD_VALUES = [
    *(None, True, -1, 1e308, 10**400, "nan", "inf", "", " ", "\ud83d", "\0", "\x1c", [], {}),
    *("&#" + "9" * 5000 + ";", "0001-01-01T00:00:00", "<![", "x" * 3000, [[]], "{{char}}"),
]
ODD_BYTES = [
    *(bytes([byte]) for byte in b"\0\n\r\\\"'[]{}<>,;:.-= \x0c\xff"),
    *(b"9" * 5000, b"1e999", b"&#1;", b"\\ud83d", b"[" * 2000, "℀²٣\u2028".encode()),
]
TYPED = made_of("a", "Zoé", " ", "你好", "😀", '"', ",", ";", "\\", "<b>", "&amp;", "007", "=1+1")
NAMES = made_of("Ann", "小博", "_7", '"', ",", "é", least=1, most=3)
COMMENTS = st.lists(
    st.builds(Comment, st.integers(0, 30_000).map(lambda n: n / 4), NAMES, TYPED.map(str.strip)),
    min_size=1,
    max_size=4,
)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "直播 Café"


def with_each_odd_value(value):
    yield from ODD_VALUES
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from (value | {key: odd} for odd in with_each_odd_value(inner))
    elif isinstance(value, list) and value:
        yield from ([odd, *value[1:]] for odd in with_each_odd_value(value[0]))


@pytest.mark.parametrize("name", PARSERS)
def test_the_samples_are_read(file, name):
    assert all(attempt(name, sample, file) for sample in PARSERS[name][1])


@pytest.mark.parametrize("name", PARSERS)
@seeded
@given(draw=st.randoms(use_true_random=False))
def test_damaged_input_is_refused_plainly_or_read_soundly(file, name, draw):
    data = draw.choice(PARSERS[name][1])
    for _ in range(draw.randint(1, 3)):
        at = draw.randint(0, len(data))
        data = data[:at] + draw.choice(ODD_BYTES) + data[at + draw.choice([0, 1, 9, 10**6]) :]
    attempt(name, data, file)


@pytest.mark.parametrize("name", ["bilibili_event", "youtube_message", "bridge_message"])
def test_any_value_in_any_field_of_a_live_message(file, name):
    for sample in PARSERS[name][1]:
        for message in with_each_odd_value(json.loads(sample)):
            assert attempt(name, json.dumps(message).encode(), file)


def as_table(comments, delimiter):
    rows = [("time", "author", "text"), *((c.t, c.author, c.text) for c in comments)]
    csv.writer(table := io.StringIO(), delimiter=delimiter).writerows(rows)
    return table.getvalue()


def as_xml(comments):
    rows = (f'<d p="{c.t},1" user={quoteattr(c.author)}>{escape(c.text)}</d>' for c in comments)
    return f"<i>{''.join(rows)}</i>"


def as_download(comments):
    rows = [
        {
            "content_offset_seconds": c.t,
            "commenter": {"name": c.author},
            "message": {"body": c.text},
        }
        for c in comments
    ]
    return json.dumps({"comments": rows, "length": 12345.678})


WRITERS = {
    "chat lines": lambda comments: "\n".join(map(chat_line, comments)),
    "array": lambda comments: f"[{','.join(map(chat_line, comments))}]",
    "commas": lambda comments: as_table(comments, ","),
    "tabs": lambda comments: as_table(comments, "\t"),
    "Bilibili": as_xml,
    "TwitchDownloader": as_download,
}


@pytest.mark.parametrize("form", WRITERS)
@settings(seeded, max_examples=25)
@given(comments=COMMENTS, piece=st.integers(16, 60))
def test_a_chat_reads_back_in_pieces_of_any_size(file, monkeypatch, form, comments, piece):
    monkeypatch.setattr(json_stream, "_CHUNK", piece)
    monkeypatch.setattr(reading, "CHUNK", piece)
    file.write_bytes(WRITERS[form](comments).encode())
    assert [*read_chat(file)] == comments


@seeded
@given(name=TYPED.map(str.strip).filter(bool), text=TYPED)
def test_a_twitch_line_reads_back(name, text):
    tag = name.replace("\\", "\\\\").replace(";", "\\:").replace(" ", "\\s")
    comment = TwitchLines().parse(split_line(f"@display-name={tag} :a PRIVMSG #d :{text}"), 0)
    assert (comment.author, comment.text) == (name, text)


@seeded
@given(groups=st.lists(st.tuples(st.booleans(), st.lists(st.binary(max_size=20), max_size=3))))
def test_bilibili_packets_read_back_packed_or_not(groups):
    frames = [(packs, b"".join(packet(EVENT, one) for one in bodies)) for packs, bodies in groups]
    frame = b"".join(packed(frame) if packs else frame for packs, frame in frames)
    assert [body for _, body in packets_in(frame)] == [b for _, bodies in groups for b in bodies]


@seeded
@given(text=TYPED.filter(str.strip))
def test_what_a_viewer_typed_survives_the_bridges_markup(text):
    [comment] = bridge_messages.items_in({"chatmessage": f"<i>{escape(text)}</i>"})
    assert comment.text == " ".join(text.split())


@seeded
@given(
    scheme=st.sampled_from(["", "https://", "HTTP://www.", " m."]),
    name=made_of("Den", "_", "7", least=1),
    tail=st.sampled_from(["", "/", "?t=5", "#top"]),
)
def test_an_address_gives_its_channel(scheme, name, tail):
    twitch, youtube = f"{scheme}Twitch.tv/{name}{tail}", f"{scheme}youtube.com/@{name}{tail}"
    assert [*map(addresses.service_of, (twitch, youtube))] == ["twitch", "youtube"]
    assert addresses.twitch_channel(twitch) == name.lower()
    assert addresses.youtube_address(youtube.strip()).channel == f"@{name}"


@seeded
@given(text=made_of("{{", "}}", "char", "random:", "a,b", "reverse:", "roll:d6", "<bot>", most=14))
def test_macros_give_the_same_text_each_time_and_leave_none(text):
    filled = expand(text, "Wren", "you")
    assert filled == expand(text, "Wren", "you") == expand(filled, "Wren", "you")


SENTENCES = made_of("Fish ", "and chips ", "你好 ", "42 ", "it's ", least=1, most=4).map(str.strip)


@pytest.mark.parametrize("kind", ["srt", "vtt", "ass"])
@settings(seeded, max_examples=20)
@given(texts=st.lists(SENTENCES, min_size=1, max_size=4), gap=st.sampled_from(["\n", "\r\n \n"]))
def test_subtitles_read_back(file, kind, texts, gap):
    cues = pysubs2.SSAFile()
    cues.extend(pysubs2.SSAEvent(n * 5000, n * 5000 + 1500, text) for n, text in enumerate(texts))
    file.write_bytes(cues.to_string(kind).replace("\n\n", f"\n{gap}").encode())
    read = [(cue.start, cue.text) for cue in read_subtitles(file)]
    assert read == [(5 * n, text) for n, text in enumerate(texts)]


@seeded
@given(marks=st.sampled_from(["“”", '""', "「」", "«»"]), said=st.lists(SENTENCES, min_size=1))
def test_speech_is_told_from_narration(marks, said):
    text = " ".join(f"{marks[0]}{one},{marks[1]} said Nora." for one in said)
    lines = Splitter([text])(text)
    assert [line.text for line in lines if line.is_quote] == [f"{one}," for one in said]
    assert [line.text for line in lines if not line.is_quote] == ["said Nora."] * len(said)


@seeded
@given(text=made_of(*"“”\"'‘’「」—,. ", "Hi", " said Nora", "好", most=16))
def test_no_word_of_a_paragraph_is_lost_whatever_its_marks(text):
    lines = Splitter([text])(text)
    assert "".join(word for line in lines for word in words(line.text)) == "".join(words(text))


REPLIES = made_of(
    *("Hello there", "你好", " ", ". ", ", ", "。", "2.75", "**bold**", "*waves*", "(a lot)", "🎮"),
    *("<think>secret</think>", "[smile]", "<b>", "\n", "Mr. Tarn", "(", "5 * 3"),
)


def in_chunks(text, draw):
    cuts = sorted(draw.randint(0, len(text)) for _ in range(6))
    return [text[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]


@settings(seeded, max_examples=150)
@given(text=REPLIES, draw=st.randoms(use_true_random=False))
def test_the_same_words_are_spoken_however_a_reply_arrives(text, draw):
    chunks, whole, pieces = in_chunks(text, draw), MarkupFilter(), MarkupFilter()
    whole.feed(text, final=True)
    for chunk in chunks:
        pieces.feed(chunk)
    pieces.feed("", final=True)
    assert pieces.text == whole.text
    spoken = " ".join(clauses_of(chunks))
    assert words(spoken) == words(" ".join(clauses_of([text])))
    assert len(spoken) <= 2 * LONGEST_REPLY
    assert not any(mark in spoken for mark in ("secret", "<", "`", "🎮"))


@seeded
@given(
    letters=st.tuples(*map(st.sampled_from, ("tT7ｔ", "uUü", "rR", "nNñ", "i1!і", "pPр"))),
    gap=st.sampled_from(["", " ", ".", "_", "\u200b", " - "]),
)
def test_a_blocked_word_is_found_in_any_disguise(letters, gap):
    assert WordList(["turnip"]).find(f"what a {gap.join(letters)} you are") == "turnip"
