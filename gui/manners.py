"""Keeps work that nobody waits for out of the user's way.

The window needs Python's lock hundreds of times for a paint or a dialog, and would queue for it each time.
"""

from time import monotonic, sleep

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QWidget

from engine.progress import Progress
from gui.jobs import BEAT
from gui.workspace import Workspace

PAUSE = 0.3  # seconds of quiet after a preview
FRAME = 0.03  # and after a paint or a command begins
PATIENT_LANES = {"stability", "look-ahead", "criteria", "rival"}


class Manners(QObject):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent)
        self._jobs = workspace.jobs
        self._quiet_from = 0.0
        workspace.preview_changed.connect(lambda: self.give_way(PAUSE))
        parent.window().installEventFilter(self)

    def patient(self, progress: Progress, *after: str) -> Progress:
        """Waits for the user, for all work that isn't patient, and for the lanes that it comes `after`."""

        def wait_for_quiet(share: float) -> None:
            progress(share)
            while not self._is_quiet() or self._jobs.lanes - PATIENT_LANES.difference(after):
                sleep(BEAT)
                progress(share)

        return wait_for_quiet

    def _is_quiet(self) -> bool:
        return self._quiet_from <= monotonic() and self._jobs.pulse.silence <= 2 * BEAT

    def give_way(self, seconds: float = FRAME) -> None:
        self._quiet_from = max(self._quiet_from, monotonic() + seconds)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.UpdateRequest:
            self.give_way()
        return False
