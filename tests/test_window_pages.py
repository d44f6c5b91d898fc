"""The guide, the editor, the memory browser and the learning page."""

# ruff: noqa: F811

import json
import threading
import time
from contextlib import closing
from pathlib import Path

import psutil
import pytest
import test_model_store
from fakes import Show, comment
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel
from test_learning import write_stream
from test_model_store import hub  # noqa: F401
from test_novels import CHINESE
from window_rig import choose, click, enter, keys, press, question, rig  # noqa: F401

from dazi.engine import preflight
from dazi.memory.memo import Memo
from dazi.memory.store import Store, memory_file
from dazi.persona import read_persona
from dazi.settings import data_folder, read_settings, update_settings
from dazi.ui.downloads import DownloadDialog
from dazi_assets import DEFAULT_PERSONA
from dazi_models import store

MISSING_MODELS = preflight.missing_models
BY_HAND = """\
# Juno, as we agreed on Tuesday.
name = "Juno"
facts = [
  "I have a dog named Biscuit.",  # keep this one
  "I love swimming in the sea.",
]

[profile]
age = 24  # or so she says
"""


@pytest.fixture
def loaded_once(models, monkeypatch):
    for module in ("engine.rehearsal", "learn.recordings.bench"):
        monkeypatch.setattr(f"dazi.{module}.Models", lambda *_: models)


def open_editor(rig, file=None):
    if file:
        update_settings("stream", persona=str(file))
    page = rig.open().pages.open("persona")
    rig.until(page.editor.name.text)
    return page


def test_the_guide_leads_from_nothing_to_live(rig):
    window = rig.open(Show(length=9000), is_set_up=False)
    guide = window.first_run
    click(guide.next)
    click(guide.choices["barnaby"])
    click(guide.choices["assist"])
    click(guide.next)
    enter(guide.channel, "https://www.youtube.com/@den")
    for _ in range(2):
        click(guide.next)

    fault, mend = guide.checks["chat"]
    rig.until(fault.text)
    assert "needs an API key" in fault.text() and "dazi connect" not in fault.text()
    assert not guide.next.isEnabled()
    click(mend)
    assert guide.guides["youtube"].isVisible()
    enter(guide.channel, "twitch.tv/den")
    for _ in range(2):
        click(guide.next)
    rig.until(guide.next.isEnabled)
    press(guide, "Go live")

    rig.until(window.live.typed.isEnabled)
    plan = rig.plan
    assert (plan.persona, plan.mode, plan.chats) == (Path("barnaby"), "assist", ("twitch.tv/den",))
    assert read_settings().window.is_set_up and not guide.isVisible()


def test_the_demo_saves_nothing_and_returns_to_the_guide(rig):
    window = rig.open(Show("assist", chat=[comment(0, "hi")], length=9000), is_set_up=False)
    before = read_settings()
    click(window.first_run.demo)
    rig.until(window.live.chat.texts)
    click(window.toolbar.modes["solo"])
    press(window, "Stop")
    rig.until(window.first_run.isVisible)
    assert read_settings() == before and not rig.plan.remembers


def test_chinese_picks_a_chinese_companion_and_offers_its_voice(rig, tmp_path, monkeypatch):
    monkeypatch.setenv("DAZI_MODELS", str(tmp_path / "models"))
    update_settings("stream", speaker="default")
    english = rig.open(is_set_up=False)
    choose(english.first_run.language, "zh")
    rig.until(lambda: rig.window is not english)
    guide = rig.window.first_run
    for title in ("开始设置", "下一步", "下一步"):
        press(guide, title)
    assert read_settings().stream.persona == "tangyuan"
    rig.until(lambda: guide.downloads.optional)
    ticked = {model.role: box.isChecked() for model, box in guide.downloads.optional.items()}
    assert ticked == {"voice": True, "generator": False}
    assert guide.downloads.start.text() == "下载 90 MB"


def test_go_live_offers_a_missing_model_and_its_download_is_cancelled(rig, hub, monkeypatch):
    serve, resumed = test_model_store.Hub.do_GET, threading.Event()

    def stall(handler):
        serve(handler)
        if handler.path.endswith("model.bin"):
            resumed.wait()

    monkeypatch.setattr(test_model_store.Hub, "do_GET", stall)
    monkeypatch.setattr(preflight, "missing_models", MISSING_MODELS)
    hub.most_bytes = 15_000_000
    update_settings("stream", mic="default")
    update_settings("models", recogniser="owner/ready")
    window, others = rig.open(), set(psutil.Process().children())
    click(window.toolbar.start)
    rig.until(lambda: window.findChild(DownloadDialog))
    downloads = window.findChild(DownloadDialog).downloads
    rig.until(lambda: downloads.start.text() == "Download 120 MB")
    try:
        click(downloads.start)
        rig.until(lambda: downloads.progress.bar.value() > 300)
        assert downloads.progress.text.text().endswith(" / 30 MB")
        click(downloads.progress.cancel)
    finally:
        resumed.set()
    assert set(psutil.Process().children()) <= others
    assert downloads.start.isVisible() and downloads.note.isHidden()
    assert not store.installed() and rig.plan is None


@pytest.mark.models
def test_an_edit_keeps_comments_and_a_clash_is_pointed_out(rig, tmp_path, loaded_once):
    (file := tmp_path / "juno.toml").write_text(BY_HAND, encoding="utf-8")
    page = open_editor(rig, file)
    click(page.trial.check)
    rig.until(lambda: page.trial.note.text() == "No contradictions were found.")

    page.editor.facts.appendPlainText("I don't have a dog.")
    click(page.save)
    rig.until(page.trial.talk.texts)
    [clash] = page.trial.talk.texts()
    assert "Biscuit" in clash and "I don't have a dog." in clash
    assert set(BY_HAND.splitlines()) < set(file.read_text(encoding="utf-8").splitlines())
    assert read_persona(file).facts[-1] == "I don't have a dog."


@pytest.mark.models
def test_the_try_box_answers_from_what_is_not_saved_yet(rig, loaded_once):
    page = open_editor(rig)
    page.editor.examples.table.fill([("what is your favourite cheese?", "Brie, of course.")])
    enter(page.trial.question, "what is your favourite cheese?")
    rig.until(lambda: len(page.trial.talk.texts()) > 1 or page.trial.note.property("role") == "bad")
    assert page.trial.talk.texts()[-1] == "Companion: Brie, of course."
    assert not memory_file().exists()


def test_a_bundled_persona_is_saved_as_a_copy_and_changes_are_not_lost(rig, monkeypatch):
    before = DEFAULT_PERSONA.read_bytes()
    page = open_editor(rig)
    monkeypatch.setattr(page.trial, "find_clashes", lambda: None)
    enter(page.editor.name, "Ma/ple II")
    assert not rig.window.close()
    press(question(rig.window), "Cancel")
    click(page.save)
    copy = data_folder() / "personas" / "Maple II.toml"
    assert read_settings().stream.persona == str(copy)
    assert read_persona(copy).examples == read_persona(DEFAULT_PERSONA).examples
    assert DEFAULT_PERSONA.read_bytes() == before


@pytest.mark.models
def test_a_card_with_no_name_is_imported_once_it_has_one(rig, tmp_path):
    card = {"name": "", "description": "{{char}} has a pet crow.", "first_mes": "Hello."}
    (file := tmp_path / "card.json").write_text(json.dumps(card), encoding="utf-8")
    page = open_editor(rig)
    dialog = page.import_file(file)
    rig.until(dialog.note.text)
    enter(dialog.names, "Vesper")
    rig.until(lambda: page.editor.name.text() == "Vesper")
    assert "crow" in page.editor.facts.toPlainText() and page.is_changed


def test_a_novel_in_another_encoding_lists_its_characters(rig, tmp_path):
    (file := tmp_path / "小说.txt").write_text("\n".join(CHINESE), encoding="gb18030")
    dialog = open_editor(rig).import_file(file)
    rig.until(dialog.encoding.isVisible)
    assert "--encoding" not in dialog.note.text()
    choose(dialog.encoding, "gb18030")
    click(dialog.go)
    rig.until(dialog.characters.count)
    assert dialog.names.text().split(", ")[0] in "".join(CHINESE)


def test_a_viewer_is_found_corrected_and_erased(rig):
    name = "<i>Pete</i>"
    with closing(Store(memory_file())) as memory:
        for owner, who, text in (("t:1", name, "I keep hamsters."), ("t:2", "Ann", "I knit.")):
            memory.add(Memo(owner, "fact", text, text, time.time(), approved=True, viewer=owner))
            memory.see(owner, who, time.time())
    page = rig.open().pages.open("memory")
    rig.until(lambda: len(page.table.rows()) == 2)
    enter(page.search, "pete")
    rig.until(lambda: len(page.table.rows()) == 1)

    page.table.items.item(0, 1).setText("I keep gerbils.")
    rig.until(lambda: page.note.text() == "Corrected.")
    rig.until(lambda: page._memos[0].text == "I keep gerbils.")
    page.table.selectRow(0)
    click(page.erase_owner)
    box = question(page)
    [asked] = [label for label in box.findChildren(QLabel) if name in label.text()]
    assert asked.textFormat() == Qt.TextFormat.PlainText
    press(box, "Erase")
    rig.until(lambda: not page.table.rows())
    with closing(Store(memory_file())) as memory:
        assert [memo.text for memo in memory.everything()] == ["I knit."]
        assert name not in memory.names().values()


@pytest.mark.models
def test_subtitles_become_a_persona_that_opens_in_the_editor(rig, tmp_path, loaded_once):
    write_stream(tmp_path, "monday")
    page = rig.open().pages.open("learn")
    page.recording.setText(f'"{tmp_path / "monday.srt"}"')  # As Windows copies a path.
    page.name.setText("Ada")
    click(page.start)
    rig.until(lambda: not page.is_busy)
    click(page.review)
    editor = rig.window.pages.currentWidget().editor
    rig.until(lambda: editor.name.text() == "Ada")
    assert "parrot" in editor.facts.toPlainText()
