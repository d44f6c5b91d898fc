"""Train the head that says whom the streamer is talking to."""

from dazi_models.text import NAME_STAND_IN
from dazi_models.training.corpus import own_lines
from dazi_models.training.text_head import Source, train

LABELS = ("companion", "chat", "game")


def main() -> None:
    rows = [
        (text.replace("{name}", NAME_STAND_IN), {label: label == listener for label in LABELS})
        for listener, text in (line.split("|", 1) for line in own_lines("attention/speech-*.txt"))
    ]
    train("listener", LABELS, [Source("written", rows)], strength=10)


if __name__ == "__main__":
    main()
