"""Make the NVIDIA libraries that pip installed visible to the runtimes."""

import ctypes
import sysconfig
from functools import cache
from pathlib import Path

import onnxruntime


@cache
def load_libraries() -> None:
    onnxruntime.preload_dlls()
    # That finds only ONNX Runtime's own CUDA version. CTranslate2 asks for cuBLAS 12 by name.
    cublas = Path(sysconfig.get_path("purelib"), "nvidia", "cublas")
    for name in ("libcublasLt.so.12", "libcublas.so.12", "cublasLt64_12.dll", "cublas64_12.dll"):
        for library in cublas.glob(f"*/{name}"):
            ctypes.CDLL(str(library))
