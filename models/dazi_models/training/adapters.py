"""What the commands that train an adapter share."""

from pathlib import Path
from typing import Any

from peft import get_peft_model_state_dict
from safetensors.torch import save_file

from dazi_models.catalogue import Model
from dazi_models.download import download
from dazi_models.store import models_folder


def source_of(model: Model) -> Path:
    """The hub model as it is published, before any conversion."""
    return download(model, models_folder() / ".training" / model.name)


def save_adapter(network: Any, file: Path) -> None:
    weights = get_peft_model_state_dict(network, save_embedding_layers=False)
    save_file({name: tensor.half() for name, tensor in weights.items()}, file)
