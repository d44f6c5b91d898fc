"""Train the three small heads that read a question's kind, a reply's emotion, and whether an
answer will still be true another day."""

from dazi_models.training.corpus import arguments, own_lines
from dazi_models.training.reading_data import labelled
from dazi_models.training.reply_data import speakers
from dazi_models.training.text_head import Source, train

_KINDS = {
    **{kind: (kind,) for kind in ("recall", "stream", "follow")},
    "life": ("fact", "premise", "private"),
}
_EMOTIONS = ("happy", "amused", "sad", "surprised", "grumpy")


def main() -> None:
    public = arguments(__doc__).parse_args().public
    rows = [row for one in speakers(public, "en") + speakers(public, "zh") for row in one.rows]
    asked = [row for row in rows if row.asker in ("streamer", "viewer")]
    kinds = [(row.line, {name: row.kind in own for name, own in _KINDS.items()}) for row in asked]
    # Nearly no real comment asks what is remembered, however often it says "I".
    real = [(text, {"recall": False}) for _, text, _ in labelled(public, "memory/[lt]*.txt")]
    train("kinds", [*_KINDS], [Source("written", kinds), Source("real", real)], strength=10)

    felt = [(r.reply, {one: r.emotion == one for one in _EMOTIONS}) for r in rows if r.reply]
    train("emotion", _EMOTIONS, [Source("written", felt)], strength=3)

    answers = (line.split("|", 1) for line in own_lines("replies/lasting.labels"))
    lasting = [(pair.replace("|", " "), {"lasting": label == "lasting"}) for label, pair in answers]
    train("lasting", ("lasting",), [Source("written", lasting)], strength=10)


if __name__ == "__main__":
    main()
