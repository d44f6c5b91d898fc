"""Put comments through the real generator, and print one JSON line for each.

The replies are then read and labelled. `known-facts` is scored here, by its key words.
"""

import argparse
import asyncio
import json
import sys
from pathlib import Path

from dazi.chat.comment import Comment
from dazi.gate.speakable import clauses_of
from dazi.memory.store import Store
from dazi.models import Models
from dazi.persona import read_persona, unknown_host
from dazi.replies.composer import Composer
from dazi.replies.cue import cue_for
from dazi.replies.drafter import TEMPERATURES, is_enough
from dazi.replies.studio import open_studio
from dazi.settings import ModelChoices, Settings
from dazi.stopwatch import Stopwatch
from dazi.tasks.task import give_up
from dazi.worker import Priority, Worker
from dazi_models.prompt import Prompt
from dazi_models.text import join

CASES = Path(__file__).parent / "cases"


def unchecked(context, prompt, comment):
    """The first draft, cut to the length that Dazi would speak."""
    text = ""
    for piece in context.stream(
        prompt.messages("viewer", comment, [], all_facts=True), "", TEMPERATURES[0], []
    ):
        text += piece
        if (clauses := clauses_of([text])[:-1]) and is_enough(clauses):
            return join(clauses)
    return join(clauses_of([text]))


async def checked(composer, comment, ahead):
    cue = cue_for(Comment(0, "", comment))
    if ahead:
        clauses = await composer.whole(cue, Priority.REPLY)
    else:
        clauses = [clause async for clause in composer.compose(cue, Priority.REPLY, Stopwatch())]
    reply = join(clause.text for clause in clauses)
    if clauses:
        await composer.remember(clauses[-1], reply)
    return reply


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path, help="JSON Lines with `comment`, and maybe `persona`")
    parser.add_argument("way", choices=["unchecked", "live", "ahead"])
    parser.add_argument("--generator", default="", help="another model, such as the untuned one")
    options = parser.parse_args()
    with options.cases.open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    models, events, right = Models("en", ModelChoices(generator=options.generator), id), [], []

    for name in dict.fromkeys(row.get("persona") for row in rows):
        persona = read_persona(
            options.cases.parent / f"personas/{name}.toml" if name else Path("maple")
        )
        studio = open_studio(models, Settings(), Store(), Worker(), events.append)
        composer = Composer(persona, unknown_host("en"), studio)
        context = models.generator.open_context()
        prompt = Prompt(persona.name, persona.style, persona.statements(), "en")
        for row in (row for row in rows if row.get("persona") == name):
            if options.way == "unchecked":
                reply = unchecked(context, prompt, row["comment"])
            else:
                reply = await checked(composer, row["comment"], options.way == "ahead")
            await studio.scribe.catch_up(give_up)
            blocked = [(event.text, event.fact or event.reason) for event in events]
            events.clear()
            if "answer" in row:
                row["is_right"] = any(w in reply.lower() for w in row["answer"])
                right.append(row["is_right"])
            print(json.dumps({**row, "reply": reply, "blocked": blocked}), flush=True)
    if right:
        print(f"{sum(right)} of {len(right)} right", file=sys.stderr)


if __name__ == "__main__":
    asyncio.run(main())
