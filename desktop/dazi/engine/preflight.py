"""Check what a stream needs, before the audience is there."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

from dazi.audio_devices import Direction, find_device
from dazi.chat.sources import open_source
from dazi.engine.plan import Plan, is_sound_file
from dazi.errors import EXPECTED, DaziError, explain
from dazi.models import choices_for, choose
from dazi.persona import read_persona
from dazi.settings import ModelChoices
from dazi_models import catalogue, loading, store
from dazi_models.catalogue import Language, Model, Role


@dataclass(frozen=True)
class Check:
    part: str
    fault: str = ""


@dataclass(frozen=True)
class Need:
    model: Model
    is_ready: bool
    is_optional: bool
    """A stream runs without it, and it is never fetched unasked."""


def preflight(plan: Plan) -> list[Check]:
    probes: dict[str, Callable[[], object]] = {
        "persona": lambda: [read_persona(file) for file in (plan.persona, plan.host) if file],
        "chat": partial(_check_chats, plan),
        "microphone": partial(_check_devices, "input", plan.mic, plan.quiet_input),
        "speaker": partial(_check_devices, "output", plan.speaker, plan.second_speaker),
        "models": lambda: _refuse(missing_models(plan)),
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


def needs(plan: Plan) -> list[Need]:
    """The local models that this stream would use."""
    settings, persona = plan.settings, read_persona(plan.persona)
    is_heard = {plan.speaker.lower(), plan.second_speaker.lower()} != {"none"}
    is_used: dict[Role, bool] = {
        "recogniser": plan.mic.lower() != "none",
        "generator": not settings.servers.generator.url,
        "voice": (is_heard or settings.stage.overlay_audio) and not settings.servers.voice.url,
        "encoder": True,
        "gate": True,
    }
    choices = choices_for(settings.models, persona, None)
    return [_need(role, persona.language, choices) for role, used in is_used.items() if used]


def missing_models(plan: Plan) -> list[Model]:
    return _missing(needs(plan))


def require(roles: Iterable[Role], language: Language, choices: ModelChoices) -> None:
    """For work that must not start a long download unseen."""
    _refuse(_missing(_need(role, language, choices) for role in roles))


def _need(role: Role, language: Language, choices: ModelChoices) -> Need:
    chosen = choose(role, language, choices)
    model = chosen or catalogue.first_for(role, language)
    is_ready = store.is_prepared(model, loading.preferred_device()) or store.is_prepared(model)
    return Need(model, is_ready, is_optional=chosen is None)


def _missing(wanted: Iterable[Need]) -> list[Model]:
    return [need.model for need in wanted if not (need.is_ready or need.is_optional)]


def _refuse(missing: list[Model]) -> None:
    if missing:
        raise DaziError(f"Not downloaded yet: {', '.join(model.name for model in missing)}.")


def _check_chats(plan: Plan) -> None:
    for chat in plan.chats:
        open_source(chat, plan.settings.chat)
    if not plan.chats and plan.mic == "none" and plan.mode != "solo":
        raise DaziError("There is nothing to listen to. Give a chat, a microphone or both.")


def _check_devices(direction: Direction, *choices: str) -> None:
    for choice in choices:
        if choice.lower() != "none" and not is_sound_file(choice):
            find_device(choice, direction)
