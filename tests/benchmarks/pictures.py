"""Exports beside scikit-learn's plot_tree, and the canvas on large trees: python run.py benchmark pictures

Figures are CPU time. The canvas's are those of its own thread, with a paint after each step.
"""

import gc
import os
import tempfile
from functools import partial
from pathlib import Path
from statistics import median
from time import process_time, thread_time

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget
from sklearn.tree import DecisionTreeClassifier, plot_tree

from engine import edits
from engine.analysis import start
from engine.automatic import auto_grow
from engine.export.formats import format_for
from engine.splits.settings import Limits, Settings
from engine.splits.split import RangeSplit
from gui.canvas.stage import LANE, Stage
from gui.jobs import Jobs
from gui.kit import theme
from gui.workspace import Workspace
from tests.tables import table_of

RANDOM = np.random.default_rng(0)
CELLS = RANDOM.normal(size=(40_000, 6)).round(3)
CLASSES = np.where(CELLS[:, 0] + CELLS[:, 1] * CELLS[:, 2] + RANDOM.normal(size=len(CELLS)) > 0, "Yes", "No")


def grown(leaves):
    columns = {f"Measure {number}": cells for number, cells in enumerate(CELLS.T)}
    analysis = start(table_of(**columns, Outcome=CLASSES.tolist()), Settings(target="Outcome"))
    limits = Limits(max_depth=16, min_leaf_share=0, max_leaves=leaves, prune=False)
    return auto_grow(analysis, 1, limits).analysis


def timed(work, clock=process_time):
    began = clock()
    work()
    return clock() - began


def exports(folder):
    analysis = grown(128)
    peer = DecisionTreeClassifier(max_leaf_nodes=128, random_state=0).fit(CELLS, CLASSES)

    def plot(path):
        figure = FigureCanvasAgg(Figure(figsize=(40, 20))).figure
        plot_tree(peer, filled=True, ax=figure.subplots())
        figure.savefig(path)

    def write(path):
        format_for(path).draft(analysis).save(path)

    for suffix in ("png", "svg"):
        ours = timed(partial(write, folder / f"ours.{suffix}"))
        theirs = timed(partial(plot, folder / f"theirs.{suffix}"))
        print(f"{len(analysis.tree)}-node {suffix}: {ours:.2f} s, {theirs / ours:.1f}× as fast as plot_tree")


def frames(what, stage, steps):
    def frame(step):
        step()
        stage.repaint()
        while stage.workspace.jobs.is_busy(LANE):  # a large tree is laid out by a job
            stage.workspace.jobs.finish(LANE)
            stage.repaint()

    times = [1000 * timed(partial(frame, step), thread_time) for step in steps]
    print(f"{what}: median {median(times):.0f} ms, slowest {max(times):.0f} ms")


def canvas(app):
    window = QWidget()
    jobs = Jobs(window)
    workspace = Workspace(window, jobs)
    stage = Stage(window, workspace)
    stage.resize(1300, 850)
    window.show()
    assert QTest.qWaitForWindowExposed(window)  # until then nothing is painted

    def settle():
        stage.repaint()
        while jobs.is_busy():
            app.processEvents()

    workspace.open(grown(1000))
    settle()
    busiest = np.bincount(list(workspace.model.tree.depths.values())).argmax()
    crowded = [node for node, depth in workspace.model.tree.depths.items() if depth == busiest]
    for zoom in (0.001, 0.1, 0.2, 0.5, 1.0):
        middle = stage.scene.box(crowded[len(crowded) // 2]).center()
        stage.zoom_to(zoom, QPointF())
        stage.pin(middle, QPointF(650, 425))
        frames(f"Panning 2,000 nodes at {stage.zoom:.0%}", stage, [partial(stage.pan, QPointF(-25, 0))] * 60)

    large = grown(2500)
    frames(f"Opening {len(large.tree):,} nodes", stage, [partial(workspace.open, large)])
    leaf = max(large.tree.leaves, key=lambda node: node.summary.rows)
    for zoom in (0.001, 1.0):
        stage.zoom_to(zoom, QPointF())
        workspace.select(leaf.id)
        settle()
        stage.pin(stage.scene.box(leaf.id).center(), QPointF(650, 300))
        cuts = [
            RangeSplit(column="Measure 5", cuts=(cut,)) for cut in np.linspace(-1, 1, 40).round(2).tolist()
        ]
        frames(
            f"Dragging a cut at {stage.zoom:.0%}", stage, [partial(workspace.propose, cut) for cut in cuts]
        )
        changes = [edits.remove_split(large, node.id) for node in list(large.tree)[-40:] if node.split]
        frames(
            f"An edit at {stage.zoom:.0%}",
            stage,
            [partial(workspace.commit, "edit", each) for each in changes],
        )
    jobs.close()


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    app = QApplication([])
    theme.install()
    gc.disable()  # as in the window and the commands; a collection would land on either side by chance
    with tempfile.TemporaryDirectory() as folder:
        exports(Path(folder))
    canvas(app)


if __name__ == "__main__":
    main()
