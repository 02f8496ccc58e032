"""Opens files into the workspace, and never lets work go without asking."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from engine import files
from engine.analysis import Analysis
from gui import prompts, recent
from gui.importing.preview import import_table

if TYPE_CHECKING:
    from gui.workbench import Workbench


class Document(QObject):
    def __init__(self, bench: "Workbench") -> None:
        super().__init__(bench)
        self._bench = bench

    @property
    def stem(self) -> str:
        """What to start the names of exported files with."""
        return Path(self._bench.workspace.model.source).stem or "Tree"

    def open(self, path: Path, target: str | None = None) -> None:
        def adopt(analysis: Analysis) -> None:
            recent.remember(path)
            self.adopt(analysis)

        if files.holds_tree(path):
            self._bench.jobs.run(
                "open", lambda progress: files.open_tree(path, progress), adopt, f"Opening {path.name}"
            )
        else:
            import_table(self._bench, path, target, adopt)

    def adopt(self, analysis: Analysis) -> None:
        """Make this the open tree, if the user is willing to leave the one before."""
        if self.may_discard():
            self._bench.workspace.open(analysis)

    def may_discard(self) -> bool:
        clean = self._bench.workspace.history.isClean()
        return clean or bool(prompts.ask(self._bench.shell, "Your tree isn't saved.", ["Discard it"]))

    def offer_recovery(self) -> None:
        pass

    def close(self) -> bool:
        return self.may_discard()
