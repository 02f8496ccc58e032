"""Random actions in the real window, with jobs in flight: python -m tests.extras.soak [COUNT] [SEED].

It fails on an unexpected error, a Qt warning, a tree that wouldn't reopen, a widget left behind,
or memory that keeps growing.
Without a display, set QT_QPA_PLATFORM=offscreen or run it under xvfb-run.
"""

# ruff: noqa: E402
from gui import memory

memory.take_charge()  # as in the program: before the libraries load, since some start threads

import faulthandler
import gc
import os
import shutil
import sys
import tempfile
import traceback
from collections import Counter, deque
from itertools import combinations
from pathlib import Path
from random import Random
from statistics import median

from PySide6 import QtWidgets as Widgets
from PySide6.QtCore import QObject, QPoint, QSettings, Qt, QTimer, qInstallMessageHandler
from PySide6.QtPrintSupport import QPrintDialog
from PySide6.QtTest import QTest

from engine.export import tree_json
from engine.saving import files, project
from gui.kit import theme
from gui.window import Window
from tests.projects import random_project, write_table
from tests.tables import HEART, PENGUINS

TYPED = ["", "1", "2", "0.5", "40", "-3", "1e400", "2021-03-01", "a", "<b>R&D", "10, 50"]
KEYS = [getattr(Qt.Key, f"Key_{name}") for name in ("Up", "Down", "Left", "Right", "Space", "Escape", "Tab")]
CONTROLS = (
    Widgets.QAbstractButton,
    Widgets.QComboBox,
    Widgets.QLineEdit,
    Widgets.QAbstractSlider,
    Widgets.QAbstractScrollArea,
    Widgets.QTabBar,
)
QUESTIONS = (Widgets.QMessageBox, QPrintDialog)  # those that wait in a loop of their own
FROZEN_SECONDS = 90
WARM_UP = 1000  # actions, in which libraries and kernels load and the drawers are made
MOST_GROWTH = 0.05  # of memory, from the end of the warm-up to the end of the run
MOST_MORE_OBJECTS = 0.25  # their number swings with the tree and the dialogs that are open
EVERY = 25  # actions between measurements


def megabytes():
    """In use now, where the system tells."""
    statm = Path("/proc/self/statm")
    return int(statm.read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6 if statm.exists() else 0.0


class Soak:
    def __init__(self, count, seed, folder):
        self.left, self.random, self.folder = count, Random(seed), folder
        self.faults, self.done, self.lately = Counter(), Counter(), deque(maxlen=4)
        self.memory, self.objects, self.in_flight, self.checked = [], [], 0, None
        self.app = Widgets.QApplication([])
        self._set_up_files()
        theme.install()
        sys.excepthook = lambda *error: self.fault("".join(traceback.format_exception(*error)))
        qInstallMessageHandler(lambda _, __, text: "does not support" in text or self.fault(f"Qt: {text}"))
        self.window = Window()
        self.window.show()
        self.window.start(self.folder / "project 0.ginitree", None)

    def _set_up_files(self):
        self.app.setOrganizationName("GiniTree tests")
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(self.folder))
        os.environ["GINITREE_RECOVERY"] = str(self.folder / "recovery")
        for seed in range(4):
            made = random_project(seed, self.folder)
            project.write(made, self.folder / f"project {seed}.ginitree")
        files.save_tree(made.analysis, self.folder / "tree.json")
        write_table(self.folder / "large.csv", self.random, min(20_000, 10 * self.left))
        (self.folder / "damaged.ginitree").write_text("PK")
        for sample in (HEART, PENGUINS):
            shutil.copy(sample, self.folder)
        inputs = sorted(str(path) for path in self.folder.glob("*.*"))
        outputs = [str(self.folder / name) for name in ("out", "out", "out", "no such folder/out")]
        Widgets.QFileDialog.getOpenFileName = lambda *_: (self.random.choice([*inputs, ""]), "")
        Widgets.QFileDialog.getSaveFileName = lambda *_: (self.random.choice([*outputs, ""]), "")

    def fault(self, text):
        if not self.faults[text]:
            print(f"After {', '.join(self.lately)}:\n{text}", flush=True)
        self.faults[text] += 1

    def run(self):
        self.step()
        self.app.exec()

    def step(self):
        # Set first, since an action may wait in a question that the next step has to answer.
        QTimer.singleShot(self.random.choice([0, 0, 0, 5, 40]), self.window, self.step)
        dialog, is_nested = self.app.activeModalWidget(), self.app.thread().loopLevel() > 1
        if popup := self.app.activePopupWidget():
            popup.close()
        elif "bench" not in vars(self.window) or (is_nested and not self.is_asking()):
            pass  # it takes no input now
        elif self.left > 0:
            self.left -= 1
            self.measure()
            self.act(dialog)
        elif dialog:
            dialog.close()
        else:
            self.look_for_strays()
            self.app.exit()

    def look_for_strays(self):
        """Nothing deletes a widget without a parent, and its signals keep a whole dialog's data alive."""
        gc.collect()
        for each in self.app.topLevelWidgets():
            if each is not self.window and each.parent() is None:
                self.fault(f"Left behind: {type(each).__name__} “{each.accessibleName()}”")

    def is_asking(self):
        return any(isinstance(each, QUESTIONS) and each.isVisible() for each in self.app.topLevelWidgets())

    def measure(self):
        faulthandler.dump_traceback_later(FROZEN_SECONDS, exit=True)
        self.in_flight += self.window.jobs.is_busy()
        workspace = self.window.bench.workspace
        if workspace.is_open and workspace.analysis is not self.checked:
            self.checked = workspace.analysis
            assert tree_json.decode(tree_json.encode(workspace.model)).tree == workspace.model.tree
            if workspace.has_table and len(self.checked.table) < 1000:
                project.write(project.Project(self.checked), path := self.folder / "check.ginitree")
                project.read(path)
        if self.left % 500 == 0:
            print(f"{self.left} actions to go, {megabytes():.0f} MB", file=sys.stderr)
        if self.left % EVERY == 0:
            if not self.app.clipboard().image().isNull():
                self.app.clipboard().clear()  # the last picture copied, of up to 236 MB, would hide any trend
            memory.collect_garbage()
            self.memory.append(megabytes())
            self.objects.append(len({*self.window.findChildren(QObject), *self.app.allWidgets()}))

    def note(self, what):
        self.done[what] += 1
        self.lately.append(what)

    def act(self, dialog):
        roll = self.random.random()
        if dialog and (roll < 0.1 or isinstance(dialog, QPrintDialog)):
            self.note("dismiss")
            dialog.close()
        elif dialog:
            defaults = [each for each in dialog.findChildren(Widgets.QPushButton) if each.isDefault()]
            is_confirming = roll < 0.35 and defaults
            self.use(defaults[0] if is_confirming else self.random.choice(self.controls(dialog) or [dialog]))
        elif roll < 0.4:
            self.use(self.random.choice(self.controls(self.window)))
        elif roll < 0.5 and self.window.bench.isVisible():
            self.use(self.window.bench.canvas)
        else:
            actions = [each for each in commands_of(self.window) if each.isEnabled()]
            accept = [each for each in actions if each.objectName() == "accept_split"]
            action = self.random.choice(actions + accept * 12)
            self.note(action.objectName())
            action.trigger()

    def controls(self, within):
        widgets = within.findChildren(Widgets.QWidget)
        return [
            each for each in widgets if isinstance(each, CONTROLS) and each.isVisible() and each.isEnabled()
        ]

    def use(self, widget):
        random = self.random
        is_button = isinstance(widget, Widgets.QAbstractButton)
        self.note(f"“{widget.text() if is_button else widget.accessibleName() or type(widget).__name__}”")
        if is_button:
            widget.click()
        elif isinstance(widget, Widgets.QComboBox) and widget.count():
            widget.setCurrentIndex(random.randrange(widget.count()))
            widget.activated.emit(widget.currentIndex())
        elif isinstance(widget, Widgets.QLineEdit):
            widget.selectAll()
            QTest.keyClicks(widget, random.choice(TYPED))
        elif random.random() < 0.3:
            QTest.keyClick(widget.focusProxy() or widget, random.choice(KEYS))
        else:
            place = QPoint(random.randrange(widget.width() + 1), random.randrange(widget.height() + 1))
            under = widget.childAt(place) or widget
            click = random.choice([QTest.mouseClick] * 4 + [QTest.mouseDClick])
            click(under, Qt.MouseButton.LeftButton, pos=under.mapFrom(widget, place))


def commands_of(window):
    return [each for each in window.actions() if each.objectName() not in ("", "quit")]


def levels(values):
    """The median of each 500 actions."""
    size = 500 // EVERY
    return [round(median(values[at : at + size])) for at in range(0, len(values), size)]


def growth(values):
    """How far the trend through everything after the warm-up rises, as a share of the usual value."""
    settled = values[WARM_UP // EVERY :]
    if len(settled) < WARM_UP // EVERY or not any(settled):
        return 0.0
    # The median of all slopes, since a large picture takes hundreds of MB for a moment.
    slope = median((b - a) / (j - i) for (i, a), (j, b) in combinations(enumerate(settled), 2))
    return slope * len(settled) / median(settled)


def main(count=5000, seed=0):
    faulthandler.enable()
    with tempfile.TemporaryDirectory() as folder:
        soak = Soak(count, seed, Path(folder))
        soak.run()
        soak.window.bench.document.keeper.close()
        soak.window.jobs.close(patience=60)
    unused = [each.objectName() for each in commands_of(soak.window) if not soak.done[each.objectName()]]
    print(f"{count} actions, {soak.in_flight} with a job in flight; {soak.faults.total()} faults.")
    print(f"MB: {levels(soak.memory)}, {growth(soak.memory):+.1%} after the warm-up.")
    print(f"Qt objects: {levels(soak.objects)}, {growth(soak.objects):+.1%} after the warm-up.")
    print(f"Never triggered: {', '.join(unused) or 'none'}.")
    return bool(soak.faults) or growth(soak.memory) > MOST_GROWTH or growth(soak.objects) > MOST_MORE_OBJECTS


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
