from threading import Event

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QDialog

from gui import window as shell


def test_a_click_while_the_libraries_load_waits_without_freezing(user, qtbot, monkeypatch):
    loaded = Event()
    monkeypatch.setattr(shell, "_load_libraries", lambda progress: loaded.wait(30))
    window = shell.Window()
    window.show()
    window.start(None, None)
    sample = next(each for each in window.findChildren(QAbstractButton) if each.text() == "Heart disease")
    qtbot.mouseClick(sample, Qt.MouseButton.LeftButton)
    assert [job.title for job in window.jobs.titled()] == ["Opening heart_example.csv"]
    loaded.set()
    qtbot.waitUntil(lambda: not window.jobs.lanes & {"request", "start"}, timeout=30_000)
    qtbot.waitUntil(lambda: any(each.isModal() for each in window.findChildren(QDialog)))
    window.bench.document.close()
    window.jobs.close(patience=60)
    window.deleteLater()
