"""Train the head that says whether a comment is worth an answer."""

from dazi_models.training.corpus import arguments, json_rows, own_lines
from dazi_models.training.text_head import Source, train


def _labels(worth: str) -> dict[str, bool]:
    return {"answerable": int(worth) >= 1, "deserving": int(worth) == 2}


def main() -> None:
    public = arguments(__doc__).parse_args().public
    written = (line.split("|", 1) for line in own_lines("attention/comments-*.txt"))
    sources = [Source("written", [(text, _labels(worth)) for worth, text in written])]
    for name in ("twitch-vod-1", "twitch-vod-2"):
        chat = json_rows(public / f"chat/{name}.jsonl")
        labelled = (line.split("|") for line in own_lines(f"attention/{name}.txt"))
        rows = [(chat[int(number) - 1]["text"], _labels(worth)) for number, worth in labelled]
        sources.append(Source(name, rows))
    train("worth", ("answerable", "deserving"), sources, strength=5)


if __name__ == "__main__":
    main()
