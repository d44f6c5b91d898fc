"""A run's replies on their way out: to the overlay in a real browser, and to Twitch chat."""

import asyncio
import json
import socket
import subprocess
import sys

import pytest
from chat_services import TwitchApi, eventually, keys  # noqa: F401
from fakes import Show, comment
from playwright.sync_api import sync_playwright
from stage_rig import free_port, until

from dazi.settings import Settings, read_settings, update_settings
from dazi.stage.overlay import HOST, overlay_url

ASKED, ANSWER = "how was your day?", "Wonderful, thank you! I love days like this."
PERSONA = f'name = "Ines"\nexamples = [{{ comment = "{ASKED}", reply = "{ANSWER}" }}]'
# Notes every state that the page shows.
WATCH = """() => {
  const text = (id) => document.getElementById(id).textContent;
  const avatar = document.getElementById("avatar");
  window.states = [];
  new MutationObserver(() => states.push({
    author: text("author"), question: text("question"), said: text("said"),
    emotion: avatar.dataset.emotion, mouth: Number(avatar.style.getPropertyValue("--mouth")),
  })).observe(document.body, { subtree: true, childList: true, attributes: true });
}"""


def is_serving(port):
    with socket.socket() as caller:
        return caller.connect_ex((HOST, port)) == 0


@pytest.mark.models
def test_the_overlay_follows_a_headless_run(program, tmp_path):
    (tmp_path / "ines.toml").write_text(PERSONA)
    lines = [{"t": 2, "author": "ann", "text": ASKED}, {"t": 600, "author": "bo", "text": "bye"}]
    (tmp_path / "chat.jsonl").write_text("\n".join(map(json.dumps, lines)))
    update_settings("stage", overlay_port=(port := free_port()))
    url = overlay_url(read_settings().stage)
    options = "--headless --overlay --mode solo --persona ines.toml --chat chat.jsonl --mic none"
    outputs = "--speaker out.wav --events events.jsonl"
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program("chromium")).new_page()
        command = [sys.executable, "-m", "dazi", "run", *options.split(), *outputs.split()]
        with subprocess.Popen(command, cwd=tmp_path) as run:
            try:
                until(lambda: is_serving(port), seconds=60)
                page.goto(url)
                page.evaluate(WATCH)
                page.locator("#captions").wait_for(timeout=90_000)
                page.locator("#captions").wait_for(state="hidden")
                states = page.evaluate("states")
            finally:
                run.terminate()

    events = map(json.loads, (tmp_path / "events.jsonl").read_text().splitlines())
    [said] = [event for event in events if event["type"] == "said"]
    speaking = [state for state in states if state["said"]]
    lit = [*dict.fromkeys(state["said"] for state in speaking)]
    assert lit[-1] == said["text"] == ANSWER
    assert len(lit) > 3 and all(map(ANSWER.startswith, lit))
    assert ("ann", ASKED) in {(state["author"], state["question"]) for state in speaking}
    assert said["emotion"] in {state["emotion"] for state in speaking} - {"neutral"}
    assert len({state["mouth"] for state in speaking}) > 2
    assert speaking[-1]["mouth"] == 0


def test_a_spoken_reply_is_written_in_twitch_chat_and_is_not_read_back(monkeypatch, keys):  # noqa: F811
    keys["twitch"] = "access1 refresh1"
    settings = Settings(chat={"reply_on_twitch": True, "twitch_client_id": "client1", "hold": 0})
    show = Show("solo", replies=["Why not?"], settings=settings, length=600)

    async def run():
        async with (service := TwitchApi()).serving(monkeypatch):
            arrivals = asyncio.Queue()

            async def read(source, clock):
                while True:
                    yield await arrivals.get()

            def arrive(text, author_id):
                origin = {"platform": "twitch", "source": "twitch:den"}
                arrivals.put_nowait(comment(0, text, author_id=author_id, **origin))

            monkeypatch.setattr("fakes.LiveChat.read", read)
            show.live_chat = [None]
            stream = asyncio.create_task(show.run(show.events.append, speed=10))
            arrive("why?", "7")
            await eventually(lambda: service.sent)
            arrive("Why not?", "99")
            arrive("bye", "7")
            await eventually(lambda: "bye" in show.texts("comment"))
            stream.cancel()
            await asyncio.wait([stream])
            return service.sent

    [sent] = asyncio.run(run())
    assert (sent["message"], sent["reply_parent_message_id"]) == ("Why not?", "why?")
    assert show.texts("comment") == ["why?", "bye"]
