"""The export dialog, the clipboard and the printer."""

import re
from io import BytesIO
from time import sleep

import pytest
from PIL import Image
from pptx import Presentation
from PySide6.QtCore import Qt
from PySide6.QtPrintSupport import QPrintDialog
from PySide6.QtWidgets import QApplication, QLabel, QMessageBox

from engine.analysis import Analysis
from engine.drawing.picture import texts
from engine.export import pictures
from engine.splits.settings import HoldShare
from gui.activity import Activity
from gui.exporting.preview import Preview
from gui.kit import theme
from tests.engine.drawing.trees import random_model
from tests.tables import penguins, split


@pytest.fixture
def built(user):
    user.show(split(split(penguins(), 1), 2))
    return user


def previewed(user):
    return [[text.text for text, _ in texts(page.shapes)] for page in user.dialog().findChild(Preview).pages]


def said(user):
    return " ".join(label.text() for label in user.dialog().findChildren(QLabel) if label.isVisible())


def choose(user, name, start):
    box = user.find(name)
    box.setCurrentIndex(box.findText(start, Qt.MatchFlag.MatchStartsWith))
    user.settle()


def test_two_clicks_give_a_light_png_of_the_whole_tree(built, tmp_path):
    built.trigger("fewer_levels")
    built.will_choose(tmp_path / "tree")
    theme.follow(Qt.ColorScheme.Dark)
    try:
        built.click("Export")
        assert {"#1", "#5"} <= set(previewed(built)[0])
        built.click("Save")
    finally:
        theme.follow(Qt.ColorScheme.Light)
    assert built.dialog() is None
    with Image.open(tmp_path / "tree.png") as image:
        assert round(image.info["dpi"][0]) == 300
        assert image.getpixel((0, 0)) == (255, 255, 255)


def test_the_preview_follows_the_choices(built):
    built.workspace.select(2)
    built.trigger("export_picture")
    built.type("Title", "R&D <birds>")
    built.click("Gini")
    choose(built, "Part", "The branch")
    choose(built, "Size", "Journal column")
    [page] = previewed(built)
    assert "R&D <birds>" in page
    assert [word for word in page if word.startswith(("#", "Gini 0"))] == ["#2", "#4", "#5"]
    assert re.search(r"8\.5 × .* smallest text [\d.]+ pt", said(built))


def test_a_style_is_remembered_but_words_stay_with_their_tree(built):
    built.trigger("export_picture")
    choose(built, "Format", "SVG")
    built.type("Caption", "Confidential")
    built.click("Legend")
    built.click("Cancel")
    built.trigger("export_picture")
    assert "Confidential" in previewed(built)[0]
    built.click("Cancel")
    built.show(penguins())
    built.trigger("export_picture")
    assert built.find("Format").currentText() == "SVG drawing"
    assert not {"Confidential", "species"} & set(previewed(built)[0])


def test_small_text_leads_to_a_pdf_of_several_pages(user, tmp_path):
    user.show(Analysis(random_model(1, 60)))
    user.trigger("export_picture")
    choose(user, "Size", "A4")
    assert "too small to read" in said(user)
    user.click("Make a PDF")
    pages = len(previewed(user))
    user.click("Next page")
    assert f"2 of {pages}" in said(user)
    assert "too small" not in said(user)
    user.will_choose(tmp_path / "tree.pdf")
    user.click("Save")
    assert (tmp_path / "tree.pdf").read_bytes().count(b"/MediaBox") == pages


def test_slides_from_the_menu(built, tmp_path):
    built.will_choose(tmp_path / "tree.pptx")
    built.trigger("export_pptx")
    built.click("Save")
    assert len(Presentation(tmp_path / "tree.pptx").slides) == 1


def test_a_missing_glyph_is_pointed_out_before_saving(built):
    built.trigger("export_picture")
    built.find("Title").setText("\u0378")
    built.settle()
    assert "No installed font" in said(built)


def test_a_failed_save_keeps_the_dialog(built, tmp_path):
    built.will_choose(tmp_path / "gone" / "tree.png")
    built.trigger("export_picture")
    built.click("Save")
    assert isinstance(built.dialog(), QMessageBox)
    built.click("OK")
    built.will_choose(tmp_path / "tree.png")
    built.click("Save")
    assert (tmp_path / "tree.png").exists()


def test_covered_test_rows_can_be_checked_from_the_dialog(user):
    user.show(split(penguins(holdout=HoldShare()), 1))
    user.trigger("export_picture")
    assert "test" not in previewed(user)[0]
    user.click("Check my tree")
    assert "test" in previewed(user)[0]
    assert "still covered" not in said(user)


def test_copy_picture(built):
    built.click("Copy picture")
    image = QApplication.clipboard().image()
    png = QApplication.clipboard().mimeData().data("image/png").data()
    QApplication.clipboard().clear()
    assert Image.open(BytesIO(png)).size == image.size().toTuple()
    assert round(image.dotsPerMeterX() * 0.0254) == 300
    assert image.pixelColor(0, 0).name() == "#ffffff"


def test_print(user, tmp_path, monkeypatch):
    def print_to_file(dialog):
        dialog.printer().setOutputFileName(str(tmp_path / "printed.pdf"))
        return 1

    monkeypatch.setattr(QPrintDialog, "exec", print_to_file)
    user.show(Analysis(random_model(1, 40)))
    user.will_answer("Print")
    user.trigger("print")
    assert (tmp_path / "printed.pdf").read_bytes().count(b"/MediaBox") > 1


@pytest.mark.parametrize("step", ["tree_picture", "to_png"])
def test_slow_work_can_be_cancelled_in_the_dialog_and_saved_after_all(built, tmp_path, monkeypatch, step):
    def endless(*arguments):
        while True:
            arguments[-1](0.5)
            sleep(0.005)

    built.will_choose(tmp_path / "tree.png")
    with monkeypatch.context() as patch:
        patch.setattr(pictures, step, endless)
        built.bench.action("export_picture").trigger()
        built.qtbot.keyClick(built.dialog(), Qt.Key.Key_Return)
        activity = built.dialog().findChild(Activity)
        doing = "Saving" if step == "to_png" else "Laying out"
        built.qtbot.waitUntil(lambda: doing in said(built), timeout=30_000)
        built.click("Cancel", activity)
    assert not (tmp_path / "tree.png").exists()
    built.click("Save")
    assert (tmp_path / "tree.png").exists()


def test_each_picture_in_the_menu_has_a_letter_of_its_own(built):
    texts = [action.text().lower() for action in built.window.menus["Export"].actions()]
    letters = [letter for text in texts for letter in re.findall("&(.)", text)]
    assert len(letters) == len(set(letters))
    assert all("&" in built.bench.action(f"export_{kind}").text() for kind in pictures.USUAL_PAGES)
