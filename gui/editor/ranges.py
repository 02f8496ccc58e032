"""The editor for numbers and dates."""

import re
from math import inf

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLineEdit, QSpinBox, QWidget

from engine import edits, wording
from engine.data.typed import typed_value
from engine.errors import UserError
from engine.explaining import hints
from engine.splits.best_ranges import BestRanges, best_ranges
from engine.splits.profile import RangeProfile
from engine.splits.reshaping import with_cuts
from engine.splits.split import RangeSplit
from engine.splits.thresholds import rounder
from gui.editor.chart import CutChart
from gui.editor.draft import Draft
from gui.editor.tools import tool
from gui.kit.widgets import STRETCH, Sentence, column, label, panel, plain_tip, row

CHART_HEIGHT = 118
MOST_RANGES = 20
ROUNDING_PAUSE = 120  # milliseconds
YEAR_10000 = 253_402_300_800  # in seconds; no date can be written from there on
APPROXIMATE = "These ranges are approximate: there are too many values to try every set of cuts."


class RangeEditor(QWidget):
    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self._draft, self._workspace = draft, draft.workspace
        self._typed: tuple[float, ...] | None = None  # the cuts that the field's text stands for
        self._approximate: tuple[float, ...] = ()  # the best cuts that were found, unless they are sure
        self._caveat = Sentence("Caveat", "muted")
        self.chart = CutChart(draft)
        self.chart.setFixedHeight(CHART_HEIGHT)
        self._field = QLineEdit()
        self._field.setAccessibleName("Cuts")
        self._field.setToolTip(
            plain_tip("A value that equals the cut goes below it. Put ; between several cuts.")
        )
        self._field.setStyleSheet("padding: 2px 6px;")
        self._field.textEdited.connect(self._take_typing)
        self._field.returnPressed.connect(self._confirm_typing)
        self._remove = tool("Remove cut", self.chart.remove_cut, "Remove the highlighted cut.")
        self._round = tool(
            "Round this cut", self._round_cut, "A rounder cut is easier to use. This shows what it costs."
        )
        self._count = QSpinBox(minimum=2, maximum=MOST_RANGES, value=3, suffix=" ranges")
        self._count.setAccessibleName("Number of ranges")
        self._count.setFixedWidth(104)
        self._count.setStyleSheet("QSpinBox { padding: 3px 0 3px 6px; }")
        self._count.lineEdit().returnPressed.connect(self._find_best)
        adding = tool("Add cut", self.chart.add_cut, "Add a cut where it helps most.")
        best = tool("Find the best", self._find_best, "Find the cuts that together give the best ranges.")
        cutting = row(adding, self._remove, STRETCH, best, self._count, spacing=6)
        self._tools = panel(column(cutting, row(self._round, STRETCH), spacing=6))
        first = row(label("Drag the cut, or type it", "strong"), self._field, spacing=16)
        self.setLayout(column(first, self.chart, self._tools, self._caveat, spacing=4))
        self.setFocusProxy(self._field)
        self._timer = QTimer(self, singleShot=True, interval=ROUNDING_PAUSE)
        self._timer.timeout.connect(self._price_rounding)
        draft.changed.connect(self._refresh)
        self.chart.current_changed.connect(self._offer_rounding)

    def _refresh(self) -> None:
        draft, cuts = self._draft, self.chart.cuts
        self._typed = self._typed if cuts == self._typed and self._field.hasFocus() else None
        self._offer_rounding()
        if not isinstance(draft.split, RangeSplit):
            return
        self._tools.setVisible(draft.is_editing)
        self._caveat.say(APPROXIMATE if cuts and cuts == self._approximate else "")
        self._remove.setEnabled(len(cuts) > (draft.split.blanks != draft.split.parts))
        if self._typed is None and not self._workspace.is_withheld:
            self._field.setText("; ".join(wording.value_text(draft.field, cut) for cut in cuts))
            self._field.setCursorPosition(0)

    def _take_typing(self) -> None:
        """The proposal follows every keystroke, so Accept can never make an older one."""
        split, field = self._draft.split, self._draft.field
        assert isinstance(split, RangeSplit)
        pieces = re.split(";" if field.kind == "date" else r";|,\s", self._field.text())
        try:
            cuts = [typed_value(field, piece.strip().lstrip("≤")) for piece in pieces if piece.strip()]
            typed = with_cuts(
                split, cuts if cuts or split.blanks == split.parts else [typed_value(field, "")]
            )
        except UserError as error:
            self._workspace.withhold()
            self._draft.said.emit(str(error))
        else:
            self._typed = typed.cuts
            self._workspace.propose(typed)

    def _confirm_typing(self) -> None:
        if not self._workspace.is_withheld:
            self.chart.setFocus()
            self._refresh()

    def _rounded(self) -> float | None:
        if not (cuts := self.chart.cuts):
            return None
        field = self._draft.field
        rounded, end = rounder(field, cuts[self.chart.current]), YEAR_10000 if field.kind == "date" else inf
        return rounded if rounded not in cuts and abs(rounded) < end else None

    def _offer_rounding(self) -> None:
        self._workspace.jobs.cancel("rounding")
        rounded = self._rounded() if self._draft.is_editing else None
        self._round.setEnabled(rounded is not None)
        if rounded is None:
            self._round.setText("Round this cut")
            self._timer.stop()
        else:
            self._round.setText(f"Round to {wording.value_text(self._draft.field, rounded)}")
            self._timer.start()

    def _price_rounding(self) -> None:
        workspace, rounded, tried = self._workspace, self._rounded(), self._workspace.preview
        if rounded is None or tried is None or not isinstance(tried.split, RangeSplit):
            return
        analysis, node_id, offer = workspace.analysis, workspace.selected, self._round.text()
        split = with_cuts(tried.split, [*self.chart.others, rounded])
        workspace.jobs.run(
            "rounding",
            lambda _: hints.price(analysis.sample.measure, tried, edits.trial(analysis, node_id, split)),
            lambda price: self._round.setText(f"{offer} ({price})"),
        )

    def _round_cut(self) -> None:
        if (rounded := self._rounded()) is not None:
            self.chart.place(rounded, self.chart.others)

    def _find_best(self) -> None:
        profile, split, count = self._draft.profile, self._draft.split, self._count.value()
        if isinstance(profile, RangeProfile) and split:
            self._workspace.jobs.run(
                "ranges",
                lambda progress: best_ranges(profile, count, split.blanks == split.parts, progress),
                self._take_best,
                "Finding the best ranges",
                self._draft.said.emit,
            )

    def _take_best(self, found: BestRanges) -> None:
        self._approximate = () if found.exact else found.split.cuts
        self._workspace.propose(found.split)
