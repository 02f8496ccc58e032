"""A table as the settings see it: the target, the rows to build on, and the columns to try."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from engine.data.table import Column, Rows, Table
from engine.errors import UserError
from engine.splits.criterion import Criterion
from engine.splits.holdout import held_back
from engine.splits.identifiers import has_too_many_values, is_identifier
from engine.splits.kernels import Outcomes
from engine.splits.memo import Memo
from engine.splits.routing import route
from engine.splits.settings import Measure, Settings
from engine.splits.split import Split
from engine.splits.summary import Summary
from engine.splits.target import as_target, labelled
from engine.splits.thresholds import grain, threshold
from engine.wording import counted

Path = tuple[tuple[Split, int], ...]

_node_rows: Memo[Rows] = Memo(budget=40_000_000, size=len)


def _as_named_in(table: Table, settings: Settings) -> Settings:
    settings = replace(
        settings,
        target=table[settings.target].name,
        weight=table[settings.weight].name if settings.weight else None,
        ignored=tuple(table[name].name for name in settings.ignored),
        admitted=tuple(table[name].name for name in settings.admitted),
    )
    if settings.weight == settings.target:
        raise UserError(f"“{settings.target}” can't be both the column to predict and the weights.")
    return settings


class Sample:
    """Immutable, apart from what it remembers to save time. Safe to use from several threads."""

    def __init__(
        self, table: Table, settings: Settings, test_table: Table | None = None, drawn: Rows | None = None
    ) -> None:
        """`drawn` are test rows that were chosen at random before, and stand in for a new draw."""
        self.table = table
        self.test_table = test_table  # the second file, where the test rows come from one
        self.settings = settings = _as_named_in(table, settings)
        target = as_target(table[settings.target])
        self.target = target.field
        self.outcomes, rows, self.without_target, self.without_weight = labelled(
            table, target, self.target, settings.weight
        )
        if not len(rows):
            raise UserError(f"Every weight in “{settings.weight}” is 0, so there are no rows to build on.")
        held = held_back(table, self.outcomes, rows, settings.holdout, drawn)
        self.rows: Rows = rows[~held] if held.any() else rows
        self.test_rows: Rows = rows[held]
        self.criterion = Criterion(self.target, settings, self.outcomes, self.rows)
        self.measure: Measure = "variance" if self.criterion.is_regression else settings.criterion
        self.is_chaid = self.measure == "chaid"
        self._grains: dict[str, int] = {}

    @property
    def notes(self) -> list[str]:
        """Which rows were left out, and why."""
        reasons = {f"no {self.target.title}": self.without_target, "a weight of 0": self.without_weight}
        return [f"Left out {counted(rows, 'row')} with {reason}." for reason, rows in reasons.items() if rows]

    @cached_property
    def columns(self) -> list[Column]:
        """The attributes, in the order in which they win ties."""
        left_out = {self.settings.target, self.settings.weight, *self.settings.ignored}
        attributes = (column for column in self.table.columns if column.name not in left_out)
        return sorted(attributes, key=lambda column: (column.name.casefold(), column.name))

    @cached_property
    def identifiers(self) -> frozenset[str]:
        seen = np.delete(np.arange(len(self.table), dtype=np.int32), self.test_rows)
        suspects = (column for column in self.columns if column.name not in self.settings.admitted)
        return frozenset(column.name for column in suspects if is_identifier(column, seen, len(self.table)))

    @cached_property
    def thinly_spread(self) -> frozenset[str]:
        """The categories that have too many values even for all the building rows."""
        categories = (
            column for column in self.columns if column.is_category and column.name not in self.identifiers
        )
        return frozenset(column.name for column in categories if has_too_many_values(column, self.rows))

    @cached_property
    def search_outcomes(self) -> Outcomes:
        """With the priors folded into the weights."""
        return self.criterion.weighted(self.outcomes, self.criterion.split_scale)

    def cut_between(self, column: Column, low: float, high: float) -> float:
        if column.name not in self._grains:
            everything = len(self.rows) == len(self.table)
            self._grains[column.name] = grain(
                column.field, column.data if everything else column.data[self.rows]
            )
        return threshold(column.field, low, high, self._grains[column.name])

    def rows_along(self, path: Path) -> Rows:
        """The building rows that reach the end of a path from the root."""
        known = len(path)
        while known and (rows := _node_rows.get(self, path[:known])) is None:
            known -= 1
        if not known or rows is None:
            rows = self.rows
        for depth, (split, branch) in enumerate(path[known:], known + 1):
            rows = route(split, self.table[split.column], rows).branches[branch].copy()
            _node_rows.put(self, path[:depth], rows)
        return rows

    def summaries(self, groups: Sequence[Rows]) -> list[Summary]:
        return self.criterion.summaries(self.outcomes, groups)
