"""The choices that turn a file into a table."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field
from msgspec.structs import asdict, replace

from engine.data.field import Kind, Mark
from engine.value import Value

Test = Literal["is", "is not", "<", "≤", ">", "≥", "is missing", "is not missing"]

SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "pipe", " ": "space"}


class Choices(Value, frozen=True, kw_only=True):
    """How one column is read and prepared."""

    kind: Kind | None = None
    decimal: Mark | None = None
    day_first: bool | None = None
    blanks: tuple[str, ...] = ()  # codes for a missing value, such as 999
    keep_case: bool = False
    cuts: tuple[float, ...] = ()  # turn a number into classes
    merges: dict[str, str] = field(default_factory=dict)  # the class that a value joins
    order: tuple[str, ...] = ()
    label: str = ""
    value_labels: dict[str, str] = field(default_factory=dict)


class RowFilter(Value, frozen=True):
    """A condition that rows must meet. Numbers and dates in `values` are as the user typed them."""

    column: str
    test: Test
    values: tuple[str, ...] = ()


def differences(before: Struct, after: Struct) -> dict[str, Any]:
    """The choices of `after` that are not those of `before`."""
    return {name: value for name, value in asdict(after).items() if value != getattr(before, name)}


class Recipe(Value, frozen=True, kw_only=True):
    """A choice that is left unset is decided from the file."""

    sheet: str | None = None
    header_row: Annotated[int, Meta(ge=0)] | None = None  # counted from 1; 0 if there is no header
    separator: Annotated[str, Meta(min_length=1, max_length=1)] | None = None
    encoding: str | None = None
    decimal: Mark | None = None
    day_first: bool | None = None
    blanks: tuple[str, ...] = ()  # in every column
    keep_all_rows: bool = False  # even those that look like units, totals or footnotes
    columns: dict[str, Choices] = field(default_factory=dict)
    filters: tuple[RowFilter, ...] = ()

    def choices(self, column: str) -> Choices:
        return self.columns.get(column) or Choices()

    def changed(self, **changes: Any) -> "Recipe":
        return replace(self, **changes)

    def following(self, before: "Recipe", after: "Recipe") -> "Recipe":
        """This recipe, with whatever was changed between two others."""
        recipe = replace(self, **differences(before, after) | {"columns": self.columns})
        for column in after.columns:
            recipe = recipe.with_column(column, **differences(before.choices(column), after.choices(column)))
        return recipe

    def with_column(self, column: str, **changes: Any) -> "Recipe":
        columns = {**self.columns, column: replace(self.choices(column), **changes)}
        return replace(self, columns={name: each for name, each in columns.items() if each != Choices()})
