"""The editor for the proposed split's kind of column, and the tools that both kinds share."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from engine import wording
from engine.splits.profile import MOST_BRANCHES
from engine.splits.reshaping import with_blanks
from engine.splits.split import GroupSplit, RangeSplit, Split
from gui.editor.draft import Draft
from gui.editor.groups import GroupEditor
from gui.editor.ranges import RangeEditor
from gui.editor.tools import tool
from gui.kit.controls import Choice
from gui.kit.widgets import Sentence, column, label, panel, plain_tip, row


class Editor(QWidget):
    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self._draft = draft
        self.ranges, self.groups = RangeEditor(draft), GroupEditor(draft)
        self._blanks = Choice("Where blanks go", self._send_blanks)
        self._each = tool(
            "A branch for each value", self._each_value, "Give every value here a branch of its own."
        )
        shared = row(label("Blanks go", "muted"), self._blanks, self._each)
        shared.setStretch(1, 1)
        self._tools, message = panel(shared), Sentence("Editor's message", "warning")
        self.setLayout(column(self.ranges, self.groups, self._tools, message, spacing=6))
        draft.said.connect(message.say)
        draft.changed.connect(self._refresh)
        self.hide()

    def take_keyboard(self) -> None:
        shown = self.groups if isinstance(self._draft.split, GroupSplit) else self.ranges
        shown.setFocus(Qt.FocusReason.ShortcutFocusReason)  # which selects the cuts, to be typed over

    def _refresh(self) -> None:
        split, profile = self._draft.split, self._draft.profile
        if split is None:
            self.hide()
            return
        self.ranges.setVisible(isinstance(split, RangeSplit))
        self.groups.setVisible(isinstance(split, GroupSplit))
        self._tools.setVisible(self._draft.is_editing)
        if self._draft.is_editing:
            self._each.setEnabled(profile is not None)
            self._offer_branches(split, profile is not None and profile.has_blanks)
        self.show()  # last, or its first frame would be laid out for the previous split

    def _offer_branches(self, split: Split, has_blanks: bool) -> None:
        choices: dict[int | None, str] = {} if has_blanks else {None: "to the largest branch"}
        if split.parts > 1:
            plain = with_blanks(split, None)
            offered = {*range(min(split.parts, MOST_BRANCHES)), split.blanks or 0} - {split.parts}
            for branch in sorted(offered):
                text = wording.branch_label(self._draft.field, plain, branch, wording.FEW)
                choices[branch] = f"with {text}"
        choices[split.parts] = "on their own"
        self._blanks.offer(choices, split.blanks)
        if split.blanks not in choices:
            self._blanks.setCurrentIndex(-1)
        tip = (
            "The branch for rows with no value."
            if has_blanks
            else "No row here is blank, but new rows may be."
        )
        self._blanks.setToolTip(plain_tip(tip))

    def _send_blanks(self, branch: int | None) -> None:
        if split := self._draft.split:
            self._draft.change(lambda: with_blanks(split, branch))

    def _each_value(self) -> None:
        if profile := self._draft.profile:
            self._draft.change(profile.each_value)
