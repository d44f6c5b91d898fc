"""Check what a stream needs, before the audience is there."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from dazi.audio_devices import Direction, find_device
from dazi.chat.sources import open_source
from dazi.engine.plan import Plan, is_sound_file
from dazi.errors import EXPECTED, DaziError, explain
from dazi.models import choices_for, choose
from dazi.persona import read_persona
from dazi_models import loading, store
from dazi_models.catalogue import Model, Role

_ROLES: tuple[Role, ...] = ("recogniser", "generator", "voice", "encoder", "gate")


@dataclass(frozen=True)
class Check:
    part: str
    fault: str = ""


def preflight(plan: Plan) -> list[Check]:
    probes: dict[str, Callable[[], object]] = {
        "persona": lambda: [read_persona(file) for file in (plan.persona, plan.host) if file],
        "chat": partial(_check_chats, plan),
        "microphone": partial(_check_devices, "input", plan.mic, plan.quiet_input),
        "speaker": partial(_check_devices, "output", plan.speaker, plan.second_speaker),
        "models": partial(_check_models, plan),
    }
    checks = []
    for part, probe in probes.items():
        try:
            probe()
        except EXPECTED as error:
            checks.append(Check(part, explain(error)))
        else:
            checks.append(Check(part))
    return checks


def missing_models(plan: Plan) -> list[Model]:
    persona = read_persona(plan.persona)
    choices, device = choices_for(plan.settings.models, persona, None), loading.preferred_device()
    chosen = filter(None, (choose(role, persona.language, choices) for role in _ROLES))
    return [
        model
        for model in chosen
        if not (store.location(model, device).exists() or store.location(model).exists())
    ]


def _check_chats(plan: Plan) -> None:
    for chat in plan.chats:
        open_source(chat, plan.settings.chat)
    if not plan.chats and plan.mic == "none" and plan.mode != "solo":
        raise DaziError("There is nothing to listen to. Give a chat, a microphone or both.")


def _check_devices(direction: Direction, *choices: str) -> None:
    for choice in choices:
        if choice.lower() != "none" and not is_sound_file(choice):
            find_device(choice, direction)


def _check_models(plan: Plan) -> None:
    if missing := missing_models(plan):
        raise DaziError(f"Not downloaded yet: {', '.join(model.name for model in missing)}.")
