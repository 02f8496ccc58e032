"""The window's response: python run.py benchmark window TABLE.csv

Times the start, Accept to the next painted ranking, and the longest that each command blocks the window.
"""

import os
import subprocess
import sys
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from PySide6.QtCore import QEventLoop, QSettings, Qt, QTimer
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog

from engine.automatic import auto_grow
from engine.splits.settings import Limits
from gui import memory
from gui.kit import theme
from gui.window import Window
from tests.benchmarks.peers import TARGET, arrays, best_time, fit
from tests.benchmarks.process import ENVIRONMENT

FIRST_PAINT = """
import os
os.environ["PYSIDE6_OPTION_LAZY"] = "0"  # as gui.app has it before Qt loads
import gui.app, gui.welcome
gui.welcome.Welcome.paintEvent = lambda *_: os._exit(0)
gui.app.main()
"""
COMMANDS = (
    "undo",
    "redo",
    "fit",
    "settings",
    "export_picture",
    "copy_picture",
    "node_details",
    "prepare_table",
    "try_case",
)


def wait(is_done):
    """Returns the longest gap between the event loop's turns."""
    loop, ticks = QEventLoop(), [perf_counter()]
    timer = QTimer(loop, interval=1, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: (ticks.append(perf_counter()), is_done() and loop.quit()))
    timer.start()
    loop.exec()
    timer.stop()
    return max(later - earlier for earlier, later in pairwise(ticks))


def respond(window, what, act):
    start = perf_counter()
    act()
    acted = perf_counter() - start
    blocked = max(acted, wait(lambda: not window.jobs.titled()), wait(lambda: True))
    print(
        f"{what}: done in {perf_counter() - start:.2f} s; blocks for {1000 * blocked:.0f} ms at most",
        flush=True,
    )
    for dialog in window.findChildren(QDialog):
        dialog.reject()
    wait(lambda: not window.jobs.titled())


def accept_times(window):
    workspace, times = window.bench.workspace, []
    for _ in range(7):
        pause = perf_counter() + 0.5  # as a user reads, the advice begins to fill in
        wait(lambda pause=pause: perf_counter() > pause)
        start, before = perf_counter(), workspace.analysis
        window.bench.action("accept_split").trigger()
        wait(lambda before=before: workspace.analysis is not before and workspace.ranking)
        window.repaint()
        times.append(perf_counter() - start)
    return times


def main(path):
    starting = best_time(
        lambda _: subprocess.run([sys.executable, "-c", FIRST_PAINT], env=ENVIRONMENT, check=True)
    )
    print(f"The window appears in {starting:.2f} s")
    x, y = arrays(path)
    stump = best_time(lambda _: fit(x, y, 1))
    memory.take_charge()
    theme.install()
    window = Window()
    window.show()
    bench = window.bench
    respond(window, "Open", lambda: bench.document.open(Path(path), TARGET))
    wait(lambda: not window.jobs.is_busy())
    times = accept_times(window)
    for what, seconds in (("first", times[0]), ("median", median(times))):
        print(
            f"Accept to the next ranking, {what}: {seconds:.3f} s; {stump / seconds:.1f}× as fast as a stump"
        )
    respond(window, "Select the root", lambda: bench.workspace.select(1))
    respond(window, "auto_grow", bench.action("auto_grow").trigger)
    respond(window, "prune", bench.action("prune").trigger)
    deep = Limits(max_depth=12, min_leaf_share=0, max_leaves=2500, prune=False)
    respond(
        window,
        "Grow",
        lambda: bench.workspace.edit("", lambda analysis, step: auto_grow(analysis, 1, deep, step)),
    )
    print(f"With {len(bench.workspace.model.tree):,} nodes:")
    for name in COMMANDS:
        respond(window, name, bench.action(name).trigger)
    for tab in bench.drawers.tabs.findChildren(QAbstractButton):
        respond(window, tab.text(), tab.click)
    window.jobs.close()


@contextmanager
def scratch_app():
    """An application that leaves the user's settings and recovery folder alone. Gives a scratch folder."""
    QApplication([])
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ["GINITREE_RECOVERY"] = folder
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
        yield Path(folder)


if __name__ == "__main__":
    with scratch_app():
        main(sys.argv[1])
