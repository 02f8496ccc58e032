"""The pages of an export, one at a time."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from engine.drawing.painter import to_image
from engine.drawing.palette import LIGHT
from engine.drawing.picture import UNITS_PER_INCH, Picture
from gui.jobs import Jobs
from gui.kit import theme
from gui.kit.widgets import STRETCH, button, column, label, panel, row

LANE = "picture page"
MARGIN = 14
LARGEST_SCALE = 1.25


class Sheet(QWidget):
    """It is drawn in the background, since one picture may hold thousands of boxes."""

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self._picture: Picture | None = None
        self._image = QImage()
        self.setAccessibleName("Preview")
        self.setMinimumSize(360, 280)

    def show_picture(self, picture: Picture) -> None:
        self._picture = picture
        dpi = UNITS_PER_INCH * self._area(picture).width() / picture.width * self.devicePixelRatio()
        self._jobs.run(LANE, partial(to_image, picture, dpi), self._show_image, "Drawing the preview")

    def _show_image(self, image: QImage) -> None:
        self._image = image
        self.update()

    def _area(self, picture: Picture) -> QRectF:
        room = QRectF(self.rect().adjusted(MARGIN, MARGIN, -MARGIN, -MARGIN))
        size = QSizeF(picture.width, picture.height)
        area = QRectF(
            room.topLeft(),
            size.scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio).boundedTo(size * LARGEST_SCALE),
        )
        area.moveCenter(room.center())
        return area

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._picture:
            self.show_picture(self._picture)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.palette().grid))
            if self._image.isNull():
                return
            area = QRectF(0, 0, *(self._image.size().toSizeF() / self.devicePixelRatio()).toTuple())
            area.moveCenter(QRectF(self.rect()).center())
            shown = area.toRect()
            painter.fillRect(shown, QColor(LIGHT.paper))
            see_through = QBrush(QColor(LIGHT.grid), Qt.BrushStyle.DiagCrossPattern)
            painter.fillRect(shown, see_through)
            painter.drawImage(shown, self._image)


class Preview(QWidget):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self.pages: Sequence[Picture] = []
        self._number = 0
        self._sheet = Sheet(jobs)
        self._place = label(look="muted")
        self._back = button("Previous page", lambda: self._turn_to(self._number - 1), "link")
        self._on = button("Next page", lambda: self._turn_to(self._number + 1), "link")
        self._turner = panel(row(STRETCH, self._back, self._place, self._on, STRETCH))
        self._turner.hide()
        layout = column(self._sheet, self._turner, spacing=4)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def show_pages(self, pages: Sequence[Picture]) -> None:
        self.pages = pages
        self._turner.setVisible(len(pages) > 1)
        self._turn_to(min(self._number, len(pages) - 1))

    def _turn_to(self, number: int) -> None:
        self._number = number
        self._place.setText(f"{number + 1} of {len(self.pages)}")
        self._back.setEnabled(number > 0)
        self._on.setEnabled(number + 1 < len(self.pages))
        self._sheet.show_picture(self.pages[number])
