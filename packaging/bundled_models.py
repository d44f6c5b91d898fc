"""The models that the bundle holds. As a script, it prepares them: bundled_models.py VARIANT"""

import logging
import sys
from pathlib import Path

from dazi_models import ModelError, store
from dazi_models.catalogue import small_tier


def folders(variant: str) -> set[Path]:
    """The NVIDIA variant needs the CPU's too, for when the GPU fails or is full."""
    devices: list[store.Device] = ["cpu", "cuda"] if variant == "nvidia" else ["cpu"]
    return {store.prepare(model, device) for model in small_tier() for device in devices}


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    try:
        folders(sys.argv[1])
    except ModelError as error:
        sys.exit(str(error))
