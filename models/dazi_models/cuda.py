"""Make the NVIDIA libraries that pip installed visible to the runtimes."""

import ctypes
import importlib.util
from functools import cache
from pathlib import Path

import onnxruntime

# ONNX Runtime is built for CUDA 13. CTranslate2 and the generator ask for these of CUDA 12 by name.
_CUDA_12 = {
    "cuda_runtime": ("libcudart.so.12", "cudart64_12.dll"),
    "cublas": ("libcublasLt.so.12", "libcublas.so.12", "cublasLt64_12.dll", "cublas64_12.dll"),
    "cufft": ("libcufft.so.11", "cufft64_11.dll"),
}


@cache
def load_libraries() -> None:
    onnxruntime.preload_dlls()
    nvidia = importlib.util.find_spec("nvidia")
    for folder in map(Path, (nvidia and nvidia.submodule_search_locations) or ()):
        for package, names in _CUDA_12.items():
            for library in (file for name in names for file in folder.glob(f"{package}/*/{name}")):
                ctypes.CDLL(str(library))
