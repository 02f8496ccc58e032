"""Scoring beside scikit-learn, and what judging adds to Accept: python run.py benchmark scoring TABLE.csv"""

import pickle
import sys
from pathlib import Path
from statistics import median

from engine.analysis import start
from engine.automatic import auto_grow
from engine.data.read import read_table
from engine.judging.checking import uncover
from engine.saving.files import save_tree
from engine.splits.settings import HoldShare, Limits, Settings
from engine.tree.predict import place
from gui import memory
from gui.judging import quality
from gui.kit import theme
from gui.window import Window
from tests.benchmarks.driving import accept_times, scratch_app, wait
from tests.benchmarks.peers import TARGET, arrays, best_time, fit
from tests.benchmarks.process import CLI, measured

PEER = """
import pickle, sys
import pandas as pd
peer, frame = pickle.load(open(sys.argv[1], "rb")), pd.read_csv(sys.argv[2])
coded = frame.drop(columns="outcome")
for name in coded.select_dtypes(exclude="number"):
    coded[name] = pd.factorize(coded[name])[0]
x = coded.to_numpy("float32")
frame["leaf"], frame["prediction"] = peer.apply(x), peer.predict(x)
frame[[f"probability {name}" for name in peer.classes_]] = peer.predict_proba(x)
frame.to_csv(sys.argv[3], index=False)
"""


def scoring(path, table, folder):
    limits = Limits(max_depth=10, min_leaf_share=0, prune=False)
    analysis = auto_grow(start(table, Settings(target=TARGET)), 1, limits).analysis
    x, y = arrays(path)
    peer = fit(x, y, 10)
    ours, theirs = (
        best_time(work, runs=15)
        for work in (lambda _: place(analysis.tree, table), lambda _: peer.predict(x))
    )
    print(f"Routing {len(table):,} rows: {ours:.3f} s; {theirs / ours:.2f}× as fast as predict", flush=True)
    save_tree(analysis, folder / "tree.json")
    (folder / "peer").write_bytes(pickle.dumps(peer))
    ours, _ = measured(CLI, "predict", folder / "tree.json", path, "-o", folder / "ours.csv")
    theirs, _ = measured(sys.executable, "-c", PEER, folder / "peer", path, folder / "theirs.csv")
    print(
        f"File to scored CSV: {ours:.2f} s; {theirs / ours:.1f}× as fast as pandas with scikit-learn",
        flush=True,
    )


def accepting(table):
    memory.take_charge()
    theme.install()
    window = Window()
    window.show()
    bench, covered = window.bench, start(table, Settings(target=TARGET, holdout=HoldShare()))

    def accept(analysis):
        bench.workspace.open(analysis)
        wait(lambda: bench.workspace.ranking)
        return 1000 * median(accept_times(window))

    print(f"Accept to the next ranking, with the drawer shut: {accept(covered):.0f} ms")
    bench.drawers.open(quality.TITLE)
    print(f"With the drawer open: {accept(covered):.0f} ms")
    print(f"With the test rows uncovered too: {accept(uncover(covered).analysis):.0f} ms")
    window.jobs.close()


if __name__ == "__main__":
    with scratch_app() as scratch:
        rows = read_table(source := Path(sys.argv[1]))
        scoring(source, rows, scratch)
        accepting(rows)
