"""The picture formats: the pages that each holds, its bytes, and what to say before saving them."""

from collections.abc import Sequence
from math import inf, sqrt

from msgspec.structs import replace

from engine.drawing.options import PAGES, SMALLEST_POINTS, PageName, PictureKind, PictureOptions
from engine.drawing.page import tree_picture
from engine.drawing.pagination import tree_pages
from engine.drawing.painter import missing_glyphs, to_pdf, to_png, usable_dpi
from engine.drawing.picture import POINTS_PER_UNIT, UNITS_PER_INCH, Picture, texts
from engine.drawing.svg import to_svg
from engine.export.draft import Draft
from engine.progress import Progress, silent
from engine.tree.model import Model

USUAL_PAGES: dict[PictureKind, PageName] = {"png": "free", "svg": "free", "pdf": "a4", "pptx": "slide"}
PAGED_FORMATS = ("pdf", "pptx")
ADVICE = "Use a PDF of several pages, or show fewer levels."
PRINT_DPI = 300
USUAL_PIXELS = 16_000_000  # more make a document slow, and no page shows them
UNREADABLE_POINTS = 6.0


def page_for(kind: PictureKind, options: PictureOptions) -> PageName:
    return options.page if options.page and kind != "pptx" else USUAL_PAGES[kind]


def pictures(
    kind: PictureKind, model: Model, options: PictureOptions, progress: Progress = silent
) -> list[Picture]:
    """The pages of a file in this format."""
    options = replace(options, page=page_for(kind, options))
    if kind in PAGED_FORMATS:
        return tree_pages(model, options, progress)
    return [tree_picture(model, options, progress)]


def draft(kind: PictureKind, pages: Sequence[Picture], options: PictureOptions) -> Draft:
    def encode(progress: Progress) -> bytes:
        match kind:
            case "png":
                return to_png(pages[0], resolution(pages[0], options), progress)
            case "svg":
                return to_svg(pages[0], progress)
            case "pdf":
                return to_pdf(*pages, progress=progress)
            case "pptx":
                from engine.drawing.slides import to_pptx

                return to_pptx(*pages, progress=progress)

    return Draft(encode, pages, cautions(kind, pages, options))


def smallest_points(pages: Sequence[Picture]) -> float:
    sizes = (text.size * frame.scale for page in pages for text, frame in texts(page.shapes))
    return min(sizes) * POINTS_PER_UNIT


def points_text(points: float) -> str:
    """Rounded down, so that 6.99 never passes for 7."""
    return "under 1 pt" if points < 1 else f"{int(points * 10 + 1e-6) / 10:g} pt"


def resolution(picture: Picture, options: PictureOptions) -> float:
    within_usual = UNITS_PER_INCH * sqrt(max(1.0, USUAL_PIXELS / (picture.width * picture.height)))
    return usable_dpi(picture, options.dpi or min(PRINT_DPI, round(within_usual)))


def _shrink_to_a4(picture: Picture) -> float:
    short, long = sorted((picture.width, picture.height))
    return min(1.0, PAGES["a4"].width / short, PAGES["a4"].height / long)


def cautions(kind: PictureKind, pages: Sequence[Picture], options: PictureOptions) -> list[str]:
    """Why the file won't be as readable as its user expects."""
    found = []
    if missing := missing_glyphs(pages):
        some = ", ".join(f"{letter} (U+{ord(letter):04X})" for letter in missing[:3])
        found.append(
            f"No installed font has {some}{' and others' if len(missing) > 3 else ''}, so they may show as "
            "empty boxes. Install a font for that language, such as Noto."
        )
    points = smallest_points(pages)
    shrunk = points * _shrink_to_a4(pages[0])
    if points < SMALLEST_POINTS:
        found.append(f"Text of {points_text(points)} is too small to read in print. {ADVICE}")
    elif page_for(kind, options) == "free" and shrunk < UNREADABLE_POINTS:
        found.append(f"Shrunk to fit a page, this picture's text would be {points_text(shrunk)}. {ADVICE}")
    if kind == "png" and (dpi := resolution(pages[0], options)) < min(options.dpi or inf, UNITS_PER_INCH):
        found.append(f"A PNG this large can have only {dpi:.0f} dpi, which blurs the text. Use SVG or PDF.")
    return found
