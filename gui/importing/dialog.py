"""The preview: the table as it will be used, what to predict, and every choice about reading it."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace
from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QProgressBar, QScrollArea, QTabWidget

from engine import edits
from engine.data.read import retyped
from engine.data.table import Table
from engine.progress import Progress
from engine.splits.settings import HoldShare, Settings
from engine.wording import counted
from gui.importing.cells import Cells
from gui.importing.column_page import ColumnPage
from gui.importing.file_page import FilePage
from gui.importing.notices import Notices
from gui.importing.plan import READING, Plan, Reading
from gui.importing.rows_page import RowsPage
from gui.kit.controls import Choice, Entry
from gui.kit.keys import ENTER
from gui.kit.widgets import ElidedLabel, button, column, label, plain_tip, row, rule
from gui.panels.cells import RIGHT

if TYPE_CHECKING:
    from gui.workbench import Workbench

WORTH_TESTING = 500  # rows
SIZE = QSize(1280, 760)
SIDE = 330
PAGES = {"Column": ColumnPage, "File": FilePage, "Rows": RowsPage}


class Preview(QDialog):
    """`finish` runs in the background with the table and settings, and `adopt` is given its result.
    With `settings`, the preview is of an open tree's table."""

    def __init__(
        self,
        bench: "Workbench",
        first: Reading,
        finish: Callable[[Table, Settings, Progress], Any],
        adopt: Callable[[Any], object],
        settings: Settings | None = None,
        offers_test: bool = True,
    ) -> None:
        super().__init__(bench.shell)
        self.setWindowTitle("Prepare the table" if settings else "Check the table")
        self._jobs, self._finish, self._adopt, self._settings = bench.jobs, finish, adopt, settings
        self._offers_test = offers_test and settings is None  # until the user has had a say
        self.plan = plan = Plan(self, self._jobs, first, settings.ignored if settings else ())
        self._title = ElidedLabel("heading")
        self._size, self._outcome = ElidedLabel("muted"), ElidedLabel("muted")
        self._target = Choice("Column to predict", plan.predict)
        self._hold = QCheckBox(f"Hold back {HoldShare().share:.0%} of the rows to test the tree")
        self._hold.setToolTip(plain_tip("A tree flatters itself on the rows that it was built on."))
        self._hold.clicked.connect(self._respect_choice)
        self._hold.setHidden(settings is not None)
        self._message = label(look="warning", wrap=True)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setFixedWidth(140)
        self._bar.hide()
        self._bar.setAccessibleName("Progress")
        self._start = button("Apply" if settings else "Start building", self._begin, "primary")
        self._lay_out()
        self._start.setDefault(True)
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._show_progress)
        self._timer.start()
        plan.changed.connect(self._refresh)
        self._refresh()
        self._start.setFocus()
        self.resize(SIZE.boundedTo(bench.shell.screen().availableSize() - QSize(40, 70)))
        # The first page and the first paint each take as long again, so each gets a turn of the event loop.
        self.setUpdatesEnabled(False)
        QTimer.singleShot(1, self, self._complete)

    def _complete(self) -> None:
        self._fill_tab(self.tabs.currentIndex())
        QTimer.singleShot(1, self, lambda: self.setUpdatesEnabled(True))

    def _lay_out(self) -> None:
        plan = self.plan
        self._target.setFixedWidth(SIDE - 90)
        self._outcome.setFixedWidth(SIDE - 32)
        predict = column(row(label("Predict", "strong"), self._target), self._outcome, spacing=4)
        top = row(column(self._title, self._size, spacing=4), predict)
        top.setStretch(0, 1)
        top.setContentsMargins(16, 12, 16, 10)
        self.tabs = QTabWidget(self, documentMode=True)
        self.tabs.setAccessibleName("Reading choices")
        self.tabs.tabBar().setDrawBase(False)
        self.tabs.setFixedWidth(SIDE)
        for title in PAGES:
            area = QScrollArea(self.tabs, widgetResizable=True)
            area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            self.tabs.addTab(area, title)
        self.tabs.currentChanged.connect(self._fill_tab)
        plan.selected_changed.connect(self._show_column)
        divider = rule()
        divider.setMaximumHeight(2**20)
        divider.setFixedWidth(1)
        left = column(Cells(plan, self), rule(), Notices(plan), spacing=0)
        bottom = row(
            self._hold, self._message, self._bar, button("Cancel", self.reject), self._start, spacing=10
        )
        bottom.setStretch(1, 1)
        bottom.setContentsMargins(16, 10, 16, 10)
        self._message.setAlignment(RIGHT)
        whole = column(top, rule(), row(left, divider, self.tabs, spacing=0), rule(), bottom, spacing=0)
        whole.setStretch(2, 1)
        self.setLayout(whole)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter after a condition's value adds the condition, and does no more."""
        focus = self.focusWidget()
        if not (isinstance(focus, QComboBox) and focus.isEditable() and event.key() in ENTER):
            super().keyPressEvent(event)

    def done(self, result: int) -> None:
        self.plan.close()
        super().done(result)

    def _fill_tab(self, index: int) -> None:
        """A page is built when it is first shown, so that the dialog opens sooner."""
        area = self.tabs.widget(index)
        if isinstance(area, QScrollArea) and area.widget() is None:
            area.setWidget(PAGES[self.tabs.tabText(index)](self.plan))

    def _show_column(self) -> None:
        self.tabs.setCurrentIndex(0)

    def _respect_choice(self) -> None:
        self._offers_test = False

    def _show_progress(self) -> None:
        job = next((each for each in self._jobs.titled() if each.lane == READING), None)
        self._bar.setVisible(job is not None)
        self._bar.setValue(int(100 * job.share) if job else 0)

    def _refresh(self) -> None:
        plan, table = self.plan, self.plan.table
        self._title.setText(table.name)
        left_out = f", {len(plan.left_out):,} left out" if plan.left_out else ""
        self._size.setText(
            f"{counted(len(table), 'row')}  ·  {counted(len(table.columns), 'column')}{left_out}"
            "  ·  Untick a column to leave it out, or click it for more."
        )
        self._target.offer({each.name: each.field.title for each in table.columns}, plan.wanted_target)
        self._outcome.setText(self._outcome_text())
        if self._offers_test:
            self._hold.setChecked(len(table) >= WORTH_TESTING)
        obstacle = plan.outcome if isinstance(plan.outcome, str) else ""
        if not obstacle and len(plan.left_out) + 1 >= len(table.columns):
            obstacle = "A tree needs at least one column besides the one to predict."
        if not obstacle and plan.questions:
            obstacle = f"Answer the question{'s' * (len(plan.questions) > 1)} above to go on."
        self._message.setText(plan.trouble or obstacle)
        self._start.setEnabled(not obstacle)

    def _outcome_text(self) -> str:
        outcome = self.plan.outcome
        if isinstance(outcome, str):
            return "This column can't be predicted"
        if not outcome.is_category:
            return "A number: each leaf predicts an average"
        classes = outcome.field.values
        return f"{len(classes)} classes: {', '.join(map(outcome.field.shown, classes))}"

    def _begin(self) -> None:
        plan = self.plan
        plan.trouble = ""
        for entry in self.findChildren(Entry):
            entry.commit()
        if plan.trouble:
            return
        table, recipe, target, ignored = plan.table, plan.recipe, plan.wanted_target, set(plan.ignored)
        settings = self._settings or Settings(
            target=target, holdout=HoldShare() if self._hold.isChecked() else None
        )
        if target != settings.target:
            settings = edits.with_target(settings, target)

        def work(progress: Progress) -> Any:
            final = table if recipe == table.recipe else retyped(table, recipe, progress)
            names = tuple(each.name for each in final.columns if each.name in ignored and each.name != target)
            return self._finish(final, replace(settings, ignored=names), progress)

        self._jobs.run(READING, work, self._end, "Preparing", plan.refuse)

    def _end(self, result: Any) -> None:
        self.accept()
        self._adopt(result)
