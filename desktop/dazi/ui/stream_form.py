"""The choices that a stream starts from."""

from contextlib import suppress
from pathlib import Path
from typing import get_args

from PySide6.QtWidgets import QComboBox, QFileDialog, QGridLayout, QLineEdit, QWidget

from dazi.audio_devices import Direction, devices
from dazi.errors import DaziError
from dazi.settings import Mode, StreamChoices, Talkativeness
from dazi.ui.live_view import plain_label
from dazi_assets import DEFAULT_PERSONA, PERSONAS

_BROWSE = "\0"


class StreamForm(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.chat = QLineEdit(placeholderText="twitch.tv/your_channel")
        self.persona = self._file_picker(DEFAULT_PERSONA.stem.title())
        for file in sorted(set(PERSONAS.glob("*.toml")) - {DEFAULT_PERSONA}, reverse=True):
            self.persona.insertItem(1, file.stem.title(), file.stem)
        self.host = self._file_picker("None")
        self.mode = _picker({mode.title(): mode for mode in get_args(Mode)})
        self.talkativeness = _picker({pace.title(): pace for pace in get_args(Talkativeness)})
        self.mic = _device_picker("input", "None")
        self.speaker = _device_picker("output", "None: captions only")
        self._pickers = {
            "persona": self.persona,
            "host": self.host,
            "mode": self.mode,
            "talkativeness": self.talkativeness,
            "mic": self.mic,
            "speaker": self.speaker,
        }
        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        titles = ("Chat", "Companion", "Your persona", "Mode", "Talks", "Microphone", "Speaker")
        for column, field in enumerate([self.chat, *self._pickers.values()]):
            field.setAccessibleName(titles[column])
            layout.addWidget(plain_label("heading", titles[column].upper()), 0, column)
            layout.addWidget(field, 1, column)
            layout.setColumnStretch(column, 2 if column else 3)

    def choices(self) -> StreamChoices:
        picked = {key: picker.currentData() for key, picker in self._pickers.items()}
        return StreamChoices(chat=self.chat.text().strip(), **picked)

    def show_choices(self, choices: StreamChoices) -> None:
        self.chat.setText(choices.chat)
        for key, picker in self._pickers.items():
            _select(picker, getattr(choices, key))

    def _file_picker(self, default: str) -> QComboBox:
        picker = _picker({default: "", "Open a file…": _BROWSE})

        def browse() -> None:
            if picker.currentData() == _BROWSE:
                file, _ = QFileDialog.getOpenFileName(self, "Persona", "", "Personas (*.toml)")
                _select(picker, file)

        picker.activated.connect(browse)
        return picker


def _picker(options: dict[str, str]) -> QComboBox:
    picker = QComboBox(minimumContentsLength=8)
    picker.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    for title, value in options.items():
        picker.addItem(title, value)
    return picker


def _device_picker(direction: Direction, nothing: str) -> QComboBox:
    names = []
    with suppress(DaziError):  # Starting with a device then says what is missing.
        names = [device.name for device in devices(direction) if device.name != "default"]
    return _picker({"System default": "default", **{n: n for n in names}, nothing: "none"})


def _select(picker: QComboBox, value: str) -> None:
    """A saved file or an unplugged device is offered as it is, never swapped for another."""
    if picker.findData(value) < 0:
        picker.insertItem(1, Path(value).name, value)
    picker.setCurrentIndex(picker.findData(value))
