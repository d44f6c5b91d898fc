"""Time and peak memory of `dazi chat` on a made-up chat in each format. Linux and macOS.

python benchmarks/saved_chat.py [--comments 500000] [--only NAME]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

TEXTS = (
    "what build are you running today?",
    "LUL",
    "这个游戏好难啊，主播加油",
    "gg, that was close 🎉",
)
PICTURE = "https://pictures.example/" + "p" * 90
START = 1_700_000_000


def chat_line(n: int, name: str, text: str) -> str:
    return json.dumps({"t": n / 10, "author": name, "text": text, "id": f"m{n}"})


def twitch_downloader(n: int, name: str, text: str) -> str:
    dates = dict.fromkeys(("created_at", "updated_at"), "2025-01-01T00:00:00Z")
    commenter = {"display_name": name, "_id": name, "name": name, "bio": text, "logo": PICTURE}
    message = {
        **{"body": text, "bits_spent": 0, "fragments": [{"text": text, "emoticon": None}]},
        **{"user_badges": [{"_id": "subscriber", "version": "6"}], "user_color": "#112233"},
        "emoticons": [],
    }
    return json.dumps(
        {
            **{"_id": f"{n:036}", "created_at": dates["created_at"], "channel_id": "1"},
            **{"content_type": "video", "content_id": "2", "content_offset_seconds": n // 10},
            **{"commenter": commenter | dates, "message": message},
        }
    )


def yt_dlp(n: int, name: str, text: str) -> str:
    pictures = [{"url": PICTURE, "width": size, "height": size} for size in (32, 64)]
    renderer = {
        "message": {"runs": [{"text": text}]},
        "authorName": {"simpleText": f"@{name}"},
        "authorPhoto": {"thumbnails": pictures},
        "contextMenuEndpoint": {
            "commandMetadata": {"webCommandMetadata": {"ignoreNavigation": True}},
            "liveChatItemContextMenuEndpoint": {"params": "Q" * 250},
        },
        **{"id": f"{n:040}", "timestampUsec": f"{START}000000", "authorExternalChannelId": name},
        "contextMenuAccessibility": {"accessibilityData": {"label": "Chat actions"}},
    }
    actions = [{"addChatItemAction": {"item": {"liveChatTextMessageRenderer": renderer}}}]
    replay = {"actions": actions, "videoOffsetTimeMsec": str(n * 100)}
    return json.dumps({"replayChatItemAction": replay})


def chat_downloader(n: int, name: str, text: str) -> str:
    pictures = [{"url": PICTURE, "id": size} for size in ("source", "32x32", "64x64")]
    return json.dumps(
        {
            **{"action_type": "add_chat_item", "message": text, "message_id": f"{n:040}"},
            **{"message_type": "text_message", "time_in_seconds": n / 10, "time_text": "1:00"},
            **{
                "timestamp": START * 10**6,
                "author": {"id": name, "name": name, "images": pictures},
            },
        }
    )


def bilibili(n: int, name: str, text: str) -> str:
    return f'<d p="{n / 10},1,25,16777215,{START}000,0,{n % 5000},0" user="{name}">{text}</d>'


def irc(n: int, name: str, text: str) -> str:
    return (
        f"@badge-info=subscriber/7;badges=subscriber/6;color=#112233;display-name={name};emotes=;"
        f"first-msg=0;flags=;id={n:036};mod=0;returning-chatter=0;room-id=1;subscriber=1;"
        f"tmi-sent-ts={START * 1000 + n * 100};turbo=0;user-id={n % 5000};user-type= "
        f":{name}!{name}@{name}.tmi.twitch.tv PRIVMSG #den :{text}"
    )


def clock(n: int, pattern: str) -> str:
    return time.strftime(pattern, time.gmtime(START + n // 10))


def chatterino(n: int, name: str, text: str) -> str:
    return f"[{clock(n, '%H:%M:%S')}] {name}: {text}"


def table(n: int, name: str, text: str) -> str:
    return f'{clock(n, "%Y-%m-%d %H:%M:%S")},{name},"{text}"'


Entry = Callable[[int, str, str], str]
# What comes first, each entry, what lies between two, and what comes last.
FORMATS: dict[str, tuple[str, Entry, str, str]] = {
    "chat lines": ("", chat_line, "\n", ""),
    "TwitchDownloader": ('{"streamer": {}, "comments": [', twitch_downloader, ",", "]}"),
    "yt-dlp": ("", yt_dlp, "\n", ""),
    "chat-downloader array": ("[", chat_downloader, ",", "]"),
    "chat-downloader lines": ("", chat_downloader, "\n", ""),
    "Bilibili XML": ("<i>", bilibili, "\n", "</i>"),
    "Twitch IRC": ("", irc, "\n", ""),
    "Chatterino": ("", chatterino, "\n", ""),
    "CSV with dates": ("time,author,text\n", table, "\n", ""),
}


def measure(name: str, comments: int, folder: Path) -> tuple[float, float, float]:
    """The file's megabytes, the seconds, and the peak megabytes of memory."""
    first, entry, between, last = FORMATS[name]
    chat, printed = folder / "chat", folder / "printed"
    with chat.open("w", encoding="utf-8") as file:
        file.write(first)
        for n in range(comments):
            file.write(between * bool(n) + entry(n, f"viewer{n % 5000}", TEXTS[n % len(TEXTS)]))
        file.write(last)
    with printed.open("w+b") as out:
        began = time.perf_counter()
        process = subprocess.Popen([sys.executable, "-m", "dazi", "chat", chat], stdout=out)
        peak = os.wait4(process.pid, 0)[2].ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        seconds = time.perf_counter() - began
        out.seek(0)
        assert sum(1 for _ in out) == comments
    return chat.stat().st_size / 1e6, seconds, peak / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--comments", type=int, default=500_000)
    parser.add_argument("--only", choices=FORMATS, action="append")
    options = parser.parse_args()
    for name in options.only or FORMATS:
        with tempfile.TemporaryDirectory() as folder:
            tenth = measure(name, options.comments // 10, Path(folder))[2]
            size, seconds, peak = measure(name, options.comments, Path(folder))
        print(
            f"{name:<22} {size:4.0f} MB file  {seconds:4.1f} s  "
            f"{peak:.0f} MB peak, {tenth:.0f} MB for a tenth",
            flush=True,
        )


if __name__ == "__main__":
    main()
