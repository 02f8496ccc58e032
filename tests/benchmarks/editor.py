"""The side panel's response: python run.py benchmark editor TABLE.csv

Times each frame of a cut that is dragged across the root node, with the canvas previewing it, and
the panel's own share of showing a new ranking. Processor time shows what a busy machine hides.
"""

import sys
from functools import partial
from itertools import chain, cycle, takewhile
from pathlib import Path
from time import perf_counter, process_time

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.analysis import start
from engine.data.read import read_table
from engine.splits.settings import Settings
from engine.splits.split import RangeSplit
from gui import memory
from gui.kit import theme
from gui.window import Window
from tests.benchmarks.driving import scratch_app, wait
from tests.benchmarks.peers import TARGET

LEFT = Qt.MouseButton.LeftButton


def report(what, steps):
    times = []
    for step in steps:
        began = perf_counter(), process_time()
        step()
        times.append((perf_counter() - began[0], process_time() - began[1]))
    (median, processor), (slow, _) = 1000 * np.quantile(times, [0.5, 0.95], axis=0)
    print(f"{what}: median {median:.1f} ms ({processor:.1f} ms of processor), 95% within {slow:.1f} ms")


def drag(window):
    workspace, chart = window.bench.workspace, window.bench.side.editor.ranges.chart

    def frame(x):
        at, plain = QPointF(x, 40), Qt.KeyboardModifier.NoModifier
        move = QMouseEvent(
            QEvent.Type.MouseMove, at, chart.mapToGlobal(at), Qt.MouseButton.NoButton, LEFT, plain
        )
        QApplication.sendEvent(chart, move)
        if window.jobs.is_busy("preview"):
            wait(lambda: not window.jobs.is_busy("preview"))
        QApplication.processEvents()

    numbers = (each.split for each in workspace.ranking.candidates if isinstance(each.split, RangeSplit))
    workspace.propose(
        max(numbers, key=lambda split: len(np.unique(workspace.analysis.table[split.column].data)))
    )
    wait(lambda: window.bench.side.draft.profile is not None)
    QTest.mousePress(chart, LEFT, pos=QPoint(20, 40))
    frames, document = [partial(frame, x) for x in range(24, chart.width() - 20, 4)], window.bench.document
    document.keep()
    is_copying = document.keeper._jobs.is_busy
    while_copying = takewhile(lambda _: is_copying(), cycle(frames))
    report("A frame while the table's one copy for recovery is written", chain(frames[:1], while_copying))
    report("A frame of dragging a cut", frames)
    QTest.mouseRelease(chart, LEFT)


def new_ranking(window):
    """The signals of a new selection and its ranking, without the search and without the painting."""
    workspace = window.bench.workspace
    found = workspace.ranking, workspace.preview
    workspace.rank_node = lambda _: workspace._show_ranking(found)

    def show():
        workspace._forget_node()
        workspace._announce_selection()

    report("Taking in a new ranking, all panels together", [show] * 30)
    report("Painting the side panel", [window.bench.side.repaint] * 30)


def main(path):
    memory.take_charge()
    theme.install()
    window = Window()
    window.showNormal()
    window.resize(1366, 768)
    window.bench.workspace.open(start(read_table(Path(path)), Settings(target=TARGET)))
    wait(lambda: window.bench.workspace.ranking is not None)
    drag(window)
    new_ranking(window)
    window.jobs.close()


if __name__ == "__main__":
    with scratch_app():
        main(sys.argv[1])
