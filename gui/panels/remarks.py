"""Words about the proposed split: what it gives up, what is wrong with it, and the advice."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from engine import edits
from engine.explaining import hints
from gui.kit.widgets import Sentence, button, column, row
from gui.panels.adviser import Adviser
from gui.workspace import Workspace


class Remarks(QWidget):
    reason_confirmed = Signal()

    def __init__(self, workspace: Workspace, adviser: Adviser) -> None:
        super().__init__()
        self._workspace, self._adviser = workspace, adviser
        self._warning, self._verdict = Sentence("Warning", "warning"), Sentence("Your choice")
        self._advice, self._pair = Sentence("Advice"), Sentence("Hidden pair")
        self._reason = QLineEdit(placeholderText="Reason (optional)")
        self._reason.setAccessibleName("Reason")
        self._reason.returnPressed.connect(self.reason_confirmed)
        self._try = button("Try it", self._try_pair, "link")
        pair = row(self._pair, self._try)
        pair.setStretch(0, 1)
        verdict = row(self._verdict, self._reason)
        verdict.setStretch(0, 5)
        verdict.setStretch(1, 3)
        self.setLayout(column(self._warning, verdict, self._advice, pair, spacing=5))
        workspace.selection_changed.connect(self._reason.clear)
        for signal in (workspace.changed, workspace.preview_changed, adviser.changed):
            signal.connect(self._refresh)
        self.hide()

    @property
    def reason(self) -> str:
        return self._reason.text().strip() if self._is_override() else ""

    def _is_override(self) -> bool:
        workspace, tried = self._workspace, self._workspace.preview
        if not (tried and workspace.ranking) or tried.split == workspace.node.split:
            return False
        return edits.decide(workspace.analysis, tried, workspace.ranking.suggestion).how == "overridden"

    def _refresh(self) -> None:
        workspace, adviser = self._workspace, self._adviser
        if not workspace.is_open:
            return
        model, ranking, tried, is_override = (
            workspace.model,
            workspace.ranking,
            workspace.preview,
            self._is_override(),
        )
        self._warning.say(hints.thin_branches(model, tried) if tried else "")
        self._verdict.say(self._verdict_text(is_override))
        self._reason.setVisible(is_override)
        advice = []
        if ranking and not (is_override and ranking.suggestion):
            advice.append(hints.standing(model, ranking, adviser.wins if adviser.are_wins_final else {}))
        if ranking and adviser.is_comparing:
            advice.append(hints.disagreement(model, ranking, adviser.others))
        self._advice.say(" ".join(advice).strip())
        self._pair.say(hints.together(model, adviser.pair) if adviser.pair else "")
        self._try.setVisible(adviser.pair is not None)
        sentences = (self._warning, self._verdict, self._advice, self._pair)
        self.setVisible(is_override or any(each.text() for each in sentences))

    def _verdict_text(self, is_override: bool) -> str:
        workspace, node, tried = self._workspace, self._workspace.node, self._workspace.preview
        if node.decision and (tried is None or tried.split == node.split):
            return hints.decided(workspace.model, node.decision)
        sentences = []
        if is_override and tried and workspace.ranking and workspace.ranking.suggestion:
            sentences.append(hints.given_up(workspace.analysis, tried, workspace.ranking.suggestion))
        has_more = any(child.split for child in workspace.model.tree.children(node.id))
        if has_more and tried and tried.split != node.split:
            sentences.append("The splits beneath this node stay wherever they still apply.")
        if node.kept and not tried:
            sentences.append("Auto-grow passes this leaf by. To split it after all, choose an attribute.")
        return " ".join(sentences)

    def _try_pair(self) -> None:
        if self._adviser.pair:
            self._workspace.propose(self._adviser.pair.split)
