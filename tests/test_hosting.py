"""Models that throw, crash, hang or run out of GPU memory, in a real child process."""

import subprocess
import sys
from contextlib import closing
from types import SimpleNamespace

import psutil
import pytest
from moody_models import Moody

from dazi.models import Models
from dazi.settings import ModelChoices
from dazi_models import ModelError, hosting, store
from dazi_models.catalogue import first_for
from dazi_models.hosting import Host


@pytest.fixture
def rig(tmp_path, monkeypatch):
    monkeypatch.setenv("DAZI_DEVICE", "cuda")
    rig = SimpleNamespace(told=[], loads=[], folder=tmp_path)

    def prepare(model, device="cpu"):
        (tmp_path / model.role).mkdir(exist_ok=True)
        return tmp_path / model.role

    def load(role, on_gpu=False):
        return rig.host.load(first_for(role, "en"), on_gpu, rig.loads.append)

    def spoil(role, how):
        (prepare(first_for(role, "en")) / how).touch()

    monkeypatch.setattr(store, "prepare", prepare)
    rig.load, rig.spoil = load, spoil
    with closing(Host(rig.told.append, Moody)) as rig.host:
        yield rig


def end(pid):
    process = psutil.Process(pid)
    process.kill()
    while process.is_running() and process.num_threads() > 1:
        pass
    while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
        pass


def test_a_call_that_throws_costs_only_that_call(rig):
    voice = rig.load("voice")
    before = voice.pid()
    with pytest.raises(ModelError, match=r"^The voice \S+ failed: out of memory$"):
        voice.act("throw")
    assert (voice.pid(), voice.rate) == (before, 8000)


@pytest.mark.parametrize(("mood", "cause"), [("crash", "crashed"), ("hang", "stopped answering")])
def test_all_models_come_back_after_one_crashes_or_hangs(rig, monkeypatch, mood, cause):
    voice, gate = rig.load("voice"), rig.load("gate")
    before = voice.pid()
    with monkeypatch.context() as briefly, pytest.raises(ModelError, match=cause):
        briefly.setitem(hosting.PATIENCE, "voice", 0.5 if mood == "hang" else 60)
        voice.act(mood)
    assert gate.pid() == voice.pid() != before
    assert not rig.told and not psutil.pid_exists(before)


def test_a_model_that_keeps_crashing_rests_while_the_others_work(rig):
    voice, gate = rig.load("voice"), rig.load("gate")
    faults, pids = set(), []
    for _ in range(5):
        with pytest.raises(ModelError) as fault:
            voice.act("crash")
        faults.add(str(fault.value))
        pids.append(gate.pid())
    assert (len(faults), len(set(pids[1:]))) == (1, 1)
    voice._rests_until = 0
    assert voice.act() == "cpu"


def test_a_model_that_no_longer_opens_does_not_take_the_others_along(rig):
    voice, gate = rig.load("voice"), rig.load("gate")
    rig.spoil("voice", "unopenable")
    for _ in range(3):
        with pytest.raises(ModelError):
            voice.act("crash")
    assert gate.act() == "cpu"


def test_a_model_out_of_gpu_memory_moves_to_the_cpu_and_still_answers(rig):
    voice, gate = rig.load("voice", on_gpu=True), rig.load("gate", on_gpu=True)
    assert (voice.act(), voice.act("greedy"), voice.act(), gate.act()) == (
        *("cuda", "cpu", "cpu", "cuda"),
    )
    assert [loaded.fallback for loaded in rig.loads if loaded.fallback] == ["out of memory"]


def test_a_crash_on_the_first_gpu_call_moves_only_that_model(rig):
    gate = rig.load("gate", on_gpu=True)
    rig.spoil("recogniser", "no cuda")
    recogniser = rig.load("recogniser", on_gpu=True)
    assert (recogniser.act(), gate.act()) == ("cpu", "cuda")
    assert [loaded.fallback for loaded in rig.loads if loaded.fallback] == ["it crashed"]


def test_a_process_that_is_ended_between_calls_costs_no_call(rig):
    gate = rig.load("gate", on_gpu=True)
    end(gate.pid())
    assert (gate.act(), len(rig.told)) == ("cuda", 1)


def test_a_stream_goes_on_without_a_voice_that_does_not_load_but_not_without_the_gate(rig):
    events = []
    models = Models("en", ModelChoices(gpu_gigabytes=0.01), events.append, rig.host)
    rig.spoil("voice", "unopenable")
    rig.spoil("gate", "unopenable")
    assert models.synthesiser is None
    assert ["captions" in event.message for event in events if event.type == "problem"] == [True]
    with pytest.raises(ModelError):
        models.consistency("en")


def test_the_process_ends_with_a_parent_that_is_killed():
    script = (
        "import os; from dazi_models.model_process import ModelProcess\n"
        "process = ModelProcess(print); process.ask(60, '', 'open'); os._exit(0)"
    )
    # This returns once no process holds the pipe any more.
    ran = subprocess.run([sys.executable, "-c", script], stdout=subprocess.PIPE, timeout=60)
    assert ran.returncode == 0


@pytest.mark.models
def test_a_real_reply_goes_on_when_the_process_is_ended_halfway():
    messages = [{"role": "user", "content": "Repeat this: one two three four five six"}]
    with closing(Host(lambda _: None)) as host:
        context = Models("en", ModelChoices(), lambda _: None, host).generator.open_context()
        pieces = filter(None, context.stream(messages, "one two", 1e-3, []))
        first = next(pieces)
        end(host.process()._child.pid)
        assert [first, next(pieces), next(pieces)] == [" three", " four", " five"]
