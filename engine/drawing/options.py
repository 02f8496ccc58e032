"""The user's choices for an exported picture."""

from dataclasses import dataclass
from typing import Literal

from msgspec import Struct

from engine.drawing.picture import UNITS_PER_INCH

MM = UNITS_PER_INCH / 25.4
SMALLEST_POINTS = 7.0  # the least text size that publishers accept
DPI_RANGE = (36, 1200)

Detail = Literal["probability", "bar", "rows", "impurity", "counts", "lift", "test", "number", "notes"]
Direction = Literal["down", "right"]
PictureKind = Literal["png", "svg", "pdf", "pptx"]
PageName = Literal["free", "a4", "letter", "slide", "column", "wide-column"]

USUAL_DETAILS: frozenset[Detail] = frozenset(
    ("probability", "bar", "rows", "impurity", "lift", "test", "number")
)


@dataclass(frozen=True)
class Page:
    title: str
    width: float
    height: float
    margin: float
    turns: bool = False  # it may be used upright or on its side
    is_trimmed: bool = False  # it ends where its contents end
    magnify: float = 1.0  # what is read from afar needs larger text


PAGES: dict[PageName, Page] = {
    "free": Page("As large as the tree", 210 * MM, 297 * MM, 6 * MM, turns=True, is_trimmed=True),
    "a4": Page("A4 page", 210 * MM, 297 * MM, 10 * MM, turns=True),
    "letter": Page("Letter page", 816, 1056, 10 * MM, turns=True),
    "slide": Page("Slide (16:9)", 1280, 720, 30, magnify=1.25),
    "column": Page("Journal column (85 mm)", 85 * MM, 230 * MM, 2, is_trimmed=True),
    "wide-column": Page("Two journal columns (175 mm)", 175 * MM, 230 * MM, 2, is_trimmed=True),
}


class PictureOptions(Struct, frozen=True, kw_only=True):
    branch: int | None = None  # the node at the top; None for the whole tree
    depth: int | None = None  # the levels shown below that node
    title: str | None = None  # None for one that names the target
    caption: str = ""
    legend: bool = True
    details: frozenset[Detail] = USUAL_DETAILS
    shade: bool = False  # by the rate of the class of interest
    grey: bool = False
    transparent: bool = False
    direction: Direction | None = None  # None for the one that fits better
    page: PageName | None = None  # None for the format's usual one
    one_page: bool = False  # even where the text is then too small to read
    dpi: int | None = None  # None for print quality, or less where the picture is huge


DEFAULTS = PictureOptions()
