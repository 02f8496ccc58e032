"""The manual, read from the program's own files."""

from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QPainter, QTextBlockFormat, QTextCursor, QTextDocument, QTextTable
from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

import resources
from gui.kit.widgets import STRETCH, button, column, row

PICTURE_WIDTH = 780


class Pages(QTextBrowser):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Manual")
        self.setFrameShape(QTextBrowser.Shape.NoFrame)
        self.document().setDocumentMargin(24)
        self.sourceChanged.connect(self._loosen)

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return super().loadResource(kind, name)
        image, density = QImage(self.source().resolved(name).toLocalFile()), self.devicePixelRatio()
        width = round(min(image.width(), PICTURE_WIDTH) * density)
        image = image.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        with QPainter(image) as painter:  # a frame, since the pictures are as white as the page
            painter.setPen(self.palette().placeholderText().color())
            painter.drawRect(image.rect().adjusted(0, 0, -1, -1))
        image.setDevicePixelRatio(density)
        return image

    def _loosen(self) -> None:
        """Qt sets Markdown with no air between its paragraphs or in its tables."""
        block, airy = self.document().begin(), QTextBlockFormat()
        while block.isValid():
            if not QTextCursor(block).currentTable():
                airy.setTopMargin(
                    26 if block.blockFormat().headingLevel() > 1 else 4 if block.textList() else 10
                )
                QTextCursor(block).mergeBlockFormat(airy)
            block = block.next()
        for frame in self.document().rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                style = frame.format()
                style.setCellPadding(5)
                style.setTopMargin(10)
                frame.setFormat(style)


class ManualDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("GiniTree manual")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        pages = Pages()
        back = button("Back", pages.backward)
        back.setEnabled(False)
        pages.backwardAvailable.connect(back.setEnabled)
        self.setLayout(column(pages, row(back, STRETCH, button("Close", self.close), margin=10), spacing=0))
        pages.setSource(QUrl.fromLocalFile(resources.DOCS / "manual.md"))
        self.resize(PICTURE_WIDTH + 80, min(760, self.screen().availableSize().height() - 60))
