"""Turn a Llama model's hidden space, so that it computes the same with no outlying values.

A few huge channels are what keeps a language model from plain 8-bit arithmetic, which reads a
prompt much faster than the block-wise kind. The method is QuaRot's (Ashkboos et al., 2024).
"""

from typing import Any

import torch


def rotate(network: Any) -> None:
    config, body = network.config, network.model
    seed = torch.Generator().manual_seed(0)
    hidden, head = (_rotation(size, seed) for size in (config.hidden_size, config.head_dim))
    values = torch.block_diag(*[head] * config.num_key_value_heads)
    heads = torch.block_diag(*[head] * config.num_attention_heads)

    def read_after(norm: Any, *readers: Any) -> None:
        """Without its scales, a norm commutes with the rotation."""
        for reader in readers:
            reader.weight = torch.nn.Parameter(reader.weight * norm.weight @ hidden)
        norm.weight.fill_(1)

    with torch.no_grad():
        config.tie_word_embeddings = False
        read_after(body.norm, network.lm_head)
        body.embed_tokens.weight.copy_(body.embed_tokens.weight @ hidden)
        for layer in body.layers:
            attention, mlp = layer.self_attn, layer.mlp
            read_after(layer.input_layernorm, attention.q_proj, attention.k_proj, attention.v_proj)
            read_after(layer.post_attention_layernorm, mlp.gate_proj, mlp.up_proj)
            attention.v_proj.weight.copy_(values.T @ attention.v_proj.weight)
            attention.o_proj.weight.copy_(hidden.T @ attention.o_proj.weight @ heads)
            mlp.down_proj.weight.copy_(hidden.T @ mlp.down_proj.weight)


def can_rotate(config: Any) -> bool:
    return config.model_type == "llama" and not (config.attention_bias or config.mlp_bias)


def _rotation(size: int, seed: Any) -> Any:
    return torch.linalg.qr(torch.randn(size, size, generator=seed))[0]
