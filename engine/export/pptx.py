"""The tree as PowerPoint slides, on as many as keep it readable."""

from pathlib import Path

from engine.drawing.options import DEFAULTS, PictureOptions
from engine.drawing.slides import to_pptx
from engine.export.atomic import writing
from engine.export.pictures import pictures
from engine.tree.model import Model


def write(model: Model, path: Path, options: PictureOptions = DEFAULTS) -> None:
    content = to_pptx(*pictures("pptx", model, options))
    with writing(path) as file:
        file.write(content)
