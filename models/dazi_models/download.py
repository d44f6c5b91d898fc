"""Fetch a model's files from the hub, going on from where an earlier try stopped."""

import logging
from pathlib import Path, PurePosixPath

from huggingface_hub import hf_hub_download, model_info

from dazi_models import ModelError
from dazi_models.catalogue import Model

log = logging.getLogger(__name__)

_SMALL_FILES = ("*.json", "*.txt", "*.model", "*.jinja")
# A repository often holds its weights several times. The first form found is taken.
_WEIGHT_FORMS = ("model.bin", "*.safetensors", "pytorch_model*.bin", "*.onnx*")


def download(model: Model, folder: Path) -> Path:
    """Return the folder that holds the model's files."""
    owner, name, *inner = model.source.split("/")
    repository, subfolder = f"{owner}/{name}", PurePosixPath(*inner)
    log.info("Downloading %s.", model.source)
    try:
        info = model_info(repository, revision=model.revision)
        listed = (PurePosixPath(file.rfilename) for file in info.siblings or [])
        for file in _needed([path for path in listed if path.parent == subfolder], model):
            hf_hub_download(repository, str(file), revision=info.sha, local_dir=folder)
    except OSError as error:  # The hub client's and requests' errors are all OSErrors.
        status = getattr(getattr(error, "response", None), "status_code", None)
        cause = f"the hub answered {status}" if status else error.strerror or "no connection"
        raise ModelError(
            f"{model.source} could not be downloaded: {cause}. "
            "Check the name and the network, then try again; the download will resume."
        ) from error
    return folder / subfolder


def _needed(files: list[PurePosixPath], model: Model) -> list[PurePosixPath]:
    is_converted = any(file.name == "genai_config.json" for file in files)
    for form in ("*.onnx*",) if is_converted else _WEIGHT_FORMS:
        if any(file.match(form) for file in files):
            return [file for file in files if any(map(file.match, (*_SMALL_FILES, form)))]
    raise ModelError(f"{model.source} holds no {model.role} model that Dazi can read.")
