"""The written replies, which the generator and several heads learn from."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import cast

from dazi_models.catalogue import Language
from dazi_models.prompt import Asker, Exchange, Note, NoteRole
from dazi_models.statements import Statement
from dazi_models.training.corpus import is_held_out, own_lines, parse_statement, resolved

_EMOTIONS = {
    **{"n": "neutral", "h": "happy", "a": "amused"},
    **{"s": "sad", "u": "surprised", "g": "grumpy"},
}


@dataclass
class Row:
    asker: Asker
    kind: str
    emotion: str
    line: str
    reply: str
    fact: Statement | None = None
    """The persona's statement that settles the answer."""
    notes: list[Note] = field(default_factory=list)
    idle_notes: list[Note] = field(default_factory=list)
    """These do not bear on the line."""
    before: Exchange | None = None


@dataclass
class Speaker:
    name: str
    style: str
    statements: list[Statement] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)

    @property
    def held_out(self) -> bool:
        return is_held_out(self.name + self.style, 25)


def speakers(public: Path, language: Language, pattern: str = "*") -> list[Speaker]:
    found: list[Speaker] = []
    for line in own_lines(f"replies/{language}-{pattern}.txt"):
        if line.startswith("= "):
            name, style = line[2:].split("|", 1)
            found.append(Speaker(name, style))
        elif line.startswith("@ "):
            found[-1].statements.append(parse_statement(line[2:].strip()))
        else:
            found[-1].rows.append(_row(line, found[-1], public))
    return found


def _row(text: str, speaker: Speaker, public: Path) -> Row:
    asker, kind, emotion, notes, line, reply = text.split("|")
    row = Row(cast(Asker, asker), kind, _EMOTIONS[emotion], resolved(public, line), reply)
    for note in filter(None, map(str.strip, notes.split(";;"))):
        role, _, content = note.removeprefix("~").partition(": ")
        if role.startswith("#"):
            row.fact = speaker.statements[int(role[1:]) - 1]
        elif role == "before":
            row.before = Exchange(row.asker, *content.split(" => ", 1))
        else:
            shown = row.idle_notes if note.startswith("~") else row.notes
            shown.append(Note(cast(NoteRole, role), content))
    return row
