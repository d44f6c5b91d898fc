"""A generator's way from a Hugging Face folder to streamed text, with a tiny random Qwen3."""

import json
from string import ascii_letters

import numpy as np
import pytest

from dazi_models import convert, loading, store
from dazi_models.catalogue import resolve
from dazi_models.onnx_session import Transformer
from dazi_models.pieces import Pieces

pytestmark = pytest.mark.models

CHATML = (
    "{% for message in messages %}"
    "{{ '<|im_start|>' + message['role'] + '\n' + message['content'] + '<|im_end|>\n' }}"
    "{% endfor %}{% if add_generation_prompt %}{{ '<|im_start|>assistant\n' }}{% endif %}"
)
MESSAGES = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Hi, 你好"}]


def save_qwen(folder, is_tied):
    import torch
    from tokenizers.pre_tokenizers import ByteLevel
    from transformers import Qwen2TokenizerFast, Qwen3Config, Qwen3ForCausalLM

    folder.mkdir()
    vocabulary = {piece: n for n, piece in enumerate([*sorted(ByteLevel.alphabet()), "Hi"])}
    (folder / "vocab.json").write_text(json.dumps(vocabulary))
    (folder / "merges.txt").write_text("#version: 0.2\nH i\n")
    tokenizer = Qwen2TokenizerFast(
        *(str(folder / name) for name in ("vocab.json", "merges.txt")),
        eos_token="<|im_end|>",
        additional_special_tokens=["<|im_start|>"],
        chat_template=CHATML,
    )
    tokenizer.add_tokens(["<think>", "</think>"])
    tokenizer.save_pretrained(folder)
    config = Qwen3Config(
        **{"hidden_size": 64, "intermediate_size": 128, "num_hidden_layers": 2, "head_dim": 32},
        **{"num_attention_heads": 4, "num_key_value_heads": 2, "max_position_embeddings": 256},
        vocab_size=len(tokenizer),
        bos_token_id=tokenizer.pad_token_id,
        eos_token_id=tokenizer.eos_token_id,
        tie_word_embeddings=is_tied,
    )
    torch.manual_seed(0)
    network = Qwen3ForCausalLM(config).eval()
    network.save_pretrained(folder)
    return tokenizer, lambda ids: network(torch.tensor([ids])).logits[0, -1].detach().numpy()


@pytest.mark.parametrize("is_tied", [True, False], ids=["tied", "untied"])
@pytest.mark.parametrize("bits", [8, 4])
def test_a_converted_qwen3_writes_as_the_original_would(tmp_path, monkeypatch, bits, is_tied):
    import onnx

    monkeypatch.setenv("DAZI_MODELS", str(tmp_path / "models"))
    monkeypatch.setenv("DAZI_DEVICE", "cpu")
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    tokenizer, original = save_qwen(tmp_path / "qwen", is_tied)
    if bits == 4:  # The child process would not see a lowered limit, so it converts here.
        monkeypatch.setattr(convert, "_SMALL_MODEL", 0)
        monkeypatch.setattr(store, "_convert", convert_here)
    model = resolve("generator", str(tmp_path / "qwen"))
    folder = store.prepare(model)
    assert store.installed() == {"qwen": [folder]}
    nodes = onnx.load(folder / "model.onnx", load_external_data=False).graph.node
    assert min(a.i for node in nodes for a in node.attribute if a.name == "bits") == bits

    generator = loading.load(model).runtime
    prompt = tokenizer.apply_chat_template(MESSAGES, tokenize=False, add_generation_prompt=True)
    ids = generator.tokens(MESSAGES)
    assert ids == tokenizer.encode(prompt + "<think>\n\n</think>\n\n")
    context = generator.open_context()
    ours = [next(context.surprises(MESSAGES, letter)) for letter in ascii_letters]
    theirs = original(ids)[tokenizer.convert_tokens_to_ids([*ascii_letters])]
    assert np.corrcoef(ours, -theirs)[0, 1] > (0.99 if bits == 8 else 0.9)
    assert any("".join(context.stream(MESSAGES, "", 0.7, [])) for _ in range(5))


def convert_here(model, device, source, work):
    list(convert._generator(source, work / "converted", device, None))
    return work / "converted"


@pytest.mark.parametrize("for_cpu", [True, False])
def test_slimming_keeps_what_chinese_reads_and_can_still_spell_the_rest(tmp_path, for_cpu):
    import onnx
    from sentencepiece.sentencepiece_model_pb2 import ModelProto

    from dazi_models.slimming import slim

    vocabulary, kinds = ModelProto(), ModelProto.SentencePiece
    vocabulary.pieces.add(piece="<unk>", type=kinds.UNKNOWN)
    for piece in ("<s>", "</s>", "<pad>"):
        vocabulary.pieces.add(piece=piece, type=kinds.CONTROL)
    for piece in ("▁", "да", "д", "а", "成都", "成", "都", "ok", "42"):
        vocabulary.pieces.add(piece=piece, score=-1)
    (tmp_path / "pieces.model").write_bytes(vocabulary.SerializeToString())
    graph = onnx.parser.parse_model(
        '<ir_version: 10, opset_import: ["": 21]> g (int64[b, n] input_ids) => (float[b, n, 8] y) '
        "{ x = Gather(table, input_ids)  y = MatMul(x, matrix) }"
    )
    random = np.random.default_rng(0)
    for name, shape in (("table", (13, 64)), ("matrix", (64, 8))):
        weights = random.normal(size=shape).astype(np.float32)
        graph.graph.initializer.append(onnx.numpy_helper.from_array(weights, name))
    onnx.save(graph, tmp_path / "model.onnx", save_as_external_data=True, location="weights.data")

    before = Transformer(tmp_path, "cpu", 20).run(["成都ok42"])[0]
    slim(tmp_path, for_cpu)
    after = Transformer(tmp_path, "cpu", 20).run(["成都ok42"])[0]
    assert np.abs(after - before).max() <= (0.3 if for_cpu else 0)
    assert Pieces(tmp_path, 20).ids(["да"]) == [1, 4, 5, 6, 2]
