"""What the benchmarks of the window share."""

import os
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from PySide6.QtCore import QEventLoop, QSettings, Qt, QTimer
from PySide6.QtWidgets import QApplication


@contextmanager
def scratch_app():
    """An application that leaves the user's settings and recovery folder alone. Gives a scratch folder."""
    QApplication([])
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ["GINITREE_RECOVERY"] = folder
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
        yield Path(folder)


def wait(is_done):
    """Returns the longest gap between the event loop's turns."""
    loop, ticks = QEventLoop(), [perf_counter()]
    timer = QTimer(loop, interval=1, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: (ticks.append(perf_counter()), is_done() and loop.quit()))
    timer.start()
    loop.exec()
    timer.stop()
    timer.timeout.disconnect()
    return max(later - earlier for earlier, later in pairwise(ticks))


def pause(seconds):
    end = perf_counter() + seconds
    return wait(lambda: perf_counter() > end)


def accept_times(window):
    workspace, times = window.bench.workspace, []
    while len(times) < 7 and workspace.can_accept:
        pause(0.5)  # as a user reads, the advice begins to fill in
        start, before = perf_counter(), workspace.analysis
        window.bench.action("accept_split").trigger()
        wait(lambda before=before: workspace.analysis is not before and workspace.ranking)
        window.repaint()
        times.append(perf_counter() - start)
    return times
