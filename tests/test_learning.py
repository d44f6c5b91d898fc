"""`dazi learn` and `dazi tune` with the real models."""

import importlib.util
import json
import shutil
import subprocess
import sys
from contextlib import ExitStack

import av
import numpy as np
import pysubs2
import pytest
from test_learning_parts import rows_of

from dazi.attention.ranking import SIGNALS
from dazi.learn.profile import facts_from
from dazi.learn.recordings import STAGES, Job, learn, streams
from dazi.persona import read_persona
from dazi_models import store
from dazi_models.catalogue import first_for
from dazi_models.learnt import Learnt

pytestmark = pytest.mark.models

TALK = [
    ("MossyOtter", "do you have any pets?", "Do I have any pets? I have a parrot called Admiral."),
    ("MossyOtter", "what does he like to eat?", "What does he like to eat? Grapes, Mossy Otter."),
    ("tin_whistle", "where did you grow up?", "Where did I grow up? I grew up in Norway."),
    ("qbert77", "what bicycle do you ride?", "What bicycle do I ride? An old green tandem."),
    ("zed", "<b>is the dragon boss hard?</b>", "Is the dragon boss hard? It took me an hour."),
    ("gone_gus", "can you juggle oranges?", "Can I juggle oranges? Only two at a time."),
    ("newt", "first time in this stream", "First time in this stream. Welcome in, thank you!"),
    ("ola", "what's your phone number?", "What's my phone number? My number is 555 010 4477."),
]
OTHER_CHAT = [("pip", "lol"), ("ivo", "go left"), ("bea", "I have a twin brother in Peru")]
OUTPUTS = ["pairs.jsonl", "dialogues.jsonl", "addressee.jsonl", "response.jsonl", "persona.toml"]
SECONDS_EACH = 12


def write_chat(file, talk, moved_by=0):
    lines = [(99, "gone_gus", "!forgetme")]
    for number, (author, text, _) in enumerate(talk):
        start = SECONDS_EACH * number
        lines += [(start, *OTHER_CHAT[number % 3]), (start + 1, author, text)]
    rows = (json.dumps({"t": t + moved_by, "author": a, "text": text}) for t, a, text in lines)
    file.write_text("\n".join(rows), encoding="utf-8")


def write_stream(folder, name, talk=TALK, moved_by=0):
    folder.mkdir(exist_ok=True)
    subtitles = pysubs2.SSAFile()
    for number, said in enumerate([*(row[2] for row in talk), "I have a twin brother in Peru."]):
        start = 1000 * (SECONDS_EACH * number + 6)
        subtitles.append(pysubs2.SSAEvent(start, start + 4000, text=said))
    subtitles.save(folder / f"{name}.srt")
    write_chat(folder / f"{name}.jsonl", talk, moved_by)


def outputs(folder):
    return {name: (folder / name).read_bytes() for name in [*OUTPUTS, "report.html"]}


@pytest.fixture(autouse=True)
def loaded_once(models, monkeypatch):
    monkeypatch.setattr("dazi.learn.recordings.bench.Models", lambda *_: models)


@pytest.fixture(scope="module")
def video(models, tmp_path_factory):
    file, voice = tmp_path_factory.mktemp("video") / "talk.mp4", models.synthesiser
    with av.open(file, "w") as out:
        track = out.add_stream("aac", rate=voice.rate, layout="mono")
        for number, (_, _, said) in enumerate(TALK[0:3:2]):
            sound = np.zeros((1, SECONDS_EACH * voice.rate), np.float32)
            spoken = voice.synthesise(said)
            sound[0, 6 * voice.rate :][: len(spoken)] = spoken
            frame = av.AudioFrame.from_ndarray(sound, "flt", "mono")
            frame.sample_rate, frame.pts = voice.rate, number * sound.size
            out.mux(track.encode(frame))
        out.mux(track.encode())
    write_chat(file.with_suffix(".jsonl"), TALK[0:3:2])
    return file


def test_facts_are_lasting_safe_and_agree_with_each_other(models):
    said = [
        *("Yeah, I have a ferret named Noodle.", "I live in Leeds.", "Thanks for the follow!"),
        *("i have a ferret called Noodle", "My email is kim@example.com.", "Do I like jazz?"),
        *("I was diagnosed with asthma.", "I live in Cardiff now and I play the cello."),
    ]
    wanted = ["I have a ferret named Noodle.", "I live in Cardiff now.", "I play the cello."]
    assert facts_from(said, models) == wanted
    assert len(facts_from(said, models, most=2)) == 2


def test_subtitles_become_anonymous_pairs_and_a_persona_that_answers(dazi, tmp_path, models):
    write_stream(tmp_path, "monday", moved_by=-2000)
    out = tmp_path / "学到的"
    chat = tmp_path / "monday.jsonl"
    status, printed = dazi("learn", tmp_path / "monday.srt", "--chat", chat, "--out", out)
    assert (status, json.loads(printed)["dialogues"]) == (0, 1)
    pairs = rows_of(out / "pairs.jsonl")
    assert [(pair["author"], pair["reply"]) for pair in pairs] == [
        ("anon1", "I have a parrot called Admiral."),
        ("anon1", "Grapes, anon1."),
        ("anon2", "I grew up in Norway."),
        ("anon3", "An old green tandem."),
        ("anon4", "It took me an hour."),
    ]
    assert pairs[1]["candidates"] == ["go left"]
    everything = b"".join(file.read_bytes() for file in out.rglob("*") if file.is_file()).lower()
    for secret in (b"mossy", b"tin_whistle", b"4477", b"juggle"):
        assert secret not in everything
    assert "&lt;b&gt;is the dragon" in (out / "report.html").read_text(encoding="utf-8")
    assert json.loads(dazi("eval", "addressee", out / "addressee.jsonl")[1])["rows"] == 5

    persona = read_persona(out / "persona.toml")
    assert persona.facts == ("I have a parrot called Admiral.", "I grew up in Norway.")
    assert persona.profile == {"hometown": "Norway"}
    assert Learnt(persona.learnt).ranker().any()
    comments = [example.comment for example in persona.examples]
    saved = Learnt(persona.learnt).encode([*comments, "new"], models.encoder)
    assert (saved * models.encoder.encode([*comments, "new"])).sum(1).min() > 0.97

    chat.write_text(json.dumps({"t": 0, "author": "kit", "text": "which bicycle do u ride"}))
    events = tmp_path / "events.jsonl"
    options = ["--mode", "assist", "--mic", "none", "--headless", "--speed", 20, "--events", events]
    assert dazi("run", "--host", out / "persona.toml", "--chat", chat, *options)[0] == 0
    suggested = [event["text"] for event in rows_of(events) if event["type"] == "suggested"]
    assert suggested == ["An old green tandem."]


def test_a_job_skips_broken_files_resumes_and_spares_an_edited_persona(tmp_path, monkeypatch):
    folder, out = tmp_path / "streams", tmp_path / "out"
    write_stream(folder, "a", TALK[:2])
    write_stream(folder, "b", TALK[2:4])
    (folder / "broken.mp4").write_bytes(b"\0\0\0\x18ftypmp42 and no more")
    write_chat(folder / "broken.jsonl", TALK)
    job, studied, study = Job(folder, None, out, keeps_names=True), [], streams.study
    monkeypatch.setattr(streams, "study", lambda *given: studied.append(1) or study(*given))

    def cancel_in_the_second(progress):
        if len(studied) == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        learn(job, cancel_in_the_second)
    told = []
    outcome = learn(job, told.append)
    assert len(studied) == 3
    assert (outcome.counts.recordings, outcome.counts.pairs) == (2, 4)
    assert "broken.mp4: not audio or video" in outcome.skipped[0].message
    assert [one.share for one in told] == sorted(one.share for one in told)
    assert told[-1].share == 1 and {one.stage for one in told} <= set(STAGES)
    assert rows_of(out / "pairs.jsonl")[0]["author"] == "MossyOtter"

    assert learn(job, told.append).persona == out / "persona.toml"
    edited = outcome.persona.read_text(encoding="utf-8").replace("Norway", "Sweden")
    outcome.persona.write_text(edited, encoding="utf-8")
    for _ in range(2):
        assert learn(job, told.append).persona == out / "persona-2.toml"
    assert outcome.persona.read_text(encoding="utf-8") == edited


def test_no_fact_names_a_viewer_or_repeats_one_who_asked_to_be_forgotten(tmp_path):
    talk = [
        TALK[0],
        ("gone_gus", "I keep bees in Utrecht", "I keep bees in Utrecht. How lovely."),
        ("xX_GrimWalrus_99", "gg", "I play the cello with Grim Walrus."),
    ]
    write_stream(tmp_path, "a", talk)
    outcome = learn(Job(tmp_path / "a.srt", None, tmp_path / "out", offset=0), lambda _: None)
    assert read_persona(outcome.persona).facts == ("I have a parrot called Admiral.",)


def test_the_learnt_ranker_orders_a_runs_comments(dazi, tmp_path, models):
    asked = ["what is your favourite kind of cheese?", "which graphics card do you use?"]
    rows = (json.dumps({"t": 0, "author": f"v{n}", "text": text}) for n, text in enumerate(asked))
    (chat := tmp_path / "chat.jsonl").write_text("\n".join(rows))
    examples = "".join(f'[[examples]]\ncomment = "{one}"\nreply = "No idea."\n' for one in asked)
    (host := tmp_path / "kit.toml").write_text(f'name = "Kit"\nlearnt = "learnt"\n{examples}')
    for liked, vector in zip(asked, models.encoder.encode(asked), strict=True):
        Learnt(tmp_path / "learnt").save_ranker(np.pad(20 * vector, (SIGNALS, 0)))
        events = tmp_path / "events.jsonl"
        options = ["--mode", "assist", "--mic", "none", "--headless", "--speed", 50]
        assert dazi("run", "--host", host, "--chat", chat, *options, "--events", events)[0] == 0
        tops = [one["top"] for one in rows_of(events) if one["type"] == "ranked"]
        assert max(reversed(tops), key=len)[0]["text"] == liked


def test_another_streams_chat_gives_no_pairs_and_says_so(tmp_path):
    write_stream(tmp_path, "a", TALK[:1])
    write_chat(tmp_path / "a.jsonl", TALK[3:5])
    outcome = learn(Job(tmp_path / "a.srt", None, tmp_path / "out"), lambda progress: None)
    assert (outcome.counts.pairs, outcome.counts.facts) == (0, 2)
    assert "cannot be found" in outcome.notes[0]


def test_a_cluster_that_loses_a_worker_gives_what_a_local_run_gives(tmp_path, video):
    distributed = pytest.importorskip("distributed")
    folder = shutil.copytree(video.parent, tmp_path / "streams")
    for number in range(3):
        write_stream(folder, f"day{number}", TALK[number : number + 2])
    learn(Job(folder, None, tmp_path / "local"), lambda progress: None)
    heard = [
        pair for pair in rows_of(tmp_path / "local/pairs.jsonl") if ".mp4" in pair["recording"]
    ]
    assert "Norway" in heard[-1]["reply"] and 17 < heard[-1]["start"] < 19

    with ExitStack() as stack:

        def start(program, *options):
            command = [sys.executable, "-m", f"distributed.cli.dask_{program}", *options]
            command += ["--host", "127.0.0.1", "--scheduler-file", tmp_path / "scheduler.json"]
            command += ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
            process = stack.enter_context(subprocess.Popen(command))
            stack.callback(process.kill)
            return process

        start("scheduler", "--port", "0")
        workers = {n: start("worker", "--no-nanny", "--nthreads", "1", "--name", n) for n in "ab"}
        watcher = stack.enter_context(
            distributed.Client(scheduler_file=tmp_path / "scheduler.json", set_as_default=False)
        )
        watcher.wait_for_workers(2, timeout=120)
        names = {at: one["name"] for at, one in watcher.scheduler_info()["workers"].items()}

        def kill_a_busy_worker(progress):
            busy = [names[at] for at, tasks in watcher.processing().items() if tasks]
            if busy and len(workers) == 2:
                workers.pop(busy[0]).kill()

        job = Job(folder, None, tmp_path / "cluster", scheduler=watcher.scheduler.address)
        learn(job, kill_a_busy_worker)
    assert len(workers) == 1
    assert outputs(tmp_path / "cluster") == outputs(tmp_path / "local")


def test_without_torch_tune_says_how_to_get_it(dazi, tmp_path, monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    assert "python3 run.py tune" in dazi("tune", tmp_path)[0]


def test_a_tuned_generator_is_the_one_that_runs(dazi, tmp_path):
    """On a tiny untrained model, with the real tokeniser."""
    from transformers import LlamaConfig, LlamaForCausalLM

    shape = {"hidden_size": 128, "intermediate_size": 128, "num_hidden_layers": 1}
    config = LlamaConfig(49_152, **shape, num_attention_heads=2, tie_word_embeddings=True)
    LlamaForCausalLM(config).save_pretrained(tiny := tmp_path / "tiny")
    prepared = store.prepare(first_for("generator", "en"))
    for name in ("tokenizer.json", "tokenizer_config.json", "chat_template.jinja"):
        shutil.copy(prepared / name, tiny)
    (persona := tmp_path / "persona.toml").write_text('name = "Kit"\nlearnt = "learnt"')
    rows = [json.dumps({"comment": f"what is {n}?", "reply": "Aye, captain."}) for n in range(12)]
    (tmp_path / "pairs.jsonl").write_text("\n".join(rows[:3]))
    assert "tuning needs 8 usable pairs" in dazi("tune", tmp_path)[0]
    (tmp_path / "pairs.jsonl").write_text("\n".join(rows))

    status, printed = dazi("tune", tmp_path, "--model", tiny, "--steps", 6, "--device", "cpu")
    summary = json.loads(printed)
    assert (status, summary["trained_on"], len(summary["samples"])) == (0, 10, 2)
    assert summary["perplexity"]["after"] < summary["perplexity"]["before"]

    (chat := tmp_path / "chat.jsonl").touch()
    events = tmp_path / "events.jsonl"
    options = ["--mic", "none", "--speaker", "none", "--headless", "--speed", 50]
    assert dazi("run", "--persona", persona, "--chat", chat, *options, "--events", events)[0] == 0
    assert "generator-cpu on CPU" in [event.get("state") for event in rows_of(events)]
