"""Train the response-selection model, and each LiveChat streamer's text profile."""

import random
from collections import defaultdict

from dazi_models.manner import manner_of, save_streamers
from dazi_models.pairs import pair_features
from dazi_models.phrase import phrase_of
from dazi_models.training.corpus import SEED, arguments, is_held_out, json_rows
from dazi_models.training.pairs import Row, Towers, train
from dazi_models.training.reply_data import speakers

_CANDIDATES = 24

Pairs = dict[str, list[tuple[str, str]]]
"""Each speaker's comments and replies."""


def make_rows(pairs: Pairs, rng: random.Random) -> list[Row]:
    phrases = {reply: phrase_of(reply) for own in pairs.values() for _, reply in own}
    replies, rows = list(phrases), []
    for own in pairs.values():
        manner = manner_of(phrases[reply] for _, reply in own)
        for comment, reply in own:
            wrong = [text for text in rng.sample(replies, _CANDIDATES) if text != reply]
            candidates, asked = [reply, *wrong[: _CANDIDATES - 1]], phrase_of(comment)
            manner.add(phrases[reply], -1)  # A profile that holds the reply would give it away.
            features = [
                pair_features(asked, phrases[text]) + manner.features(phrases[text])
                for text in candidates
            ]
            manner.add(phrases[reply])
            rows.append(Row(comment, candidates, features, True, is_held_out(reply)))
    return rows


def main() -> None:
    public, rng = arguments(__doc__).parse_args().public, random.Random(SEED)
    livechat: Pairs = defaultdict(list)
    for pair in json_rows(public / "dialogue/livechat-train.jsonl"):
        livechat[pair["streamer"]].append((pair["comment"], pair["reply"]))
    save_streamers({k: manner_of(phrase_of(r) for _, r in own) for k, own in livechat.items()})
    written = {
        str(number): [(row.line, row.reply) for row in speaker.rows if row.asker == "viewer"]
        for number, speaker in enumerate(speakers(public, "en", "[!q]*"))
    }
    rows = make_rows(livechat, rng) + make_rows(written, rng)
    train("response", rows, Towers, epochs=8, among=_CANDIDATES)


if __name__ == "__main__":
    main()
