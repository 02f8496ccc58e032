"""The lines of the list of a category's values: each group, and beneath it its values."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRect

from engine import wording
from engine.drawing.picture import Rect, Shape
from engine.splits.kernels import Floats
from engine.splits.profile import ValueProfile
from engine.splits.reshaping import Value, groups_of
from engine.splits.split import GroupSplit
from gui.editor.draft import Draft
from gui.kit import theme
from gui.panels.cells import TOP, Head, Index
from gui.panels.listing import DrawnCells, cell_text

NAME, ROWS, BAR = range(3)
INDENT = 14
MISSING = "(missing)"


class Entry(NamedTuple):
    branch: int  # past the last one, the place for a new group
    values: tuple[Value, ...]  # those of a group that the search lets through
    is_group: bool = False


class ValueCells(DrawnCells):
    heads = (
        Head("Value", "Click a heading to sort the values in each group."),
        Head("Rows", "How many of this node's rows have the value.", 104, "right"),
        Head("Outcome", "The share of each class, or the mean of a number.", 150),
    )

    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self._draft = draft
        self.entries: list[Entry] = []
        self.search, self.order = "", NAME
        self._sums: dict[int, Floats] = {}  # of each group
        self._extent = (0.0, 0.0)  # of the values' means

    def lay_out(self, shows_values: bool) -> None:
        split, profile = self._draft.split, self._draft.profile
        self.beginResetModel()
        self.entries, self._sums = [], {}
        if isinstance(split, GroupSplit) and isinstance(profile, ValueProfile):
            means = profile.means(profile.sums[profile.sums[:, -1] > 0])
            self._extent = float(means.min()), float(means.max())
            for branch, group in enumerate(groups_of(split)):
                self._sums[branch] = profile.sums[profile.codes(group.values)].sum(axis=0)
                values = self._in_sight(profile, group.values) if self._draft.is_editing else []
                self.entries.append(Entry(branch, tuple(values), True))
                self.entries += [Entry(branch, (value,)) for value in values if shows_values]
            if self._draft.is_editing:
                self.entries.append(Entry(split.branches, (), True))
        self.endResetModel()

    def _in_sight(self, profile: ValueProfile, values: list[Value]) -> list[Value]:
        wanted, known = self.search.strip().casefold(), profile.column.codes
        values = [value for value in values if value is None or value in known]
        if wanted:
            values = [value for value in values if wanted in self._shown(value).casefold()]
        if self.order == NAME or profile.column.field.ordered:
            return values
        sums = profile.sums[profile.codes(values)]
        masses = profile.masses(sums)
        rates = masses[:, -1] / np.maximum(masses.sum(axis=1), 1e-300)
        keys = (
            sums[:, -1]
            if self.order == ROWS
            else profile.means(sums)
            if profile.sample.criterion.is_regression
            else rates
        )
        return [values[at] for at in np.argsort(-keys, kind="stable")]

    def _shown(self, value: Value) -> str:
        return MISSING if value is None else self._draft.field.shown(value)

    def rowCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else len(self.entries)

    def group_title(self, branch: int) -> str:
        split = self._draft.split
        if split is None or branch >= split.branches:
            return "New group"
        name = split.names[branch] if split.names else ""
        return f"Group {branch + 1}: {name}" if name else f"Group {branch + 1}"

    def _figures(self, row: int) -> tuple[ValueProfile, Floats] | None:
        entry, profile = self.entries[row], self._draft.profile
        if not isinstance(profile, ValueProfile) or entry.branch not in self._sums:
            return None
        if entry.is_group:
            return profile, self._sums[entry.branch]
        return profile, profile.sums[profile.codes(entry.values)[0]]

    def text(self, row: int, column: int) -> str:
        entry, figures, split = self.entries[row], self._figures(row), self._draft.split
        if figures is None or split is None:
            return "Drop here for a new group" if column == NAME else ""
        profile, sums = figures
        if column == NAME and not entry.is_group:
            return self._shown(entry.values[0])
        if column == NAME:
            is_editing = self._draft.is_editing
            return (
                self.group_title(entry.branch)
                if is_editing
                else wording.branch_label(self._draft.field, split, entry.branch)
            )
        if column == ROWS:
            return f"{sums[-1]:,.0f}" if self._draft.is_editing else wording.counted(int(sums[-1]), "row")
        if not (masses := profile.masses(sums)).any():
            return ""
        if profile.sample.criterion.is_regression:
            return wording.amount(float(profile.means(sums)))
        target = profile.sample.target
        shares = zip(target.values, (masses / masses.sum()).tolist(), strict=True)
        return ", ".join(f"{target.shown(name)} {wording.percent(share)}" for name, share in shares if share)

    def shapes(self, row: int, column: int, box: QRect) -> list[Shape]:
        entry, figures, colours = self.entries[row], self._figures(row), theme.palette()
        is_heading = entry.is_group and self._draft.is_editing and figures is not None
        if column != BAR:
            colour = colours.ink if column == NAME and figures else colours.muted
            room = box.adjusted(-8 if column == ROWS else 0 if entry.is_group else INDENT, 0, 0, 0)
            return [cell_text(self.text(row, column), room, colour, is_heading, self.heads[column].align)]
        if figures is None or not figures[0].masses(figures[1]).any():
            return []
        (profile, sums), height = figures, 10 if entry.is_group else 6
        x, y = float(box.x()), box.y() + (box.height() - height) / 2
        if profile.sample.criterion.is_regression:
            (low, high), track = self._extent, box.width() - 62
            share = (float(profile.means(sums)) - low) / (high - low or 1)
            bar = Rect(x, y, 3 + share * (track - 3), height, colours.scale(share))
            return [
                Rect(x, y, track, height, colours.grid),
                bar,
                cell_text(
                    self.text(row, BAR), box.adjusted(track + 2, 0, 0, 0), colours.muted, align="right"
                ),
            ]
        widths = profile.masses(sums) * box.width() / profile.masses(sums).sum()
        starts = x + widths.cumsum() - widths
        return [
            colours.class_rect(index, starts[index], y, widths[index], height)
            for index in np.flatnonzero(widths).tolist()
        ]
