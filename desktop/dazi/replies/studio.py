"""What all the speakers of one stream share."""

from dataclasses import dataclass

from dazi.events import Emit
from dazi.gate.moderation import Moderator
from dazi.memory.memory import Memory
from dazi.memory.scribe import Scribe
from dazi.memory.store import Store
from dazi.models import Models
from dazi.replies.writer import Writer
from dazi.settings import Settings
from dazi.worker import Worker


@dataclass(frozen=True)
class Studio:
    models: Models
    settings: Settings
    moderator: Moderator
    scribe: Scribe
    writer: Writer
    worker: Worker
    emit: Emit


def open_studio(
    models: Models, settings: Settings, store: Store, worker: Worker, emit: Emit
) -> Studio:
    moderator = Moderator(models.moderation, models.encoder, settings.safety)
    scribe = Scribe(Memory(store, models, settings.memory.days), models.encoder, worker, emit)
    writer = Writer(models, settings.servers.generator, worker, emit)
    return Studio(models, settings, moderator, scribe, writer, worker, emit)
