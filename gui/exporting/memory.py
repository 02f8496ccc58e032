"""The export dialog's last choices."""

import msgspec
from msgspec.structs import replace
from PySide6.QtCore import QObject

from engine.drawing.options import DEFAULTS, PictureKind, PictureOptions
from gui.kit import preferences
from gui.workspace import Workspace

KEY = "picture"


def _stored() -> tuple[PictureKind, PictureOptions]:
    try:
        return msgspec.json.decode(str(preferences.recall(KEY)), type=tuple[PictureKind, PictureOptions])
    except msgspec.DecodeError:
        return "png", DEFAULTS


class Memory(QObject):
    """A style lasts for good. A title, a caption and showing notes concern one tree, and go with it."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._words: dict[str, PictureOptions] = {}  # by target
        workspace.opened.connect(self._forget_words)

    @staticmethod
    def of(workspace: Workspace) -> "Memory":
        return workspace.findChild(Memory) or Memory(workspace)

    def recall(self) -> tuple[PictureKind, PictureOptions]:
        """Always for the whole tree."""
        kind, style = _stored()
        words = self._words.get(self._workspace.model.target.name, DEFAULTS)
        details = style.details | (words.details & {"notes"})
        return kind, replace(
            style, title=words.title, caption=words.caption, details=details, shade=self._workspace.view.shade
        )

    def keep(self, kind: PictureKind, options: PictureOptions) -> None:
        self._words[self._workspace.model.target.name] = options
        details = options.details - {"notes"}
        style = replace(
            options, branch=None, depth=None, title=None, caption="", details=details, shade=False
        )
        preferences.store(KEY, msgspec.json.encode((kind, style)).decode())

    def _forget_words(self) -> None:
        self._words.clear()
