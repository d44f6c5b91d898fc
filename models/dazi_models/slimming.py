"""Cut the Chinese gate to about half. Its source model is made for a hundred languages."""

from pathlib import Path

import onnx
import regex
from onnx import numpy_helper
from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer
from sentencepiece.sentencepiece_model_pb2 import ModelProto

_LATIN_PIECES = 40_000
_OTHER_LETTER = regex.compile(r"(?V1)[\p{L}--[a-zA-Z\p{Han}\p{scx=Hiragana}\p{scx=Katakana}]]")
_LATIN_LETTER = regex.compile("[a-zA-Z]")


def slim(folder: Path, for_cpu: bool) -> None:
    file, pieces_file = folder / "model.onnx", folder / "pieces.model"
    model, vocabulary = onnx.load(file), ModelProto.FromString(pieces_file.read_bytes())
    kept = _kept(vocabulary)
    looked_up = {node.input[0] for node in model.graph.node if node.op_type == "Gather"}
    tables = (tensor for tensor in model.graph.initializer if tensor.name in looked_up)
    table = max(tables, key=lambda tensor: list(tensor.dims))
    table.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(table)[kept], table.name))
    pieces = [vocabulary.pieces[index] for index in kept]
    vocabulary.ClearField("pieces")
    vocabulary.pieces.extend(pieces)
    if for_cpu:  # The layers that one scale would ruin can bear a scale for each block.
        in_blocks = MatMulNBitsQuantizer(
            model, bits=8, block_size=64, is_symmetric=True, accuracy_level=4
        )
        in_blocks.process()
        model = in_blocks.model.model
    (folder / "weights.data").unlink()
    onnx.save(model, file, save_as_external_data=True, location="weights.data")
    pieces_file.write_bytes(vocabulary.SerializeToString())


def _kept(vocabulary: ModelProto) -> list[int]:
    """Every single character stays, so any text can still be spelt. Of the longer pieces, those in
    other scripts go, and the rarer Latin ones."""
    kept, latin = list[int](), list[int]()
    for index, piece in enumerate(vocabulary.pieces):
        if piece.type != piece.NORMAL or len(piece.piece.lstrip("▁")) < 2:
            kept.append(index)
        elif not _OTHER_LETTER.search(piece.piece):
            (latin if _LATIN_LETTER.search(piece.piece) else kept).append(index)
    latin.sort(key=lambda index: -vocabulary.pieces[index].score)
    return sorted(kept + latin[:_LATIN_PIECES])
