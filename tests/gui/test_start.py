from threading import Event

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QAbstractButton, QDialog

from gui import jobs
from gui import window as shell
from gui.kit import preferences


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


def test_a_job_gives_way_while_the_window_is_stalled(monkeypatch):
    naps = []
    silences = iter([0.0, jobs.STALLED * 2, jobs.STALLED * 3, 0.0, jobs.STUCK * 2])
    monkeypatch.setattr(jobs, "sleep", naps.append)
    pulse = type("Scripted", (), {"silence": property(lambda _: next(silences))})()
    job = jobs.Job("lane", "", print, None, pulse)
    counts = []
    for _ in range(3):
        job.progress(0.5)
        counts.append(len(naps))
    assert counts == [0, 2, 2]


def test_a_slow_disk_holds_up_no_preference(user, monkeypatch):
    disk = Event()
    write = QSettings.setValue
    monkeypatch.setattr(QSettings, "setValue", lambda *words: disk.wait(30) and write(*words))
    preferences.store("folder", "here")
    assert (preferences.recall("folder"), QSettings().value("folder")) == ("here", None)
    disk.set()
    preferences.finish_writing()
    assert QSettings().value("folder") == "here"
