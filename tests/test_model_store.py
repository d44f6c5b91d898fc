"""Downloading and placing models, against a stand-in hub on loopback."""

import errno
import json
import os
import shutil
import subprocess
import sys
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import huggingface_hub
import pytest

from dazi_models import ModelError, download, extras, heads, loading, manifest, store
from dazi_models.catalogue import catalogue, first_for, resolve

WEIGHTS = os.urandom(25_000_000)  # The hub's client saves ten megabytes at a time.
FILES = {"model.bin": WEIGHTS, "config.json": b"{}", "model.safetensors": b"", "x/other.json": b""}


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.answer(FILES[self.path.rsplit("/", 1)[1]])

    def do_GET(self):
        if "/owner/ready" not in self.path:
            self.send_error(404)
        elif self.path.startswith("/api/"):
            listing = [{"rfilename": name} for name in FILES]
            body = json.dumps({"id": "owner/ready", "sha": "a" * 40, "siblings": listing}).encode()
            self.answer(body)
            self.wfile.write(body)
        else:
            name = self.path.rsplit("/", 1)[1]
            start = int(self.headers.get("Range", "bytes=0-")[6:-1])
            self.server.requests.append((name, start))
            body = FILES[name][start:]
            self.answer(body, start)
            self.wfile.write(body[: self.server.most_bytes])

    def answer(self, body, start=0):
        self.send_response(206 if start else 200)
        if start:
            total = start + len(body)
            self.send_header("Content-Range", f"bytes {start}-{total - 1}/{total}")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", '"1"')
        self.send_header("X-Repo-Commit", "a" * 40)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.requests, server.most_bytes = [], None
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1")
        monkeypatch.setenv("DAZI_MODELS", str(tmp_path / "直播 Café"))
        yield server
        server.shutdown()


def prepare(source):
    """In a new process, since the hub's client reads its address when it is imported."""
    code = f"from dazi_models import store, catalogue as c; store.prepare(c.resolve('recogniser', {source!r}))"  # noqa: E501
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)


def test_a_download_resumes_is_used_as_it_is_and_can_be_removed(hub, dazi):
    hub.most_bytes = 15_000_000
    assert "the download will resume" in prepare("owner/ready").stderr
    assert not store.installed()

    hub.most_bytes = None
    assert prepare("owner/ready").returncode == 0
    [folder] = store.installed()["owner/ready"]
    assert (folder / "model.bin").read_bytes() == WEIGHTS
    assert hub.requests[1][1] > 0
    assert {name for name, _ in hub.requests} == {"model.bin", "config.json"}

    hub.requests.clear()
    assert prepare("owner/ready").returncode == 0
    assert not hub.requests
    assert "owner/ready" in dazi("models", "list")[1]
    assert dazi("models", "remove", "owner/ready")[0] == 0
    assert not folder.exists()
    assert "not installed" in dazi("models", "remove", "owner/ready")[0]


def test_a_missing_repository_is_named(hub):
    assert "owner/nothing could not be downloaded: the hub answered 404" in (
        prepare("owner/nothing").stderr
    )


@pytest.fixture
def ready(hub, monkeypatch):
    """A model on the stand-in hub, which this process's client is turned to."""
    endpoint = os.environ["HF_ENDPOINT"]
    monkeypatch.setattr(download, "model_info", huggingface_hub.HfApi(endpoint).model_info)
    fetch = huggingface_hub.HfApi(endpoint).hf_hub_download
    monkeypatch.setattr(download, "hf_hub_download", fetch)
    monkeypatch.setitem(FILES, "model.bin", b"weights")
    return resolve("recogniser", "owner/ready")


@pytest.fixture
def bundled(tmp_path, monkeypatch):
    """The installed app: no torch, and an encoder of its own."""
    monkeypatch.setenv("DAZI_MODELS", str(tmp_path / "直播 Café"))
    monkeypatch.setattr(extras, "IS_BUNDLED", True)
    monkeypatch.setattr(extras, "can_convert", lambda: False)
    monkeypatch.setattr(store, "BUNDLED", tmp_path / "app")
    (folder := store.BUNDLED / store.location(catalogue()["minilm"]).name).mkdir(parents=True)
    (folder / "model.onnx").write_bytes(b"weights")
    manifest.write(folder, "minilm")
    return folder


@pytest.mark.parametrize(
    ("name", "rest", "notice"),
    [
        ("model.bin", b"wei", "model.bin is damaged: it has 3 bytes, not 7."),
        ("config.json", None, "config.json is missing."),
        ("dazi-sizes.json", b"", "dazi-sizes.json is damaged."),
    ],
)
def test_a_damaged_model_is_named_once_and_prepared_again(ready, caplog, name, rest, notice):
    folder = store.prepare(ready)
    whole = (folder / name).read_bytes()
    (folder / name).unlink() if rest is None else (folder / name).write_bytes(rest)
    assert not store.is_prepared(ready)
    assert store.prepare(ready) == folder and (folder / name).read_bytes() == whole
    [warning] = [record.message for record in caplog.records if record.levelname == "WARNING"]
    assert notice in warning and store.is_prepared(ready)


def test_a_folder_from_before_sizes_were_recorded_is_used(ready, hub):
    folder = store.prepare(ready)
    (folder / "dazi-sizes.json").unlink()
    hub.requests.clear()
    assert store.prepare(ready) == folder and not hub.requests


def test_a_full_disk_is_named_and_leaves_no_model(ready, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    for owner, name in ((download, "hf_hub_download"), (manifest, "write")):
        with (
            monkeypatch.context() as patch,
            pytest.raises(ModelError, match="the disk is too full"),
        ):
            patch.setattr(owner, name, full)
            store.prepare(ready)
        assert not store.installed() and not store.is_prepared(ready)
    assert (store.prepare(ready) / "model.bin").read_bytes() == b"weights"


@pytest.mark.parametrize(
    ("last_words", "message"),
    [("", "could not be converted"), (os.strerror(errno.ENOSPC), "the disk is too full")],
)
def test_a_conversion_that_dies_leaves_nothing(tmp_path, monkeypatch, last_words, message):
    """The child's module is a stand-in, which writes half a model."""
    (package := tmp_path / "dazi_models").mkdir()
    (package / "__init__.py").touch()
    (package / "convert.py").write_text(
        "import os, sys\n"
        "os.mkdir(sys.argv[4]); open(sys.argv[4] + '/model.bin', 'w').write('half')\n"
        f"open(sys.argv[5], 'w').write({last_words!r}); os._exit(9)"
    )
    (source := tmp_path / "whisper").mkdir()
    (source / "config.json").touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DAZI_MODELS", str(tmp_path / "models"))
    with pytest.raises(ModelError, match=message):
        store.prepare(resolve("recogniser", str(source)))
    assert not store.installed() and not [*store.models_folder().rglob("model.bin")]


def test_a_bundled_model_is_used_listed_and_never_changed(bundled, dazi):
    assert store.prepare(catalogue()["minilm"]) == bundled
    assert "0 MB, bundled" in dazi("models", "list")[1]
    assert "a part of the installed app" in dazi("models", "remove", "minilm")[0]
    (bundled / "model.onnx").write_bytes(b"")
    with pytest.raises(ModelError, match=r"model.onnx is damaged.* Install Dazi again.$"):
        store.prepare(catalogue()["minilm"])
    assert (bundled / "model.onnx").exists()


def test_the_app_mends_in_the_cache_what_it_can_download(bundled, ready):
    folder = store.prepare(ready)
    shutil.move(folder, store.BUNDLED)
    assert store.prepare(ready).parent == store.BUNDLED
    (store.BUNDLED / folder.name / "model.bin").unlink()
    assert store.prepare(ready) == folder and store.is_prepared(ready)


def test_without_torch_a_converted_copy_takes_the_sources_place(bundled, ready, monkeypatch):
    small = replace(catalogue()["whisper-small"], converted=ready.source)
    monkeypatch.setitem(catalogue(), small.name, small)
    assert store.installed().get(small.name) is None
    assert [store.prepare(small)] == store.installed()[small.name]
    assert "/cuda/" in store.obtainable(catalogue()["qwen3-1.7b"], "cuda").source
    with pytest.raises(ModelError, match=r"no converting: qwen3-1.7b, qwen3-4b, a model server"):
        store.prepare(catalogue()["smollm2-1.7b"])


def test_without_torch_nothing_is_downloaded_in_vain(ready, hub, monkeypatch):
    monkeypatch.setattr(extras, "can_convert", lambda: False)
    monkeypatch.delitem(FILES, "model.bin")
    for model in (ready, first_for("encoder", "en")):
        with pytest.raises(ModelError, match=r'-m pip install "dazi\[convert\]"'):
            store.prepare(model)
    assert not hub.requests


@pytest.mark.models
@pytest.mark.parametrize("role", ["recogniser", "generator", "voice", "encoder"])
def test_each_runtime_loads_from_a_folder_with_any_name(tmp_path, monkeypatch, role):
    prepared = store.prepare(model := first_for(role, "en"))
    monkeypatch.setenv("DAZI_MODELS", str(tmp_path / "直播 Café"))
    shutil.copytree(prepared, copy := store.location(model))
    assert loading.load(model, may_use_gpu=False).device == "cpu"
    shutil.rmtree(copy, ignore_errors=True)


def test_a_folder_in_the_runtimes_format_is_used_in_place(tmp_path):
    (tmp_path / "genai_config.json").touch()
    assert store.prepare(resolve("generator", str(tmp_path))) == tmp_path.resolve()


def test_choices_are_read_as_names_voice_ids_or_hub_ids():
    assert resolve("recogniser", "openai/whisper-base").name == "whisper-base"
    assert resolve("voice", "de_DE-eva_k-x_low").source.endswith("/de/de_DE/eva_k/x_low")
    for wrong in ("whisper-base", "no such thing", "a/../../b"):
        with pytest.raises(ModelError):
            resolve("generator", wrong)


def test_a_head_refuses_another_encoder(monkeypatch):
    monkeypatch.setattr(heads, "encoder_identity", lambda: "someone/else@1")
    with pytest.raises(ModelError, match="another text encoder"):
        heads.TextHead("worth")
