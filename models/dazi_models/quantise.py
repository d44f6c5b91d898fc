"""Make an exported text model small and quick without changing its answers."""

from pathlib import Path

import onnx
import onnxruntime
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
    _to_8_bits(model, target, ["Gather", "MatMul"] if for_cpu else ["Gather"], fragile)
    _simplify(target)


def quantise_generator(file: Path, is_rotated: bool) -> None:
    """Rewrite it with 8-bit matrices. A scale for each block is slow, but keeps outliers safe.
    After `rotate`, only a feed-forward block's output layer still sees any."""
    model = onnx.load(file)
    _weights_of(file).unlink()
    plain = [node.name for node in model.graph.node if is_rotated and "down_proj" not in node.name]
    in_blocks = MatMulNBitsQuantizer(
        model, bits=8, block_size=64, is_symmetric=True, accuracy_level=4, nodes_to_exclude=plain
    )
    in_blocks.process()
    _to_8_bits(in_blocks.model.model, file, ["MatMul", *["Gather"] * is_rotated], [])


def _to_8_bits(model: onnx.ModelProto, target: Path, kinds: list[str], spared: list[str]) -> None:
    quantize_dynamic(
        model,
        target,
        op_types_to_quantize=kinds,
        nodes_to_exclude=spared,
        per_channel=True,
        reduce_range=True,  # Full-range weights overflow on processors without VNNI.
        use_external_data_format=True,  # Such a file is mapped, so unused rows cost no memory.
        extra_options={"MatMulConstBOnly": True, "DefaultTensorType": onnx.TensorProto.FLOAT},
    )


def _simplify(file: Path) -> None:
    """Fold constants once, and not at each start. This level is the same for every device."""
    options, simpler = onnxruntime.SessionOptions(), file.with_name("simpler.onnx")
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath = str(simpler)
    options.add_session_config_entry(
        "session.optimized_model_external_initializers_file_name", "weights.data"
    )
    onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])
    simpler.replace(file)
    _weights_of(file).unlink()


def _weights_of(file: Path) -> Path:
    return file.with_name(f"{file.name}.data")
