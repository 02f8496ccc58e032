"""What the preview's pages share: their options and typed lists."""

import re
from collections.abc import Iterable

from PySide6.QtWidgets import QLayout

DECIMALS = {".": "Point: 1,234.5", ",": "Comma: 1.234,5"}
DATE_ORDERS = {True: "Day first: 25/03", False: "Month first: 03/25"}
AUTOMATIC = {None: "Automatic"}


def items_in(text: str) -> tuple[str, ...]:
    """A typed list. Semicolons part its items if it has any, so that an item may hold a comma."""
    return tuple(filter(None, map(str.strip, re.split(";" if ";" in text else ",", text))))


def items_text(items: Iterable[str]) -> str:
    items = list(items)
    return "; ".join(items) + ";" * (len(items) == 1 and "," in items[0])


def empty(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
