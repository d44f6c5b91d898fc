"""Make an exported text model small and quick without changing its answers."""

from pathlib import Path

import onnx
from onnxruntime.quantization import quantize_dynamic
from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer


def quantise(source: Path, target: Path, for_cpu: bool) -> None:
    """Store the embeddings in 8 bits and, for a CPU, most matrices too."""
    model = onnx.load(source)
    # A feed-forward block's output layer sees a few huge activations. One 8-bit scale for the
    # whole tensor flattens the rest, and DeBERTa then calls everything neutral.
    fragile = [
        node.name
        for node in model.graph.node
        if "/output/dense/" in node.name and "/attention/" not in node.name
    ]
    quantize_dynamic(
        model,
        target,
        op_types_to_quantize=["Gather", "MatMul"] if for_cpu else ["Gather"],
        nodes_to_exclude=fragile,
        per_channel=True,
        reduce_range=True,  # Full-range weights overflow on processors without VNNI.
        extra_options={"MatMulConstBOnly": True},
    )


def quantise_in_blocks(file: Path) -> None:
    """Rewrite a generator with 8-bit matrices. A scale for each block keeps outliers safe."""
    quantiser = MatMulNBitsQuantizer(
        onnx.load(file), bits=8, block_size=64, is_symmetric=True, accuracy_level=4
    )
    quantiser.process()
    weights = file.with_name(f"{file.name}.data")
    weights.unlink()
    onnx.save(quantiser.model.model, file, save_as_external_data=True, location=weights.name)
