"""The tree as a PDF with real text, on as many pages as keep it readable."""

from pathlib import Path

from engine.drawing.options import DEFAULTS, PictureOptions
from engine.drawing.painter import to_pdf
from engine.export.pictures import pictures, save
from engine.progress import Progress, part, silent
from engine.tree.model import Model


def write(model: Model, path: Path, options: PictureOptions = DEFAULTS, progress: Progress = silent) -> None:
    pages = pictures("pdf", model, options, part(progress, 0, 0.6))
    save(to_pdf(*pages, progress=part(progress, 0.6, 1)), path, progress)
