"""Kills the program during edits and saves: python -m tests.extras.kills [COUNT].

The project must always open, and hold the last finished save. It or the recovery must hold every edit
but those of the last few seconds. Each edit writes its time into the root's note.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random
from time import sleep, time

from PySide6.QtCore import QSettings, QTimer, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from engine import edits
from engine.analysis import start
from engine.data.read import read_table
from engine.saving import files
from engine.saving.recovery import Keep
from engine.splits.settings import HoldShare, Settings
from gui.window import Window
from tests.projects import write_table

MOST_LOST_SECONDS = 5


def work_until_killed(path, seed):
    app, random = QApplication([]), Random(seed)
    app.setOrganizationName("GiniTree tests")
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(path.parent))
    qInstallMessageHandler(lambda *_: None)  # the soak looks for warnings
    window = Window()
    window.show()
    bench, workspace = window.bench, window.bench.workspace
    chance_of_saving, saving = random.choice([0, 0.02, 0.5]), []

    def act():
        if not workspace.is_open:
            return
        workspace.commit("note", edits.annotate(workspace.analysis, 1, note=repr(time())))
        print("edited", workspace.model.tree.root.note, flush=True)
        if not window.jobs.is_busy("save"):
            if saving:
                print("saved", saving.pop(), flush=True)
            if random.random() < chance_of_saving:
                saving.append(workspace.model.tree.root.note)
                bench.action("save").trigger()
        workspace.select(random.choice(workspace.model.tree.leaves).id)
        bench.action("accept_split" if len(workspace.model.tree) < 30 else "keep_as_leaf").trigger()

    timer = QTimer(window, interval=30)
    timer.timeout.connect(act)
    timer.start()
    window.open(path)
    app.exec()


def _time_of(analysis):
    return float(analysis.tree.root.note or 0)


def kill_once(path, seed, longest):
    """The seconds of work that were lost, and whether the kill cut a write short."""
    recovery = path.parent / f"recovery {seed}"
    with subprocess.Popen(
        [sys.executable, "-m", "tests.extras.kills", "--work", str(path), str(seed)],
        stdout=subprocess.PIPE,
        text=True,
        cwd=Path(__file__).parents[2],
        env=os.environ | {"GINITREE_RECOVERY": str(recovery), "QT_QPA_PLATFORM": "offscreen"},
    ) as child:
        try:
            first = float(child.stdout.readline().split()[1])
            sleep(Random(seed).uniform(0, longest))
            assert child.poll() is None
        finally:
            child.kill()
        last = {"edited": first, "saved": 0.0}
        last |= {line.split()[0]: float(line.split()[1]) for line in child.stdout if line.endswith("\n")}
    saved = _time_of(files.open_tree(path))
    assert saved >= last["saved"]
    keeps = [keep for keep in map(Keep, recovery.glob("work-*/")) if keep.has_work()]
    kept = max([first, saved, *(_time_of(keep.restore().analysis) for keep in keeps)])
    drafts = list(path.parent.rglob("*.part"))
    for draft in drafts:
        draft.unlink()
    return max(0.0, last["edited"] - kept), bool(drafts)


def run(count, folder, rows, longest):
    table = read_table(write_table(folder / "study.csv", Random(0), rows))
    analysis = start(table, Settings(target="ill", holdout=HoldShare()))
    files.save_tree(analysis, folder / "study.ginitree")
    return [kill_once(folder / "study.ginitree", seed, longest) for seed in range(count)]


if __name__ == "__main__":
    if sys.argv[1:2] == ["--work"]:
        work_until_killed(Path(sys.argv[2]), int(sys.argv[3]))
    with tempfile.TemporaryDirectory() as scratch:
        results = run(int(sys.argv[1]) if sys.argv[1:] else 50, Path(scratch), rows=100_000, longest=8)
    lost, cut_short = zip(*results, strict=True)
    print(f"{len(lost)} kills, {sum(cut_short)} of them during a write. The project always opened.")
    print(f"Lost at most {max(lost):.1f} s of work, and {sum(lost) / len(lost):.1f} s on average.")
    sys.exit(max(lost) > MOST_LOST_SECONDS)
