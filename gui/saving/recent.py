"""The files that were opened or saved last."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QWidget

import resources
from gui.kit import preferences
from gui.kit.widgets import plain_caption

MOST = 6


def files() -> list[Path]:
    names = preferences.recall("recent") or []
    names = [names] if isinstance(names, str) else names  # as Qt stores a list of one
    return [path for path in map(Path, names) if path.is_file()]


def remember(path: Path) -> None:
    path = path.resolve()
    if not path.is_relative_to(resources.FOLDER.resolve()):
        preferences.store("folder", str(path.parent))  # where the file dialogs start
        preferences.store("recent", [*map(str, dict.fromkeys([path, *files()]))][:MOST])


class Menu(QMenu):
    def __init__(self, parent: QWidget, open_file: Callable[[Path], None]) -> None:
        super().__init__("Open &recent", parent)
        self._open_file = open_file
        self.aboutToShow.connect(self._fill)

    def _fill(self) -> None:
        self.clear()
        for path in files():
            self.addAction(
                plain_caption(f"{path.name}  ({path.parent.name})"), partial(self._open_file, path)
            )
        if self.isEmpty():
            self.addAction("No recent files").setEnabled(False)
