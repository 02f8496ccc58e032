"""The export dialog's choices."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QGridLayout, QLineEdit, QWidget

from engine.drawing.options import PAGES, Detail, PictureKind, PictureOptions
from engine.drawing.page import default_title
from engine.export.formats import PICTURES
from engine.export.pictures import PAGED_FORMATS, page_for
from engine.tree.model import Model
from engine.tree.tree import ROOT
from engine.wording import counted, impurity_name

FORMATS = {kind: each.title for kind, each in PICTURES.items()}
DIRECTIONS = {None: "Whichever fits better", "down": "Top down", "right": "Left to right"}
RESOLUTIONS = {
    None: "Automatic",
    96: "96 dpi (screen)",
    150: "150 dpi",
    300: "300 dpi (print)",
    600: "600 dpi",
    1200: "1200 dpi",
}
SWITCHES = {
    "legend": "Legend",
    "grey": "Greyscale",
    "transparent": "No background",
    "shade": "Shade by rate",
}


def page_noun(kind: PictureKind) -> str:
    return "slide" if kind == "pptx" else "page"


def _details(model: Model) -> dict[Detail, str]:
    """Those that this tree can show."""
    offered: dict[Detail, tuple[str, object]] = {
        "probability": ("Percentage", not model.is_regression),
        "bar": ("Bar", True),
        "rows": ("Rows", True),
        "impurity": (impurity_name(model), True),
        "counts": ("Class counts", not model.is_regression),
        "number": ("Node number", True),
        "lift": ("Rate and lift", model.positive is not None),
        "test": ("Test figures", model.tree.root.test),
        "notes": ("My notes", any(node.note for node in model.tree)),
    }
    return {detail: text for detail, (text, applies) in offered.items() if applies}


class Form(QWidget):
    """Its widgets are made from `kind` and `options`, and write back to them."""

    changed = Signal()

    def __init__(self, model: Model, selected: int, kind: PictureKind, options: PictureOptions) -> None:
        super().__init__()
        self.kind, self.options = kind, options
        self._rows = QFormLayout(self, verticalSpacing=7)
        self._rows.setContentsMargins(0, 0, 0, 0)
        self._rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._add_choice("Format", "kind", FORMATS, kind)
        self._page = self._add_choice(
            "Size", "page", {name: page.title for name, page in PAGES.items()}, None
        )
        self._several = QCheckBox()
        self._several.setChecked(not options.one_page)
        self._several.toggled.connect(lambda is_on: self.choose(one_page=not is_on))
        self._rows.addRow("", self._several)
        self._dpi = self._add_choice("Resolution", "dpi", RESOLUTIONS, options.dpi)
        self._add_choice("Direction", "direction", DIRECTIONS, options.direction)
        if selected != ROOT:
            parts = {None: "The whole tree", selected: f"The branch from node {selected}"}
            self._add_choice("Part", "branch", parts, options.branch)
        levels = {
            depth: f"{counted(depth, 'level')} of splits"
            for depth in range(1, max(model.tree.depths.values()))
        }
        if levels:
            self._add_choice("Depth", "depth", {None: "All levels", **levels}, options.depth)
        self._add_text("Title", "title", default_title(model) if options.title is None else options.title)
        self._add_text("Caption", "caption", options.caption)
        details = _details(model)
        boxes = self._add_boxes("Nodes show", details)
        for detail, box in zip(details, boxes, strict=True):
            box.setChecked(detail in options.details)
            box.toggled.connect(lambda _, detail=detail: self.choose(details=self.options.details ^ {detail}))
        switches = {
            name: text for name, text in SWITCHES.items() if name != "shade" or model.positive is not None
        }
        for name, box in zip(switches, self._add_boxes("Style", switches), strict=True):
            box.setChecked(getattr(options, name))
            box.toggled.connect(lambda is_on, name=name: self.choose(**{name: is_on}))
        self._follow_format()

    def choose(self, kind: PictureKind | None = None, **changes: Any) -> None:
        self.kind, self.options = kind or self.kind, replace(self.options, **changes)
        self._follow_format()
        self.changed.emit()

    def _follow_format(self) -> None:
        page = page_for(self.kind, self.options)
        self._page.blockSignals(True)
        self._page.setCurrentIndex(list(PAGES).index(page))
        self._page.blockSignals(False)
        self._page.setEnabled(self.kind != "pptx")
        self._several.setText(f"Use several {page_noun(self.kind)}s to keep it readable")
        self._rows.setRowVisible(self._several, self.kind in PAGED_FORMATS and page != "free")
        self._rows.setRowVisible(self._dpi, self.kind == "png")

    def _add_choice(self, title: str, name: str, choices: Mapping[Any, str], chosen: object) -> QComboBox:
        box, values = QComboBox(), list(choices)
        box.setAccessibleName(title)
        box.addItems(list(choices.values()))
        box.setCurrentIndex(values.index(chosen) if chosen in values else 0)
        box.currentIndexChanged.connect(lambda index: self.choose(**{name: values[index]}))
        self._rows.addRow(title, box)
        return box

    def _add_text(self, title: str, name: str, text: str) -> None:
        field = QLineEdit(text, placeholderText="None")
        field.setAccessibleName(title)
        field.setCursorPosition(0)
        field.textChanged.connect(lambda typed: self.choose(**{name: typed}))
        self._rows.addRow(title, field)

    def _add_boxes(self, title: str, texts: Mapping[Any, str]) -> list[QCheckBox]:
        grid, boxes = QGridLayout(), [QCheckBox(text) for text in texts.values()]
        grid.setContentsMargins(0, 5, 0, 5)
        grid.setVerticalSpacing(7)
        for place, box in enumerate(boxes):
            grid.addWidget(box, *divmod(place, 2))
        grid.setColumnStretch(0, 1)
        grid.setColumnStretch(1, 1)
        self._rows.addRow(title, grid)
        return boxes
