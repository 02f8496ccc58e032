"""The tree as vector graphics with real text."""

from pathlib import Path

from engine.drawing.options import DEFAULTS, PictureOptions
from engine.drawing.painter import to_svg
from engine.export.atomic import writing
from engine.export.pictures import pictures
from engine.tree.model import Model


def write(model: Model, path: Path, options: PictureOptions = DEFAULTS) -> None:
    content = to_svg(pictures("svg", model, options)[0])
    with writing(path) as file:
        file.write(content)
