"""Background work. A job never touches a widget; its result arrives on the GUI thread, unless stale."""

import os
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from threading import Lock, Thread
from time import monotonic, sleep
from typing import Any, TypeVar

from PySide6.QtCore import QEventLoop, QObject, Qt, QTimer, Signal

from engine.errors import Cancelled, UserError
from engine.progress import Progress

Result = TypeVar("Result")

COURTESY = 8  # enough for the window to keep a core while jobs fill them all
PATIENCE = 0.02  # seconds; the usual wait for work that may be over at once
BEAT = 0.01  # seconds
STALLED, STUCK = 0.03, 0.25  # seconds without a beat: jobs give way from the first until the second


class Pulse(QTimer):
    """Tells other threads how long ago the window last came round to its events."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, interval=round(1000 * BEAT), timerType=Qt.TimerType.PreciseTimer)
        self._last = 0.0
        self.timeout.connect(self._beat)

    def begin(self) -> None:
        if not self.isActive():
            self._beat()
            self.start()

    def _beat(self) -> None:
        self._last = monotonic()

    @property
    def silence(self) -> float:
        return monotonic() - self._last


@dataclass(eq=False)
class Job:
    lane: str
    title: str  # jobs with a title show their progress, and the user can cancel them
    on_result: Callable[[Any], object]
    on_failure: Callable[[str], object] | None
    pulse: Pulse
    is_optional: bool = True  # or else there is nothing to go back to, and so no Cancel
    started: float = field(default_factory=monotonic)
    share: float = 0.0
    is_cancelled: bool = False
    results: list[Any] = field(default_factory=list)
    error: BaseException | None = None
    is_finished: bool = False

    def progress(self, share: float) -> None:
        # A job that drops Python's lock and at once takes it back, as painting does, starves the window.
        while STALLED < self.pulse.silence < STUCK and not self.is_cancelled:
            sleep(BEAT / 5)
        if self.is_cancelled:
            raise Cancelled
        self.share = share


class Jobs(QObject):
    """Each lane holds one job: a new one cancels the one before, and starts once that has stopped."""

    changed = Signal()  # a job began or ended
    failed = Signal(object)  # the message of a UserError that no job's own handler took
    _reported = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs: dict[str, Job] = {}
        self._turns: dict[str, Lock] = {}
        self._durations: dict[str, float] = {}  # of each lane's last job
        self._threads: list[Thread] = []
        self._is_closed = False
        self.pulse = Pulse(self)
        self.changed.connect(self._rest_if_idle)
        # The window asks for Python's lock many times a frame, and waits this long for it each time.
        sys.setswitchinterval(0.0001)
        self._reported.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def run(
        self,
        lane: str,
        work: Callable[[Progress], Result],
        on_result: Callable[[Result], object],
        title: str = "",
        on_failure: Callable[[str], object] | None = None,
        patience: float = 0.0,
        is_optional: bool = True,
    ) -> None:
        """Work that ends within `patience` seconds is delivered at once, which spares a flicker.

        Where the lane's last job took far longer, the window doesn't wait.
        """
        job = Job(lane, title, on_result, on_failure, self.pulse, is_optional)
        self._start(job, lambda: job.results.append(work(job.progress)), patience)

    def stream(
        self,
        lane: str,
        work: Callable[[Progress], Iterator[Result]],
        on_result: Callable[[Result], object],
        title: str = "",
    ) -> None:
        """For work whose results fill in one by one."""
        job = Job(lane, title, on_result, None, self.pulse)

        def report_each() -> None:
            for result in work(job.progress):
                job.results.append(result)
                self._report(job)

        self._start(job, report_each, 0.0)

    def _start(self, job: Job, work: Callable[[], None], patience: float) -> None:
        if self._is_closed:
            return
        self._drop(job.lane)
        self._jobs[job.lane] = job
        self.pulse.begin()
        thread = Thread(
            target=self._work, args=(job, work, self._turns.setdefault(job.lane, Lock())), daemon=True
        )
        self._threads = [*filter(Thread.is_alive, self._threads), thread]
        thread.start()
        if is_awaited := self._durations.get(job.lane, 0.0) < 2 * patience:
            thread.join(patience)
        if is_awaited and job.is_finished:
            self._deliver(job)
        else:
            self.changed.emit()

    def _work(self, job: Job, work: Callable[[], None], turn: Lock) -> None:
        if sys.platform == "linux":  # where each thread has a priority of its own, which its threads inherit
            os.nice(COURTESY)
        try:
            with turn:
                job.progress(0)
                work()
            self._durations[job.lane] = monotonic() - job.started
        except BaseException as error:  # a panic in a library written in Rust is no Exception
            job.error = error
        job.is_finished = True
        self._report(job)

    def _report(self, job: Job) -> None:
        if not job.is_cancelled:
            self._reported.emit(job)

    def _deliver(self, job: Job) -> None:
        if self._jobs.get(job.lane) is not job:
            return
        if is_finished := job.is_finished:
            del self._jobs[job.lane]
        try:
            while job.results and not job.is_cancelled:
                job.on_result(job.results.pop(0))
            if is_finished and job.error:
                raise job.error
        except UserError as error:
            (job.on_failure or self.failed.emit)(str(error))
        except MemoryError:
            self.failed.emit("The computer ran out of memory. Close other programs, or use a smaller table.")
        finally:
            if is_finished:
                self.changed.emit()

    def _rest_if_idle(self) -> None:
        if not self._jobs:
            self.pulse.stop()

    def _drop(self, lane: str) -> bool:
        if job := self._jobs.pop(lane, None):
            job.is_cancelled = True
        return job is not None

    def cancel(self, *lanes: str) -> None:
        if sum(map(self._drop, lanes)):
            self.changed.emit()

    @property
    def lanes(self) -> set[str]:
        """Those with a result to come."""
        return set(self._jobs)

    def is_busy(self, lane: str | None = None) -> bool:
        """Whether this lane, or any, has a result to come."""
        return bool(self._jobs) if lane is None else lane in self._jobs

    def finish(self, lane: str) -> None:
        """Wait for a job that mustn't be dropped. The window is painted meanwhile, but takes no input."""
        loop = QEventLoop()
        self.changed.connect(loop.quit)
        while self.is_busy(lane):
            loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
        self.changed.disconnect(loop.quit)

    def titled(self) -> list[Job]:
        return [job for job in self._jobs.values() if job.title]

    def close(self, patience: float = 1.0) -> None:
        self._is_closed = True
        self.cancel(*self._jobs)
        deadline = monotonic() + patience
        for thread in self._threads:
            thread.join(max(0.0, deadline - monotonic()))
