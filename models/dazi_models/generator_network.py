"""A generator as a torch model, with the adapter that gives it a streamer's manner."""

from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, get_peft_model, set_peft_model_state_dict
from safetensors.torch import load_file
from transformers import AutoModelForCausalLM

_RANK = 8
_TRAINED_LAYERS = 20  # the top ones, so that training need not go back through all


def with_adapter(source: Path, adapter: Path | None = None) -> Any:
    """Without a file, the adapter is a new one."""
    network = AutoModelForCausalLM.from_pretrained(source, dtype=torch.float32)
    layers = network.config.num_hidden_layers
    config = LoraConfig(
        r=_RANK,
        lora_alpha=2 * _RANK,
        target_modules=[f"{name}_proj" for name in ("q", "k", "v", "o", "gate", "up", "down")],
        layers_to_transform=list(range(max(0, layers - _TRAINED_LAYERS), layers)),
    )
    network = get_peft_model(network, config)
    if adapter:
        load_adapter(network, adapter)
    return network


def load_adapter(network: Any, file: Path) -> None:
    set_peft_model_state_dict(network, {k: v.float() for k, v in load_file(file).items()})
