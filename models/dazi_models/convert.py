"""Convert a downloaded model into its runtime's format. `store` runs this as a child process."""

import logging
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from tqdm import tqdm

Steps = Iterator[str]
_STEPS = 3
_SMALL_MODEL = 1_600_000_000  # bytes of weights
_ONE_LANGUAGE = 200_000  # pieces at most


def _recogniser(source: Path, target: Path, device: str, adapter: Path | None) -> Steps:
    from ctranslate2.converters import TransformersConverter

    yield "converting"
    TransformersConverter(str(source)).convert(str(target), quantization="int8")
    yield "saving the tokeniser"
    from transformers import AutoTokenizer

    AutoTokenizer.from_pretrained(source).backend_tokenizer.save(str(target / "tokenizer.json"))
    shutil.copy(source / "preprocessor_config.json", target)


def _generator(source: Path, target: Path, device: str, adapter: Path | None) -> Steps:
    from onnxruntime_genai.models.builder import create_model
    from transformers import AutoConfig, AutoModelForCausalLM

    from dazi_models.generator_network import with_adapter
    from dazi_models.quantise import quantise_generator
    from dazi_models.rotation import can_rotate, rotate

    # Four bits garble the replies of a model this small.
    is_small = sum(file.stat().st_size for file in source.glob("*.safetensors")) < _SMALL_MODEL
    precision = ("fp32" if device == "cpu" else "fp16") if is_small else "int4"
    is_rotated = precision == "fp32" and can_rotate(AutoConfig.from_pretrained(source))
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        if adapter or is_rotated:
            network = (
                with_adapter(source, adapter).merge_and_unload()
                if adapter
                else AutoModelForCausalLM.from_pretrained(source, dtype="float32")
            )
            if is_rotated:
                rotate(network)
            changed = Path(scratch) / "changed"
            shutil.copytree(source, changed, ignore=shutil.ignore_patterns("*.safetensors*", ".*"))
            network.save_pretrained(source := changed)
            del network
        yield "building"
        create_model(
            *(None, str(source), str(target), precision, device, scratch),
            hf_token="false",
            hf_remote=False,  # The builder would otherwise run a repository's own code.
            prune_lm_head=True,  # Only the last position's logits are ever read.
            **({"shared_embeddings": False} if is_small else {"int4_algo_config": "rtn_last"}),
        )
        yield "quantising"
        if precision == "fp32":
            quantise_generator(target / "model.onnx", is_rotated)


def _encoder(source: Path, target: Path, device: str, adapter: Path | None) -> Steps:
    from transformers import AutoModel

    yield from _export(AutoModel.from_pretrained(source), source, target, device)


def _gate(source: Path, target: Path, device: str, adapter: Path | None) -> Steps:
    from dazi_models.gate_network import with_trained_adapter
    from dazi_models.slimming import slim

    assert adapter is not None
    network = with_trained_adapter(source, adapter).merge_and_unload()
    yield from _export(network, source, target, device)
    if network.config.vocab_size > _ONE_LANGUAGE:
        slim(target, for_cpu=device == "cpu")


def _export(network: object, source: Path, target: Path, device: str) -> Steps:
    from optimum.exporters.onnx import onnx_export_from_model

    from dazi_models.pieces import write_pieces
    from dazi_models.quantise import quantise

    yield "exporting"
    target.mkdir()
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        onnx_export_from_model(network, scratch, do_validation=False)
        yield "quantising"
        quantise(Path(scratch) / "model.onnx", target / "model.onnx", for_cpu=device == "cpu")
    write_pieces(source, target)


_CONVERTERS: dict[str, Callable[[Path, Path, str, Path | None], Steps]] = {
    "recogniser": _recogniser,
    "generator": _generator,
    "encoder": _encoder,
    "gate": _gate,
}


def main(role: str, device: str, source: str, target: str, report: str, adapter: str = "") -> None:
    """Draw one progress bar on standard error, and send the libraries' chatter to the report."""
    terminal = os.fdopen(os.dup(2), "w")
    with Path(report).open("w", encoding="utf-8") as chatter:
        os.dup2(chatter.fileno(), 1)
        os.dup2(chatter.fileno(), 2)
    logging.basicConfig()
    convert = _CONVERTERS[role]
    layout = "{desc:<22}|{bar}| {elapsed}"
    with tqdm(desc="loading", total=_STEPS, file=terminal, bar_format=layout) as bar:
        for step in convert(Path(source), Path(target), device, Path(adapter) if adapter else None):
            bar.update()
            bar.set_description_str(step)
        bar.update()
        bar.set_description_str("converted")


if __name__ == "__main__":
    main(*sys.argv[1:])
