"""Turn the written personas and the public sets into examples for the consistency classifier."""

import random
import re
from dataclasses import dataclass, field
from pathlib import Path

from dazi_models.catalogue import Language
from dazi_models.consistency import LABELS
from dazi_models.statements import Statement
from dazi_models.text import words
from dazi_models.training.corpus import is_held_out, json_rows, own_lines, parse_statement, tidy
from dazi_models.training.reply_data import speakers

_LABELS = {"c": "contradicted", "s": "contradicted", "e": "entailed", "i": "irrelevant"}
_SMALL_WORDS = frozenset(
    words("I am have a an the my is in with and to of named called 我有的了一个只是在叫养")
)
CONSISTENT = ("entailed", "irrelevant")


@dataclass(frozen=True)
class Example:
    statements: tuple[Statement, ...]
    comment: str
    reply: str
    labels: tuple[str, ...]
    """The label is one of these."""
    invented: bool | None
    pattern: str
    readings: tuple[tuple[str, bool], ...] = ()


@dataclass(frozen=True)
class Row:
    statement: Statement
    label: str
    pattern: str
    comment: str
    reply: str


@dataclass
class WrittenPersona:
    name: str
    statements: list[Statement] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)

    @property
    def held_out(self) -> bool:
        return is_held_out(self.name, 12)

    def example(self, row: Row, rng: random.Random, others: int, withhold: bool = False) -> Example:
        """The row among some of the persona's other statements, with or without its own."""
        rest = [statement for statement in self.statements if statement != row.statement]
        shown = rng.sample(rest, min(len(rest), others)) + ([] if withhold else [row.statement])
        rng.shuffle(shown)
        label = "irrelevant" if withhold else _LABELS[row.label.lower()]
        invented: bool | None = label == "irrelevant" and row.label.isupper()
        is_denial = withhold and row.pattern in ("denial", "refuse")
        # The relative in such a row may come from a statement that is not shown.
        names_relative = not invented and self.name.startswith("whose") and label != "entailed"
        if label == "contradicted" or is_denial or names_relative:
            invented = None
        return Example(tuple(shown), row.comment, row.reply, (label,), invented, row.pattern)


def written_personas(language: Language) -> list[WrittenPersona]:
    personas: list[WrittenPersona] = []
    for line in own_lines(f"consistency/{language}-*.txt"):
        if line.startswith("= "):
            personas.append(WrittenPersona(line[2:].strip()))
        elif line.startswith("@ "):
            personas[-1].statements.append(parse_statement(line[2:].strip()))
        else:
            personas[-1].rows.append(Row(personas[-1].statements[-1], *line.split("|", 3)))
    return personas


def written_examples(personas: list[WrittenPersona], rng: random.Random) -> list[Example]:
    """One epoch's examples. Each epoch draws other companions for each statement."""
    examples = []
    for persona in personas:
        for row in persona.rows:
            long_turns = row.statement.kind in ("said", "viewer")
            others = rng.choice((0, 1, 1, 2, 3) if long_turns else (0, 1, 2, 3, 4, 5))
            examples.append(persona.example(row, rng, others))
            # Without its statement the reply contradicts nothing, so wording alone cannot tell.
            if row.label in "cCeE" and rng.random() < 0.25:
                examples.append(persona.example(row, rng, max(1, others), withhold=True))
    return examples + _borrowed_lives(personas, rng)


def _borrowed_lives(personas: list[WrittenPersona], rng: random.Random) -> list[Example]:
    """One persona's biography in another's mouth is a contradiction or an invention."""
    claims = [row for persona in personas for row in persona.rows if row.label == "E"]
    examples = []
    for row in rng.sample(claims, len(claims) // 2):
        statements = rng.choice(personas).statements
        shown = rng.sample(statements, min(4, len(statements)))
        told = {word for word in words(f"{row.statement} {row.reply}") if word not in _SMALL_WORDS}
        if row.pattern not in ("denial", "refuse") and told.isdisjoint(
            words(str(list(map(str, shown))))
        ):
            labels = ("contradicted", "irrelevant")
            examples.append(Example(tuple(shown), row.comment, row.reply, labels, True, "borrowed"))
    return examples


def kvpi_examples(public: Path, held_out: bool) -> list[Example]:
    return [
        Example(
            tuple(
                Statement("profile", value, key) for key, value in row["profile"].items() if value
            ),
            "",
            row["reply"],
            (row["gold"],),
            None,
            "kvpi",
        )
        for row in json_rows(public / "consistency/kvpi-train.jsonl")
        if row["gold"] in LABELS and is_held_out(row["reply"], 20) == held_out
    ]


def reply_examples(public: Path, language: Language, rng: random.Random) -> list[Example]:
    """The replies that the generator learns from are what the gate must let through."""
    examples = []
    for speaker in speakers(public, language, "[!q]*"):
        asked = [row for row in speaker.rows if row.asker in ("streamer", "viewer")]
        for row in rng.sample(asked, len(asked) // 3):
            told = [Statement("viewer", note.text) for note in row.notes if note.role == "viewer"]
            shown = {*rng.sample(speaker.statements, 2), *filter(None, [row.fact])}
            if told and rng.random() < 0.5:
                shown = set(told)
            elif not row.fact and rng.random() < 0.4:
                remark = rng.choice([other for other in asked if other is not row])
                shown = {Statement("said", remark.reply)}
            opening = re.split(r"(?<=[,.!?]) ", row.reply)[0]
            reply = rng.choice([row.reply, re.sub(",$", ".", opening)])
            labels = ("entailed",) if row.fact and reply == row.reply else CONSISTENT
            invented = False if row.fact or row.kind not in ("follow", "fact") else None
            statements = tuple(sorted(shown, key=str))
            examples.append(Example(statements, row.line, reply, labels, invented, "reply"))
    return examples


def small_talk_examples(public: Path, language: Language, rng: random.Random) -> list[Example]:
    """XPersona's people keep to their personas, so their turns are natural good replies."""
    examples = []
    for dialogue in json_rows(public / f"dialogue/xpersona-{language}.jsonl"):
        facts = [Statement("fact", fact) for fact in dialogue["persona"]]
        *earlier, turn = dialogue["turns"][: rng.randint(2, len(dialogue["turns"]))]
        said = Statement("said", tidy(rng.choice(earlier)["response"]))
        shown = (*rng.sample(facts, 2), said)
        comment, reply = tidy(turn["user"]), tidy(turn["response"])
        examples.append(Example(shown, comment, reply, CONSISTENT, None, "small talk"))
    return rng.sample(examples, min(len(examples), 500))
