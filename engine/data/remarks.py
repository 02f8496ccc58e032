"""What reading tells the user, and what it asks."""

from collections.abc import Iterable
from itertools import islice

from msgspec import Struct

from engine.data.recipe import Recipe


class Answer(Struct, frozen=True, forbid_unknown_fields=True):
    label: str
    recipe: Recipe


class Question(Struct, frozen=True, forbid_unknown_fields=True):
    """A file that can be read in more than one way. The first answer is the one in effect."""

    text: str
    answers: tuple[Answer, ...]
    column: str | None = None


Remark = str | Question


def quoted(texts: Iterable[str], most: int = 3) -> str:
    """A few of the user's cells, short enough for a sentence."""
    first = [" ".join(text.split()) for text in islice(texts, most + 1)]
    shown = [f"“{text if len(text) <= 40 else text[:39] + '…'}”" for text in first[:most]]
    return ", ".join(shown) + (" and others" if len(first) > most else "")
