"""The window's language. Qt's lupdate finds each call of `tr`."""

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator

from dazi_assets import TRANSLATIONS

_installed: list[QTranslator] = []


def tr(text: str) -> str:
    return QCoreApplication.translate("", text)


def is_chinese() -> bool:
    return bool(_installed)


def speak(choice: str) -> None:
    """Widgets that are made from now on use this language."""
    while _installed:
        QCoreApplication.removeTranslator(_installed.pop())
    system_is_chinese = QLocale.system().language() == QLocale.Language.Chinese
    if choice == "zh" or (choice == "system" and system_is_chinese):
        qt_folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
        for name, folder in (("qtbase_zh_CN", qt_folder), ("dazi_zh_CN", str(TRANSLATIONS))):
            _installed.append(translator := QTranslator())
            translator.load(name, folder)
            QCoreApplication.installTranslator(translator)
