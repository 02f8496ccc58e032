"""A short tour that teaches weighted Gini on the heart example, with the window's own figures."""

from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QFrame

import resources
from engine import edits
from engine.analysis import Analysis, start
from engine.data.read import read_table
from engine.data.recipe import Recipe
from engine.explaining.working import working
from engine.progress import Progress
from engine.splits.ranking import rank
from engine.splits.settings import Settings
from engine.splits.split import Split
from engine.tree.tree import ROOT
from engine.wording import score
from gui.kit.keys import ENTER, Keys
from gui.kit.widgets import STRETCH, button, column, label, row

if TYPE_CHECKING:
    from gui.workbench import Workbench

TARGET = "Heart disease"
WIDTH = 400


class Step(NamedTuple):
    title: str
    text: str
    shows: Split | None = None


def _prepare(progress: Progress) -> tuple[Analysis, list[Step]]:
    table = read_table(resources.FOLDER / "samples" / "heart_example.csv", Recipe(), progress)
    analysis = start(table, Settings(target=TARGET))
    root, candidates = analysis.tree.root.summary, rank(analysis.sample, analysis.sample.rows).candidates
    best, worst = (edits.trial(analysis, ROOT, each.split) for each in (candidates[0], candidates[-1]))
    good, poor = (working(analysis, root, tried) for tried in (best, worst))
    assert good.before
    return analysis, [
        Step(
            "A tree asks questions",
            f"This box holds {root.rows} patients: {root.counts[1]} with heart disease (1) and "
            f"{root.counts[0]} without (0). "
            "A good question sorts them into groups that are less mixed.",
        ),
        Step(
            "Gini impurity says how mixed a group is",
            f"Take 1, less the square of each class's share:\n\n{good.before.sum}\n\n"
            "0 means that everyone is alike. With two classes, 0.5 is an even mix.",
        ),
        Step(
            "Weighted Gini scores a question",
            f"Asking about {best.split.column} makes the two dashed groups. Each one's Gini counts by its "
            f"share of the patients:\n\n{good.lines[-1].sum}\n\n"
            f"That is far below {score(root.impurity)}.",
            best.split,
        ),
        Step(
            "Lower is better",
            f"{worst.split.column} leaves both groups nearly as mixed as before:\n\n"
            f"{poor.lines[-1].sum}"
            "\n\nThe list on the right ranks every attribute in this way, best first.",
            worst.split,
        ),
        Step(
            "Your turn",
            f"Click Accept on the right to split on {best.split.column}. The choice is always yours: pick "
            "another attribute in the list, and Accept takes that one.",
            best.split,
        ),
        Step(
            "That is the whole method",
            "The list now ranks the questions for the group that is still mixed. Go on until the groups are "
            "clear enough. Undo takes any step back, and Export makes a picture for your report.",
        ),
    ]


class Tour(QFrame):
    """A card over the canvas. The window stays usable beneath it."""

    def __init__(self, bench: "Workbench", steps: list[Step]) -> None:
        super().__init__(bench.canvas)
        self._workspace, self._steps, self._at = bench.workspace, steps, 0
        self._side = bench.side
        self.setAccessibleName("Tour")
        self.setProperty("look", "card")
        self._title, self._text, self._count = label(look="strong"), label(wrap=True), label(look="muted")
        self._back = button("Back", lambda: self._show(self._at - 1))
        self._next = button("Next", lambda: self._show(self._at + 1), "primary")
        buttons = row(self._count, button("End tour", self._leave, "link"), STRETCH, self._back, self._next)
        self.setLayout(column(self._title, self._text, buttons, spacing=10, margin=16))
        Keys(self._next, {**dict.fromkeys(ENTER, self._next.click), Qt.Key.Key_Escape: self._leave})
        bench.canvas.installEventFilter(self)
        self._workspace.opened.connect(self._end)
        self._workspace.changed.connect(self._notice_split)
        self.show()
        self._show(0)

    def _show(self, at: int) -> None:
        if at == len(self._steps):
            self._leave()
            return
        self._at, step, workspace = at, self._steps[at], self._workspace
        is_last, is_unsplit = at == len(self._steps) - 1, len(workspace.model.tree) == 1
        self._title.setText(step.title)
        self._text.setText(step.text)
        self._count.setText(f"{at + 1} of {len(self._steps)}")
        self._back.setEnabled(at > 0)
        self._next.setText("Finish" if is_last else "Next")
        self._next.setEnabled(not (at == len(self._steps) - 2 and is_unsplit))
        (self._next if self._next.isEnabled() else self._side).setFocus()
        if is_unsplit and not is_last:
            workspace.propose(step.shows)
        self._place()

    def _notice_split(self) -> None:
        if self._workspace.model.target.name != TARGET:
            self._end()
        elif len(self._workspace.model.tree) > 1:
            self._show(len(self._steps) - 1)

    def _leave(self) -> None:
        """The suggestion comes back, whatever the tour was showing."""
        self._side.setFocus()
        self._workspace.rank_node()
        self._end()

    def _end(self) -> None:
        self.hide()
        self.deleteLater()

    def _place(self) -> None:
        if canvas := self.parentWidget():
            height = self.heightForWidth(WIDTH)
            self.setGeometry(16, canvas.height() - height - 16, WIDTH, height)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False


def begin(bench: "Workbench") -> None:
    def show(prepared: tuple[Analysis, list[Step]]) -> None:
        analysis, steps = prepared
        bench.document.adopt(analysis)
        if bench.workspace.is_open and bench.workspace.analysis is analysis:
            Tour(bench, steps)

    bench.jobs.run("open", _prepare, show, "Opening the heart example")
