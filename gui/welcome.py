"""The first screen: open a file, a recent one or a sample."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QBoxLayout, QWidget

import resources
from gui.kit import theme
from gui.kit.widgets import STRETCH, button, column, label, panel, row, rule
from gui.saving import recent

if TYPE_CHECKING:
    from gui.window import Window

SAMPLES = (
    ("heart_example.csv", "Heart disease", "14 patients: small enough to check by hand."),
    (
        "penguins.csv",
        "Palmer penguins",
        "344 birds of three species. Data: Kristen Gorman, Palmer Station LTER (CC0).",
    ),
    ("loans.xlsx", "Loans (made up)", "An invented workbook of loans, with dates and blanks."),
)


class Welcome(QWidget):
    def __init__(self, shell: "Window") -> None:
        super().__init__()
        self._shell = shell
        logo = label()
        logo.setPixmap(QIcon(f"{theme.ICONS}/ginitree.svg").pixmap(QSize(64, 64), self.devicePixelRatio()))
        heading = column(
            label("GiniTree", "title"),
            label("Build a decision tree from a spreadsheet, one question at a time.", "muted"),
            spacing=2,
        )
        choose = button("Open a spreadsheet…", partial(shell.trigger, "open"), "primary")
        choose.setMinimumSize(200, 42)
        choose.setShortcut(Qt.Key.Key_Return)
        hint = label(
            "or drop a file on this window.\nExcel, CSV, SPSS, Stata, SAS and saved trees all open.", "muted"
        )
        others = row(
            button("Paste cells from the clipboard", partial(shell.trigger, "paste_table"), "link"),
            button("New to decision trees? Take the tour", partial(shell.trigger, "tour"), "link"),
            STRETCH,
            spacing=16,
        )
        lists = row(self._samples(), self._recent_files(), spacing=40)
        lists.setStretch(0, 1)
        lists.setStretch(1, 1)
        card = panel(
            column(
                row(logo, heading, STRETCH, spacing=18),
                row(choose, hint, STRETCH, spacing=18),
                others,
                rule(),
                lists,
                spacing=22,
            )
        )
        card.setFixedWidth(700)
        self.setLayout(column(STRETCH, row(STRETCH, card, STRETCH), STRETCH, STRETCH))

    def _entry(self, title: str, path: Path, detail: str) -> QBoxLayout:
        title = self.fontMetrics().elidedText(title, Qt.TextElideMode.ElideMiddle, 300)
        description = label(detail, "muted", wrap=True)
        description.setIndent(5)
        return column(
            row(button(title, partial(self._shell.open, path), "link"), STRETCH), description, spacing=0
        )

    def _samples(self) -> QBoxLayout:
        entries = (
            self._entry(title, resources.FOLDER / "samples" / name, detail) for name, title, detail in SAMPLES
        )
        return column(label("Try a sample", "strong"), *entries, STRETCH, spacing=10)

    def _recent_files(self) -> QBoxLayout:
        entries = [
            self._entry(
                path.name,
                path,
                self.fontMetrics().elidedText(str(path.parent), Qt.TextElideMode.ElideLeft, 300),
            )
            for path in recent.files()
        ]
        nothing = (
            [] if entries else [label("The files that you open will be listed here.", "muted", wrap=True)]
        )
        return column(label("Recent files", "strong"), *entries, *nothing, STRETCH, spacing=10)
