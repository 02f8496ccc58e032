"""An export on its way to a file, the clipboard or a printer."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace
from PySide6.QtGui import QGuiApplication, QImage, QPageLayout, QPageSize
from PySide6.QtPrintSupport import QPrintDialog, QPrinter
from PySide6.QtWidgets import QWidget

from engine.drawing.options import PageName, PictureOptions
from engine.drawing.painter import as_png, paint_pages, to_image
from engine.drawing.picture import Picture
from engine.export.draft import Draft
from engine.export.formats import PICTURES, REPORTS, RULES, Format, Options
from engine.export.pictures import resolution
from engine.progress import Progress, part
from gui.exporting.memory import Memory
from gui.kit import prompts

if TYPE_CHECKING:
    from gui.workbench import Workbench

MANY_PAGES = 4


def choose_file(bench: "Workbench", kind: Format, parent: QWidget | None = None) -> Path | None:
    noun = "report" if kind in REPORTS else "rules" if kind in RULES else "tree"
    name = f"{bench.document.stem.removesuffix(' tree')} {noun}{kind.suffix}"
    return prompts.file_to_save(parent or bench.shell, kind.title, name, {kind.suffix: kind.title})


def _last_style(bench: "Workbench") -> PictureOptions:
    return Memory.of(bench.workspace).recall()[1]


def _is_agreed(bench: "Workbench", cautions: Sequence[str], answer: str) -> bool:
    return not cautions or bool(prompts.ask(bench.shell, " ".join(cautions), [answer]))


def save_export(bench: "Workbench", kind: Format, path: Path, options: Options) -> None:
    """Each file has a lane of its own, so that one export never cancels another."""
    run = partial(bench.jobs.run, f"export {path}", title=f"Saving {path.name}")

    def save(draft: Draft) -> None:
        if _is_agreed(bench, draft.cautions, "Save anyway"):
            run(partial(draft.save, path), lambda _: bench.report_done(f"Saved “{path.name}”"))

    run(partial(kind.draft, bench.workspace.analysis, options), save)


def copy_picture(bench: "Workbench", options: PictureOptions | None = None) -> None:
    analysis = bench.workspace.analysis
    # Word pastes a transparent background as black.
    chosen = replace(options or replace(_last_style(bench), page=None), transparent=False)

    def draw(progress: Progress) -> tuple[QImage, bytes, Sequence[str]]:
        draft = PICTURES["png"].draft(analysis, Options(pictures=chosen), part(progress, 0, 0.4))
        image = to_image(draft.pages[0], resolution(draft.pages[0], chosen), part(progress, 0.4, 0.7))
        return image, as_png(image), draft.cautions

    def deliver(result: tuple[QImage, bytes, Sequence[str]]) -> None:
        image, png, said = result
        clipboard = QGuiApplication.clipboard()
        clipboard.setImage(image)  # a QMimeData made in Python can outlive Python, and crash the exit
        clipboard.mimeData().setData("image/png", png)  # or each paste would encode it on this thread
        bench.report_done("Copied the picture. Paste it into a document or a slide.")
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
    page: PageName = "letter" if printer.pageLayout().pageSize().id() == QPageSize.PageSizeId.Letter else "a4"
    options = replace(_last_style(bench), page=page, transparent=True)
    if printer.colorMode() == QPrinter.ColorMode.GrayScale:
        options = replace(options, grey=True)

    def send(draft: Draft) -> None:
        length = [f"This tree takes {len(draft.pages):,} pages."] if len(draft.pages) > MANY_PAGES else []
        if _is_agreed(bench, [*draft.cautions, *length], "Print"):
            bench.jobs.run(
                "print",
                partial(_print, printer, draft.pages),
                lambda _: bench.report_done("Sent to the printer"),
                "Printing",
            )

    lay_out = partial(PICTURES["pdf"].draft, bench.workspace.analysis, Options(pictures=options))
    bench.jobs.run("print layout", lay_out, send, "Laying out the pages")


def _print(printer: QPrinter, pages: Sequence[Picture], progress: Progress) -> None:
    def turn(page: Picture) -> None:
        way = QPageLayout.Orientation
        printer.setPageOrientation(way.Landscape if page.width > page.height else way.Portrait)

    printer.setFullPage(True)  # the pictures have margins of their own
    paint_pages(printer, pages, turn, progress)
