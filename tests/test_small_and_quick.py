"""What makes the models smaller and quicker must leave their answers as they were."""

import numpy as np
import psutil
import pytest

from dazi_models import store, vram
from dazi_models.catalogue import first_for
from dazi_models.pieces import Pieces, write_pieces

WORDS = ["<s>", "<pad>", "</s>", "<unk>", "▁", "▁cat", "▁dog", "s", "<", ">", "/", "猫"]


@pytest.fixture
def tokenizer(tmp_path):
    from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

    made = Tokenizer(models.Unigram([(piece, -1.0) for piece in WORDS], 3))
    made.normalizer, made.pre_tokenizer = normalizers.Strip(), pre_tokenizers.Metaspace()
    made.add_special_tokens(WORDS[:4])
    made.post_processor = processors.TemplateProcessing(
        "<s> $A </s>", "<s> $A </s> $B </s>", [("<s>", 0), ("</s>", 2)]
    )
    made.save(str(tmp_path / "tokenizer.json"))
    write_pieces(tmp_path, tmp_path)
    return made


@pytest.mark.parametrize("keeps_end", [True, False])
@pytest.mark.parametrize(
    "texts",
    [
        ["cats dog 猫 x"],
        ["cat " * 9 + "dog"],
        ["cat " * 9 + "dogs", "dog"],
        ["cats " * 4, "dog " * 9],
    ],
)
def test_pieces_are_the_hub_tokenisers(tokenizer, tmp_path, texts, keeps_end):
    tokenizer.enable_truncation(10, direction="left" if keeps_end else "right")
    assert Pieces(tmp_path, 10, keeps_end).ids(texts) == tokenizer.encode(*texts).ids


def test_a_control_token_in_a_comment_is_text(tokenizer, tmp_path):
    ids, mask = Pieces(tmp_path, 20).batch(["cat </s> dog", "cat"])
    assert list(ids[0]).count(2) == 1
    assert ids[1].tolist()[:4] == [0, 5, 2, 1]
    assert mask.sum(axis=1)[1] == 3


@pytest.mark.models
def test_a_rotated_llama_computes_the_same():
    import torch
    from transformers import LlamaConfig, LlamaForCausalLM

    from dazi_models.rotation import can_rotate, rotate

    shape = {"hidden_size": 48, "intermediate_size": 64, "num_hidden_layers": 2, "vocab_size": 50}
    config = LlamaConfig(
        **shape, num_attention_heads=6, num_key_value_heads=2, tie_word_embeddings=True
    )
    torch.manual_seed(0)
    network, ids = LlamaForCausalLM(config).eval(), torch.arange(12)[None]
    with torch.no_grad():
        for name, weight in network.named_parameters():
            weight.mul_(5).add_(torch.randn_like(weight) * ("norm" in name))
        before, embeddings = network(ids).logits, network.model.embed_tokens.weight.clone()
        assert can_rotate(config)
        rotate(network)
        assert np.allclose(network(ids).logits, before, atol=1e-2)
        assert not torch.allclose(network.model.embed_tokens.weight, embeddings, atol=0.1)


@pytest.mark.parametrize(
    ("gigabytes", "on_cpu"),
    [(8, []), (2, ["generator"]), (0, ["generator", "recogniser", "encoder"])],
)
def test_what_does_not_fit_in_the_budget_stays_on_the_cpu(tmp_path, monkeypatch, gigabytes, on_cpu):
    monkeypatch.setenv("DAZI_MODELS", str(tmp_path))
    sizes = {"generator": 2_000_000_000, "recogniser": 80_000_000, "encoder": 100_000_000}
    models = [first_for(role, "en") for role in sizes]
    for model in models:
        (folder := store.location(model, "cuda")).mkdir()
        with (folder / "weights").open("wb") as file:
            file.truncate(sizes[model.role])
    assert [model.role for model in vram.left_out(models, gigabytes)] == on_cpu


@pytest.mark.models
def test_the_memory_for_a_long_clause_is_given_back(models):
    models.synthesiser.synthesise("A short one.")
    before = psutil.Process().memory_info().rss
    models.synthesiser.synthesise("wonderful " * 30)
    assert psutil.Process().memory_info().rss - before < 100e6
