"""How the window shows a tree. It is saved in a project, and is no part of undo."""

from msgspec import Struct

from engine.drawing.options import Direction


class View(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    folded: frozenset[int] = frozenset()
    depth: int | None = None  # the levels shown below the root
    direction: Direction = "down"
    shade: bool = False  # by the rate of the class of interest
