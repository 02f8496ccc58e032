"""Commands are data. Each becomes a QAction of the main window, with the command's name."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from gui.kit.widgets import plain_tip

if TYPE_CHECKING:
    from gui.workbench import Workbench

Test = Callable[["Workbench"], bool]


def always(bench: "Workbench") -> bool:
    return True


def is_open(bench: "Workbench") -> bool:
    return bench.workspace.is_open


def has_table(bench: "Workbench") -> bool:
    return bench.workspace.has_table


def can_edit(bench: "Workbench") -> bool:
    return bench.workspace.can_edit


@dataclass(frozen=True)
class Command:
    name: str
    text: str
    run: Callable[["Workbench"], object]
    menu: str = ""  # File, Export (within File), Edit, Tree, View or Help
    place: int = 0  # in the menu; a line parts the tens
    enabled: Test = is_open
    keys: tuple[str | QKeySequence.StandardKey, ...] = ()
    tip: str = ""
    checked: Test | None = None


def make_action(command: Command, bench: "Workbench") -> QAction:
    action = QAction(command.text, bench.shell, checkable=command.checked is not None)
    action.setObjectName(command.name)
    spelled = (
        [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key) for key in command.keys
    )
    keys = list({key.toString(): key for each in spelled for key in each}.values())
    action.setShortcuts(keys)
    shortcut = f" ({keys[0].toString(QKeySequence.SequenceFormat.NativeText)})" if keys else ""
    action.setToolTip(plain_tip((command.tip or action.iconText()) + shortcut))
    action.triggered.connect(lambda: bench.perform(command))
    bench.shell.addAction(action)
    return action


def fill_menu(menu: QMenu, entries: Iterable[tuple[int, QAction]]) -> None:
    for _, group in groupby(sorted(entries, key=lambda entry: entry[0]), key=lambda entry: entry[0] // 10):
        menu.addSeparator()
        menu.addActions([action for _, action in group])
