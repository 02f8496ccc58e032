"""An export that is laid out and not yet saved."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from engine.drawing.picture import Picture
from engine.export.atomic import writing
from engine.progress import Progress, silent


@dataclass(frozen=True)
class Draft:
    encode: Callable[[Progress], bytes]
    pages: Sequence[Picture] = ()  # to preview, copy or print
    cautions: Sequence[str] = ()  # why it may not look as its user expects

    def save(self, path: Path, progress: Progress = silent) -> None:
        content = self.encode(progress)
        progress(1)  # the last chance to cancel
        with writing(path) as file:
            file.write(content)
