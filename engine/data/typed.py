"""Numbers, dates and times that the user types."""

import re
from math import isfinite

from engine.data.field import Field
from engine.errors import UserError

EXAMPLES = {
    "number": "a number, such as 12.5",
    "date": "a date, such as 2024-03-25",
    "datetime": "a date, such as 2024-03-25 or 2024-03-25 13:30",
    "time": "a time of day, such as 13:30",
}


def typed_number(text: str) -> float:
    return typed_value(Field(name="", kind="number"), text)


def typed_value(field: Field, text: str) -> float:
    """The value that `text` stands for in a number or date column. It may be written as a label or
    a file would write it. A bare point is always decimal, as it is in labels."""
    text, is_date = text.strip(), field.kind == "date"
    if not is_date and re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", text) and isfinite(float(text)):
        return float(text)

    import pyarrow as pa

    from engine.data.dates import read_dates
    from engine.data.numbers import read_numbers

    parsed = (read_dates if is_date else read_numbers)(pa.array([text.encode(errors="replace").decode()]))
    is_multiple = re.search(r"(?i)\d\s*(k|m|bn|mio|thousand|million)$", text)  # 5k is not 5
    if (
        not parsed.readable[0]
        or parsed.doubtful[0]
        or is_multiple
        or (parsed.clock == "time") != (field.clock == "time")
    ):
        wanted = EXAMPLES[field.clock if is_date else "number"]
        raise UserError(f"“{text}” is not {wanted}." if text else f"Type {wanted}.")
    if is_date and parsed.ambiguous[0] and field.day_first is None:
        raise UserError(
            f"“{text}” could have the day or the month first. Put the year first, as in 2024-03-25."
        )
    return float(parsed.values(field.day_first is not False if is_date else field.decimal != ",")[0])
