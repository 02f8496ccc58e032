import pytest
from openpyxl import Workbook
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QLineEdit

from engine.analysis import Analysis, start
from engine.explaining.captions import doubts
from engine.splits.settings import HoldAfter, HoldFile, HoldShare, HoldValues, Settings
from engine.splits.split import RangeSplit
from tests.tables import PENGUINS, penguins, split, table_of

LEFT = Qt.MouseButton.LeftButton


def column_texts(view, place):
    return [view.model().index(line, place).data() for line in range(view.model().rowCount())]


def test_test_figures_stay_covered_until_the_check_and_then_follow_edits(user):
    user.show(penguins(holdout=HoldShare()))
    user.click("How good is it?")
    user.trigger("accept_split")
    assert "258 rows it was built on" in user.find("Verdict").text()
    assert "86 more held back" in user.bench.status.text()
    assert user.bench.status.text().endswith("right on the rows it was built on")
    user.click("Check my tree")
    first = user.find("Verdict").text()
    assert "86 test rows" in first
    user.trigger("accept_split")
    assert user.find("Verdict").text() != first
    assert "changed after" in user.find("Doubts").text()
    assert sum(leaf.test.rows for leaf in user.workspace.model.tree.leaves) == 86
    user.trigger("undo")
    assert user.find("Verdict").text() == first
    user.click("Recount on all rows")
    assert user.find("Verdict").text() == first
    assert user.bench.status.text().startswith("344 rows")


def test_undoing_the_check_does_not_hide_later_tuning(user):
    user.show(split(penguins(holdout=HoldShare()), 1))
    user.trigger("check_tree")
    user.trigger("undo")
    assert "built on" in user.find("Verdict").text()
    user.trigger("check_tree")
    assert not doubts(user.workspace.model)
    user.trigger("undo")
    user.workspace.select(2)
    user.settle()
    user.trigger("accept_split")
    assert user.workspace.model.testing.seen_on
    user.trigger("check_tree")
    assert "changed after its test figures were seen" in user.find("Doubts").text()


def test_every_chart_tab_is_in_sight_in_a_narrow_window(user):
    user.window.resize(1280, 720)
    user.show(split(penguins(holdout=HoldShare()), 1))
    user.trigger("check_tree")
    tabs = user.find("Charts")
    assert user.window.width() == 1280
    assert tabs.tabRect(tabs.count() - 1).right() <= tabs.width()


def test_the_automatic_tree_joins_the_measures(user):
    user.show(split(penguins(), 1))
    user.click("How good is it?")
    user.qtbot.waitUntil(lambda: column_texts(user.find("Measures"), 2)[0] == "79.1%", timeout=30_000)
    assert column_texts(user.find("Measures"), 1)[0] == "79.1% (74.5–83.0%)"


@pytest.mark.parametrize("by_key", [False, True])
def test_a_cell_of_the_matrix_opens_its_rows(user, by_key):
    user.show(analysis := split(penguins(), 1))
    user.workspace.select(2)
    user.click("How good is it?")
    chart = user.find("Chart")
    cell = chart.cells[3]
    if by_key:
        chart.setFocus()
        user.press(Qt.Key.Key_Down)
        user.press(Qt.Key.Key_Return)
    else:
        user.qtbot.mouseClick(chart, LEFT, pos=QPoint(int(cell.box.x) + 5, int(cell.box.y) + 5))
        user.settle()
    assert column_texts(user.find("Rows"), 0) == ["Chinstrap"] * 63
    assert user.workspace.analysis is analysis


@pytest.mark.parametrize("target", ["species", "body_mass_g"])
def test_every_chart_can_be_copied_and_saved(user, target, tmp_path):
    user.show(split(penguins(target), 1))
    user.click("How good is it?")
    tabs, drawer = user.find("Charts"), user.bench.drawers
    for at in range(tabs.count()):
        user.qtbot.mouseClick(tabs, LEFT, pos=tabs.tabRect(at).center())
        user.will_choose(tmp_path / f"{at}.svg")
        user.click("Save", drawer)
    assert len({path.read_text() for path in tmp_path.glob("*.svg")}) == tabs.count() > 1
    QGuiApplication.clipboard().setImage(QImage())
    user.click("Copy", drawer)
    assert QGuiApplication.clipboard().image().width() > 1000
    QGuiApplication.clipboard().clear()


def test_the_leaves_sort_and_are_linked_to_the_canvas(user):
    user.show(split(split(penguins(), 1), 2))
    user.click("Rules")
    view = user.find("Leaves")
    header = view.horizontalHeader()
    user.qtbot.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionPosition(3) + 15, 8))
    sizes = [int(text) for text in column_texts(view, 3)]
    assert sizes == sorted(sizes) and sum(sizes) == 344
    user.qtbot.mouseClick(view.viewport(), LEFT, pos=view.visualRect(view.model().index(0, 1)).center())
    assert user.workspace.node.summary.rows == sizes[0]
    user.workspace.select(3)
    assert view.selectionModel().selectedRows()[0].data() == "3"
    user.qtbot.keyClicks(user.find("Class of interest"), "G")
    assert user.workspace.model.positive == "Gentoo"
    assert view.model().headerData(5, Qt.Orientation.Horizontal) == "“Gentoo” rate"
    user.click("Copy", user.bench.drawers)
    assert QGuiApplication.clipboard().text().startswith("Leaf\tRule\t")
    QGuiApplication.clipboard().clear()


def test_each_way_of_holding_rows_back(user, tmp_path):
    user.show(penguins())
    user.trigger("hold_back")
    user.click("OK")
    assert user.workspace.model.settings.holdout == HoldShare()

    user.trigger("hold_back")
    user.click("Values of a column")
    user.click("OK")
    assert "no rows" in user.dialog().problem.text()
    user.find("Values to hold back").setCurrentRow(1)
    user.qtbot.keyClick(user.find("Values to hold back"), Qt.Key.Key_Space)
    user.click("OK")
    assert user.workspace.model.settings.holdout == HoldValues("island", ("Dream",))

    user.trigger("hold_back")
    user.click("Everything after")
    user.qtbot.keyClicks(user.find("Column with the dates"), "y")
    user.type("Last value to build on", "2008")
    user.click("OK")
    assert user.workspace.model.settings.holdout == HoldAfter("year", 2008)

    (later := tmp_path / "later.csv").write_bytes(PENGUINS.read_bytes())
    user.will_choose(later)
    user.trigger("hold_back")
    user.click("A second file")
    user.click("Choose")
    user.click("OK")
    assert user.workspace.model.settings.holdout == HoldFile("later.csv")
    user.trigger("check_tree")
    assert "344 test rows" in user.find("Verdict").text()


@pytest.mark.parametrize(("answer", "nodes"), [("Start", 1), ("Keep", 3)])
def test_holding_back_rows_that_the_tree_has_used_asks_first(user, answer, nodes):
    user.show(split(penguins(), 1))
    asked = user.will_answer(answer)
    user.trigger("hold_back")
    user.click("OK")
    assert len(asked) == 1
    assert (len(user.workspace.model.tree), user.workspace.model.testing.reused) == (nodes, answer == "Keep")


def test_a_case_lights_its_path_without_the_table(user):
    user.show(Analysis(split(split(penguins(), 1), 2).model))
    user.trigger("try_case")
    assert user.find("flipper_length_mm").hasFocus()
    user.type("flipper_length_mm", "190")
    assert (user.workspace.lit, user.find("Answer").text()) == ({1, 2}, "Next, fill in bill_length_mm")
    user.type("bill_length_mm", "long")
    assert "is not a number" in user.find("Problem").text()
    user.type("bill_length_mm", "50")
    assert (user.workspace.lit, user.find("Answer").text()) == ({1, 2, 5}, "species: Chinstrap")
    user.click("Clear")
    assert user.workspace.lit == {1}
    user.click("Try a case")
    assert not user.workspace.lit


def test_apply_maps_a_missing_column_and_saves_every_row(user, tmp_path):
    user.show(Analysis(split(penguins(), 1).model))
    (new := tmp_path / "new.csv").write_text("name,wing\nPip,180\nPop,230\n")
    user.will_choose(new)
    user.trigger("apply_tree")
    assert "“flipper_length_mm”" in user.find("Predictions").text()
    assert not user.dialog().confirm_button.isEnabled()
    user.qtbot.keyClicks(user.find("flipper_length_mm"), "w")
    user.settle()
    user.click("Add each row")
    user.will_choose(out := tmp_path / "out.csv")
    user.click("Save the result")
    lines = out.read_text("utf-8-sig").splitlines()
    assert lines[2].startswith('"Pop","230",3,"Gentoo"') and lines[2].endswith('"flipper_length_mm > 206"')


def test_apply_offers_the_other_sheets(user, tmp_path):
    book = Workbook()
    for sheet, rows in (
        (book.active, [["a", "b"], [1, 2]]),
        (book.create_sheet("New"), [["flipper_length_mm"], [230]]),
    ):
        for cells in rows:
            sheet.append(cells)
    book.save(new := tmp_path / "new.xlsx")
    user.show(split(penguins(), 1))
    user.will_choose(new)
    user.trigger("apply_tree")
    user.settle()
    user.qtbot.keyClicks(user.find("Sheet"), "N")
    user.settle()
    assert user.find("Predictions").text() == "1 row. The tree predicts “Gentoo” for 1."
    user.click("Cancel")


def test_a_case_asks_for_a_deep_column_only_when_its_path_needs_it(user):
    columns = {f"x{at}": [float(row == at) for row in range(14)] for at in range(12)}
    analysis = start(table_of(**columns, y=["a"] * 12 + ["b"] * 2), Settings(target="y"))
    for at, name in enumerate(columns):
        analysis = split(analysis, 2 * at or 1, RangeSplit(column=name, cuts=(0.5,)))
    user.show(Analysis(analysis.model))
    user.trigger("try_case")
    assert len(user.bench.drawers.findChildren(QLineEdit)) < len(columns)
    for name in columns:
        assert user.find(name).hasFocus()
        user.type(name, "0")
        user.press(Qt.Key.Key_Tab)
        user.press(Qt.Key.Key_Tab)
    assert user.find("Answer").text() == "y: b"


def test_the_verdict_leads_to_the_report(user, tmp_path):
    user.show(split(penguins(), 1))
    user.click("How good is it?")
    user.will_choose(path := tmp_path / "report.pdf")
    user.click("Report", user.bench.drawers)
    assert path.read_bytes().startswith(b"%PDF")
