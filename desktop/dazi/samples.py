"""Sound as numbers."""

import math

from dazi_models.onnx_session import Floats


def loudness(samples: Floats) -> float:
    return math.sqrt(float(samples @ samples) / max(1, len(samples)))


def as_pcm(samples: Floats) -> bytes:
    return bytes((samples.clip(-1, 1) * 32767).astype("<i2").data)
