"""The choice of the class of interest."""

from PySide6.QtWidgets import QWidget

from engine.judging.checking import with_positive
from engine.judging.measures import class_of_interest
from engine.tree.model import Model
from gui.kit.controls import Choice
from gui.kit.widgets import label, plain_tip, row
from gui.workspace import Workspace

INTEREST = "Class of interest"
INTEREST_TIP = (
    "The class that rates, lift and the curves are about. Choose one to see its rate in every node."
)


def class_options(model: Model) -> dict[str | None, str]:
    return {name: model.target.shown(name) for name in model.classes}


def choose_positive(workspace: Workspace, name: str | None) -> None:
    workspace.commit("class of interest", with_positive(workspace.analysis, name))


class InterestChooser(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._choice = Choice(INTEREST, lambda name: choose_positive(workspace, name))
        self.setToolTip(plain_tip(INTEREST_TIP))
        self.setLayout(row(label(INTEREST, "muted"), self._choice, spacing=6))

    def offer(self, model: Model) -> None:
        self.setVisible(not model.is_regression)
        if not model.is_regression:
            options = class_options(model)
            self._choice.setMinimumContentsLength(min(max(map(len, options.values())), 12))
            self._choice.offer(options, model.classes[class_of_interest(model)])
