"""The tree as an image that records its resolution."""

from pathlib import Path

from engine.drawing.options import DEFAULTS, PictureOptions
from engine.drawing.painter import to_png
from engine.export.pictures import pictures, resolution, save
from engine.progress import Progress, silent
from engine.tree.model import Model


def write(model: Model, path: Path, options: PictureOptions = DEFAULTS, progress: Progress = silent) -> None:
    [picture] = pictures("png", model, options)
    save(to_png(picture, resolution(picture, options)), path, progress)
