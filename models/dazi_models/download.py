"""Fetch a model's files from the hub, going on from where an earlier try stopped."""

import errno
import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from huggingface_hub import constants, hf_hub_download, model_info

from dazi_models import ModelError
from dazi_models.catalogue import Model

log = logging.getLogger(__name__)

constants.HF_HUB_DISABLE_XET = True  # That way of fetching starts a broken-off file over.
warnings.filterwarnings("error", "Not enough free disk space")  # It would go on and fill the disk.

_SMALL_FILES = ("*.json", "*.txt", "*.model", "*.jinja")
# A repository often holds its weights several times. The first form found is taken.
_WEIGHT_FORMS = ("model.bin", "*.safetensors", "pytorch_model*.bin", "*.onnx*")


def download(model: Model, folder: Path) -> Path:
    """Return the folder that holds the model's files."""
    repository, subfolder = _address(model)
    log.info("Downloading %s.", model.source)
    with _explained(model):
        commit, sizes = _listing(model)
        for file in sizes:
            hf_hub_download(repository, str(file), revision=commit, local_dir=folder)
    return folder / subfolder


def needed_files(model: Model) -> dict[PurePosixPath, int]:
    """Each with its size."""
    with _explained(model):
        return _listing(model)[1]


def download_size(model: Model) -> int:
    return 0 if model.is_local else sum(needed_files(model).values())


def _address(model: Model) -> tuple[str, PurePosixPath]:
    owner, name, *inner = model.source.split("/")
    return f"{owner}/{name}", PurePosixPath(*inner)


def _listing(model: Model) -> tuple[str | None, dict[PurePosixPath, int]]:
    """The commit, and the size of each file that is needed."""
    repository, subfolder = _address(model)
    info = model_info(repository, revision=model.revision, files_metadata=True)
    sizes = {PurePosixPath(file.rfilename): file.size or 0 for file in info.siblings or []}
    needed = _needed([path for path in sizes if path.parent == subfolder], model)
    return info.sha, {path: sizes[path] for path in needed}


@contextmanager
def _explained(model: Model) -> Iterator[None]:
    try:
        yield
    except UserWarning as warning:
        raise OSError(errno.ENOSPC, str(warning)) from warning
    except OSError as error:  # The hub client's and requests' errors are all OSErrors.
        if error.errno == errno.ENOSPC:
            raise
        status = getattr(getattr(error, "response", None), "status_code", None)
        cause = f"the hub answered {status}" if status else error.strerror or "no connection"
        raise ModelError(
            f"{model.source} could not be downloaded: {cause}. "
            "Check the name and the network, then try again; the download will resume."
        ) from error


def _needed(files: list[PurePosixPath], model: Model) -> list[PurePosixPath]:
    is_converted = any(file.name == "genai_config.json" for file in files)
    for form in ("*.onnx*",) if is_converted else _WEIGHT_FORMS:
        if any(file.match(form) for file in files):
            return [file for file in files if any(map(file.match, (*_SMALL_FILES, form)))]
    raise ModelError(f"{model.source} holds no {model.role} model that Dazi can read.")
