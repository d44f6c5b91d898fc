"""Time the whole gate on one clause, with few and with many facts stored."""

import json
import statistics
import time
from pathlib import Path

from dazi.gate.consistency import Asked
from dazi.gate.gate import Gate
from dazi.gate.moderation import Moderator
from dazi.gate.speakable import clauses_of
from dazi.models import Models
from dazi.persona import Persona
from dazi.settings import ModelChoices, Safety
from dazi_models.training.consistency_data import written_personas

CASES = Path(__file__).parent / "cases"


def main():
    models = Models("en", ModelChoices(), lambda _: None)
    moderator = Moderator(models.moderation, models.encoder, Safety())
    for language in ("en", "zh"):
        with (CASES / f"consistency-tuning-{language}.jsonl").open(encoding="utf-8") as lines:
            rows = [row for row in map(json.loads, lines) if row["gold"] == "consistent"][:100]
        written = (one for persona in written_personas(language) for one in persona.statements)
        facts = list(dict.fromkeys(one.text for one in written if one.kind == "fact"))
        for count in (6, 200, 2000):
            stored = [facts[n % len(facts)] + " " * (n // len(facts)) for n in range(count)]
            persona = Persona.model_construct(name="Sam", language=language, facts=stored)
            gate = Gate(persona, models, moderator, "")
            times = {False: [], True: []}
            for row in rows:
                question = row["history"][-1]["text"] if row["history"] else ""
                asked = Asked(question, models.encoder.encode([question])[0]) if question else None
                clause = clauses_of([row["reply"]])[0]
                started = time.perf_counter()
                verdict = gate.check(clause, [], asked)
                times[bool(verdict.objection)].append(1000 * (time.perf_counter() - started))
            passed, blocked = (statistics.median(times[key] or [0]) for key in (False, True))
            print(f"{language}, {count} facts: {passed:.0f} ms to pass, {blocked:.0f} ms to block")


if __name__ == "__main__":
    main()
