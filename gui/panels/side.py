from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

if TYPE_CHECKING:
    from gui.workbench import Workbench


class SidePanel(QWidget):
    def __init__(self, bench: "Workbench") -> None:
        super().__init__(bench)
