"""Error against size, with a slider that previews each size on the canvas."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSlider, QWidget

from engine import wording
from engine.automatic import Pruning
from engine.drawing.painter import paint
from engine.edits import Edited
from engine.judging.plot import Paper
from engine.judging.sizes import error_name, sizes_chart
from gui.dialogs.form import FormDialog
from gui.kit import theme
from gui.kit.widgets import STRETCH, button, column, label, row

if TYPE_CHECKING:
    from gui.workbench import Workbench


class SizesView(QWidget):
    def __init__(self, pruning: Pruning) -> None:
        super().__init__()
        self._pruning, self.step = pruning, 0
        self.setAccessibleName("Chart of error against size")
        self.setMinimumSize(420, 300)

    def paintEvent(self, event: QPaintEvent) -> None:
        chart = sizes_chart(self._pruning, self.step, Paper(self.width(), self.height(), theme.palette()))
        with QPainter(self) as painter:
            paint(painter, chart.shapes)


class PruningDialog(FormDialog):
    """The slider runs from the smallest tree to the largest, against the order of the steps."""

    def __init__(self, bench: "Workbench", pruning: Pruning) -> None:
        super().__init__(bench.shell, "Prune")
        self._workspace, self._pruning = bench.workspace, pruning
        self._chart, self._size, self._error = SizesView(pruning), label(look="strong"), label(look="muted")
        last, chosen = len(pruning.sizes.alphas) - 1, pruning.sizes.chosen
        self._slider = QSlider(Qt.Orientation.Horizontal)
        self._slider.setMaximum(last)
        self._slider.setAccessibleName("Size of the tree")
        recommend = button(
            f"Recommended: {wording.counted(pruning.leaves(chosen), 'leaf', 'leaves')}",
            lambda: self._slider.setValue(last - chosen),
            "link",
            "The smallest tree whose cross-validated error is within one standard error of the best",
        )
        sliding = row(label("Smaller", "muted"), self._slider, label("Larger", "muted"))
        note = label("Splits that you made yourself are never pruned.", "muted")
        self.lay_out(
            column(self._chart, sliding, row(self._size, STRETCH, recommend), self._error, note),
            "Prune",
            self._prune,
        )
        self._slider.setValue(last - chosen)
        self._slider.valueChanged.connect(self._preview)
        self._slider.setFocus()
        self._preview()
        self.finished.connect(self._end_preview)
        # It stands over the side panel, to leave the canvas in view.
        self.move(bench.side.mapToGlobal(QPoint(bench.side.width() - self.sizeHint().width() - 12, 12)))

    def _preview(self) -> None:
        step = self._chart.step = self._slider.maximum() - self._slider.value()
        leaves, now = self._pruning.leaves(step), len(self._pruning.analysis.tree.leaves)
        self._chart.update()
        self._size.setText(
            wording.counted(leaves, "leaf", "leaves")
            + (f", from {now:,}" if leaves < now else ", as it is now")
        )
        self._error.setText(
            f"{error_name(self._pruning)} on new rows: {wording.amount(self._pruning.sizes.errors[step])}"
        )
        self.confirm_button.setEnabled(leaves < now)
        self._workspace.jobs.run(
            "pruning", lambda _: self._pruning.pruned(step).model, self._workspace.show_instead, patience=0.02
        )

    def _end_preview(self) -> None:
        self._workspace.jobs.cancel("pruning")
        self._workspace.show_instead(None)

    def _prune(self) -> None:
        pruning, step = self._pruning, self._chart.step
        self.accept()
        if self._workspace.analysis is pruning.analysis:
            self._workspace.edit("pruning", lambda *_: Edited(pruning.pruned(step)), "Pruning")
