"""The main window. It needs only Qt, so it shows at once; the workbench joins it a moment later."""

import gc
from collections.abc import Callable
from functools import cached_property
from importlib import import_module
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QMenu, QStackedWidget

from engine.progress import Progress
from engine.warmup import load_kernels, share_the_compiling
from gui import memory
from gui.activity import Activity
from gui.jobs import Jobs
from gui.kit import preferences, prompts
from gui.saving import recent
from gui.welcome import Welcome

if TYPE_CHECKING:
    from gui.workbench import Workbench

USUAL_SIZE = QSize(1400, 860)

_loading = Lock()


def _load_libraries(progress: Progress) -> None:
    with _loading:
        share_the_compiling()
        import_module("gui.workbench")


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("GiniTree")
        self.setAcceptDrops(True)
        self.jobs = Jobs(self)
        self.jobs.failed.connect(self._tell)
        self.menus = {
            title: self.menuBar().addMenu(f"&{title}") for title in ("File", "Edit", "Tree", "View", "Help")
        }
        self.menus |= {"Recent": recent.Menu(self, self.open), "Export": QMenu("&Export", self)}
        self.welcome = Welcome(self)
        self.pages = QStackedWidget()
        self.pages.addWidget(self.welcome)
        self.setCentralWidget(self.pages)
        self.statusBar().addPermanentWidget(Activity(self.jobs))
        self.statusBar().setMinimumHeight(30)
        room = self.screen().availableSize()
        self.resize(room.boundedTo(USUAL_SIZE))
        if room.height() < USUAL_SIZE.height() + 40:  # with its title bar, it would run off the screen
            self.setWindowState(Qt.WindowState.WindowMaximized)

    @cached_property
    def bench(self) -> "Workbench":
        from gui.workbench import Workbench

        bench = Workbench(self)
        self.pages.addWidget(bench)
        return bench

    def start(self, path: Path | None, target: str | None) -> None:
        """Load the libraries behind the welcome screen, then go on to the file that was asked for."""

        def settle_in(bench: "Workbench") -> None:
            gc.freeze()  # what the imports made is here to stay, so collections can pass it by
            memory.collect_regularly(self, self.jobs.is_busy)
            self.jobs.run("kernels", lambda _: load_kernels(), lambda _: None)

        def go_on(bench: "Workbench") -> None:
            is_recovering = target is None and bench.document.offer_recovery()
            if path and not is_recovering:
                bench.document.open(path, target)

        self._with_bench("start", settle_in)
        self._with_bench("first file", go_on, f"Opening {path.name}" if path else "")

    def _with_bench(self, lane: str, act: Callable[["Workbench"], object], title: str = "") -> None:
        """A click in the first second or two waits for the libraries, and the window doesn't."""
        if self._has_bench:
            act(self.bench)
        else:
            self.jobs.run(lane, _load_libraries, lambda _: act(self.bench), title)

    @property
    def _has_bench(self) -> bool:
        return "bench" in vars(self)

    def trigger(self, name: str) -> None:
        self._with_bench("request", lambda bench: bench.action(name).trigger(), "Starting")

    def keep_work(self) -> None:
        if self._has_bench:
            self.bench.document.keep()

    def open(self, path: Path) -> None:
        self._with_bench("request", lambda bench: bench.document.open(path), f"Opening {path.name}")

    def _tell(self, message: str) -> None:
        prompts.tell(self, message)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        path = next(Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile())
        event.acceptProposedAction()
        # A question asked during the drop would hang the program that the file came from.
        QTimer.singleShot(0, self, lambda: self.open(path))

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._has_bench and not self.bench.document.close():
            event.ignore()
        else:
            self.jobs.close()
            preferences.finish_writing()
