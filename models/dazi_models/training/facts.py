"""Train the extractor, which finds what a text says of its author that is worth keeping."""

from itertools import groupby

from dazi_models.training.corpus import arguments
from dazi_models.training.reading_data import labelled
from dazi_models.training.text_head import Source, train

_TOPICS = ("name", "age", "home", "origin", "job", "event", "private")


def _known(label: str) -> dict[str, bool]:
    """A topic is only asked of a fact."""
    topics = _TOPICS if label != "none" else ()
    return {"fact": label != "none", **{topic: topic == label for topic in topics}}


def main() -> None:
    rows = [*labelled(arguments(__doc__).parse_args().public, "memory/*.txt")]
    sources = [
        Source(name, [(text, _known(label)) for _, text, label in own])
        for name, own in groupby(rows, key=lambda row: row[0])
    ]
    train("facts", ("fact", *_TOPICS), sources, strength=10)


if __name__ == "__main__":
    main()
