"""The tree as an image that records its resolution."""

from pathlib import Path

from engine.drawing.options import DEFAULTS, PictureOptions
from engine.drawing.painter import to_png
from engine.export.atomic import writing
from engine.export.pictures import pictures, resolution
from engine.tree.model import Model


def write(model: Model, path: Path, options: PictureOptions = DEFAULTS) -> None:
    [picture] = pictures("png", model, options)
    content = to_png(picture, resolution(picture, options))
    with writing(path) as file:
        file.write(content)
