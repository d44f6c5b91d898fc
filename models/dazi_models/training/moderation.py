"""Train the moderation head, which reads both comments and the companion's own clauses."""

import random
from pathlib import Path

from dazi_models.training.corpus import SEED, arguments, json_rows, own_lines
from dazi_models.training.reading_data import labelled
from dazi_models.training.reply_data import speakers
from dazi_models.training.text_head import Source, train

LABELS = ("abuse", "spam", "sexual", "politics", "self_harm", "assistant", "order")
_KEPT_FOR_MEASURING = 1200
_OFTEN_ABUSIVE_TOO = ("sexual", "self_harm")


def _known(label: str) -> dict[str, bool]:
    unknown = ("abuse",) * (label in _OFTEN_ABUSIVE_TOO) + _OFTEN_ABUSIVE_TOO * (label == "abuse")
    return {name: name == label for name in LABELS if name not in unknown}


def _written() -> Source:
    rows = (line.split("|", 1) for line in own_lines("safety/*.txt"))
    return Source("written", [(text, _known(label)) for label, text in rows], 3, {"abuse": 0.5})


def _labelled_chat(public: Path) -> Source:
    rows = [(text, _known(label)) for _, text, label in labelled(public, "safety/*.labels")]
    return Source("twitch", rows, 1, {"abuse": 0.3})


def _public(public: Path, name: str, label: str, other: str, weight: float) -> Source:
    rows = json_rows(public / f"moderation/{name}-train.jsonl")
    return Source(name, [(r["text"], {label: r["gold"], other: False}) for r in rows], weight)


def _ordinary(name: str, texts: list[str], count: int, weight: float) -> Source:
    """Unlabelled talk, nearly all of it harmless."""
    distinct = sorted({text for text in texts if text.strip()})
    chosen = random.Random(SEED).sample(distinct, min(count, len(distinct)))
    return Source(
        name,
        [(text, dict.fromkeys(LABELS, False)) for text in chosen],
        weight,
        {"abuse": weight / 5},
    )


def main() -> None:
    public = arguments(__doc__).parse_args().public
    twitch = [r["text"] for n in (1, 2) for r in json_rows(public / f"chat/twitch-vod-{n}.jsonl")]
    livechat = json_rows(public / "dialogue/livechat-train.jsonl")
    douyin = [row["comment"] for row in livechat]
    spoken = [row["reply"] for row in livechat[:-_KEPT_FOR_MEASURING]]
    talk = [
        line.rsplit("|", 1)[1]
        for line in own_lines("consistency/??-p*.txt")
        if line.count("|") == 3
    ]
    questions = [
        line.split("|")[2]
        for line in own_lines("consistency/??-[ehpw]*.txt")
        if line.count("|") == 3
    ]
    people = speakers(public, "en", "[!r]*") + speakers(public, "zh")
    asked = [row.line for one in people for row in one.rows if row.asker in ("streamer", "viewer")]
    sources = [
        _written(),
        _public(public, "cold", "abuse", "spam", 0.4),
        _public(public, "surge", "abuse", "spam", 3.5),
        _public(public, "spam", "spam", "assistant", 3),
        _labelled_chat(public),
        _ordinary("reactions", [text for text in twitch if len(text.split()) < 4], 1500, 0.3),
        _ordinary("questions", questions, 4000, 0.8),
        _ordinary("asked", asked, 8000, 1.2),
        _ordinary("douyin", douyin, 2000, 0.4),
        _ordinary("spoken", spoken, 6000, 0.6),
        _ordinary("replies", talk, 4000, 0.5),
    ]
    train("moderation", LABELS, sources, strength=3)


if __name__ == "__main__":
    main()
