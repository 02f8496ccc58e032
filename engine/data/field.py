"""What is known about a column without its rows."""

from typing import Literal

from msgspec import Struct

Kind = Literal["number", "date", "category"]
Clock = Literal["date", "datetime", "time"]
Mark = Literal[".", ","]


class Field(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """Splits refer to `name` and `values`; people are shown `title` and `shown(value)`."""

    name: str
    kind: Kind
    declared: bool = False  # the user chose the kind
    clock: Clock = "date"  # which parts a date column has
    values: tuple[str, ...] = ()  # a category's values: sorted, or in their order if `ordered`
    ordered: bool = False
    spellings: dict[str, tuple[str, ...]] = {}  # each value's other spellings in the file
    blank_spellings: tuple[str, ...] = ()  # the cells that were read as blanks, besides empty ones
    decimal: Mark | None = None  # the decimal mark and date order that the file had, where it showed one
    day_first: bool | None = None
    label: str = ""
    value_labels: dict[str, str] = {}

    @property
    def title(self) -> str:
        return self.label or self.name

    def shown(self, value: str) -> str:
        return self.value_labels.get(value, value)
