"""The only mutable state: the current Analysis, the selection and its ranking, and the undo stack."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from engine import edits
from engine.analysis import Analysis
from engine.edits import Edited
from engine.judging.checking import Sightings
from engine.progress import Progress
from engine.splits.ranking import Ranking, rank
from engine.splits.split import Split
from engine.splits.trial import Trial
from engine.tree.model import Model
from engine.tree.tree import ROOT, Node
from engine.view import View
from gui.jobs import PATIENCE, Jobs

UNDO_STEPS = 1000

State = tuple[Analysis, int]


class Step(QUndoCommand):
    """Any change at all: the Analysis and the selection before it, and after it."""

    def __init__(self, text: str, show: Callable[[Analysis, int], None], before: State, after: State) -> None:
        super().__init__(text)
        self._show, self._before, self._after = show, before, after

    def undo(self) -> None:
        self._show(*self._before)

    def redo(self) -> None:
        self._show(*self._after)


class Workspace(QObject):
    """When any signal is sent, all the state already agrees: a ranking is always the selected node's."""

    opened = Signal()  # another tree altogether; `changed` follows
    changed = Signal()  # the analysis; `selection_changed` follows, unless the node's question stands
    selection_changed = Signal()  # `ranking_changed` and `preview_changed` follow
    ranking_changed = Signal()
    proposal_changed = Signal()  # ahead of a preview that is slow to come
    preview_changed = Signal()
    overlay_changed = Signal()  # `lit` or `shown_instead`
    view_changed = Signal()
    noticed = Signal(object)  # a sentence for the user

    def __init__(self, parent: QObject, jobs: Jobs) -> None:
        super().__init__(parent)
        self.jobs = jobs
        self.history = QUndoStack(self, undoLimit=UNDO_STEPS)
        self._analysis: Analysis | None = None
        self._sightings = Sightings()
        self.selected = ROOT
        self.ranking: Ranking | None = None  # None until it arrives
        self.proposal: Split | None = None  # what Accept would make
        self.preview: Trial | None = None  # the proposal's figures; they may lag a moment behind it
        self.is_withheld = False
        self.lit: frozenset[int] = frozenset()  # nodes to pick out, such as a case's path
        self.shown_instead: Model | None = None  # such as a pruned tree that isn't confirmed yet
        self.view = View()

    @property
    def is_open(self) -> bool:
        return self._analysis is not None

    @property
    def has_table(self) -> bool:
        return self._analysis is not None and self._analysis.data is not None

    @property
    def can_edit(self) -> bool:
        return self.has_table and not self.jobs.is_busy("edit")

    @property
    def analysis(self) -> Analysis:
        assert self._analysis is not None
        return self._analysis

    @property
    def model(self) -> Model:
        return self.analysis.model

    @property
    def node(self) -> Node:
        return self.model.tree[self.selected]

    @property
    def can_accept(self) -> bool:
        is_new = self.can_edit and self.proposal is not None and self.proposal != self.node.split
        return is_new and self.ranking is not None and not self.is_withheld

    def open(self, analysis: Analysis, selected: int = ROOT, view: View | None = None) -> None:
        self.view, self._sightings = view or View(), Sightings()
        self._show(analysis, selected, is_new=True)
        self.history.clear()

    def commit(self, text: str, edited: Edited) -> None:
        """Make a finished change as one undo step. `text` follows the word Undo in the menu."""
        if edited.analysis is not self.analysis:
            self._sightings.note(self.model, edited.analysis.model)
            after = edited.analysis, edited.select or self.selected
            self.history.push(Step(text, self._show, (self.analysis, self.selected), after))
        if edited.notice:
            self.noticed.emit(edited.notice)

    def edit(self, text: str, work: Callable[[Analysis, Progress], Edited], title: str = "Working") -> None:
        """Work a change out in the background and commit it. Any other change cancels it."""
        commit = partial(self.commit, text)
        self.jobs.run("edit", partial(work, self.analysis), commit, title, patience=PATIENCE)

    def edit_node(self, text: str, work: Callable[[Analysis, int], Edited]) -> None:
        """Even a small change to the selected node may mean counting the test rows again."""
        node_id = self.selected
        self.edit(text, lambda analysis, _: work(analysis, node_id))

    def accept(self, reason: str = "") -> None:
        """Make the proposed split, whether it is the suggestion or an override."""
        if not (self.can_accept and self.proposal and self.ranking):
            return
        node_id, split, suggestion = self.selected, self.proposal, self.ranking.suggestion
        ready = self.preview if self.preview and self.preview.split == split else None

        def work(analysis: Analysis, progress: Progress) -> Edited:
            tried = ready or edits.trial(analysis, node_id, split)
            return edits.split_node(
                analysis, node_id, tried, edits.decide(analysis, tried, suggestion, reason), progress
            )

        self.edit(f"split on {self.model.fields[split.column].title}", work, "Splitting")

    def select(self, node_id: int) -> None:
        if node_id != self.selected:
            self.selected = node_id
            self._forget_node()
            self._announce_selection()

    def propose(self, split: Split | None) -> None:
        """Preview a split of the selected node."""
        is_same_column = split and self.proposal and split.column == self.proposal.column
        self.proposal, self.is_withheld = split, False
        if split is None:
            self.jobs.cancel("preview")
            self.preview = None
            self.preview_changed.emit()
        elif not (is_same_column and self.jobs.is_busy("preview")):  # or a long drag would never show any
            self._try(split, PATIENCE)
        if self.jobs.is_busy("preview"):
            self.proposal_changed.emit()

    def withhold(self) -> None:
        """Refuse Accept until the next proposal, because what the user has typed is no split."""
        self.is_withheld = True
        self.jobs.cancel("preview")
        self.preview_changed.emit()

    def light(self, node_ids: frozenset[int]) -> None:
        self.lit = node_ids
        self.overlay_changed.emit()

    def show_instead(self, model: Model | None) -> None:
        self.shown_instead = model
        self.overlay_changed.emit()

    def set_view(self, view: View) -> None:
        if view != self.view:
            self.view = view
            self.view_changed.emit()

    def rank_node(self, known: Ranking | None = None) -> None:
        """The first proposal is the node's own split, or else the suggestion."""
        if not self.has_table:
            return
        analysis, node = self.analysis, self.node

        def work(progress: Progress) -> tuple[Ranking, Trial | None]:
            ranking = known or rank(analysis.sample, analysis.rows(node.id), progress)
            suggested = ranking.suggestion.split if ranking.suggestion and not node.kept else None
            split = node.split or suggested
            return ranking, edits.trial(analysis, node.id, split) if split else None

        self.jobs.run("ranking", work, self._show_ranking, "Ranking the attributes", patience=PATIENCE)

    def _show(self, analysis: Analysis, selected: int, is_new: bool = False) -> None:
        """A change that leaves the selected node's question as it was keeps the user's draft."""
        selected = selected if selected in analysis.tree else ROOT
        stays = not is_new and selected == self.selected
        is_alike = stays and edits.ranks_alike(self.analysis, analysis, selected)
        node, known = analysis.tree[selected], self.ranking if is_alike else None
        keeps_draft = is_alike and (node.split, node.kept) == (self.node.split, self.node.kept)
        self._analysis, self.selected = self._sightings.marked(analysis), selected
        self.lit, self.shown_instead = frozenset(), None
        if keeps_draft:
            self.jobs.cancel("edit")
            self.changed.emit()
            self.overlay_changed.emit()
            return
        self._forget_node("edit")
        if is_new:
            self.opened.emit()
        self.changed.emit()
        self._announce_selection(known)

    def _forget_node(self, *lanes: str) -> None:
        self.ranking = self.proposal = self.preview = None
        self.is_withheld = False
        self.jobs.cancel("ranking", "preview", *lanes)

    def _announce_selection(self, known: Ranking | None = None) -> None:
        self.selection_changed.emit()
        self.ranking_changed.emit()
        self.preview_changed.emit()
        self.rank_node(known)

    def _show_ranking(self, result: tuple[Ranking, Trial | None]) -> None:
        self.ranking, self.preview = result
        self.proposal = self.preview.split if self.preview else None
        self.ranking_changed.emit()
        self.preview_changed.emit()

    def _try(self, split: Split, patience: float = 0.0) -> None:
        analysis, node_id = self.analysis, self.selected
        self.jobs.run(
            "preview",
            lambda _: edits.trial(analysis, node_id, split),
            partial(self._show_preview, split),
            patience=patience,
        )

    def _show_preview(self, asked: Split, tried: Trial) -> None:
        """The proposal becomes the split as it was settled on the node's rows, unless it has moved on."""
        self.preview = tried
        if self.proposal == asked:
            self.proposal = tried.split
        elif self.proposal:
            self._try(self.proposal)
        self.preview_changed.emit()
