"""The overlay's server, and its page in headless Chromium."""

import io
import socket

import aiohttp
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright
from stage_rig import free_port, rig_fixture, said, sound, until  # noqa: F401

from dazi.events import (
    Blocked,
    Caption,
    Commented,
    Felt,
    Heard,
    Problem,
    Sounded,
    Speaking,
    Status,
    Suggested,
    Withdrawn,
)
from dazi.stage.overlay import overlay_url

expect.set_options(timeout=20_000)

# Notes what the page hands to Web Audio, which still plays it.
LISTEN = """
window.pieces = [];
const { start, stop } = AudioBufferSourceNode.prototype;
AudioBufferSourceNode.prototype.start = function (at) {
  const { length, sampleRate } = this.buffer;
  pieces.push(this.note = {
    at: at * this.context.sampleRate, length, sampleRate, first: this.buffer.getChannelData(0)[0],
  });
  this.addEventListener("ended", () => (this.note.ended = true));
  start.call(this, at);
};
AudioBufferSourceNode.prototype.stop = function () {
  this.note.stopped = true;
  stop.call(this);
};
"""


@pytest.fixture(scope="module")
def browser(program):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program("chromium"), args=["--autoplay-policy=no-user-gesture-required"]
        )


@pytest.fixture
def page(browser):
    """As OBS opens it."""
    page = browser.new_page(viewport={"width": 800, "height": 600})
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda line: "Content Security" in line.text and errors.append(line.text))
    yield page
    page.close()
    assert not errors


def serve(rig, **choices):
    rig.start(**{"overlay": True, "overlay_port": free_port()} | choices)
    rig.reaches("serving")
    return overlay_url(rig.choices)


def visit(page, url):
    page.goto(url)
    page.wait_for_selector("html[data-show]", state="attached")


def test_only_the_token_from_the_right_host_and_origin_gets_in(rig):
    url = serve(rig)
    root, port = url.rsplit("/", 2)[0], rig.choices.overlay_port

    async def status(address, **headers):
        async with aiohttp.ClientSession(headers=headers) as session:
            try:
                async with (session.ws_connect if "live" in address[-4:] else session.get)(
                    address
                ) as answer:
                    return getattr(answer, "status", 101)
            except aiohttp.WSServerHandshakeError as refusal:
                return refusal.status

    for address, welcome in [(url, 200), (url[:-1], 200), (f"{url}live", 101)]:
        assert rig.call(status(address)) == welcome
        assert rig.call(status(address, Host=f"localhost:{port}")) == welcome
        assert rig.call(status(address, Host=f"example.test:{port}")) == 403
        assert rig.call(status(address, Origin="https://example.test")) == 403
    for path in ("/", "/wrong/", "/wrong/live", "/错/overlay.js"):
        assert rig.call(status(root + path)) == 403
    assert rig.call(status(f"{url}..%2F__init__.py")) == 404
    assert url.split("/")[3] not in str(rig.reports)


def test_a_busy_port_is_reported_once_and_taken_when_it_is_free(rig):
    with socket.create_server(("127.0.0.1", 0)) as holder:
        port = holder.getsockname()[1]
        rig.start(overlay=True, overlay_port=port)
        until(lambda: rig.problems)
        rig.send(Caption("The stream goes on.", 1))
    rig.reaches("serving")
    [problem] = rig.problems
    assert f"cannot use port {port}" in problem


def test_a_reply_is_shown_in_time_with_the_voice(rig, page):
    visit(page, serve(rig))
    avatar = page.locator("#avatar")
    page.wait_for_selector("#avatar img").evaluate("image => image.decode()")
    shot = Image.open(io.BytesIO(page.screenshot(omit_background=True)))
    left, top, right, _ = shot.getchannel("A").getbbox()
    assert left < 50 and top > 300 and right < 300  # All else is transparent.

    rig.send(Speaking("1", "Ana", "Tea or coffee?"), Felt("happy"))
    rig.send(Caption("Tea, every single time.", 2), sound(seconds=0.6))
    expect(page.locator("#comment")).to_have_text("Ana Tea or coffee?")
    expect(page.locator("#said")).to_have_text("Tea, every")
    expect(page.locator("#ahead")).to_have_text("single time.")
    expect(avatar).to_have_attribute("data-emotion", "happy")
    until(lambda: rig.send(sound(0.9, seconds=0)) or "--mouth: 3" in avatar.get_attribute("style"))
    expect(avatar).to_have_css("--mouth", "0")

    rig.send(
        Speaking("2", "小明", "喝什么？"),
        Caption("我喜欢，", 1),
        Caption("乌龙茶。", 1),
        sound(0, 0.3),
    )
    expect(page.locator("#said")).to_have_text("我喜欢，乌龙")
    expect(page.locator("#captions")).to_have_attribute("lang", "zh-Hans")
    rig.send(Withdrawn("2", "deleted"))
    expect(page.locator("#comment")).to_be_hidden()
    assert not page.text_content("body").strip()


def test_words_stay_text_and_private_events_never_leave_dazi(rig, page):
    frames = []
    page.on("websocket", lambda live: live.on("framereceived", lambda data: frames.append(data)))
    visit(page, serve(rig))
    markup = "<img src=x onerror=alert(1)><b>&amp;"
    rig.send(
        Commented("1", "private", "private"),
        Heard("private", 0, 1),
        Suggested("1", "private"),
        Blocked("private", "private", "private"),
        Problem("private"),
        Status("private", "private"),
        Speaking("1", markup, "w" * 2000),
        Caption(markup, 1),
        sound(),
    )
    expect(page.locator("#captions")).to_have_text(markup)
    expect(page.locator("#author")).to_have_text(markup)
    assert page.locator("#words img, #words b").count() == 0
    box = page.locator("#comment").bounding_box()
    assert box["x"] + box["width"] <= 800 and box["height"] < 120
    assert all(isinstance(frame, str) and "private" not in frame for frame in frames)


def test_the_page_outlives_dazi_and_may_be_opened_before_it(rig, page):
    url = serve(rig)
    port = rig.choices.overlay_port
    rig.send(Caption("Said before the page opened.", 1))
    visit(page, url)
    expect(page.locator("#captions")).to_have_text("Said before the page opened.")
    page.evaluate("navigator.serviceWorker.ready")
    rig.stop()
    expect(page.locator("#captions")).to_be_hidden()

    assert serve(rig, overlay_port=port, overlay_theme="candy") == url
    expect(page.locator("html")).to_have_attribute("data-theme", "candy")
    rig.stop()
    page.reload()
    assert not page.text_content("body")
    serve(rig, overlay_port=port)
    rig.send(Caption("Back again.", 1))
    expect(page.locator("#captions")).to_have_text("Back again.")


def test_the_settings_the_address_and_custom_css_choose_the_look(rig, page):
    url = serve(rig, overlay_theme="paper", overlay_comment=False)
    captions = page.locator("#captions")
    visit(page, f"{url}?preview")
    expect(captions).to_be_visible()
    expect(captions).to_have_css("background-color", "rgb(255, 250, 241)")
    expect(page.locator("#comment")).to_be_hidden()
    page.add_style_tag(content=":root { --bubble: rgb(1, 2, 3); }")
    expect(captions).to_have_css("background-color", "rgb(1, 2, 3)")

    visit(page, f"{url}?preview=zh&show=Comment&theme=plain")
    expect(page.locator("#comment")).to_be_visible()
    expect(page.locator("#comment")).to_have_css("background-color", "rgba(0, 0, 0, 0)")
    expect(page.locator("#author")).to_have_text("观众")
    expect(captions).to_be_hidden()
    expect(page.locator("#avatar")).to_be_hidden()


def test_the_users_pictures_are_shown_and_a_bad_folder_falls_back(rig, page, tmp_path):
    Image.new("RGBA", (11, 10)).save(tmp_path / "idle.png")
    Image.new("RGBA", (22, 10)).save(tmp_path / "sad.gif")
    picture = page.locator("#avatar img")
    visit(page, serve(rig, avatar=str(tmp_path)))
    expect(picture).to_have_js_property("naturalWidth", 11)
    rig.send(Felt("sad"))
    expect(picture).to_have_js_property("naturalWidth", 22)
    rig.stop()
    serve(rig, avatar=str(tmp_path / "gone"), overlay_port=rig.choices.overlay_port)
    expect(picture).to_have_js_property("naturalWidth", 512)
    assert "gone: not a folder" in rig.problems[0]


def test_the_voice_plays_without_gaps_and_stops_when_it_is_cut(rig, page):
    def piece(number):
        return Sounded(0.5, np.full(441, number * 1024, "<i2").tobytes(), 22_050)

    page.add_init_script(LISTEN)
    url = serve(rig, overlay_audio=True)
    visit(page, url)
    rig.send(*map(piece, range(-10, 10)))
    until(lambda: page.evaluate("pieces[19]?.ended"))
    pieces = page.evaluate("pieces.splice(0)")
    assert [each["first"] for each in pieces] == [number / 32 for number in range(-10, 10)]
    assert np.diff([each["at"] for each in pieces]) == pytest.approx([441] * 19)

    rig.send(sound(seconds=30, rate=24_000))
    until(lambda: page.evaluate("pieces[0]?.sampleRate") == 24_000)
    rig.send(said(interrupted=True))
    until(lambda: page.evaluate("pieces[0].stopped && pieces[0].ended"))

    visit(page, f"{url}?show=captions")  # A second source must not double the voice.
    rig.send(piece(1), Caption("Silent here.", 1))
    expect(page.locator("#captions")).to_have_text("Silent here.")
    assert page.evaluate("pieces") == []
