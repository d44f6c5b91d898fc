"""Downloading and placing models, against a stand-in hub on loopback."""

import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from dazi_models import ModelError, heads, store
from dazi_models.catalogue import resolve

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
