"""The picture to the clipboard and to a printer, in the style that was last chosen for an export."""

from typing import TYPE_CHECKING

from msgspec.structs import replace
from PySide6.QtGui import QGuiApplication, QImage, QPageLayout, QPageSize
from PySide6.QtPrintSupport import QPrintDialog, QPrinter

from engine.drawing.options import PageName, PictureOptions
from engine.drawing.painter import paint_pages, to_image
from engine.drawing.picture import Picture
from engine.export.pictures import cautions, pictures, resolution
from engine.progress import Progress
from gui import prompts
from gui.exporting.memory import Memory

if TYPE_CHECKING:
    from gui.workbench import Workbench

MESSAGE_MS = 6000
MANY_PAGES = 4


def report_done(bench: "Workbench", message: str) -> None:
    bench.shell.statusBar().showMessage(message, MESSAGE_MS)


def copy_picture(bench: "Workbench", options: PictureOptions | None = None) -> None:
    model = bench.workspace.model
    # Word pastes a transparent background as black.
    chosen = replace(options or replace(Memory.of(bench.workspace).recall()[1], page=None), transparent=False)

    def draw(progress: Progress) -> tuple[QImage, list[str]]:
        [picture] = pictures("png", model, chosen)
        progress(0.3)
        return to_image(picture, resolution(picture, chosen)), cautions("png", [picture], chosen)

    def deliver(result: tuple[QImage, list[str]]) -> None:
        image, said = result
        QGuiApplication.clipboard().setImage(image)
        report_done(bench, "Copied the picture. Paste it into a document or a slide.")
        if said:
            bench.workspace.noticed.emit(" ".join(said))

    bench.jobs.run("clipboard", draw, deliver, "Copying the picture")


def print_picture(bench: "Workbench") -> None:
    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    printer.setDocName(f"{bench.document.stem} tree")
    dialog = QPrintDialog(printer, bench.shell)
    dialog.setOption(QPrintDialog.PrintDialogOption.PrintPageRange, False)
    is_wanted = dialog.exec()
    dialog.deleteLater()
    if not is_wanted:
        return
    model = bench.workspace.model
    page: PageName = "letter" if printer.pageLayout().pageSize().id() == QPageSize.PageSizeId.Letter else "a4"
    options = replace(Memory.of(bench.workspace).recall()[1], page=page, transparent=True)
    if printer.colorMode() == QPrinter.ColorMode.GrayScale:
        options = replace(options, grey=True)

    def lay_out(progress: Progress) -> tuple[list[Picture], list[str]]:
        pages = pictures("pdf", model, options, progress)
        return pages, cautions("pdf", pages, options)

    def send(result: tuple[list[Picture], list[str]]) -> None:
        pages, said = result
        if len(pages) > MANY_PAGES:
            said.append(f"This tree takes {len(pages):,} pages.")
        if not said or prompts.ask(bench.shell, " ".join(said), ["Print"]):
            bench.jobs.run(
                "print",
                lambda progress: _print(printer, pages, progress),
                lambda _: report_done(bench, "Sent to the printer"),
                "Printing",
            )

    bench.jobs.run("print layout", lay_out, send, "Laying out the pages")


def _print(printer: QPrinter, pages: list[Picture], progress: Progress) -> None:
    def turn(page: Picture) -> None:
        way = QPageLayout.Orientation
        printer.setPageOrientation(way.Landscape if page.width > page.height else way.Portrait)

    printer.setFullPage(True)  # the pictures have margins of their own
    paint_pages(printer, pages, turn, progress)
