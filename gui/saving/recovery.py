"""Keeps unsaved work on disk while the program runs, and finds what a crashed copy left behind."""

import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from time import monotonic
from uuid import uuid4

from platformdirs import user_state_path
from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from engine.errors import UserError
from engine.progress import Progress
from engine.saving.recovery import Keep
from gui.jobs import Jobs

Task = Callable[[Keep, Progress], None]

DELAY_MS = 700
MOST_WAIT_SECONDS = 2.0  # for a pause in the user's own work
PREFIX = "work-"


def recovery_folder() -> Path:
    return Path(os.environ.get("GINITREE_RECOVERY") or user_state_path("GiniTree", False) / "recovery")


class Claim:
    """A folder of kept work that no other copy touches while this lives. A dead copy's lock gives way."""

    def __init__(self, folder: Path) -> None:
        self.keep = Keep(folder)
        self._lock = QLockFile(f"{folder}.lock")
        self.is_held = self._lock.tryLock(0)

    def discard(self) -> None:
        shutil.rmtree(self.keep.folder, ignore_errors=True)
        self._lock.unlock()


def _new_claim() -> Claim:
    try:
        recovery_folder().mkdir(0o700, parents=True, exist_ok=True)
        claim = Claim(recovery_folder() / f"{PREFIX}{uuid4().hex}")
        claim.keep.folder.mkdir(0o700)
    except OSError as error:
        raise UserError(f"The folder {recovery_folder()} can't be used: {error.strerror}.") from error
    return claim


def abandoned() -> list[Claim]:
    """The work of copies that never closed, newest first. What they left without any work is cleared."""
    folders: list[Path] = []
    with suppress(OSError):
        folders = [each for each in recovery_folder().glob(PREFIX + "?" * 32) if each.is_dir()]
        folders.sort(key=os.path.getmtime, reverse=True)
    claims = [claim for claim in map(Claim, folders) if claim.is_held]
    for claim in claims:
        if not claim.keep.has_work():
            claim.discard()
    return [claim for claim in claims if claim.keep.has_work()]


class Keeper(QObject):
    """Runs the latest task soon, and one at a time. It has jobs of its own, which nobody waits for."""

    failed = Signal(object)  # why, once for each run of failures

    def __init__(self, parent: QObject, foreground: Jobs) -> None:
        super().__init__(parent)
        self._foreground, self._jobs = foreground, Jobs(self)
        self._claim: Claim | None = None
        self._task: Task | None = None
        self._due = 0.0
        self._is_failing = self._is_closed = False
        self._timer = QTimer(self, interval=DELAY_MS)
        self._timer.timeout.connect(self._run_if_quiet)
        self._jobs.failed.connect(self._fail)

    @property
    def is_idle(self) -> bool:
        return self._task is None and not self._jobs.is_busy()

    def schedule(self, task: Task, at_once: bool = False) -> None:
        if self._task is None:
            self._due = monotonic() + MOST_WAIT_SECONDS
            self._timer.start()
        self._task = task
        if at_once:
            self._due = 0.0
            self._run_if_quiet()

    def take_over(self, claim: Claim) -> None:
        """Carry on in a dead copy's folder, so that its work is never without a copy on disk."""
        self._jobs.cancel("keep")
        if self._claim:
            self._claim.discard()
        self._claim = claim

    def close(self) -> None:
        self._is_closed = True
        self._jobs.close()
        if self._claim:
            self._claim.discard()

    def _run_if_quiet(self) -> None:
        gives_way = self._foreground.is_busy() and monotonic() < self._due
        if self._is_closed or self._task is None or self._jobs.is_busy() or gives_way:
            return
        if not (self._claim and self._claim.keep.folder.is_dir()):
            # Taking the lock waits for the disk.
            self._jobs.run("keep", lambda _: _new_claim(), self._begin_in, on_failure=self._give_up)
            return
        task, keep, self._task = self._task, self._claim.keep, None
        self._timer.stop()
        self._jobs.run("keep", lambda progress: task(keep, progress), self._succeed)

    def _begin_in(self, claim: Claim) -> None:
        self._claim = claim
        self._run_if_quiet()

    def _give_up(self, cause: str) -> None:
        self._task = None
        self._timer.stop()
        self._fail(cause)

    def _succeed(self, _: None) -> None:
        self._is_failing = False

    def _fail(self, cause: str) -> None:
        if not self._is_failing:
            self.failed.emit(cause)
        self._is_failing = True
