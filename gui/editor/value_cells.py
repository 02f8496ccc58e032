"""The lines of the list of a category's values: each group, and beneath it its values."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRect

from engine import wording
from engine.drawing.picture import Rect, Shape
from engine.splits.kernels import Floats
from engine.splits.profile import ValueProfile
from engine.splits.reshaping import Group, Value, groups_of
from engine.splits.split import GroupSplit
from gui.editor.draft import Draft
from gui.editor.stacks import stack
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
        self._groups: list[Group] = []
        self._sums: dict[int, Floats] = {}  # of each group that has been in sight
        self._extent = (0.0, 0.0)  # of the values' means

    def lay_out(self, shows_values: bool) -> None:
        split, profile = self._draft.split, self._draft.profile
        self.beginResetModel()
        self.entries, self._groups, self._sums = [], [], {}
        if isinstance(split, GroupSplit) and isinstance(profile, ValueProfile):
            means = profile.means(profile.sums[profile.sums[:, -1] > 0])
            self._extent, self._groups = (float(means.min()), float(means.max())), groups_of(split)
            places = self._places(profile) if self._draft.is_editing else {}
            for branch, group in enumerate(self._groups):
                values = sorted(filter(places.__contains__, group.values), key=places.__getitem__)
                self.entries.append(Entry(branch, tuple(values), True))
                self.entries += [Entry(branch, (value,)) for value in values if shows_values]
            if self._draft.is_editing:
                self.entries.append(Entry(split.branches, (), True))
        self.endResetModel()

    def _places(self, profile: ValueProfile) -> dict[Value, float]:
        """What to sort by, for each value that the search lets through."""
        field, sums, wanted = profile.column.field, profile.sums, self.search.strip().casefold()
        if self.order == NAME or field.ordered:
            sizes = np.zeros(len(sums))
        elif self.order == ROWS:
            sizes = sums[:, -1]
        elif profile.sample.criterion.is_regression:
            sizes = profile.means(sums)
        else:
            masses = profile.masses(sums)
            sizes = masses[:, -1] / np.maximum(masses.sum(axis=1), 1e-300)
        places = zip((None, *field.values), (-sizes).tolist(), strict=True)
        return {
            value: place for value, place in places if not wanted or wanted in self._shown(value).casefold()
        }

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
        if not isinstance(profile, ValueProfile) or entry.branch == len(self._groups):
            return None
        if not entry.is_group:
            return profile, profile.sums[profile.codes(entry.values)[0]]
        if entry.branch not in self._sums:
            codes = profile.codes(self._groups[entry.branch].values)
            self._sums[entry.branch] = profile.sums[codes].sum(axis=0)
        return profile, self._sums[entry.branch]

    def text(self, row: int, column: int) -> str:
        entry, figures, split = self.entries[row], self._figures(row), self._draft.split
        if figures is None or split is None:
            return "Drop here for a new group" if column == NAME else ""
        profile, sums = figures
        if column == NAME and not entry.is_group:
            return self._shown(entry.values[0])
        if column == NAME and self._draft.is_editing:
            return self.group_title(entry.branch)
        if column == NAME:
            return wording.branch_label(self._draft.field, split, entry.branch, wording.MANY)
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
        return stack(profile.masses(sums).tolist(), Rect(x, y, box.width(), height), colours)
