"""The parts of `dazi learn` that need no model."""

import json
import random
import sqlite3
from dataclasses import replace

import av
import numpy as np
import pytest
import soundfile

from dazi.attention.answers import Joiner, without_echo
from dazi.attention.matcher import Match
from dazi.attention.pool import Entry
from dazi.chat.comment import Comment
from dazi.errors import DaziError
from dazi.events import Heard
from dazi.learn.profile import name_from, profile_from
from dazi.learn.recordings import Job
from dazi.learn.recordings.anonymising import Anonymiser
from dazi.learn.recordings.audio import length_of, pieces_of
from dazi.learn.recordings.exports import export
from dazi.learn.recordings.finding import find_recordings
from dazi.learn.recordings.offset import find_offset
from dazi.learn.recordings.pairs import Pair, passed_over, worth_pairing
from dazi.learn.recordings.runners import connected
from dazi.learn.recordings.subtitles import read_subtitles
from dazi_models import ModelError
from dazi_models.learnt import Learnt


def rows_of(file):
    return [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]


def answers_to(comment, *cues):
    """The first cue is the one that was matched."""
    asked, answers = Comment(0, "ann", comment), []
    joiner = Joiner(answers.append)
    for number, (start, end, text) in enumerate(cues):
        matches = [] if number else [Match(Entry("", [asked]), asked, 5, text)]
        joiner.hear(Heard(text, start, end), matches)
    joiner.close()
    return answers


@pytest.mark.parametrize(
    ("comment", "speech", "answer"),
    [
        ("do u have a bike?", "Do I have a bike?\nA red one.", "A red one."),
        ("how tall are you", "how tall am i about six foot", "about six foot"),
        ("how tall are you", "Kim asks how tall I am. Six foot.", "Six foot."),
        ("what's your job?", "uh what's my job i fix lifts", "i fix lifts"),
        ("fav soup?", "My favourite soup is leek.", "My favourite soup is leek."),
        ("do you have a bike", "Yes, I have a bike.", "Yes, I have a bike."),
        ("this boss looks hard", "This boss looks hard. It is.", "It is."),
        ("主播会不会游泳呀", "会不会游泳啊我从小就会", "我从小就会"),
        ("今天的背景真好看我喜欢", "今天的背景真好看\n我喜欢\n是我自己画的", "是我自己画的"),
        ("是熊猫", "不是熊猫", "不是熊猫"),
        ("are you cold?", "Am I cold?", ""),
    ],
)
def test_the_echo_is_cut_unless_it_is_part_of_the_answer(comment, speech, answer):
    assert without_echo(speech, comment) == answer


def test_cues_without_punctuation_are_joined_until_a_pause():
    [answer] = answers_to(
        "how did you learn to draw",
        (5, 6, "how did i learn"),
        (6, 8, "to draw mostly by copying the comics"),
        (8, 10, "that my brother left lying around"),
        (11, 13, "right where is that door"),
    )
    assert answer.text == "Mostly by copying the comics that my brother left lying around"
    [answer] = answers_to(
        "主播是哪里人",
        (5, 6, "主播是哪里人"),
        (6, 7, "我是云南的"),
        (7, 9, "不过现在住在海边"),
        (14, 15, "这关好难"),
    )
    assert (answer.text, answer.start, answer.end) == ("我是云南的，不过现在住在海边", 5, 9)


@pytest.mark.parametrize(
    ("comment", "reply", "is_kept"),
    [
        ("first time here", "Welcome in, Ann, thanks for coming.", False),
        ("送你一朵花", "谢谢你的花，欢迎欢迎", False),
        ("how is the knee?", "Thanks for asking, it has healed.", True),
        ("你喜欢猫吗", "我特别喜欢橘色的", True),
        ("is it hard?", "Very.", True),
    ],
)
def test_thanks_and_welcomes_make_no_pair(comment, reply, is_kept):
    assert bool(worth_pairing(answers_to(comment, (5, 8, reply)))) == is_kept


def test_the_comments_since_the_last_answer_are_the_candidates():
    texts = ["old", "answered", "lol", "!uptime", "Why?", "nice map", "LOL", "why", "later"]
    chat = [Comment(t, "ann", text, id=str(t)) for t, text in enumerate(texts)]
    assert passed_over(chat, 1, chat[7]) == ("nice map", "LOL")


SUBTITLES = {
    "a.srt": "\ufeff1\r\n00:00:01,000 --> 00:00:02,500\r\n<i>Fish & chips,</i>\r\n\r\n"
    "2\r\n00:00:02,600 --> 00:00:04,000\r\nof course.\r\n\r\n"
    "3\r\n00:00:09,000 --> 00:00:10,000\r\n[Music] 好的。\r\n",
    "a.vtt": "WEBVTT\n\nNOTE made by hand\n\nfirst\n00:01.000 --> 00:04.000 align:start\n"
    "<v Kim>Fish &amp; <00:00:02.000><c>chips,</c> of course.\n\nNOTE a pause\n\n"
    "second\n00:09.000 --> 00:10.000\n好的。\n",
    "b.srt": "1\n00:00:01,000 --> 00:00:04,000\n[SPEAKER_00]: Fish & chips, (laughs) of course.\n\n"
    "2\n00:00:09,000 --> 00:00:10,000\nKIM: （笑）好的。\n",
    "b.vtt": "WEBVTT\n \nNOTE by hand\n \n00:01.000 --> 00:04.000\nFish & chips, of course.\n \n"
    "second\n00:09.000 --> 00:10.000\n好的。\n \nNOTE the end\n",
    "A.ASS": "[Script Info]\nScriptType: v4.00+\n\n[V4+ Styles]\n\n[Events]\n"
    "Dialogue: 0,0:00:09.00,0:00:10.00,Default,,0,0,0,,好的。\n"
    "Dialogue: 1,0:00:09.00,0:00:10.00,Default,,0,0,0,,{\\blur3}好的。\n"
    "Comment: 0,0:00:05.00,0:00:06.00,Default,,0,0,0,,a note\n"
    "Dialogue: 0,0:00:05.00,0:00:06.00,Default,,0,0,0,,{\\move(9,0,0,0)}a comment\n"
    "Dialogue: 0,0:00:01.00,0:00:04.00,Default,,0,0,0,,{\\b1}Fish & chips,\\Nof course.\n",
}


@pytest.mark.parametrize("name", SUBTITLES)
def test_each_subtitle_format_gives_the_same_speech(tmp_path, name):
    (tmp_path / name).write_bytes(SUBTITLES[name].encode())
    wanted = [Heard("Fish & chips, of course.", 1, 4), Heard("好的。", 9, 10)]
    assert read_subtitles(tmp_path / name) == wanted


def test_rolling_captions_give_each_line_once(tmp_path):
    (file := tmp_path / "auto.vtt").write_text(
        "WEBVTT\nKind: captions\n\n"
        "00:00:01.000 --> 00:00:03.000\n \nso<00:00:02.000><c> then</c>\n\n"
        "00:00:03.000 --> 00:00:03.010\nso then\n \n\n"
        "00:00:03.010 --> 00:00:05.000\nso then\nwe<00:00:04.000><c> left</c>\n"
    )
    assert [cue.text for cue in read_subtitles(file)] == ["so then", "we left"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"just some notes", "not SRT"),
        ("1\n00:00:01,000 --> 00:00:02,000\n你好".encode("gbk"), "not UTF-8"),
        (b"1\n00:00:01,000 --> 00:00:02,000\n" + b"{" * 5000, "a cue is longer"),
        (b"1\n00:00:01,000 --> 00:00:02,000\n[Music]", "no subtitles"),
    ],
    ids=lambda value: ascii(value[-9:]),
)
def test_bad_subtitles_are_refused(tmp_path, content, cause):
    (file := tmp_path / "bad.srt").write_bytes(content)
    with pytest.raises(DaziError, match=rf"bad\.srt: .*{cause}"):
        read_subtitles(file)


def test_audio_is_cut_at_quiet_moments_and_loses_nothing(tmp_path):
    sound = np.random.default_rng(0).uniform(-0.5, 0.5, (70 * 22_050, 2))
    sound[21 * 22_050 : 22 * 22_050] = sound[44 * 22_050 : 45 * 22_050] = 0
    soundfile.write(file := tmp_path / "直播.wav", sound, 22_050)
    pieces = [*pieces_of(file, seconds=30)]
    assert [int(piece.start) for piece in pieces] == [0, 21, 44]
    assert sum(piece.seconds for piece in pieces) == pytest.approx(length_of(file), abs=0.01)


def test_a_gap_in_a_recording_keeps_its_clock(tmp_path):
    with av.open(file := tmp_path / "dropped.mkv", "w") as out:
        track = out.add_stream("pcm_s16le", rate=16_000, layout="mono")
        for second in (0, 1, 30, 31):
            frame = av.AudioFrame.from_ndarray(np.ones((1, 16_000), np.int16), "s16", "mono")
            frame.sample_rate, frame.pts = 16_000, second * 16_000
            out.mux(track.encode(frame))
    assert [(piece.start, piece.seconds) for piece in pieces_of(file)] == [(0, 2), (30, 2)]


def test_a_playlist_does_not_open_other_files(tmp_path):
    soundfile.write(tmp_path / "other.wav", np.zeros(16_000), 16_000)
    (file := tmp_path / "list.mp4").write_text("ffconcat version 1.0\nfile other.wav\n")
    with pytest.raises(DaziError, match=r"list\.mp4: not audio or video"):
        length_of(file)


def test_a_folders_recordings_find_their_chats(tmp_path):
    names = [
        *(
            "mon.mp4",
            "mon.en.vtt",
            "mon.info.json",
            "mon.live_chat.json",
            "TUE.MKV",
            "tue_chat.csv",
        ),
        *("wed.flv", "old/speech.srt", "old/chat.jsonl", "old/pairs.jsonl", "._mon.mp4"),
    ]
    for name in names:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    found, skipped = find_recordings(Job(tmp_path, None, tmp_path / "old"))
    assert {one.name: one.chat.name for one in found} == {
        "mon.en.vtt": "mon.live_chat.json",
        "TUE.MKV": "tue_chat.csv",
        "old/speech.srt": "chat.jsonl",
    }
    assert [one.file.name for one in skipped] == ["wed.flv"]


def made_up_stream(seed, echoes):
    """Each cue reads a question out 12 to 20 s late, or is echoed 3 to 9 s after it."""
    draw, cues, chat = random.Random(seed), [], []
    for start in range(30, 2400, 20):
        text = "".join(chr(draw.randrange(0x4E00, 0x6000)) for _ in range(6))
        cues.append(Heard(text, start, start + 3))
        if start % 60 == 30:
            chat.append(Comment(start - draw.uniform(12, 20), "", f"{text}吗"))
        elif echoes:
            chat.append(Comment(start + draw.uniform(3, 9), "", text))
    return cues, chat


@pytest.mark.parametrize("echoes", [True, False])
@pytest.mark.parametrize("moved_by", [0, 25, -3600, 1_700_000_000])
def test_the_offset_puts_questions_before_the_speech_and_echoes_after(moved_by, echoes):
    cues, chat = made_up_stream(1, echoes)
    offset = find_offset(cues, [replace(one, t=one.t + moved_by) for one in chat])
    assert offset == 0 if not moved_by else -3 < offset + moved_by < 11


def test_no_offset_is_claimed_for_another_streams_chat_or_for_echoes_alone():
    cues, chat = made_up_stream(1, echoes=True)
    assert find_offset(cues, made_up_stream(2, echoes=True)[1]) is None
    echoes = [replace(one, t=one.t + 900) for one in chat if not one.text.endswith("吗")]
    assert find_offset(cues, echoes) is None


def test_viewers_are_anonymised_as_authors_and_inside_the_text():
    authors = ["xX_GrimWalrus_99", "Priyanka_plays", "game", "柠檬味的云", "Kestrel", "zorvath"]
    anonymiser = Anonymiser(sqlite3.connect(":memory:"), authors, streamer="Kestrel")
    pair = Pair(
        author="Priyanka_plays",
        author_id="twitch:7",
        comment="@Kestrel is ZORVATH in the game? ask @lurker_3",
        reply="Yes Prianka, with Grim Walrus and 柠檬味的云.",
        candidates=("hi xX_GrimWalrus_99", "call me on 555 010 9999"),
    )
    hidden = anonymiser.pair(pair)
    assert hidden.author == "anon1"
    assert hidden.comment == "@Kestrel is anon3 in the game? ask @anon2"
    assert hidden.reply == "Yes anon1, with anon4 and anon5."
    assert hidden.candidates == ("hi anon4",)
    assert anonymiser.names_a_viewer("Ask Grim Walrus.", "kim")
    assert not anonymiser.names_a_viewer("My cat is called Zorvath.", "kim")


def test_exports_hold_dialogues_and_rows_of_both_tasks(tmp_path):
    pairs = [
        Pair(comment=f"c{n}", reply=f"r{n}", author_id=who, t=t, end=t + 9, candidates=(f"o{n}",))
        for n, (who, t) in enumerate(
            [("a", 0), ("b", 20), ("a", 60), ("b", 900), *[("", 950)] * 26]
        )
    ]
    assert export(lambda: pairs, "Kestrel", tmp_path) == 1
    [dialogue] = rows_of(tmp_path / "dialogues.jsonl")
    assert [turn["reply"] for turn in dialogue["turns"]] == ["r0", "r2"]
    tasks = (rows_of(tmp_path / f"{task}.jsonl") for task in ("addressee", "response"))
    for pair, addressee, response in zip(pairs, *tasks, strict=True):
        comments, replies = addressee["comments"], response["replies"]
        assert (len(set(comments)), len(set(replies))) == (10, 24)
        assert (comments[addressee["gold"]], replies[response["gold"]]) == (
            pair.comment,
            pair.reply,
        )
        assert pair.candidates[0] in comments


def test_profile_keys_come_only_from_plain_statements():
    facts = [
        *("My name is Odile.", "I'm thirty one years old.", "I live in Port Talbot now."),
        *("I grew up in Peru.", "I work as a tram driver.", "My favourite soup is leek."),
        *("I'm a terrible cook.", "I'm 40 minutes from the sea.", "I live in fear of moths."),
    ]
    assert name_from(facts) == "Odile"
    assert profile_from(facts) == {
        **{"age": "31", "location": "Port Talbot", "hometown": "Peru"},
        **{"occupation": "a tram driver", "favourite soup": "leek"},
    }
    assert profile_from(["我今年十九岁。", "我老家是云南的。", "我是女生。", "我是你的老师。"]) == {
        "age": "19",
        "hometown": "云南",
        "gender": "female",
    }


@pytest.mark.parametrize(
    "vectors", [np.zeros((2, 384)), np.full((1, 384), np.nan), np.zeros((1, 3))]
)
def test_vectors_of_another_shape_are_named(tmp_path, vectors):
    Learnt(tmp_path).save_vectors(["hi"], vectors)
    with pytest.raises(ModelError, match=r"vectors\.npz: damaged"):
        Learnt(tmp_path).encode(["hi"], None)


def test_a_damaged_ranker_is_named(tmp_path):
    assert Learnt(tmp_path).ranker() is None
    (tmp_path / "ranker.npz").write_bytes(b"PK\x03\x04 cut short")
    with pytest.raises(ModelError, match=r"ranker\.npz: damaged"):
        Learnt(tmp_path).ranker()


@pytest.mark.parametrize("address", ["local", "inproc://x", "tcp://"])
def test_only_a_schedulers_address_is_taken(address):
    with pytest.raises(DaziError, match="not a scheduler's address"), connected(address):
        pass
