"""Each of Dazi's parsers as a function of bytes, with good samples to start from. It refuses with
one of Dazi's own errors or gives a sound result, and anything else is a fault.

`test_parsers.py` and `benchmarks/fuzz.py` both feed these."""

import gzip
import io
import json
import math
import zipfile
import zlib
from contextlib import suppress
from types import SimpleNamespace
from unittest.mock import patch

import test_cards
import test_learning_parts
import test_persona_file
import test_saved_chats

from dazi.chat import addresses, bilibili_events, bilibili_packets, bridge_messages
from dazi.chat.comment import Comment
from dazi.chat.live import Dropped
from dazi.chat.saved import chat_line
from dazi.chat.saved.formats import read_items
from dazi.chat.twitch_lines import TwitchLines, sent_at, split_line
from dazi.chat.web import decoded
from dazi.chat.youtube_messages import arrival_in
from dazi.errors import DaziError
from dazi.files import read_toml
from dazi.learn.cards import read_card
from dazi.learn.novel import characters_in, read_book
from dazi.learn.recordings.subtitles import read_subtitles
from dazi.persona import read_persona
from dazi.persona_file import write_persona
from dazi.settings import Settings

PARSERS = {}
SESSION = SimpleNamespace(
    game_info=SimpleNamespace(game_id="g"), anchor_info=SimpleNamespace(open_id="host", uid=1)
)
STORY = 'Nora Quill came in.\n\n“Good day,” said Nora. “Well?”\n\n"Well," said Mr. Tarn.\n'


def parser(*samples):
    def register(check):
        PARSERS[check.__name__] = (check, [as_bytes(sample) for sample in samples])
        return check

    return register


def as_bytes(sample):
    if isinstance(sample, bytes):
        return sample
    return (sample if isinstance(sample, str) else json.dumps(sample)).encode()


def attempt(name, data, file):
    """Whether it was read."""
    file.write_bytes(data)
    try:
        PARSERS[name][0](data, file)
    except DaziError as refusal:
        assert name == "address" or str(file) in str(refusal)
        assert "not saved" not in str(refusal) and "\n" not in str(refusal)
        return False
    return True


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def epub(chapter):
    package = '<p><item id="a" href="a.html"/><itemref idref="a"/></p>'
    return zipped({"META-INF/container.xml": "<c/>", "content.opf": package, "a.html": chapter})


def assert_sound(item):
    if isinstance(item, Comment):
        assert math.isfinite(item.t) and math.isfinite(item.amount)
        assert json.loads(chat_line(item).encode())["text"] == item.text
    elif item:
        assert item.reason


@parser(
    *(sample.replace("A" * 100_000, "") for sample in test_saved_chats.FILES.values()),
    test_saved_chats.CHATTERINO,
    "Text;User;Date\na;Ann;01.05.2026 23:59\nb;Bo;02.05.2026 00:00:01.5\n",
    "time,author,text\n2026-05-01T23:59:00+02:00,Ann,a\n",
    gzip.compress(test_saved_chats.FILES["CSV"].encode(), mtime=0),
)
def saved_chat(_, file):
    for item in read_items(file):
        assert math.isfinite(item.t)
        assert_sound(item)


@parser(
    "@badges=moderator/1;bits=5;display-name=A\\sb;id=1;tmi-sent-ts=17 :a!a@a PRIVMSG #d :hi",
    "@msg-id=resub;msg-param-cumulative-months=3;login=a;source-id=2 :tmi USERNOTICE #d :hi",
    "@badges=\0a\\s;id=1\\ :a PRIVMSG #d :hi",
    "@ban-duration=5;target-user-id=7 :tmi CLEARCHAT #d :a",
)
def twitch_line(data, _):
    if line := split_line(data.decode(errors="replace")):
        assert_sound(TwitchLines().parse(line, sent_at(line)))


BILIBILI_EVENTS = [
    {"cmd": f"LIVE_OPEN_PLATFORM_{what}", "data": {"uname": "a", "timestamp": 17, **data}}
    for what, data in {
        "DM": {"msg": "hi", "open_id": "o", "reply_uname": "b"},
        "SUPER_CHAT": {"message": "hi", "message_id": 3, "rmb": 30},
        "SEND_GIFT": {"paid": True, "price": 100, "gift_num": 2, "combo_info": {"combo_id": "c"}},
        "GUARD": {"user_info": {"uid": 3}, "guard_level": 3, "guard_num": 1, "price": 0},
    }.items()
]


def packed(frame):
    outer = bilibili_packets.packet(bilibili_packets.EVENT, zlib.compress(frame))
    return outer[:7] + b"\2" + outer[8:]


@parser(*BILIBILI_EVENTS)
def bilibili_event(data, _):
    with suppress(Dropped):
        for arrival in bilibili_events.arrivals_in(data, SESSION):
            assert_arrival(arrival)


def assert_arrival(arrival):
    assert math.isfinite(arrival.sent_at)
    assert_sound(arrival.item)


@parser(bilibili_packets.packet(5, b"{}") * 2, packed(bilibili_packets.packet(5, b"{}")))
def bilibili_frame(data, _):
    with suppress(Dropped):
        assert all(isinstance(body, bytes) for _, body in bilibili_packets.packets_in(data))


@parser(
    {
        "id": "m",
        "snippet": {
            "type": "superChatEvent",
            "publishedAt": "2026-05-01T10:00:00+00:00",
            "superChatDetails": {"amountMicros": "5000000", "userComment": "hi"},
        },
        "authorDetails": {"channelId": "c", "displayName": "@a"},
    },
    {
        "id": "m",
        "snippet": {"type": "newSponsorEvent", "memberMilestoneChatDetails": {"memberMonth": 2}},
    },
)
def youtube_message(data, _):
    if arrival := arrival_in(data, is_history=False):
        assert_arrival(arrival)


@parser(
    {"chatname": "A&amp;b", "chatmessage": 'hi <img alt="Kappa"><br>&#65;', "type": "kick"},
    {"chatname": "a", "hasDonation": "&#36;5.00", "event": "superchat", "id": 7},
    {"event": "user_banned", "meta": {"userId": "7", "displayName": "a"}},
)
def bridge_message(data, _):
    for item in bridge_messages.items_in(decoded(data, dict) or {}):
        assert_sound(item)


@parser(
    *("twitch:den", "https://www.twitch.tv/popout/den/chat", "youtube:@den", "bridge"),
    *("https://www.youtube.com/watch?v=abcdefghijk", "https://live.bilibili.com/h5/123"),
)
def address(data, _):
    text = data.decode(errors="replace").strip()
    match addresses.service_of(text):
        case "twitch":
            assert addresses.twitch_channel(text).isascii()
        case "youtube":
            found = addresses.youtube_address(text)
            assert bool(found.video) != bool(found.channel)
        case "bilibili":
            assert addresses.bilibili_room(text) >= 0
        case "bridge":
            addresses.check_bridged(text)


@parser(
    *(test_cards.FORMS[form] for form in ("v3", "png", "png, compressed")),
    zipped({"card.json": test_cards.FORMS["v1"]}),
    {"name": "小桃", "description": "年龄：19\n她喜欢猫。{{random:a,b}}", "first_mes": "（笑）好"},
)
def card(_, file):
    """Every claim is taken for a fact, so that no model is needed."""
    with patch("dazi.learn.cards.reading.settled", lambda claims, _: [one for one, _ in claims]):
        assert_saves(read_card(file, SimpleNamespace()), file)


def assert_saves(persona, file, afresh=True):
    write_persona(persona, file, afresh)
    assert repr(read_persona(file).statements()) == repr(persona.statements())


@parser(
    test_persona_file.BY_HAND,
    test_persona_file.INLINE,
    'name="a"\n[[lore]]\ntext="b"\nkeys=["/a{2}/i"]',
)
def persona(_, file):
    found = read_persona(file)
    assert_saves(found.model_copy(update={"facts": ("I row.", *found.facts[1:])}), file, False)


@parser('format = 1\n[stream]\nmode = "solo"\n[voice]\nspeed = 1.5\npronounce = {a = "b"}\n')
def settings(_, file):
    assert 0.5 <= read_toml(file, Settings).voice.speed <= 2


@parser(*test_learning_parts.SUBTITLES.values())
def subtitles(_, file):
    cues = read_subtitles(file)
    assert all(cue.text and cue.start <= cue.end for cue in cues)
    assert [cue.start for cue in cues] == sorted(cue.start for cue in cues)


@parser(STORY, "林小满说：“你好。”\n周大海笑道：「好。」\n", epub(f"<p>{STORY}</p>"))
def book(_, file):
    found = read_book(file)
    assert all(line.text for paragraph in found.paragraphs for line in paragraph)
    assert all(one.name.strip() for one in characters_in(found))


@parser(f'<html><body><p>{STORY}<sup>1</sup><span class="pagenum">3</span></p></body></html>')
def chapter(data, file):
    file.write_bytes(epub(data))
    book(data, file)
