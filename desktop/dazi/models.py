"""Choose and load the models for one stream. Each is loaded when first asked for."""

import asyncio
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Literal

from dazi.errors import EXPECTED, explain
from dazi.events import Emit, Problem, Status
from dazi.persona import Persona
from dazi.settings import ModelChoices
from dazi_models import catalogue, loading, store, vram
from dazi_models.catalogue import Language, Model, Role
from dazi_models.consistency import ConsistencyModel
from dazi_models.encoder import Encoder
from dazi_models.heads import BearingHead, TextHead
from dazi_models.hosting import Host
from dazi_models.learnt import Learnt
from dazi_models.pairs import AddresseeModel, AnsweringModel, ResponseModel
from dazi_models.threads import ThreadModel

if TYPE_CHECKING:
    from dazi_models.generator import Generator
    from dazi_models.recogniser import Recogniser
    from dazi_models.synthesiser import Synthesiser
    from dazi_models.voice_detector import VoiceDetector

_WITHOUT = {
    "generator": "replies come from the persona's examples and facts alone",
    "voice": "replies go out as captions",
}


def choose(role: Role, language: Language, choices: ModelChoices) -> Model | None:
    """The user's choice, else the default. A larger model is never fetched unasked."""
    if choice := getattr(choices, role, ""):
        model = catalogue.resolve(role, choice)
        if language in model.languages:
            return model
    model = catalogue.first_for(role, language)
    return model if model.tier == "small" or model.name in store.installed() else None


def fits_on_gpu(model: Model, language: Language, choices: ModelChoices) -> bool:
    chosen = filter(None, (choose(role, language, choices) for role in vram.BY_GAIN))
    return model not in vram.left_out([*chosen], choices.gpu_gigabytes)


def choices_for(choices: ModelChoices, persona: Persona, host: Persona | None) -> ModelChoices:
    """A persona brings its own voice, and its tuned generator serves both speakers."""
    tuned = (Learnt(one.learnt).generator() for one in (persona, host) if one)
    generator = next(filter(None, tuned), choices.generator)
    return choices.model_copy(
        update={"voice": persona.voice or choices.voice, "generator": generator}
    )


class Models:
    def __init__(
        self, language: Language, choices: ModelChoices, emit: Emit, host: Host | None = None
    ) -> None:
        """With a host, the large models run in its process, and recover from their faults."""
        self._host = host
        self.language = language
        self._choices = choices
        self._emit = emit
        self._consistency: dict[Language, ConsistencyModel] = {}
        self._loading: dict[str, asyncio.Task[Any]] = {}

    @cached_property
    def encoder(self) -> Encoder:
        encoder: Encoder = self._load("encoder", self.language)
        return encoder

    @cached_property
    def recogniser(self) -> "Recogniser":
        recogniser: Recogniser = self._load("recogniser", self.language)
        return recogniser

    @cached_property
    def generator(self) -> "Generator | None":
        generator: Generator | None = self._load("generator", self.language)
        return generator

    @cached_property
    def synthesiser(self) -> "Synthesiser | None":
        synthesiser: Synthesiser | None = self._load("voice", self.language)
        return synthesiser

    @cached_property
    def voice_detector(self) -> "VoiceDetector":
        from dazi_models.voice_detector import VoiceDetector

        return VoiceDetector()

    @cached_property
    def moderation(self) -> TextHead:
        return TextHead("moderation")

    @cached_property
    def worth(self) -> TextHead:
        return TextHead("worth")

    @cached_property
    def listener(self) -> TextHead:
        return TextHead("listener")

    @cached_property
    def ending(self) -> TextHead:
        return TextHead("ending")

    @cached_property
    def kinds(self) -> TextHead:
        return TextHead("kinds")

    @cached_property
    def facts(self) -> TextHead:
        return TextHead("facts")

    @cached_property
    def lasting(self) -> TextHead:
        return TextHead("lasting")

    @cached_property
    def emotion(self) -> TextHead:
        return TextHead("emotion")

    @cached_property
    def bearing(self) -> BearingHead:
        return BearingHead()

    @cached_property
    def addressee(self) -> AddresseeModel:
        return AddresseeModel()

    @cached_property
    def answering(self) -> AnsweringModel:
        return AnsweringModel()

    @cached_property
    def response(self) -> ResponseModel:
        return ResponseModel()

    @cached_property
    def threads(self) -> ThreadModel:
        return ThreadModel()

    async def late(self, name: Literal["generator", "synthesiser"]) -> Any:
        """Load a model while the stream runs, without holding up the others."""
        if name not in self._loading:
            self._loading[name] = asyncio.create_task(asyncio.to_thread(getattr, self, name))
        return await asyncio.shield(self._loading[name])

    def consistency(self, language: Language) -> ConsistencyModel:
        if language not in self._consistency:
            self._consistency[language] = self._load("gate", language)
        return self._consistency[language]

    def _load(self, role: Role, language: Language) -> Any:
        model = choose(role, language, self._choices)
        if model is None:
            name = catalogue.first_for(role, language).name
            self._emit(
                Problem(
                    f"No {role} for this persona's language is installed, so {_WITHOUT[role]}. "
                    f"Install one with: dazi models add {name}"
                )
            )
            return None
        self._emit(Status(role, f"loading {model.name}"))
        may_use_gpu = fits_on_gpu(model, language, self._choices)
        if not self._host:
            self._report(model, loaded := loading.load(model, may_use_gpu))
            return loaded.runtime
        try:
            return self._host.load(model, may_use_gpu, partial(self._report, model))
        except EXPECTED as error:
            if role not in _WITHOUT:
                raise
            self._emit(Status(role, "failed"))
            self._emit(Problem(f"The {role} does not work, so {_WITHOUT[role]}. {explain(error)}"))
            return None

    def _report(self, model: Model, loaded: loading.Loaded) -> None:
        place = "GPU" if loaded.device == "cuda" else "CPU"
        self._emit(Status(model.role, f"{model.name} on {place}"))
        if loaded.fallback:
            self._emit(Problem(f"{model.name} runs on the CPU. The GPU failed: {loaded.fallback}"))
