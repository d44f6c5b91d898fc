"""Which models go on the GPU, so that the rest of its memory stays with the game."""

from collections.abc import Sequence

from dazi_models import store
from dazi_models.catalogue import Model, Role

# Those that gain most come first, each with its bytes in use for a byte on disk.
BY_GAIN: dict[Role, float] = {
    **{"generator": 1.4, "recogniser": 3.0, "voice": 4.0},
    **{"gate": 1.5, "encoder": 1.5},
}
_CUDA_ITSELF = 0.6e9


def left_out(models: Sequence[Model], gigabytes: float) -> list[Model]:
    """Those that do not fit in the budget. A smaller one may take the room of one that does not."""
    room, on_cpu = gigabytes * 1e9 - _CUDA_ITSELF, []
    for model in models:
        place = store.location(model, "cuda")
        files = [place] if place.is_file() else place.glob("*")
        need = BY_GAIN[model.role] * sum(file.stat().st_size for file in files)
        if need <= room:
            room -= need
        else:
            on_cpu.append(model)
    return on_cpu
