"""The colours of pictures: light, dark, and greys that survive a photocopier."""

from dataclasses import dataclass
from functools import lru_cache

from engine.drawing.picture import Hatch, Rect

# Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
COLOURS = ("#56a6dc", "#e07b1a", "#00916e", "#ecd444", "#cc79a7", "#17599c", "#8c3b0c", "#9aa0a8")
HATCHES: tuple[Hatch, ...] = ("", "/", "\\", "|", "-", "/\\", "|-")


@lru_cache(maxsize=4096)
def mix(colour: str, other: str, share: float) -> str:
    """`colour`, with this share of `other` stirred in."""
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(own + (added - own) * share) for own, added in pairs).hex()


def ink_on(fill: str) -> str:
    """Black or white, whichever is easier to read on this fill."""
    red, green, blue = bytes.fromhex(fill[1:])
    return "#000000" if 0.299 * red + 0.587 * green + 0.114 * blue > 135 else "#ffffff"


@dataclass(frozen=True, kw_only=True)
class Palette:
    canvas: str  # behind a tree in the window
    paper: str  # of a node, a chart or a page
    ink: str
    muted: str  # lesser text
    border: str
    grid: str  # faint lines and empty tracks
    edge: str
    accent: str
    warning: str
    classes: tuple[str, ...]
    ramp: tuple[str, ...]  # from low to high
    is_grey: bool = False

    def class_colour(self, index: int) -> str:
        """Past the basic colours come their darker and lighter shades."""
        lap, place = divmod(index, len(self.classes))
        if lap == 0 or self.is_grey:
            return self.classes[place]
        return mix(self.classes[place], "#000000" if lap % 2 else "#ffffff", 0.55 - 0.035 * min(lap, 12))

    def class_rect(self, index: int, x: float, y: float, width: float, height: float) -> Rect:
        """A patch of a class. Hatching tells classes apart once the colours run out."""
        fill = self.class_colour(index)
        hatch = HATCHES[index // len(self.classes) % len(HATCHES)]
        if hatch:
            return Rect(x, y, width, height, fill, ink_on(fill), 0.0, hatch=hatch)
        return Rect(x, y, width, height, fill, self.ink if self.is_grey else "", 0.6)

    def scale(self, share: float) -> str:
        """The colour that lies this far, from 0 to 1, along the sequential scale."""
        at = min(max(share, 0.0), 1.0) * (len(self.ramp) - 1)
        low = min(int(at), len(self.ramp) - 2)
        return mix(self.ramp[low], self.ramp[low + 1], round(at - low, 2))


LIGHT = Palette(
    canvas="#f6f7f9",
    paper="#ffffff",
    ink="#1b2230",
    muted="#586174",
    border="#c5ccd6",
    grid="#e6e9ee",
    edge="#c3cad5",
    accent="#2456d6",
    warning="#b3261e",
    classes=COLOURS,
    ramp=("#fbe9a8", "#93d0a8", "#3aa3b8", "#2a62a8", "#222b6e"),
)
DARK = Palette(
    canvas="#16191f",
    paper="#232830",
    ink="#e9ecf1",
    muted="#a3acbb",
    border="#48515f",
    grid="#343b46",
    edge="#4b5563",
    accent="#7aa2ff",
    warning="#ff9c8f",
    classes=(*COLOURS[:5], "#3a72c4", "#b0592a", COLOURS[7]),
    ramp=("#3b4a9c", "#2f7fb8", "#3fb0b4", "#9ad6a4", "#fbe9a8"),
)
GREY = Palette(
    canvas="#ffffff",
    paper="#ffffff",
    ink="#000000",
    muted="#262626",
    border="#333333",
    grid="#d9d9d9",
    edge="#808080",
    accent="#000000",
    warning="#000000",
    classes=("#f2f2f2", "#262626"),  # a copier keeps only light and dark apart
    ramp=("#e0e0e0", "#1a1a1a"),
    is_grey=True,
)
