"""The consistency classifier as a torch model: a hub NLI model and our adapter over it."""

from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, get_peft_model, set_peft_model_state_dict
from safetensors.torch import load_file
from transformers import AutoModelForSequenceClassification
from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

from dazi_models.consistency import MAX_TOKENS, OUTPUTS

_RANK = 16
_BUCKETS = 64
_NLI_LABELS = ("contradiction", "entailment", "neutral")


def with_new_adapter(source: Path, first_layer: int) -> Any:
    config = LoraConfig(
        r=_RANK,
        lora_alpha=2 * _RANK,
        target_modules=["query_proj", "key_proj", "value_proj", "dense"],
        layers_to_transform=list(range(first_layer, 12)),
        modules_to_save=["pooler", "classifier"],
    )
    return get_peft_model(_base(source), config)


def with_trained_adapter(source: Path, adapter: Path) -> Any:
    weights = {name: tensor.float() for name, tensor in load_file(adapter).items()}
    layers = [int(name.split(".layer.")[1].split(".")[0]) for name in weights if ".layer." in name]
    network = with_new_adapter(source, min(layers))
    set_peft_model_state_dict(network, weights)
    return network


def _base(source: Path) -> Any:
    network = AutoModelForSequenceClassification.from_pretrained(source, dtype=torch.float32)
    config, weights = network.config, network.state_dict()

    # Our inputs are short, so a quarter of the position table does, and attention is much cheaper.
    name = "deberta.encoder.rel_embeddings.weight"
    distances = torch.arange(1 - MAX_TOKENS, MAX_TOKENS)
    old = make_log_bucket_position(distances, config.position_buckets, 512).long()
    new = make_log_bucket_position(distances, _BUCKETS, MAX_TOKENS).long()
    rows = weights[name][old + config.position_buckets]
    buckets = [new == max(bucket, int(new.min())) for bucket in range(-_BUCKETS, _BUCKETS)]
    weights[name] = torch.stack([rows[members].mean(0) for members in buckets])

    # The three NLI outputs go into our order, and the new ones start at zero.
    order = [config.label2id[label] for label in _NLI_LABELS]
    for name in ("classifier.weight", "classifier.bias"):
        new = torch.zeros(len(OUTPUTS) - len(order), *weights[name].shape[1:])
        weights[name] = torch.cat([weights[name][order], new])

    config.update(
        {
            "position_buckets": _BUCKETS,
            "max_relative_positions": MAX_TOKENS,
            "id2label": dict(enumerate(OUTPUTS)),
            "label2id": {label: index for index, label in enumerate(OUTPUTS)},
            "hidden_dropout_prob": 0.0,
            "attention_probs_dropout_prob": 0.0,
        }
    )
    network = AutoModelForSequenceClassification.from_config(config)
    network.load_state_dict(weights)
    return network.eval()
