"""Redraws docs/images from the real window: python docs/make_screenshots.py"""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QEventLoop, QSettings, QTimer
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QWidget

import resources
from gui.kit import theme
from gui.window import Window

IMAGES = Path(__file__).parent / "images"
SAMPLES = resources.FOLDER / "samples"


def settle(window: Window) -> None:
    """Until the advice has filled in and the canvas has come to rest."""
    quiet = 0
    while quiet < 8:
        loop = QEventLoop()
        QTimer.singleShot(100, loop.quit)
        loop.exec()
        quiet = 0 if window.jobs.is_busy() else quiet + 1


def photograph(window: Window) -> None:
    def front() -> QWidget:
        return next((dialog for dialog in window.findChildren(QDialog) if dialog.isVisible()), window)

    def click(*texts: str) -> None:
        for text in texts:
            buttons = front().findChildren(QAbstractButton)
            next(each for each in buttons if each.isVisible() and each.text().startswith(text)).click()
            settle(window)

    def save(name: str, widget: QWidget | None = None) -> None:
        if not (widget or front()).grab().save(str(IMAGES / f"{name}.png")):
            raise OSError(f"couldn't save {name}.png")

    bench = window.bench
    bench.document.open(SAMPLES / "heart_example.csv", "Heart disease")
    settle(window)
    save("heart")
    window.open(SAMPLES / "loans.xlsx")
    settle(window)
    save("preview")
    click("Start building", "Accept")
    save("window")
    click("Accept", "Edit split")
    save("editor", bench.side)
    click("Edit split")
    bench.workspace.select(1)
    click("Auto-grow", "Export")
    save("export")
    click("Cancel", "How good is it?", "Check my tree")
    save("judging")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        screen = Path(scratch) / "screen.json"
        screen.write_text('{"screens": [{"name": "screen", "width": 1600, "height": 1000}]}')
        os.environ |= {"QT_QPA_PLATFORM": f"offscreen:configfile={screen}", "GINITREE_RECOVERY": scratch}
        app = QApplication([])
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, scratch)
        theme.install()
        window = Window()
        window.resize(1400, 820)
        window.show()
        photograph(window)
        window.jobs.close()
