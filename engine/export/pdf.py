"""The tree as a PDF with real text, on as many pages as keep it readable."""

from pathlib import Path

from engine.drawing.options import DEFAULTS, PictureOptions
from engine.drawing.painter import to_pdf
from engine.export.atomic import writing
from engine.export.pictures import pictures
from engine.tree.model import Model


def write(model: Model, path: Path, options: PictureOptions = DEFAULTS) -> None:
    content = to_pdf(*pictures("pdf", model, options))
    with writing(path) as file:
        file.write(content)
