"""The live view, over the real engine with scripted models."""

# ruff: noqa: F811

import asyncio
import os
import subprocess
import sys
import threading

import pytest
from fakes import Show, comment
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QHelpEvent, QTextDocumentFragment
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QToolTip
from window_rig import choose, click, enter, keys, press, question, rig  # noqa: F401

from dazi import events
from dazi.engine.session import run_stream
from dazi.settings import read_settings, update_settings
from dazi.ui.rows import MOST_ROWS

ENDLESS = 9000
MARKUP = '<b>hi</b> <img src="x"> &amp;'
CHORD = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier


def ranked(*names):
    return events.Ranked(
        tuple(events.Rank(name, "question", 1, name, f"{name}?") for name in names)
    )


def listed(window):
    return [card.rank.id for card in window.live.cards.cards]


def test_a_stream_is_started_watched_stopped_and_recapped(rig):
    chat = [comment(0, "you idiot", "bo"), comment(30, "best boss?", "ann")]
    replies = ["I don't have any pets.", "Just the bird."]
    show = Show(speech=[(3, 4, "Wren, any animals?")], chat=chat, replies=replies, length=ENDLESS)
    update_settings("stream", chat="twitch:den", persona="barnaby")
    window = rig.open(show)
    live = window.live
    assert [live.lineup.values[part].text() for part in ("persona", "chat")] == [
        "Barnaby",
        "twitch:den",
    ]
    assert not live.typed.isEnabled()
    click(window.toolbar.start)

    rig.until(lambda: live.cards.cards and live.cards.cards[0].suggestion)
    assert live.answer_next.texts()[0].startswith("ann. best boss?")
    assert live.chat.texts()[0] == "bo:  hidden: abuse"
    heard, blocked, said = live.on_air.texts()[:3]
    assert heard == "You: Wren, any animals?"
    assert blocked.endswith("It breaks: I have a parrot named Kiwi.")
    assert said == "Companion: Just the bird."
    assert live.companion.delay.text().startswith("last reply in")
    assert rig.plan.chats == ("twitch:den",)

    press(window, "Stop")
    rig.until(lambda: window.pages.current == "recap")
    assert window.pages.currentWidget().figures["comments"].text() == "2"
    assert window.toolbar.start.text() == "Go live"


def test_rows_are_pinned_answered_and_dismissed_by_click_and_key(rig):
    chat = [comment(0, "I have a goat", "ann"), comment(1, "best boss?", "ann"), comment(2, "why?")]
    show = Show("assist", chat=chat, length=ENDLESS)
    window = rig.go_live(show)
    rows, cards = window.live.answer_next, window.live.cards
    rig.until(lambda: sum(bool(card.suggestion) for card in cards.cards) == 2)
    assert "I have a goat" in str(rows.texts())

    first, second = listed(window)[:2]
    pin = dict(rows.buttons(rows.visualRect(cards.index(1))))["pin"]
    QTest.mouseClick(rows.viewport(), Qt.MouseButton.LeftButton, pos=pin.center())
    QApplication.sendEvent(rows.viewport(), QEvent(QEvent.Type.Leave))
    rig.until(lambda: listed(window)[0] == second)
    QTest.keyClick(rows, Qt.Key.Key_Return)  # The keyboard has moved up with its row.
    rig.until(lambda: show.all("answered"))
    rig.until(lambda: second not in listed(window))
    rows.setCurrentIndex(cards.index(listed(window).index(first)))
    QTest.keyClick(rows, Qt.Key.Key_Delete)
    rig.until(lambda: show.all("withdrawn"))
    assert [event.id for event in show.all("answered")] == [second]
    assert [(event.id, event.reason) for event in show.all("withdrawn")] == [(first, "dismissed")]


def test_an_edited_reply_is_said_only_if_it_passes_the_gate(rig):
    show = Show("assist", chat=[comment(0, "weather?"), comment(1, "animals?")], length=ENDLESS)
    window = rig.go_live(show)
    rig.until(lambda: len(listed(window)) == 2)
    for place, wording, outcome in ((0, "I hate rain.", "blocked"), (1, "Ask Kiwi.", "said")):
        window.live.answer_next.setCurrentIndex(window.live.cards.index(place))
        window.live.answer_next.actions()[2].trigger()
        assert not window.live.dialog.isModal()
        enter(window.live.dialog.wording, wording)
        rig.until(lambda: wording in show.texts(outcome))  # noqa: B023
    assert show.texts("said") == ["Ask Kiwi."]


def test_replies_wait_for_approval_and_can_be_reworded_or_dropped(rig):
    asked = [(t, t + 1, f"Wren, thought {t}?") for t in (4, 16, 28)]
    show = Show(speech=asked, replies=["First one.", "Second one.", "Third one."], length=ENDLESS)
    update_settings("stream", approve_first=True)
    box = rig.go_live(show).live.companion

    rig.until(box.proposal.isVisible)
    assert (box.wording.text(), show.all("caption")) == ("First one.", [])
    click(box.approve)
    rig.until(lambda: box.wording.text() == "Second one.")
    enter(box.wording, "My own words.")
    rig.until(lambda: box.wording.text() == "Third one.")
    click(box.reject)
    rig.until(box.proposal.isHidden)
    assert show.texts("said") == ["First one.", "My own words."]


def test_panic_cuts_the_reply_and_holds_until_it_is_lifted(rig):
    show = Show(
        replies=["Well, " + "this goes on and on, " * 8 + "truly.", "Back."], length=ENDLESS
    )
    window = rig.go_live(show)
    enter(window.live.typed, "tell me a story")
    rig.until(lambda: len(show.all("caption")) > 1)
    click(window.toolbar.switches["panic"])
    rig.until(lambda: window.live.companion.caption.text() == "Muted")
    rig.until(lambda: show.all("said"))
    assert show.all("said")[0].interrupted
    assert not window.live.typed.isEnabled()

    click(window.toolbar.switches["mute"])
    enter(window.live.typed, "are you there")
    rig.until(lambda: "Back." in show.texts("said"))


def test_a_mute_outlasts_a_change_of_language_and_the_start(rig):
    show = Show("solo", chat=[comment(0, "why?")], length=ENDLESS)
    update_settings("stream", mode="solo")
    old = rig.open(show)
    click(old.toolbar.switches["mute"])
    choose(old.pages.open("settings").open_section("window").fields["window.language"], "zh")
    rig.until(lambda: rig.window is not old)
    assert rig.window.toolbar.switches["mute"].isChecked()
    press(rig.window, "开播")
    rig.until(lambda: listed(rig.window))
    assert rig.window.live.companion.caption.text() == "已静音"
    assert not show.all("caption")


def test_the_language_waits_for_the_streams_end_and_the_mode_does_not(rig):
    window = rig.go_live(Show(length=ENDLESS))
    window.saved.set("window.language", "zh")
    click(window.toolbar.modes["assist"])
    rig.settle()
    assert rig.window is window
    assert rig.show.engine.controls._conversation.mode == read_settings().stream.mode == "assist"
    press(window, "Stop")
    rig.until(lambda: rig.window is not window)


def test_a_stream_that_cannot_start_says_why(rig):
    update_settings("stream", chat="nowhere.jsonl")
    window = rig.open(runner=run_stream)
    click(window.toolbar.start)
    rig.until(window.problems.isVisible)
    assert "nowhere.jsonl: No such file" in window.problems.messages.text()
    assert window.toolbar.start.text() == "Go live"


def test_a_stream_is_stopped_while_its_models_load(rig):
    listeners = []

    async def load_for_ever(plan, listener, ready):
        listeners.append(listener)
        listener(events.Status("encoder", "loading minilm"))
        await asyncio.Event().wait()

    window = rig.open(runner=load_for_ever)
    click(window.toolbar.start)
    rig.until(lambda: "encoder" in window.states.states)
    assert window.live.companion.caption.text() == "Getting ready…"
    press(window, "Stop")
    rig.until(window.live.lineup.isVisible)
    late = threading.Thread(target=listeners[0], args=[events.Status("encoder", "minilm on CPU")])
    late.start()
    late.join()
    rig.pause(0.15)
    assert not window.states.states and window.problems.isHidden()


def test_rows_hold_still_under_the_pointer_and_an_answered_one_ticks_off(rig):
    window = rig.go_live(Show(length=ENDLESS))
    rows, cards, send = window.live.answer_next, window.live.cards, window.bridge.events.emit
    send([ranked("a", "b", "c")])

    def place_of_b():
        QApplication.processEvents()
        box = rows.visualRect(cards.index(listed(window).index("b")))
        return rows.viewport().mapTo(window, box.topLeft())

    before = place_of_b()
    QTest.mouseMove(rows.viewport(), rows.visualRect(cards.index(1)).center())
    send([events.Suggested("a", "Long. " * 30), ranked("d", "c", "a", "b"), events.Problem("Oh.")])
    send([events.Answered("a", "streamer")])
    assert (listed(window), place_of_b()) == (["a", "b", "d", "c"], before)

    QApplication.sendEvent(rows.viewport(), QEvent(QEvent.Type.Leave))
    assert (listed(window), cards.cards[0].state) == (["a", "d", "c", "b"], "answered")
    rig.until(lambda: listed(window) == ["d", "c", "b"])


def test_a_deleted_comment_leaves_the_list_the_chat_and_the_editor(rig):
    window = rig.go_live(Show(length=ENDLESS))
    window.bridge.events.emit([events.Commented("a", "a", "a?"), ranked("a")])
    window.live.act("edit", window.live.cards.cards[0])
    window.bridge.events.emit([events.Withdrawn("a", "deleted")])
    assert (listed(window), window.live.dialog) == ([], None)
    assert window.live.chat.texts() == ["a:  hidden: deleted"]


def test_markup_stays_text_in_lists_labels_tooltips_and_dialogs(rig):
    window = rig.go_live(Show(length=ENDLESS))
    rank, rows = events.Rank("1", MARKUP, 1, MARKUP, MARKUP, (MARKUP,)), window.live.answer_next
    window.bridge.events.emit(
        [
            *(events.Commented("1", MARKUP, MARKUP), events.Ranked((rank,))),
            *(events.Suggested("1", MARKUP), events.Caption(MARKUP), events.Problem(MARKUP)),
            *(events.Proposed(MARKUP, MARKUP), events.Status(MARKUP, MARKUP)),
        ]
    )
    window.live.act("edit", window.live.cards.cards[0])
    labels = [w for w in QApplication.allWidgets() if isinstance(w, QLabel) and MARKUP in w.text()]
    assert len(labels) >= 6
    assert {label.textFormat() for label in labels} == {Qt.TextFormat.PlainText}
    assert window.live.companion.wording.text() == window.live.dialog.wording.text() == MARKUP
    assert window.live.chat.texts() == [f"{MARKUP}: {MARKUP}"]

    point = QPoint(30, 50)
    hover = QHelpEvent(QEvent.Type.ToolTip, point, rows.mapToGlobal(point))
    QApplication.sendEvent(rows.viewport(), hover)
    for tooltip in (QToolTip.text(), window.states.toolTip()):
        assert MARKUP in QTextDocumentFragment.fromHtml(tooltip).toPlainText()


def test_the_chat_list_is_bounded(rig):
    live = rig.open().live
    for start in range(0, 5000, 50):
        live.show_events([events.Commented(str(n), "a", f"m{n}") for n in range(start, start + 50)])
    assert (len(live.chat.texts()), live.chat.texts()[-1]) == (MOST_ROWS, "a: m4999")


def test_the_compact_view_stays_on_top_and_shares_the_list(rig):
    window = rig.go_live(Show(length=ENDLESS))
    click(window.toolbar.compact)
    window.bridge.events.emit([ranked("a")])
    assert window.compact.windowFlags() & Qt.WindowType.WindowStaysOnTopHint
    assert window.compact.answer_next.texts() == ["a. a?. question"]
    press(window.compact, "Panic stop")
    assert window.toolbar.switches["mute"].isChecked()
    window.compact.close()
    assert not window.isMinimized()


def test_closing_on_air_asks_first(rig):
    window = rig.go_live(Show(length=ENDLESS))
    window.close()
    assert window.isVisible()
    press(question(window), "Quit")
    assert not window.isVisible()


def is_listening(rig):
    rig.settle()
    return rig.show.engine.controls._ears.is_open


@pytest.mark.skipif(sys.platform != "linux", reason="Wayland is what hides the keys")
def test_where_hotkeys_cannot_be_global_they_work_in_the_window(rig):
    update_settings("stream", push_to_talk=True)
    window = rig.go_live(Show(length=ENDLESS))
    assert "hotkeys" in window.states.states and not is_listening(rig)
    QTest.keyPress(window, Qt.Key.Key_F10, CHORD)
    assert is_listening(rig)
    QTest.keyRelease(window, Qt.Key.Key_F10, CHORD)
    assert not is_listening(rig)
    QTest.keyClick(window, Qt.Key.Key_F12, CHORD)
    assert window.toolbar.switches["mute"].isChecked()


@pytest.fixture
def game(program, monkeypatch):
    """A display of its own, on which another program's window has the focus."""
    reading, writing = os.pipe()
    command = [program("Xvfb"), "-displayfd", str(writing), "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, pass_fds=[writing], stderr=subprocess.DEVNULL) as server:
        os.close(writing)
        with os.fdopen(reading) as announced:
            monkeypatch.setenv("DISPLAY", f":{announced.readline().strip()}")
        monkeypatch.setenv("XDG_SESSION_TYPE", "x11")
        try:
            from Xlib import X, display

            screen = display.Display()
            focused = screen.screen().root.create_window(
                0, 0, 99, 99, 0, X.CopyFromParent, event_mask=X.KeyPressMask
            )
            focused.map()
            focused.set_input_focus(X.RevertToParent, X.CurrentTime)
            screen.sync()
            yield screen
        finally:
            server.terminate()


def test_hotkeys_work_while_a_game_has_the_focus(rig, game, program):
    def xdotool(*arguments):
        subprocess.run([program("xdotool"), *arguments], check=True)

    update_settings("stream", push_to_talk=True)
    update_settings("hotkeys", mute="Ctrl+Alt+M")
    window = rig.go_live(Show(replies=["Well, " + "on and on, " * 20 + "so."], length=ENDLESS))
    mute = window.toolbar.switches["mute"]
    assert window.switches.are_global

    enter(window.live.typed, "tell me a story")
    rig.until(lambda: len(rig.show.all("caption")) > 1)
    xdotool("key", "ctrl+shift+F11")
    rig.until(lambda: rig.show.all("said"))
    assert rig.show.all("said")[0].interrupted

    xdotool("keydown", "w", "keydown", "ctrl+shift+F10")  # The player is walking.
    rig.until(lambda: is_listening(rig))
    for _ in range(10):  # Long enough for the key to repeat.
        rig.pause(0.1)
        assert is_listening(rig)
    xdotool("keyup", "ctrl+shift+F10", "keyup", "w")
    rig.until(lambda: not is_listening(rig))

    xdotool("key", "ctrl+shift+F12")
    rig.until(mute.isChecked)
    xdotool("key", "ctrl+alt+m")
    rig.until(lambda: not mute.isChecked())
    game.sync()
    assert game.pending_events() >= 14  # The game has had its keys too.

    press(window, "Stop")
    rig.until(lambda: not window.bridge.is_running)
    xdotool("key", "ctrl+shift+F12")
    rig.until(lambda: not any("pynput" in type(one).__module__ for one in threading.enumerate()))
    assert not mute.isChecked()
