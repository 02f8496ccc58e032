"""The files, read back by other libraries."""

import os
import re
import subprocess
import sys
from argparse import ArgumentParser
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image
from pptx import Presentation

from engine.analysis import Analysis, start
from engine.cli import run
from engine.commands.picture_options import add_picture_options, picture_options_from
from engine.drawing.colouring import Colouring
from engine.drawing.legend import legend
from engine.drawing.options import DEFAULTS, USUAL_DETAILS, PictureOptions
from engine.drawing.painter import MOST_PIXELS, to_pdf, usable_dpi
from engine.drawing.palette import LIGHT
from engine.drawing.picture import Picture, texts
from engine.export.formats import PICTURES, Options, format_for
from engine.export.pictures import points_text
from engine.saving.files import save_tree
from engine.splits.settings import Cost, Settings
from engine.splits.split import GroupSplit, RangeSplit
from tests.engine.drawing.trees import AWKWARD, random_model
from tests.tables import penguins, split, table_of


def write(model, path, options=DEFAULTS):
    format_for(path).draft(Analysis(model), Options(pictures=options)).save(path)


def squashed(text):
    return re.sub(r"[\s\x07\u2068\u2069]", "", text)


def test_png_records_its_resolution(tmp_path):
    write(random_model(1, 3), tmp_path / "tree.png", PictureOptions(page="column", dpi=600))
    with Image.open(tmp_path / "tree.png") as image:
        assert image.info["dpi"] == pytest.approx((600, 600), abs=0.1)
        assert image.width / 600 * 25.4 == pytest.approx(85, abs=0.1)
        assert image.getpixel((0, 0)) == (255, 255, 255)


def test_png_can_be_grey_and_transparent(tmp_path):
    write(
        random_model(1, 3, classes=5),
        tmp_path / "tree.png",
        PictureOptions(grey=True, transparent=True, dpi=72),
    )
    with Image.open(tmp_path / "tree.png") as image:
        assert image.getpixel((0, 0))[3] == 0
        assert all(red == green == blue for _, (red, green, blue, _) in image.getcolors(2**16))


def test_huge_pictures_stay_within_what_readers_open():
    huge = Picture(90_000, 6_000, ())
    assert huge.width * huge.height * (usable_dpi(huge, 300) / 96) ** 2 <= MOST_PIXELS + 1
    assert float(re.search(rb"/MediaBox \[0 0 ([\d.]+)", to_pdf(huge))[1]) == pytest.approx(14_400)


def test_svg_holds_labels_as_text_as_typed(tmp_path):
    write(random_model(1, 4, words=AWKWARD, classes=len(AWKWARD)), tmp_path / "tree.svg")
    lines = ElementTree.parse(tmp_path / "tree.svg").findall(".//{*}text")
    shown = squashed("".join(line.text or "" for line in lines))
    assert all(squashed(label) in shown for label in AWKWARD)


def test_pdf_has_embedded_text_on_a4_pages(tmp_path):
    write(random_model(1, 60), tmp_path / "tree.pdf")
    content = (tmp_path / "tree.pdf").read_bytes()
    sizes = re.findall(rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)\]", content)
    assert len(sizes) > 1
    assert all(sorted(map(float, size)) == pytest.approx([595, 842], abs=1) for size in sizes)
    assert b"/ToUnicode" in content
    assert b"Inter" in content


@pytest.mark.parametrize("direction", ["down", "right"])
def test_slides_have_boxes_with_text_and_attached_connectors(tmp_path, direction):
    model = random_model(1, 4, words=AWKWARD[:2] + AWKWARD[5:], classes=5)
    write(model, tmp_path / "tree.pptx", PictureOptions(direction=direction, grey=True, one_page=True))
    [slide] = Presentation(tmp_path / "tree.pptx").slides
    shapes = [inner for shape in slide.shapes for inner in getattr(shape, "shapes", [shape])]
    by_id = {str(shape.shape_id): shape for shape in shapes}
    assert len(by_id) == len(shapes)
    sources = {
        by_id[end].name: by_id[start].name
        for start, end in zip(
            *(slide.element.xpath(f".//a:{tag}/@id") for tag in ("stCxn", "endCxn")), strict=True
        )
    }
    for node in model.tree:
        [box] = [shape for shape in shapes if shape.name == f"Node {node.id}"]
        assert f"{node.summary.rows:,} rows" in box.text_frame.text
        for child in node.children:
            assert f"Node {node.id}" in (sources[f"Node {child}"], sources.get(f"Branch to node {child}"))
    assert "<b>R&D</b>" in [shape.text_frame.text for shape in shapes if shape.has_text_frame]


def test_command_line_options():
    parser = ArgumentParser()
    add_picture_options(parser)
    assert picture_options_from(parser.parse_args([])) == DEFAULTS
    given = parser.parse_args(["--show", "counts", "--hide", "bar", "--page", "letter", "--depth", "2"])
    details = USUAL_DETAILS - {"bar"} | {"counts"}
    assert picture_options_from(given) == PictureOptions(details=details, page="letter", depth=2)
    with pytest.raises(SystemExit):
        parser.parse_args(["--dpi", "0"])


def test_the_painter_starts_without_a_screen_or_heavy_libraries():
    script = (
        "import sys; from engine.drawing.painter import text_width; "
        "assert text_width('abc') > 0; assert not {'pandas', 'networkx'} & set(sys.modules)"
    )
    bare = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "QT_QPA_PLATFORM")}
    subprocess.run([sys.executable, "-c", script], env=bare, cwd=Path(__file__).parents[3], check=True)


@pytest.mark.parametrize("kind", ["png", "svg", "pdf"])
def test_one_large_page_reports_progress_as_it_is_laid_out_and_drawn(kind):
    laying, drawing = [], []
    options = Options(pictures=PictureOptions(one_page=True, page="a4", dpi=36))
    PICTURES[kind].draft(Analysis(random_model(1, 200)), options, laying.append).encode(drawing.append)
    for shares in (laying, drawing):
        assert len(set(shares)) > 5
        assert shares == sorted(shares)
        assert 0 <= shares[0] < shares[-1] <= 1


def test_tiny_text_is_not_said_to_have_no_size():
    assert [points_text(points) for points in (0.04, 6.99)] == ["under 1 pt", "6.9 pt"]


def test_threads_may_meet_in_making_their_first_brush():
    script = """
import sys, threading
from concurrent.futures import ThreadPoolExecutor
from engine.drawing.painter import QBrush, QColor
sys.setswitchinterval(1e-6)
together = threading.Barrier(4)
list(ThreadPoolExecutor(4).map(lambda _: (together.wait(), QBrush(QColor())), range(4)))
"""
    subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parents[3], check=True)


def test_shading_from_the_command_line_needs_no_chosen_class(tmp_path):
    save_tree(split(penguins(), 1), tmp_path / "tree.json")
    run(["export", str(tmp_path / "tree.json"), "-o", str(tmp_path / "tree.svg"), "--shade"])
    assert "Shaded by the rate of Adelie" in (tmp_path / "tree.svg").read_text("utf-8")


def test_a_long_list_in_a_branchs_heading_leaves_room_for_the_next_condition():
    values = [f"Shop {number}" for number in range(600)]
    table = table_of(shop=values * 12, x=list(range(1, 61)) * 120, y=["a", "b", "b"] * 2400)
    shops = GroupSplit(column="shop", groups=(tuple(values[:300]), tuple(values[300:])))
    analysis = split(
        split(start(table, Settings(target="y")), 1, shops), 2, RangeSplit(column="x", cuts=(7,))
    )
    [page] = PICTURES["svg"].draft(analysis, Options(pictures=PictureOptions(branch=4))).pages
    assert "more) and x ≤ 7" in " ".join(text.text for text, _ in texts(page.shapes))


def test_the_legend_says_when_costs_choose_the_predictions():
    costs = (Cost(actual="Gentoo", predicted="Adelie", cost=5),)
    for model, is_said in ((penguins(costs=costs).model, True), (penguins().model, False)):
        key = legend(Colouring(model, LIGHT), 900)
        assert any("least costly" in text.text for text, _ in texts(key.shapes)) == is_said
