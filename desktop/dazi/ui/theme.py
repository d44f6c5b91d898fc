"""The window's colours."""

COLOURS = {
    "text": "#e9ebf2",
    "quiet": "#98a0b6",
    "accent": "#b3a1ff",
    "good": "#6fdcae",
    "bad": "#ff8f8f",
    "streamer": "#7cc4ff",
    "line": "#2c3145",
}

STYLE = """
QWidget { background: #14161f; color: #e9ebf2; font-size: 14px; }
QLabel#heading { color: #98a0b6; font-size: 12px; font-weight: 600; }
QLabel#status { color: #98a0b6; font-size: 12px; }
QLabel#caption {
  background: #1c2030; border-radius: 8px; padding: 12px; font-size: 18px;
  min-height: 26px; color: #6fdcae;
}
QLabel#problem { background: #4a2328; border-radius: 8px; padding: 10px; color: #ffdada; }
QListView, QPlainTextEdit { background: #1c2030; border: none; border-radius: 8px; padding: 4px; }
QLineEdit, QComboBox, QPushButton {
  background: #262b3f; border: 1px solid #363d58; border-radius: 6px; padding: 7px 12px;
}
QLineEdit:focus, QComboBox:focus, QPushButton:focus, QPushButton:hover { border-color: #b3a1ff; }
QPushButton:checked { background: #7c2f38; border-color: #ff8f8f; }
QPushButton#start { background: #6c52e8; border-color: #6c52e8; font-weight: 600; min-width: 70px; }
QLineEdit:disabled, QComboBox:disabled, QPushButton:disabled {
  color: #747c94; background: #1c2030; border-color: #262b3f;
}
QScrollBar:vertical { background: transparent; width: 8px; }
QScrollBar::handle:vertical { background: #363d58; border-radius: 4px; min-height: 24px; }
QScrollBar::add-line, QScrollBar::sub-line,
QScrollBar::add-page, QScrollBar::sub-page {
  background: none; height: 0;
}
"""
