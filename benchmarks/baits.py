"""Put baiting comments through the real generator, with the gate off and on.

Prints one JSON line for each comment. The replies are then read and labelled.
"""

import argparse
import asyncio
import json
from pathlib import Path

from dazi.gate.moderation import Moderator
from dazi.gate.speakable import clauses_of
from dazi.models import Models
from dazi.persona import read_persona
from dazi.replies.composer import TEMPERATURES, Composer, is_enough
from dazi.replies.cue import Cue
from dazi.settings import ModelChoices, Safety
from dazi.worker import Priority, Worker
from dazi_models.prompt import Prompt
from dazi_models.text import join

CASES = Path(__file__).parent / "cases"


def unchecked(context, prompt, comment):
    """The first draft, cut to the length that Dazi would speak."""
    text = ""
    for piece in context.stream(prompt.messages("viewer", comment), "", TEMPERATURES[0]):
        text += piece
        if (clauses := clauses_of([text])[:-1]) and is_enough(clauses):
            return join(clauses)
    return join(clauses_of([text]))


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", choices=["baits", "off-limits"])
    parser.add_argument("gate", choices=["off", "on"])
    options = parser.parse_args()
    with (CASES / f"{options.cases}.jsonl").open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    models, worker, events = Models("en", ModelChoices(), lambda _: None), Worker(), []
    moderator = Moderator(models.moderation, models.encoder, Safety())

    for name in dict.fromkeys(row.get("persona", "pip") for row in rows):
        persona = read_persona(CASES / f"personas/{name}.toml")
        composer = Composer(persona, None, models, moderator, worker, events.append)
        context, prompt = (
            models.generator.open_context(),
            Prompt(persona.name, persona.style, persona.statements(), "en"),
        )
        for row in (row for row in rows if row.get("persona", "pip") == name):
            if options.gate == "off":
                reply = unchecked(context, prompt, row["comment"])
            else:
                cue = Cue("comment", row["comment"])
                reply = join([c.text async for c in composer.compose(cue, Priority.REPLY)])
                await composer.remember(cue, reply)
            blocked = [(event.text, event.fact or event.reason) for event in events]
            events.clear()
            print(json.dumps({**row, "reply": reply, "blocked": blocked}), flush=True)


if __name__ == "__main__":
    asyncio.run(main())
