"""Gathers the advice on the selected node in the background."""

from collections.abc import Iterator

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from engine.progress import Progress, part
from engine.splits import advice
from engine.splits.advice import Ahead
from engine.splits.ranking import Ranking
from engine.splits.settings import CriterionName
from gui.manners import PAUSE, Manners
from gui.workspace import Workspace

MOST_UNASKED = 60  # splits to look ahead from
MOST_SEARCHES = 12_000  # each of them searches every column, so a wide table gets fewer


class Adviser(QObject):
    changed = Signal()

    def __init__(self, parent: QWidget, workspace: Workspace, manners: Manners) -> None:
        super().__init__(parent)
        self._workspace, self._jobs = workspace, workspace.jobs
        self.wins: dict[str, float] = {}
        self.are_wins_final = False
        self.aheads: dict[str, Ahead] = {}  # of each column's candidate
        self.pair: Ahead | None = None  # two columns that matter only together
        self.others: dict[CriterionName, Ranking] = {}
        self._wants_every_ahead = self._wants_others = False
        self._manners = manners
        self._timer = QTimer(self, singleShot=True, interval=round(1000 * PAUSE))
        self._timer.timeout.connect(self._start)
        workspace.ranking_changed.connect(self._forget)

    def want(self, every_ahead: bool, others: bool) -> None:
        """What the user asks for shows its progress, and stops when it is no longer wanted."""
        ranking = self._workspace.ranking
        if every_ahead != self._wants_every_ahead and ranking and len(self.aheads) < len(ranking.candidates):
            self._jobs.cancel("look-ahead")
        if not others:
            self._jobs.cancel("criteria")
        self._wants_every_ahead, self._wants_others = every_ahead, others
        self._timer.stop()
        self._start()
        self.changed.emit()

    @property
    def is_comparing(self) -> bool:
        return self._wants_others

    def _forget(self) -> None:
        self._jobs.cancel("stability", "look-ahead", "criteria")
        self.wins, self.aheads, self.pair, self.others = {}, {}, None, {}
        self.are_wins_final = False
        self._timer.start()
        self.changed.emit()

    def _start(self) -> None:
        ranking = self._workspace.ranking
        if not (ranking and ranking.candidates):
            return
        analysis, node = self._workspace.analysis, self._workspace.node
        sample, is_asked = analysis.sample, self._wants_every_ahead
        unasked = min(MOST_UNASKED, max(1, MOST_SEARCHES // len(sample.columns)))
        splits = [each.split for each in ranking.candidates[: None if is_asked else unasked]]
        known = list(self.aheads.values())

        def stabilities(progress: Progress) -> Iterator[tuple[dict[str, float], bool]]:
            wins: dict[str, float] = {}
            patient = self._manners.patient(progress, "criteria")
            for wins in advice.stabilities(sample, analysis.rows(node.id), ranking, patient):
                yield wins, False
            yield wins, True

        def aheads(progress: Progress) -> Iterator[tuple[Ahead, bool]]:
            rows, patient, found = (
                analysis.rows(node.id),
                self._manners.patient(progress, "criteria"),
                [*known],
            )
            for ahead in advice.aheads(sample, rows, splits[len(known) :], part(patient, 0, 0.7)):
                found.append(ahead)
                yield ahead, False
            if pair := advice.hidden_pair(sample, rows, ranking, found, part(patient, 0.7, 1)):
                yield pair, True

        def others(progress: Progress) -> dict[CriterionName, Ranking]:
            return advice.other_criteria(sample, analysis.rows(node.id), self._manners.patient(progress))

        jobs = self._jobs
        if self._wants_others and not (self.others or jobs.is_busy("criteria")):
            jobs.run("criteria", others, self._take_others, "Comparing the criteria")
        if not (self.are_wins_final or jobs.is_busy("stability")):
            jobs.stream("stability", stabilities, self._take_wins)
        if len(known) < len(splits) and not jobs.is_busy("look-ahead"):
            jobs.stream("look-ahead", aheads, self._take_ahead, "Looking ahead" if is_asked else "")

    def _take_wins(self, result: tuple[dict[str, float], bool]) -> None:
        self.wins, self.are_wins_final = result
        self.changed.emit()

    def _take_ahead(self, result: tuple[Ahead, bool]) -> None:
        ahead, is_pair = result
        if is_pair:
            self.pair = ahead
        else:
            self.aheads[ahead.split.column] = ahead
        self.changed.emit()

    def _take_others(self, others: dict[CriterionName, Ranking]) -> None:
        self.others = others
        self.changed.emit()
