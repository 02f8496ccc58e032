"""What a report is made of. The blocks hold plain text and pictures, and know no file format."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from engine.drawing.options import Page
from engine.drawing.picture import Picture

Look = Literal["plain", "lead", "muted", "warning", "subheading"]


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str
    look: Look = "plain"


@dataclass(frozen=True)
class Tiles:
    """A few large figures, each above its name."""

    figures: Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Table:
    """Without headings, the first cell of each row names the rest."""

    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    figures: frozenset[int] = frozenset()  # the columns that line up on the right


@dataclass(frozen=True)
class Figures:
    """One picture across the line, or `in_halves`, one or two side by side."""

    pictures: Sequence[Picture]
    in_halves: bool = False


Block = Heading | Paragraph | Tiles | Table | Figures


@dataclass(frozen=True)
class Report:
    title: str
    subtitle: str
    blocks: Sequence[Block]
    appendix: Sequence[Picture]  # whole pages, which bear their own numbers
    page: Page
