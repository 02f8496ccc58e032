"""Messages, questions and file dialogs."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QMessageBox, QWidget

from engine.export.atomic import protect
from gui.kit import preferences
from gui.kit.widgets import plain_caption


def _box(parent: QWidget, text: str) -> QMessageBox:
    box = QMessageBox(parent)
    box.setWindowTitle("GiniTree")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    return box


def show(dialog: QDialog) -> None:
    """Open a dialog without a nested event loop, and delete it once it closes."""
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


def tell(parent: QWidget, text: str) -> None:
    box = _box(parent, text)
    box.setIcon(QMessageBox.Icon.Warning)
    show(box)


def ask(parent: QWidget, text: str, answers: Sequence[str]) -> str | None:
    """Wait for one of the answers, of which the first is the default. Cancel gives None."""
    box = _box(parent, text)
    buttons = {
        box.addButton(plain_caption(answer), QMessageBox.ButtonRole.AcceptRole): answer for answer in answers
    }
    box.setEscapeButton(box.addButton("Cancel", QMessageBox.ButtonRole.RejectRole))
    first = next(iter(buttons))
    first.setProperty("look", "primary")
    first.style().polish(first)
    box.setDefaultButton(first)
    box.exec()
    box.deleteLater()
    return next((answer for button, answer in buttons.items() if button is box.clickedButton()), None)


def _last_folder() -> Path:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    folder = Path(str(preferences.recall("folder") or documents))
    return folder if folder.is_dir() else Path.home()


def _remembered(name: str) -> Path | None:
    if name:
        preferences.store("folder", str(Path(name).parent))
    return Path(name) if name else None


def any_file(parent: QWidget, title: str, kinds: str, start: Path | None = None) -> Path | None:
    return _remembered(QFileDialog.getOpenFileName(parent, title, str(start or _last_folder()), kinds)[0])


def file_to_open(parent: QWidget, title: str, kinds: str, start: Path | None = None) -> Path | None:
    """A file of data. From now on no export can replace it."""
    path = any_file(parent, title, kinds, start)
    if path and path.suffix.casefold() != ".ginitree":  # only Save writes those
        protect(path)
    return path


def file_to_save(parent: QWidget, title: str, name: str, kinds: dict[str, str]) -> Path | None:
    """`name` may be a whole path. `kinds` describes each extension, such as {".png": "PNG picture"}."""
    filters = {f"{description} (*{suffix})": suffix for suffix, description in kinds.items()}
    typed, chosen = QFileDialog.getSaveFileName(parent, title, str(_last_folder() / name), ";;".join(filters))
    path = _remembered(typed)
    if path is None or path.suffix.casefold() in kinds:
        return path
    # The dialog has only asked about replacing the name as it was typed.
    path = path.with_name(path.name + filters.get(chosen, next(iter(kinds))))
    return (
        path if not path.exists() or ask(parent, f"“{path.name}” already exists.", ["Replace it"]) else None
    )
