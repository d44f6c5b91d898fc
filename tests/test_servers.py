"""Model servers over real sockets: llama.cpp, and a scripted server for what goes wrong."""

import asyncio
import io
import json
import socket
import subprocess
import threading
import time
from contextlib import aclosing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import gguf
import httpx2
import numpy as np
import pytest
import soundfile
from fakes import Models, Show, comment
from virtual_time import SlowExecutor

from dazi import servers
from dazi.errors import ServerLost
from dazi.replies import writer
from dazi.settings import Server, Settings, read_settings
from dazi.worker import Priority, Worker

ACCOUNT = "acct-4711"
ERROR = {"error": {"message": f"No credit is left on {ACCOUNT}."}}
LOCAL = "Made at home."


def delta(finish=None, **fields):
    return {"choices": [{"index": 0, "delta": fields, "finish_reason": finish}]}


def pieces(*texts):
    return [delta(content=text) for text in texts]


def whole(status, body, kind="application/json"):
    data = body if isinstance(body, bytes) else json.dumps(body).encode()

    def answer(request):
        request.begin(status, {"Content-Type": kind, "Content-Length": len(data)})
        request.wfile.write(data)

    return answer


def stream(*events, dies=False):
    """An event is JSON, a raw line, or a pause in seconds."""

    def answer(request):
        request.begin(200, {"Content-Type": "text/event-stream", "Transfer-Encoding": "chunked"})
        for event in events:
            if isinstance(event, float):
                time.sleep(event)
                continue
            line = event if isinstance(event, str) else f"data: {json.dumps(event)}"
            request.wfile.write(b"%x\r\n%s\n\n\r\n" % (len(line.encode()) + 2, line.encode()))
        request.wfile.write(b"" if dies else b"0\r\n\r\n")

    return answer


def says(*texts):
    return stream(*pieces(*texts), delta("stop"), "data: [DONE]")


def wav(seconds):
    file = io.BytesIO()
    soundfile.write(file, np.full((int(24_000 * seconds), 2), 0.25), 24_000, format="WAV")
    return whole(200, file.getvalue(), "audio/wav")


def lists(*names):
    return whole(200, {"data": [{"id": name} for name in names]})


class Request(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        self.body = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "{}")
        answers = self.server.answers
        if self.body.get("max_tokens") == 1:
            answers = [self.server.waking]
        else:
            self.server.requests.append(self)
        with suppress(ConnectionError):
            (answers.pop(0) if answers[1:] else answers[0])(self)

    do_GET = do_POST

    def begin(self, status, headers):
        self.send_response_only(status)
        for name, value in {**headers, "Connection": "close"}.items():
            self.send_header(name, str(value))
        self.end_headers()


@pytest.fixture
def serve():
    """Start a server that gives these answers in turn, and the last one from then on."""
    started = []

    def start(*answers, waking=None):
        server = ThreadingHTTPServer(("127.0.0.1", 0), Request)
        server.answers, server.waking, server.requests = [*answers], waking or says("Hi"), []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        started.append(server)
        return server

    yield start
    for server in started:
        server.shutdown()
        server.server_close()


@pytest.fixture
def closed_port():
    """It is bound, so no other program has it, but nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def play(url, role="generator", questions=("why?",), local=(LOCAL,), voice=None, **options):
    server = {"url": url, "model": "tiny", "voice": "ava"}
    settings = Settings(servers={role: server}, voice=voice or {})
    chat = [comment(1 + 8 * n, text) for n, text in enumerate(questions)]
    show = Show("solo", chat=chat, replies=local, settings=settings, **options)
    asyncio.run(show.run(show.events.append, speed=8))
    return show


def problems(show):
    return [problem.message for problem in show.all("problem")]


def ask(url, times=1, between=lambda: None):
    """What a writer gives each time, with None for a lost server, and its events."""
    events = []

    async def run():
        own = writer.Writer(Models([LOCAL]), Server(url=url), Worker(SlowExecutor()), events.append)
        texts = []
        for _ in range(times):
            written = own.write(
                "Wren",
                lambda room: [{"role": "user", "content": "Hi"}],
                "",
                0.3,
                Priority.REPLY,
                [],
            )
            try:
                async with aclosing(written):
                    texts.append("".join([piece async for piece in written]))
            except ServerLost:
                texts.append(None)
            between()
        await own.close()
        return texts

    return asyncio.run(run()), events


def test_a_servers_text_passes_the_gate_like_any_other(serve):
    server = serve(says("I hate", " rain."), says("Rain is", " lovely."))
    show = play(server.url)
    assert show.texts("blocked") == ["I hate rain."]
    assert show.texts("said") == ["Rain is lovely."]
    assert not problems(show) + show.models.generator.prompts
    first = server.requests[0]
    assert (first.path, first.body["model"]) == ("/v1/chat/completions", "tiny")
    assert "Kiwi" in first.body["messages"][0]["content"]


def test_a_begun_reply_is_taken_up_where_the_gate_stopped_it(serve):
    server = serve(says("Well, ", "I hate rain."), says("it is lovely."))
    assert play(server.url).texts("said") == ["Well, it is lovely."]
    assert server.requests[1].body["messages"][-2] == {"role": "assistant", "content": "Well,"}


@pytest.mark.parametrize(
    "before",
    [
        [delta(reasoning="Pondering. "), delta(reasoning_content="Pondering. ", content=None)],
        pieces("<th", "ink>Pondering. Still", " pondering. </thi", "nk>\n\n"),
        [delta(content=[{"type": "thinking", "thinking": "Pondering. "}])],
        [": pondering", {"choices": [], "usage": {"total_tokens": 9}}, {"choices": [{}]}, {}],
    ],
    ids=["fields", "tags", "parts", "comments and usage"],
)
def test_only_the_reply_is_spoken(serve, before):
    usage = {"choices": [], "usage": {"total_tokens": 12}}
    answer = stream(*before, *pieces("Just", " because."), delta("stop"), usage, "data: [DONE]")
    show = play(serve(answer).url)
    assert show.texts("said") == ["Just because."]
    assert "ondering" not in str(show.events)
    assert not problems(show)


def test_a_strict_server_is_asked_without_the_extra_fields_from_then_on(serve):
    def strict(request):
        (whole(400, ERROR) if "reasoning_effort" in request.body else says("Fine."))(request)

    server = serve(strict)
    texts, events = ask(server.url, 2)
    assert texts == ["Fine."] * 2
    assert ["chat_template_kwargs" in r.body for r in server.requests] == [True, False, False]
    assert [event.type for event in events] == ["status"]


BROKEN_OFF = pieces("Zebras", " are ver")
FAULTS = {
    "503": whole(503, ERROR),
    "400 to everything": whole(400, ERROR),
    "error in mid-stream": stream(*BROKEN_OFF, ERROR),
    "aborted": stream(*BROKEN_OFF, delta("abort"), "data: [DONE]"),
    "dies in mid-stream": stream(*BROKEN_OFF, dies=True),
    "ends in mid-stream": stream(*BROKEN_OFF),
    "no JSON": stream(*BROKEN_OFF, f"data: {ACCOUNT}"),
    "HTML": whole(200, f"<html><p>Sign in, {ACCOUNT}.</p></html>".encode(), "text/html"),
    "nothing but reasoning": stream(delta(reasoning="Zebras"), delta("length"), "data: [DONE]"),
}


@pytest.mark.parametrize("fault", [*FAULTS, "refused"])
def test_a_failing_server_is_reported_once_and_the_local_model_takes_over(
    serve, closed_port, fault
):
    url = f"http://127.0.0.1:{closed_port}"
    if fault in FAULTS:
        url = serve(FAULTS[fault], waking=FAULTS[fault]).url
    show = play(url, questions=["why?", "thoughts on bagpipes?"], local=[LOCAL, *["Loud."] * 3])
    assert show.texts("said") == [LOCAL, "Loud."]
    (problem,) = problems(show)
    assert problem.startswith(f"The generator server at {url.removeprefix('http://')} ")
    assert ("answered 503." in problem) == (fault == "503")
    assert not [word for word in (ACCOUNT, "credit", "Zebras") if word in str(show.events)]


def test_the_local_model_finishes_a_sentence_that_the_server_began(serve):
    show = play(serve(stream(*pieces("Well, ", "zebras ar"), dies=True)).url, local=["why not."])
    assert show.texts("said") == ["Well, why not."]
    assert show.models.generator.prompts[0][1] == "Well,"
    assert "zebras" not in str(show.events)


def test_a_server_that_only_keeps_the_line_open_is_given_up(serve, monkeypatch):
    monkeypatch.setattr(writer, "_LONGEST_PAUSE", 0.2)
    server = serve(stream(*[": busy", 0.05] * 100, *pieces("Late."), delta("stop")))
    assert ask(server.url, 2)[0] == [None, LOCAL]


def test_a_failed_server_is_left_alone_for_a_while(serve):
    server = serve(FAULTS["503"], says("Fine."))
    assert ask(server.url, 2)[0] == [None, LOCAL]
    assert len(server.requests) == 1


def test_a_server_that_is_back_is_used_and_its_next_failure_is_reported(serve, monkeypatch):
    monkeypatch.setattr(servers, "_TRY_AGAIN_AFTER", 0)
    wordy = says("Hello. ", "Good day. ", "Dazi stops", " reading here.")
    server = serve(FAULTS["503"], wordy, FAULTS["503"], says("Loud."))
    show = play(server.url, questions=["why?", "thoughts on bagpipes?"])
    assert show.texts("said") == ["Hello. Good day.", "Loud."]
    assert len(problems(show)) == 2
    assert sum(status.state.startswith("back at") for status in show.all("status")) == 2


@pytest.mark.parametrize("key", ["", "dazi-key"])
def test_only_dazis_own_key_leaves_the_environment(serve, monkeypatch, key):
    server, elsewhere = serve(says("Fine.")), serve(says("Wrong."))
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID", "WEBHOOK_SECRET"):
        monkeypatch.setenv(f"OPENAI_{name}", "private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: private\nAuthorization: Bearer private")
    for name in ("OPENAI_BASE_URL", "HTTP_PROXY", "http_proxy", "ALL_PROXY", "all_proxy"):
        monkeypatch.setenv(name, elsewhere.url)
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("DAZI_VOICE_KEY", "private")
    monkeypatch.setenv("DAZI_GENERATOR_KEY", key)
    assert ask(server.url)[0] == ["Fine."]
    (request,) = server.requests
    assert request.headers["Authorization"] == f"Bearer {key or 'none'}"
    assert "private" not in f"{request.headers} {request.body}"
    assert not elsewhere.requests


def test_a_speech_server_is_the_voice(serve, tmp_path):
    server = serve(wav(1))
    voice = {"speed": 1.25, "volume": 0.5, "pronounce": {"home": "hohm"}}
    show = play(server.url, "voice", voice=voice, wav=tmp_path / "out.wav")
    (request,) = server.requests
    assert request.path == "/v1/audio/speech"
    assert request.body == {
        **{"model": "tiny", "voice": "ava", "input": "Made at hohm."},
        **{"speed": 1.25, "response_format": "wav"},
    }
    samples, rate = soundfile.read(show.wav)
    assert np.isclose(samples, 0.125, atol=0.01).sum() / rate == pytest.approx(1, abs=0.05)
    assert show.texts("said") == [LOCAL]
    assert not problems(show) + show.models.synthesiser.texts


@pytest.mark.parametrize(
    "answer", [FAULTS["503"], FAULTS["HTML"], wav(0)], ids=["503", "HTML", "no sound"]
)
def test_piper_takes_over_from_a_failing_speech_server(serve, tmp_path, answer):
    server = serve(answer)
    show = play(server.url, "voice", local=["Well, why not."], wav=tmp_path / "out.wav")
    assert show.models.synthesiser.texts == ["Well,", "why not."]
    assert show.texts("said") == ["Well, why not."]
    assert len(problems(show)) == len(server.requests) == 1
    assert ACCOUNT not in str(show.events)


def test_choosing_a_server_and_going_back(serve, dazi, monkeypatch):
    monkeypatch.setenv("DAZI_GENERATOR_KEY", "dazi-key")
    server = serve(lists("tiny"))
    assert dazi("models", "server", server.url)[0] == 0
    assert server.requests[0].headers["Authorization"] == "Bearer dazi-key"
    dazi("models", "server", server.url, "--role", "voice", "--model", "tts", "--voice", "ava")
    assert read_settings().servers.generator == Server(url=server.url, model="tiny")
    assert dazi("models", "server", "none")[0] == 0
    assert not read_settings().servers.generator.url
    assert read_settings().servers.voice == Server(url=server.url, model="tts", voice="ava")


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lists("a", "b"), "serves a, b. Name one with --model"),
        (FAULTS["503"], "lists no models"),
        (FAULTS["HTML"], "lists no models"),
    ],
)
def test_a_model_is_not_guessed(serve, dazi, answer, message):
    assert message in dazi("models", "server", serve(answer).url)[0]
    assert not read_settings().servers.generator.url


@pytest.mark.parametrize("url", ["localhost:1234", "http://127.0.0.1:99999", "http://[zz]/v1"])
def test_what_is_no_address_is_refused(dazi, url):
    assert "address" in str(dazi("models", "server", url, "--model", "tiny")[0])
    assert not read_settings().servers.generator.url


def test_find_lists_what_answers_and_sends_no_key(serve, closed_port, dazi, monkeypatch):
    monkeypatch.setenv("DAZI_GENERATOR_KEY", "dazi-key")
    server, other = serve(lists("a", "b")), serve(FAULTS["HTML"])
    ports = {closed_port: "vLLM", other.server_port: "LM Studio", server.server_port: "Ollama"}
    monkeypatch.setattr(servers, "USUAL_PORTS", ports)
    lines = [f"{server.url}/v1  {name}  (the port of Ollama)\n" for name in "ab"]
    assert dazi("models", "find") == (0, "".join(lines))
    assert "dazi-key" not in str(server.requests[0].headers)


def write_gguf(file):
    """A random one-layer Llama that can write nothing but a few words."""
    width, spoken = 32, [f"▁{word}" for word in ("rain", "kiwi", "chat", "hello")]
    tokens = ["<unk>", "<s>", "</s>", *(f"<0x{byte:02X}>" for byte in range(256)), *spoken]
    kind = gguf.TokenType
    model = gguf.GGUFWriter(file, "llama")
    model.add_context_length(512)
    model.add_embedding_length(width)
    model.add_feed_forward_length(width)
    model.add_block_count(1)
    model.add_head_count(1)
    model.add_layer_norm_rms_eps(1e-5)
    model.add_tokenizer_model("llama")
    model.add_token_list(tokens)
    model.add_token_types(
        [kind.UNKNOWN, *[kind.CONTROL] * 2, *[kind.BYTE] * 256, *[kind.NORMAL] * 4]
    )
    rng = np.random.default_rng(0)

    def add(name, *shape, mean=0):
        model.add_tensor(f"{name}.weight", (mean + rng.normal(0, 0.02, shape)).astype(np.float32))

    add("token_embd", len(tokens), width, mean=1)
    add("output", len(tokens), width, mean=np.isin(tokens, spoken)[:, None])
    for name in ("output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"):
        add(name, width, mean=1)
    for name in ("attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"):
        add(f"blk.0.{name}", width, width)
    model.write_header_to_file()
    model.write_kv_data_to_file()
    model.write_tensors_to_file()
    model.close()


@pytest.fixture
def llama(program, tmp_path):
    command = [program("llama-server"), "--model", tmp_path / "tiny.gguf", "--threads", "1"]
    write_gguf(tmp_path / "tiny.gguf")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command += ["--host", "127.0.0.1", "--port", str(port), "--chat-template", "chatml"]
    with subprocess.Popen(command) as process:
        try:
            process.url, deadline = f"http://127.0.0.1:{port}", time.monotonic() + 60
            while True:
                assert process.poll() is None and time.monotonic() < deadline
                with suppress(httpx2.TransportError):
                    if httpx2.get(f"{process.url}/health", trust_env=False).is_success:
                        break
                time.sleep(0.1)
            yield process
        finally:
            process.kill()


def test_llama_cpp_writes_until_it_is_killed(llama, dazi, monkeypatch):
    # This model never stops, so its words would be held back as reasoning.
    monkeypatch.setattr(writer.ServerHabit, "is_trusted", True)
    assert dazi("models", "server", llama.url)[0] == 0
    assert read_settings().servers.generator.model.endswith("tiny.gguf")
    (first, *rest), events = ask(llama.url, 3, lambda: (llama.kill(), llama.wait()))
    assert first.split()
    assert set(first.split()) <= {"rain", "kiwi", "chat", "hello"}
    assert rest == [None, LOCAL]
    assert [event.type for event in events] == ["status", "problem"]
    assert "Dazi uses its own model" in events[1].message
