"""The tree as PowerPoint slides, on as many as keep it readable."""

from pathlib import Path

from engine.drawing.options import DEFAULTS, PictureOptions
from engine.drawing.slides import to_pptx
from engine.export.pictures import pictures, save
from engine.progress import Progress, part, silent
from engine.tree.model import Model


def write(model: Model, path: Path, options: PictureOptions = DEFAULTS, progress: Progress = silent) -> None:
    pages = pictures("pptx", model, options, part(progress, 0, 0.2))
    save(to_pptx(*pages, progress=part(progress, 0.2, 1)), path, progress)
