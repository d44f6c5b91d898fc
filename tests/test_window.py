import pytest
from fakes import Show, comment
from PySide6.QtCore import Qt

from dazi import events
from dazi.engine.session import run_stream
from dazi.settings import read_settings
from dazi.ui.bridge import Bridge
from dazi.ui.rows import MOST_ROWS
from dazi.ui.safety_dialog import SafetyDialog
from dazi.ui.window import Window


@pytest.fixture
def open_window(qtbot):
    opened = []

    def open_with(runner):
        window = Window(Bridge(runner, lambda event: None))
        opened.append(window)
        window.show()
        return window

    yield open_with
    for window in opened:
        window.close()


def playing(show):
    async def runner(plan, listener, ready):
        show.plan = plan

        def both(event):
            show.events.append(event)
            listener(event)

        await show.run(both, ready, speed=10)

    return runner


def shown(view):
    return [view.rows.index(row).data() for row in range(view.rows.rowCount())]


def click(qtbot, button):
    qtbot.mouseClick(button, Qt.MouseButton.LeftButton)


def test_a_stream_is_started_watched_and_stopped(qtbot, open_window):
    chat = [comment(0, "you idiot", "bo"), comment(30, "<b>best</b> boss?", "ann")]
    replies = ["I don't have any pets.", "Just the bird."]
    show = Show(speech=[(1, 2, "Wren, any animals?")], chat=chat, replies=replies, length=9000)
    window = open_window(playing(show))
    qtbot.keyClicks(window.form.chat, "twitch:den")
    click(qtbot, window.start_button)

    qtbot.waitUntil(lambda: "You could say" in str(shown(window.view.answer_next)), timeout=30_000)
    assert "<b>best</b> boss?" in shown(window.view.answer_next)[0]
    assert shown(window.view.chat)[0] == "bo:  hidden: abuse"
    heard, blocked, said = shown(window.view.on_air)[:3]
    assert heard == "You: Wren, any animals?"
    assert blocked.endswith("breaks: I have a parrot named Kiwi.")
    assert said == "Companion: Just the bird."
    assert show.plan.chats == (read_settings().stream.chat,) == ("twitch:den",)

    click(qtbot, window.start_button)
    qtbot.waitUntil(lambda: window.start_button.text() == "Start", timeout=30_000)
    assert show.events[-1].state == "ended"


def test_a_mute_set_before_the_start_holds_until_it_is_lifted(qtbot, open_window):
    show = Show("solo", chat=[comment(0, "why?")], length=9000)
    window = open_window(playing(show))
    click(qtbot, window.mute_voice)
    click(qtbot, window.start_button)
    qtbot.waitUntil(lambda: bool(shown(window.view.answer_next)), timeout=30_000)
    qtbot.wait(300)
    assert not show.all("caption")
    click(qtbot, window.mute_voice)
    qtbot.waitUntil(lambda: bool(shown(window.view.on_air)), timeout=30_000)


def test_a_stream_that_cannot_start_says_why(qtbot, open_window):
    window = open_window(run_stream)
    qtbot.keyClicks(window.form.chat, "nowhere.jsonl")
    click(qtbot, window.start_button)
    qtbot.waitUntil(window.view.problem.isVisible, timeout=30_000)
    assert "nowhere.jsonl: No such file" in window.view.problem.text()
    assert window.form.isEnabled()


def test_the_chat_list_is_bounded(open_window):
    view = open_window(None).view
    for start in range(0, 5000, 50):
        view.show_events([events.Commented(str(n), "a", f"m{n}") for n in range(start, start + 50)])
    assert len(shown(view.chat)) == MOST_ROWS
    assert shown(view.chat)[-1] == "a: m4999"


def test_off_limits_lists_are_saved(qtbot, open_window):
    window = open_window(None)
    click(qtbot, window.safety_button)
    dialog = window.findChild(SafetyDialog)
    dialog.fields["never_say"].setPlainText("Ada Byron\n\n Bath ")
    dialog.accept()
    assert read_settings().safety.never_say == ("Ada Byron", "Bath")


def test_a_row_of_the_list_is_answered_or_dismissed_from_its_menu(qtbot, open_window):
    chat = [comment(0, "I have a goat", "ann"), comment(1, "best boss?", "ann"), comment(2, "why?")]
    show = Show("assist", chat=chat, length=9000)
    window = open_window(playing(show))
    click(qtbot, window.start_button)
    rows = window.view.answer_next
    qtbot.waitUntil(lambda: str(shown(rows)).count("You could say") == 2, timeout=30_000)
    assert "They told you: I have a goat" in str(shown(rows))

    answered, _, dismiss = rows.actions()
    for key, action in (("best boss?", answered), ("why?", dismiss)):
        rows.choose(key)
        action.trigger()
    qtbot.waitUntil(lambda: not shown(rows), timeout=30_000)
    assert [event.id for event in show.all("answered")] == ["best boss?"]
    assert [(event.id, event.reason) for event in show.all("withdrawn")] == [("why?", "dismissed")]
