"""The progress of background work, with its Cancel button."""

from time import monotonic

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from gui.jobs import Jobs
from gui.kit.widgets import button, label, row

QUIET_SECONDS = 0.2  # quicker work never shows


class Activity(QWidget):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self._title = label()
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Progress")
        self._bar.setFixedWidth(180)
        self._stop = button("Cancel", self._cancel, "link")
        self.setLayout(row(self._title, self._bar, self._stop))
        self._timer = QTimer(self, interval=50)
        self._timer.timeout.connect(self._refresh)
        jobs.changed.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        jobs = self._jobs.titled()
        if not jobs:
            self._timer.stop()
        elif not self._timer.isActive():
            self._timer.start()
        slow = [job for job in jobs if monotonic() - job.started > QUIET_SECONDS]
        self.setVisible(bool(slow))
        self._stop.setVisible(any(job.is_optional for job in slow))
        for job in slow[:1]:
            self._title.setText(f"{job.title}…")
            self._bar.setMaximum(100 if job.share else 0)
            self._bar.setValue(int(100 * job.share))

    def _cancel(self) -> None:
        self._jobs.cancel(*(job.lane for job in self._jobs.titled() if job.is_optional))
