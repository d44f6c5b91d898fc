"""Frozen into the bundle, where `dazi -m self_test` loads what Dazi only loads when it is needed.

A library that lacks its data or its native part fails here, and not on air."""

import importlib
import importlib.util
import multiprocessing
import pkgutil
import sys
from collections.abc import Callable
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

import dazi
import dazi_models

_FOR_CONVERSION = {"onnx", "optimum", "peft", "safetensors", "torch", "transformers"}
_LOADED_LATE = (
    *("av", "cn2an", "defusedxml.ElementTree", "jellyfish", "jiwer", "lxml.html", "openai"),
    *("price_parser", "psutil", "pysubs2", "pywebrtc_audio", "soundfile", "soxr", "text_to_num"),
    *("rouge_score.rouge_scorer", "sacrebleu", "huggingface_hub.hf_api"),
)


def own_modules() -> None:
    for package in (dazi, dazi_models):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            try:
                if not module.name.endswith("__main__"):
                    importlib.import_module(module.name)
            except ModuleNotFoundError as error:
                if error.name not in _FOR_CONVERSION:
                    raise
    assert importlib.util.find_spec("torch") is None


def libraries() -> None:
    for name in _LOADED_LATE:
        importlib.import_module(name)


def language_data() -> None:
    import emoji
    import rjieba
    import snowballstemmer
    from anyascii import anyascii
    from confusable_homoglyphs.confusables import is_confusable
    from opencc import OpenCC
    from pypinyin import lazy_pinyin

    from dazi_models.synthesiser import phonemiser

    assert OpenCC("t2s").convert("漢語") == "汉语" and OpenCC("s2t").convert("汉语") == "漢語"
    assert rjieba.cut("直播开始") == ["直播", "开始"]
    assert lazy_pinyin("搭子") == ["da", "zi"]
    assert anyascii("Café 搭") == "Cafe Da"
    assert emoji.demojize("🐼") == ":panda:" and "熊猫" in emoji.demojize("🐼", language="zh")
    assert is_confusable("\N{CYRILLIC SMALL LETTER A}")
    assert snowballstemmer.stemmer("english").stemWord("streaming") == "stream"
    assert phonemiser("en-us").phonemize("hello")[0] and phonemiser("cmn").phonemize("你好")[0]
    assert datetime(2027, 1, 1, tzinfo=ZoneInfo("America/Los_Angeles")).tzname() == "PST"


def secrets_and_keys() -> None:
    from keyring.backend import KeyringBackend, get_all_keyring

    get_all_keyring()
    wanted = {"win32": "Windows", "darwin": "macOS"}.get(sys.platform, "SecretService")
    assert f"keyring.backends.{wanted}" in {kind.__module__ for kind in KeyringBackend._classes}
    importlib.import_module("secretstorage" if sys.platform == "linux" else "keyring")
    try:
        importlib.import_module("pynput.keyboard")
    except ImportError as error:
        assert "failed to acquire X connection" in str(error), error


def web_clients() -> None:
    import certifi
    import httpx2
    import openai

    httpx2.Client().close()  # It loads the certificates.
    client = openai.AsyncOpenAI(api_key="unused")
    assert client.chat.completions and client.audio.speech and client.models
    assert "BEGIN CERTIFICATE" in certifi.contents()


def window_parts() -> None:
    from PySide6.QtCore import QCoreApplication
    from PySide6.QtGui import QImageReader
    from PySide6.QtWidgets import QApplication

    from dazi.ui.language import speak, tr

    application = QApplication(["Dazi"])
    formats = {name.toStdString() for name in QImageReader.supportedImageFormats()}
    assert formats >= {"gif", "jpeg", "png", "svg", "webp"}
    speak("zh")
    assert tr("Download") == "下载"
    assert QCoreApplication.translate("QPlatformTheme", "Cancel") == "取消"
    application.shutdown()


def spawned_child() -> None:
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply_async(abs, [-1]).get(60) == 1


CHECKS: tuple[Callable[[], Any], ...] = (
    *(own_modules, libraries, language_data, secrets_and_keys, web_clients),
    *(window_parts, spawned_child),
)

if __name__ == "__main__":
    for check in CHECKS:
        check()
