"""Numbers, dates and times that the user types."""

from datetime import datetime
from math import isfinite

from engine.data.field import Field
from engine.errors import UserError


def typed_number(text: str) -> float:
    return typed_value(Field(name="", kind="number"), text)


def typed_value(field: Field, text: str) -> float:
    """The value that `text` stands for in a number or date column."""
    try:
        if field.kind == "date":
            moment = datetime.fromisoformat(("1970-01-01 " if field.clock == "time" else "") + text.strip())
            return (moment - datetime(1970, 1, 1)).total_seconds()
        if isfinite(value := float(text)):
            return value
    except ValueError:
        pass
    raise UserError(f"“{text}” is not a {field.kind}.")
