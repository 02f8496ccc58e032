"""The ranking: a row for each attribute, best first."""

from typing import Literal

from PySide6.QtCore import QItemSelection, QRect
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHeaderView

from engine import wording
from engine.data.field import Field
from engine.drawing.painter import text_width
from engine.drawing.palette import mix
from engine.drawing.picture import Rect, Shape, Text
from engine.splits.ranking import Candidate, Ranking
from engine.splits.settings import CriterionName, Measure
from engine.splits.split import RangeSplit, Split
from gui.kit import theme
from gui.panels.adviser import Adviser
from gui.panels.cells import TOP, Head, Index
from gui.panels.listing import PAD, TEXT_SIZE, DrawnCells, Listing, cell_text
from gui.workspace import Workspace

Extra = Literal["", "look-ahead", "criteria"]

ROW_HEIGHT = 27
NAMES_MEASURED = 30
NARROWEST_NAME, NARROWEST_SPLIT = 110, 72
STAR = "★"
TAG_SIZE = 11
NO_RANKING = Ranking()
MEANINGS: dict[Measure, str] = {
    "gini": "How mixed the branches would be, with larger branches counting for more. Lower is better.",
    "entropy": "How mixed the branches would be, in bits, with larger ones counting more. Lower is better.",
    "variance": "How far the values would lie from the mean of their branch. Lower is better.",
    "chaid": "How likely such a difference is by chance, allowing for the ways tried. Lower is better.",
}
NAME = Head("Attribute", f"A column to ask about. {STAR} marks the suggestion.")
SPLIT = Head("Best split", "The best way to divide these rows by this attribute.")
GAIN = Head("Gain", "How much the split lowers the impurity, beside the best one.", 54)
EVIDENCE = Head("Evidence", "How strongly the rows speak against chance, beside the best split.", 72)
WINS = Head(
    "Wins",
    "How often the attribute comes first when the rows are drawn again at random. "
    "A draw in which no split helps has no winner.",
    52,
    "right",
)
AHEAD = Head(
    "Look-ahead",
    "The weighted impurity (for CHAID, Gini) after this split and the best split of each of its branches.",
    92,
    "right",
)
CRITERIA: dict[CriterionName, str] = {**wording.CRITERION_NAMES, "chaid": "CHAID p"}
OTHERS = {
    Head(title, f"{MEANINGS[name]} {STAR} marks what this criterion would choose.", 112, "right"): name
    for name, title in CRITERIA.items()
}
TAGS = {
    STAR: "The suggestion.",
    "tie": "A tie: another attribute scores exactly the same.",
    "approx.": "Approximate: there are too many values to try every grouping.",
}


class Scores:
    """A ranking's scores, each worded once it is in sight. Tied scores read alike."""

    def __init__(self, measure: Measure, ranking: Ranking) -> None:
        self._measure = measure
        self._levels = {each.column: float(f"{each.score:.11g}") for each in ranking.candidates}
        self._distinct = list(dict.fromkeys(self._levels.values()))

    def text(self, name: str) -> str:
        if name not in self._levels:
            return "–"
        at = self._distinct.index(self._levels[name])
        with_neighbours = self._distinct[max(0, at - 1) : at + 2]
        return wording.distinct_scores(self._measure, with_neighbours)[min(at, 1)]


def _in_brief(field: Field, split: Split) -> str:
    if isinstance(split, RangeSplit) and len(split.cuts) > 1:
        return "at " + "; ".join(wording.value_text(field, cut) for cut in split.cuts)
    return wording.split_label(field, split, wording.FEW)


class CandidateCells(DrawnCells):
    def __init__(self, workspace: Workspace, adviser: Adviser) -> None:
        super().__init__()
        self._workspace, self._adviser = workspace, adviser
        self.ranking = NO_RANKING
        self._fields: dict[str, Field] = {}
        self._scores = Scores("gini", NO_RANKING)
        self._other_scores: dict[CriterionName, Scores] = {}

    def reset(self, extra: Extra) -> None:
        self.beginResetModel()
        self.ranking, self.heads, self._other_scores = self._workspace.ranking or NO_RANKING, (), {}
        if self.ranking.candidates:
            measure = self._workspace.analysis.sample.measure
            self._fields, self._scores = self._workspace.model.fields, Scores(measure, self.ranking)
            title = wording.SCORE_NAMES[measure]
            score = Head(title, MEANINGS[measure], int(text_width(title)) + 20, "right")
            others = [head for head, name in OTHERS.items() if name != measure]
            if extra == "criteria" and measure != "variance":
                self.heads = (NAME, score, *others)
            else:
                third = AHEAD if extra == "look-ahead" else EVIDENCE if measure == "chaid" else GAIN
                self.heads = (NAME, SPLIT, score, third, WINS)
        self.endResetModel()

    def rowCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else len(self.ranking.candidates)

    def text(self, row: int, column: int) -> str:
        candidate, head, adviser = self.ranking.candidates[row], self.heads[column], self._adviser
        name = candidate.column
        if head in (NAME, SPLIT):
            field = self._fields[name]
            return field.title if head == NAME else _in_brief(field, candidate.split)
        if head == WINS:
            return f"{adviser.wins[name]:.0%}" if name in adviser.wins else ""
        if head == AHEAD:
            return wording.score(adviser.aheads[name].score) if name in adviser.aheads else ""
        if head in OTHERS:
            return self._other_score(OTHERS[head], name)
        return "" if head in (GAIN, EVIDENCE) else self._scores.text(name)

    def _other_score(self, criterion: CriterionName, name: str) -> str:
        if (ranking := self._adviser.others.get(criterion)) is None:
            return ""
        if criterion not in self._other_scores:
            self._other_scores[criterion] = Scores(criterion, ranking)
        is_chosen = ranking.suggestion is not None and ranking.suggestion.column == name
        return f"{STAR if is_chosen else ''} {self._other_scores[criterion].text(name)}".strip()

    def _tags(self, candidate: Candidate) -> list[str]:
        marks = (candidate is self.ranking.suggestion, candidate.tied, not candidate.exact)
        return [tag for tag, applies in zip(TAGS, marks, strict=True) if applies]

    def name_width(self, row: int) -> float:
        """With its tags."""
        tags = "  ".join(self._tags(self.ranking.candidates[row]))
        return text_width(self.text(row, 0), TEXT_SIZE, True) + text_width(f" {tags}", TAG_SIZE) + 2

    def _gain(self, candidate: Candidate) -> float:
        start = 0.0 if EVIDENCE in self.heads else self._workspace.node.summary.impurity
        return max(0.0, start - candidate.score)

    def explanation(self, row: int, column: int) -> str:
        candidate, head, text = self.ranking.candidates[row], self.heads[column], self.text(row, column)
        if head == NAME:
            return "\n".join([text, *map(TAGS.__getitem__, self._tags(candidate))])
        if head == GAIN:
            return f"Lowers the impurity by {wording.score(self._gain(candidate))}."
        return text if head == SPLIT else head.meaning

    def shapes(self, row: int, column: int, box: QRect) -> list[Shape]:
        candidate, head, colours = self.ranking.candidates[row], self.heads[column], theme.palette()
        is_suggested, text = candidate is self.ranking.suggestion, self.text(row, column)
        if head in (GAIN, EVIDENCE):
            best = self._gain(self.ranking.candidates[0]) if self.ranking.suggestion else 0.0
            length = max(2.0, box.width() * self._gain(candidate) / best) if best else 0.0
            fill = colours.accent if is_suggested else mix(colours.accent, colours.paper, 0.55)
            return [Rect(box.x(), box.center().y() - 3, length, 8, fill, radius=2)]
        if head == NAME:
            tags = "  ".join(self._tags(candidate))
            room = box.adjusted(0, 0, 6 - int(text_width(f" {tags}", TAG_SIZE)) - 6 * bool(tags), 0)
            name = cell_text(text, room, colours.ink, is_suggested)
            after = name.x + text_width(name.text, TEXT_SIZE, is_suggested) + 5
            return [
                name,
                Text(after, name.y, tags, colours.accent if is_suggested else colours.muted, TAG_SIZE),
            ]
        if text.startswith(STAR):
            return [cell_text(text, box, colours.ink if is_suggested else colours.warning, True, head.align)]
        is_score = head.title in wording.SCORE_NAMES.values()
        colour = colours.ink if is_score and candidate.helps else colours.muted
        return [
            cell_text(
                text, box.adjusted(-6 * is_score, 0, 0, 0), colour, is_score and is_suggested, head.align
            )
        ]


class Candidates(Listing):
    def __init__(self, workspace: Workspace, adviser: Adviser) -> None:
        self.cells = CandidateCells(workspace, adviser)
        self._workspace, self._is_following = workspace, False
        super().__init__(self.cells, "Candidate splits", ROW_HEIGHT)
        self.extra: Extra = ""
        self.setMinimumHeight(2 * ROW_HEIGHT)
        self.clicked.connect(self._propose)  # a second click takes back the edits to a split
        workspace.changed.connect(self._follow_ranking)
        workspace.ranking_changed.connect(self._follow_ranking)
        workspace.preview_changed.connect(self._follow_proposal)
        adviser.changed.connect(self._show_advice)

    def show_extra(self, extra: Extra) -> None:
        self.extra = extra
        self._reset()
        self._follow_proposal()

    def _follow_ranking(self) -> None:
        if self.cells.ranking is not (self._workspace.ranking or NO_RANKING):
            self._reset()

    def _reset(self) -> None:
        self.cells.reset(self.extra)
        self.fit_columns()
        self.scrollToTop()

    def fit_columns(self) -> None:
        """A whole name matters more than a whole split, which the editor shows too."""
        super().fit_columns()
        if SPLIT in self.cells.heads:
            rows = range(min(NAMES_MEASURED, self.cells.rowCount()))
            wanted = max(map(self.cells.name_width, rows)) + 2 * PAD
            free = (
                self.width()
                - self.verticalScrollBar().sizeHint().width()
                - sum(head.width for head in self.cells.heads)
            )
            self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Fixed)
            self.setColumnWidth(0, int(min(max(wanted, NARROWEST_NAME), free - NARROWEST_SPLIT)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit_columns()

    def _show_advice(self) -> None:
        if rows := self.cells.rowCount():
            self.cells.dataChanged.emit(
                self.cells.index(0, 2), self.cells.index(rows - 1, len(self.cells.heads) - 1)
            )

    def _follow_proposal(self) -> None:
        proposal, names = self._workspace.proposal, [each.column for each in self.cells.ranking.candidates]
        self._is_following = True
        if proposal and proposal.column in names:
            self.setCurrentIndex(self.cells.index(names.index(proposal.column), 0))
        else:
            self.clearSelection()
        self._is_following = False

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        if not self._is_following and selected.indexes():
            self._propose(selected.indexes()[0])

    def _propose(self, index: Index) -> None:
        self._workspace.propose(self.cells.ranking.candidates[index.row()].split)
