"""The speaker model beside the nearest-mention rule, on rows that it was not trained on."""

import statistics

from dazi.learn.novel.portrait import CONFIDENT_FROM
from dazi_models.speakers import SpeakerModel
from dazi_models.training.corpus import arguments
from dazi_models.training.speaker_data import litbank, world_of_plainness


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("part", choices=["tuning", "test"])
    options = parser.parse_args()
    model = SpeakerModel()
    for read in (world_of_plainness, litbank):
        passages = read(options.public, options.part)
        right, by_rule, confident, asked = [], [], [], 0
        for passage in passages:
            for place, chances in model.attribute(passage.lines, passage.cast):
                if place not in passage.asked:
                    continue
                asked += 1
                gold = passage.speakers[place]
                confident += [name == gold for name in chances if chances[name] >= CONFIDENT_FROM]
                if gold:
                    right.append(model.speaker_of(passage.lines, place, passage.cast) == gold)
                    by_rule.append(passage.nearest_mention(place) == gold)
        print(
            f"{read.__name__}: {len(passages)} passages, {len(right)} listed speakers' lines:",
            f"model {statistics.fmean(right):.1%},",
            f"nearest mention {statistics.fmean(by_rule):.1%}.",
            f"Confident on {len(confident)} of all {asked} lines,",
            f"and right on {statistics.fmean(confident):.1%} of those.",
        )


if __name__ == "__main__":
    main()
