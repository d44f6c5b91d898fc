"""Each saved format, as its tool writes it and as people save it again."""

import gzip
import json
import tracemalloc

import pytest
from virtual_time import run_virtually

from dazi.chat.comment import Comment, Removal
from dazi.chat.saved import SavedChat, read_chat
from dazi.chat.sources import open_source
from dazi.clock import Clock
from dazi.errors import DaziError
from dazi.events import Problem


def lines(*rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def vod(t, name, body, **message):
    commenter = name and {"_id": name.lower(), "name": name.lower(), "display_name": name}
    entry = {"_id": f"m{t}", "content_offset_seconds": t, "commenter": commenter}
    return entry | {"message": {"body": body, **message}}


def replay(t, action):
    return {"replayChatItemAction": {"actions": [action], "videoOffsetTimeMsec": str(t * 1000)}}


def added(renderer, name, *runs, **more):
    message = {"id": name, "authorName": {"simpleText": f"@{name}"}, "message": {"runs": runs}}
    item = {f"liveChat{renderer}Renderer": {**message, "authorExternalChannelId": name, **more}}
    return {"addChatItemAction": {"item": item}}


def downloaded(t, name, text, **more):
    author = {"id": name, "name": name.lower(), "display_name": name}
    return {"message": text, "message_id": name, "time_in_seconds": t, "author": author, **more}


def irc(t, tags, rest):
    return f"@{tags};tmi-sent-ts={1_700_000_000_000 + t * 1000} :x!x@x.tmi.twitch.tv {rest}\n"


DOWNLOADED = [
    downloaded(1, "Ann", "hi, 你好"),
    downloaded(3, "Bo", "gg", message_type="paid_message", money={"amount": 5}),
    downloaded(3, "Bo", "gg", message_type="ticker_paid_message_item"),
    {"message_type": "deleted_message", "target_message_id": "Ann", "time_in_seconds": 4},
]
FILES = {
    "TwitchDownloader": json.dumps(
        {
            "streamer": {"name": "den"},
            "comments": [vod(1, "Ann", "hi, 你好"), vod(3, "Bo", "gg", bits_spent=5)],
            "embeddedData": {"thirdParty": [{"data": "A" * 100_000}]},
        },
        indent=1,
    ),
    "yt-dlp": lines(
        replay(0, added("ViewerEngagementMessage", "", {"text": "Welcome"})),
        *[replay(1, added("TextMessage", "Ann", {"text": "hi, "}, {"text": "你好"}))] * 2,
        replay(
            3,
            added("PaidMessage", "Bo", {"text": "gg"}, purchaseAmountText={"simpleText": "5,00 €"}),
        ),
        replay(4, {"removeChatItemByAuthorAction": {"externalChannelId": "Ann"}}),
    ),
    "chat-downloader": json.dumps(DOWNLOADED, indent=1),
    "chat-downloader lines": lines(*DOWNLOADED),
    "Bilibili": '<?xml version="1.0" encoding="utf-8"?>\n<i>\n<chatid>0</chatid>\n'
    '<sc ts="3" user="Bo" uid="2" price="5">gg</sc>\n'
    '<d p="1.0,1,25,255,1700000000000,0,1,0" user="Ann">hi,\x08 你&#8;好</d>\n'
    '<d p="2,7,25,255,0,0,1,0">[0,0,"1-1",4]</d>\n<gift ts="2" cointype="银瓜子"/>\n</i>\n',
    "IRC": ":tmi.twitch.tv 001 me :Welcome\n"
    + irc(0, "room-id=1", "CLEARCHAT #den :nobody")
    + irc(1, "display-name=Ann;id=a", "PRIVMSG #den :hi, 你好")
    + irc(3, "display-name=Bo;bits=5", "PRIVMSG #den :gg")
    + irc(4, "target-msg-id=a", "CLEARMSG #den :hi"),
    "CSV": 'time,author,text,amount\n1,Ann,"hi, 你好",\n0:03,Bo,gg,$5.00\n',
    "chat lines": lines(
        {"t": 1, "author": "Ann", "text": "hi, 你好"},
        {"t": 3, "author": "Bo", "text": "gg", "amount": 5},
    ),
}
CHATTERINO = """# Start logging at 2026-05-01 23:59:50 CEST
[23:59:50] connected
[23:59:51]  ann: hi: there
[23:59:52] 小博 bo: 你好
[00:00:01] Cy subscribed at Tier 1. They've subscribed for 7 months!
[00:00:02] Di is gifting 2 Tier 1 Subs to den's community!
[00:00:02] Di gifted a Tier 1 sub to ann!
[00:00:02] Di gifted a Tier 1 sub to bo!
[00:00:03] 12 raiders from Ed have joined!
[00:00:04] A message from ann was deleted: hi: there
[00:00:05] bo has been timed out for 10m.
# Stop logging at 2026-05-02 00:00:06CEST
# Start logging at 2026-05-02 00:59:50 CEST
[1:01:50 AM] ann: back
"""
SAVED_AS = {
    "plain": lambda text: text.encode(),
    "bom and crlf": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n \n")).encode(),
    "no last newline": lambda text: text.rstrip().encode(),
}


@pytest.fixture
def saved(tmp_path):
    def save(content):
        file = tmp_path / "直播 chat"
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return file

    return save


def gist(file):
    return sorted((c.t, c.author, c.text, c.amount) for c in read_chat(file))


def played(file):
    async def play():
        (clock := Clock()).start()
        return [(clock.now(), item) async for item in SavedChat(file).read(clock)]

    return run_virtually(play())


def removed(file):
    items = played(file)
    return [
        (t, comment.text)
        for t, removal in items
        for _, comment in items
        if isinstance(removal, Removal) and isinstance(comment, Comment) and removal.covers(comment)
    ]


@pytest.mark.parametrize("form", SAVED_AS)
@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_comments(saved, name, form):
    file = saved(SAVED_AS[form](FILES[name]))
    assert gist(file) == [(1, "Ann", "hi, 你好", 0), (3, "Bo", "gg", 5)]


@pytest.mark.parametrize("name", FILES)
def test_what_is_printed_reads_back_the_same(saved, dazi, name):
    comments = [*read_chat(saved(FILES[name]))]
    assert [*read_chat(saved(dazi("chat", saved(FILES[name]))[1]))] == comments


@pytest.mark.parametrize("name", ["yt-dlp", "chat-downloader", "IRC"])
def test_deletions_play_in_time(saved, name):
    assert removed(saved(FILES[name])) == [(4, "hi, 你好")]


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_chatterino_log_across_midnight(saved, form):
    file = saved(SAVED_AS[form](CHATTERINO))
    assert [(c.t, c.author, c.text, c.kind, c.amount) for c in read_chat(file)] == [
        *[(1, "ann", "hi: there", "", 0), (2, "小博", "你好", "", 0), (11, "Cy", "", "resub", 7)],
        *[(12, "Di", "", "gift", 2), (13, "Ed", "", "raid", 12), (3720, "ann", "back", "", 0)],
    ]
    assert removed(file) == [(14, "hi: there"), (15, "你好")]


@pytest.mark.parametrize("name", FILES)
def test_every_format_may_be_gzipped(saved, name):
    assert gist(saved(gzip.compress(FILES[name].encode()))) == gist(saved(FILES[name]))


def test_half_an_emoji_does_not_cost_a_downloaded_chat(saved):
    assert gist(saved(json.dumps(downloaded(1, "Ann", "\\ud83d 😀\ud83d")))) == [
        (1, "Ann", "\\ud83d 😀", 0)
    ]


def test_twitchdownloader_gzipped_with_notices_and_a_deleted_account(saved):
    comments = [
        vod(1, "Ann", "Ann subscribed with Prime. They've subscribed for 3 months! love it"),
        vod(2, "Bo", "Ann subscribed at Tier 1."),
        vod(3, None, "orphan"),
    ]
    file = saved(gzip.compress(json.dumps({"comments": comments}).encode()))
    assert gist(file) == [
        *[(1, "Ann", "love it", 3), (2, "Bo", "Ann subscribed at Tier 1.", 0), (3, "", "orphan", 0)]
    ]


@pytest.mark.parametrize(
    ("wording", "expected"),
    [
        ("Ann subscribed at Tier 2 for 6 months in advance. ", [("", "sub", 1)]),
        ("Ann converted from a Prime sub to a Tier 1 sub! ", [("", "sub", 1)]),
        ("Ann is continuing the Gift Sub they got from Bo! ", [("", "sub", 1)]),
        ("Ann: Donated USD 7.50 to support Cats ", [("", "donation", 7.5)]),
        ("Ann is paying forward the Gift they got from Bo to Cy! ", []),
        ("Ann watched 3 consecutive streams and sparked a watch streak! hi", [("hi", "", 0)]),
    ],
)
def test_twitchs_wording_is_not_taken_for_the_viewers(saved, wording, expected):
    for document in ({"comments": [vod(1, "Ann", wording)]}, [downloaded(1, "Ann", wording)]):
        comments = read_chat(saved(json.dumps(document)))
        assert [(c.text, c.kind, c.amount) for c in comments] == expected


def test_an_anonymous_gift_that_twitch_posts(saved):
    gift = vod(1, "Twitch", "An anonymous user gifted a Tier 1 sub to Bo! ")
    gift["commenter"]["_id"] = "12826"
    [comment] = read_chat(saved(json.dumps({"comments": [gift]})))
    assert (comment.text, comment.kind, comment.person) == ("", "gift", "")


def test_twitchdownloaders_text_keeps_the_videos_times(saved):
    file = saved("[0:01:05] Ann: hi\r\n[1:00:00] 小博: 你好\r\n")
    assert gist(file) == [(65, "Ann", "hi", 0), (3600, "小博", "你好", 0)]


def test_a_path_in_quotes_as_windows_copies_it(saved):
    assert open_source(f'"{saved(FILES["CSV"])}"').name == "直播 chat"


@pytest.mark.parametrize(
    "elements",
    [
        '<BililiveRecorder version="2"/><sc ts="1" price="30">a</sc>'
        '<guard ts="2" level="3" count="2"/><gift ts="3" giftname="辣条" giftcount="9"/>',
        '<metadata><recorder>blrec 2.0</recorder></metadata><sc ts="1" price="30000">a</sc>'
        '<guard ts="2" level="3" count="2" price="198000"/>',
    ],
)
def test_both_recorders_amounts_are_yuan(saved, elements):
    assert gist(saved(f"<i>{elements}</i>")) == [(1, "", "a", 30), (2, "", "", 396)]


@pytest.mark.parametrize("count", [1, 5000])
def test_a_recording_that_stops_within_a_character(saved, count):
    file = saved(("<i>" + '<d p="1,1">你好</d>' * count + '<d p="2,1">再见').encode()[:-1])
    assert gist(file) == [(1, "", "你好", 0)] * count


def test_a_long_array_is_read_across_its_pieces_and_half_an_emoji_is_dropped(saved):
    rows = [{"t": n * 1.25, "text": "😀" * (n % 99) + "\ud83d"} for n in range(3000)]
    comments = read_chat(saved(json.dumps(rows)))
    assert [(c.t, c.text) for c in comments] == [(row["t"], row["text"][:-1]) for row in rows]


def test_a_live_capture_by_yt_dlp(saved):
    emoji = [{"emojiId": "🎉"}, {"emojiId": "UC/1", "shortcuts": [":cat:"], "isCustomEmoji": True}]
    badges = [{"liveChatAuthorBadgeRenderer": {"icon": {"iconType": "OWNER"}}}]
    action = added("TextMessage", "Ann", *({"emoji": one} for one in emoji), authorBadges=badges)
    line = {"replayChatItemAction": {"actions": [action]}, "videoOffsetTimeMsec": "-900"}
    [comment] = read_chat(saved(lines(line)))
    assert (comment.t, comment.text, comment.is_moderator) == (0, "🎉:cat:", True)


@pytest.mark.parametrize("end", ["</i>", "", '<d p="9,1', '<d p="9,1">cut', "\0" * 99])
def test_bilibili_files_closed_or_not(saved, end):
    site, recorder = (
        '<d p="1,1,25,0,0,0,ab12,77">一</d>',
        '<d p="2,1,25,0,0,0,ab12,5" user="林***" uid="0">二</d>',
    )
    items = [item for _, item in played(saved(f"<i>{site}{recorder}{end}"))]
    assert [(c.id, c.person) for c in items if isinstance(c, Comment)] == [
        ("77", "file:ab12"),
        ("", ""),
    ]
    assert ["masked" in item.message for item in items if isinstance(item, Problem)] == [True]


@pytest.mark.parametrize(
    "table",
    [
        "sep=;\nMy stream;;\n;;\nText; User Name ;TIME\na;Ann;0\nb;Bo;61,5\n",
        "时间\t昵称\t弹幕\n00:00:00\tAnn\ta\n01:01.5\tBo\tb\n",
        "timestamp,user,message\n1700000061500,Bo,b\n1700000000000,Ann,a\n",
        "date,name,comment\n2026/5/1 23:59:00,Ann,a\n2026-05-02T02:00:01.5+02:00,Bo,b\n",
        "time (ms),author,text,\n0,Ann,a,\n61500,Bo,b,\n",
        "time,author,text\n01.05.2026 23:59,Ann,a\n02.05.2026 00:00:01.5,Bo,b\n",
        "time,author,text\n5/1/2026 11:59:00 PM,Ann,a\n5/2/2026 12:00:01.5 AM,Bo,b\n",
        "time,author,text\n46143.25000,Ann,a\n46143.2507118056,Bo,b\n",
        "0,Ann,a\n61.5,Bo,b",
    ],
)
def test_tables_as_spreadsheets_save_them(saved, table):
    assert gist(saved(table)) == [(0, "Ann", "a", 0), (61.5, "Bo", "b", 0)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Dear diary", "not a chat that Dazi knows"),
        ("[00:01],Ann,a", "no line reads as"),
        ('{"time": 3, "user": "Ann", "message": "a"}', "the keys t, author and text"),
        ("time,text\n1,a", "no column headed author"),
        ("time,author,text\n1,Ann,a, b", "line 2: 4 cells where 3 belong"),
        ('time,author,text\n1,Ann,"a\n2,Bo,b', "bad quotes"),
        ("time,author,text\nsoon,Ann,a", "line 2: 'soon' is not a time"),
        ("time,author,text\n01/02/2026 10:00,Ann,a\n03/12/2026 10:00,Bo,b", "two ways"),
        ('[{"message": "a"}, ' + "[" * 100_000, "after comment 1: nested too deeply"),
        ('[{"message": "a", "time_in_seconds": NaN}]', "time_in_seconds"),
        ('[{"message": "a"}] [', "more follows"),
        ('time,author,text\n"1,234",Ann,a', "two ways"),
        ("time;author;text\n1.310;Ann;a\n75,5;Bo;b", "line 3: .*1.310 can be read two ways"),
        (FILES["CSV"].encode("gbk"), "not UTF-8"),
        (FILES["Bilibili"].encode("utf-16"), "not UTF-8"),
        (FILES["TwitchDownloader"][:200], "cut short"),
        (gzip.compress(FILES["TwitchDownloader"].encode())[:99], "cut short"),
        ('{"streamer": {}}', "has no comments"),
        ('{"comments": [{"message": {}}]}', "comment 1: .*content_offset_seconds"),
        (FILES["yt-dlp"][:-9], "line 5: .*truncated"),
        ("<html></html>", "not a Bilibili chat"),
        ('<i>\n<d p="soon">a</d></i>', "line 2: the time in p"),
        ('<i><d p="1">a & b</d></i>', "not well-formed"),
        ('<!DOCTYPE i [<!ENTITY a "b">]><i/>', "entity"),
        ("<i>" * 1000, "nested"),
        ("<i><d>" + "x" * 1_100_000, "longer than"),
        ("x" * 1_100_000, "longer than"),
        (CHATTERINO + "[Fri 13h05] ann: a", "line 15: the time"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(saved, content, cause):
    with pytest.raises(DaziError, match=f"直播 chat.*{cause}") as refusal:
        SavedChat(saved(content))
    assert "\n" not in str(refusal.value)


def test_an_archive_that_unpacks_without_end_is_refused(saved):
    with pytest.raises(DaziError, match="unpacks to far more"):
        SavedChat(saved(gzip.compress(b" " * 999_999 + b"\n") * 60))


def test_a_long_wait_for_the_first_comment_is_explained(saved):
    assert "135 minutes" in played(saved("2:15:00,Ann,a"))[1][1].message


def test_a_file_that_is_nearly_in_order_is_not_held_in_memory(saved):
    file = saved("<i>" + "".join(f'<d p="{n ^ 1},1">{n:0500}</d>' for n in range(10_000)))

    async def play():
        (clock := Clock()).start()
        expected = 0
        async for item in SavedChat(file).read(clock):
            if isinstance(item, Comment):
                assert item.t == expected
                expected += 1
        return expected

    tracemalloc.start()
    try:
        assert run_virtually(play()) == 10_000
        assert tracemalloc.get_traced_memory()[1] < file.stat().st_size / 3
    finally:
        tracemalloc.stop()
