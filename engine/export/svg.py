"""The tree as vector graphics with real text."""

from pathlib import Path

from engine.drawing.options import DEFAULTS, PictureOptions
from engine.drawing.svg import to_svg
from engine.export.pictures import pictures, save
from engine.progress import Progress, silent
from engine.tree.model import Model


def write(model: Model, path: Path, options: PictureOptions = DEFAULTS, progress: Progress = silent) -> None:
    [picture] = pictures("svg", model, options)
    save(to_svg(picture), path, progress)
