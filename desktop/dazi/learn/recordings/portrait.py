"""The streamer's persona, and saving it without losing what the user has changed."""

import hashlib
import itertools
from collections.abc import Iterable
from pathlib import Path

from dazi.attention.pool import merge_key
from dazi.chat.comment import Comment
from dazi.files import read_text, write_atomically
from dazi.gate.speakable import LONGEST_REPLY
from dazi.learn.profile import profile_from
from dazi.learn.recordings.anonymising import Anonymiser, without_the_call
from dazi.learn.recordings.bench import Bench
from dazi.learn.recordings.pairs import Pair
from dazi.names import Names
from dazi.persona import Example, Persona
from dazi.persona_file import persona_text
from dazi.recent import Recent
from dazi_models.catalogue import Language
from dazi_models.learnt import Learnt
from dazi_models.onnx_session import Floats

LEARNT_FOLDER = "learnt"
_MOST_REPLIES = 5000
AS_WRITTEN = Path(LEARNT_FOLDER, "personas.sha256")


def portrait(
    name: str, facts: list[str], pairs: Iterable[Pair], viewers: Anonymiser, language: Language
) -> Persona:
    return Persona(
        name=name,
        language=language,
        facts=tuple(facts),
        profile=profile_from(facts),
        examples=tuple(_reply_bank(pairs, Names([name]), viewers)),
        learnt=LEARNT_FOLDER,
    )


def save_portrait(persona: Persona, ranker: Floats, bench: Bench, out: Path) -> Path:
    """Return the file: `persona.toml`, or another if that one is no longer as Dazi wrote it."""
    learnt, comments = Learnt(out / LEARNT_FOLDER), [one.comment for one in persona.examples]
    learnt.save_ranker(ranker)
    learnt.save_vectors(comments, bench.models.encoder.encode(comments))

    own = read_text(out / AS_WRITTEN).split() if (out / AS_WRITTEN).exists() else []
    later = (out / f"persona-{number}.toml" for number in itertools.count(2))
    files = itertools.chain([out / "persona.toml"], later)
    file = next(file for file in files if not file.exists() or _digest(file.read_bytes()) in own)
    content = persona_text(persona, file).encode()
    write_atomically(out / AS_WRITTEN, "\n".join(dict.fromkeys([*own, _digest(content)])))
    write_atomically(file, content)
    return file


def _reply_bank(pairs: Iterable[Pair], streamer: Names, viewers: Anonymiser) -> Iterable[Example]:
    """A stored reply is said as it is, to anyone, on any day. The latest to each comment stays."""
    bank: Recent[str, Example] = Recent(_MOST_REPLIES)
    for pair in pairs:
        if not pair.is_sayable or not pair.is_lasting or pair.is_private:
            continue
        comment, reply = streamer.bare(pair.comment), without_the_call(pair.reply, pair.author)
        if len(reply) <= LONGEST_REPLY and not viewers.names_a_viewer(
            f"{comment} {reply}", pair.author
        ):
            bank[merge_key(Comment(0, "", comment))] = Example(comment=comment, reply=reply)
    return bank.values()


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
