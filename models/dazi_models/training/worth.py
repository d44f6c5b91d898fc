"""Train the head that says whether a comment is worth an answer."""

import re
from pathlib import Path
from typing import Any

from dazi_models.training.corpus import arguments, json_rows, own_lines
from dazi_models.training.text_head import Source, train

_LOGS = ("twitch-vod-1", "twitch-vod-2")
_REPLY_WITHIN = 60  # seconds
_ONE_PAIR_IN = 6


def _labels(worth: str) -> dict[str, bool]:
    return {"answerable": int(worth) >= 1, "deserving": int(worth) == 2}


def _drew_replies(public: Path) -> Source:
    """Twitch comments whose author was then called by name, and those that streamers answered."""
    pairs = json_rows(public / "dialogue/livechat-train.jsonl")
    texts = [pair["comment"] for pair in pairs[::_ONE_PAIR_IN]]
    for name in _LOGS:
        latest: dict[str, Any] = {}
        for row in json_rows(public / f"chat/{name}.jsonl"):
            called = (latest.pop(author, None) for author in re.findall(r"@(\w+)", row["text"]))
            texts += [c["text"] for c in called if c and row["t"] - c["t"] < _REPLY_WITHIN]
            latest[row["author"]] = row
    bare = (re.sub(r"@\w+", "", text).strip() for text in texts)
    return Source("drew replies", [(text, {"answerable": True}) for text in bare if text], 0.3)


def main() -> None:
    public = arguments(__doc__).parse_args().public
    written = (line.split("|", 1) for line in own_lines("attention/comments-*.txt"))
    sources = [Source("written", [(text, _labels(worth)) for worth, text in written])]
    for name in _LOGS:
        chat = json_rows(public / f"chat/{name}.jsonl")
        labelled = (line.split("|") for line in own_lines(f"attention/{name}.txt"))
        rows = [(chat[int(number) - 1]["text"], _labels(worth)) for number, worth in labelled]
        sources.append(Source(name, rows))
    sources.append(_drew_replies(public))
    train("worth", ("answerable", "deserving"), sources, strength=5)


if __name__ == "__main__":
    main()
