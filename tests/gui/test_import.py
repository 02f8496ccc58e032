from pathlib import Path
from threading import get_ident

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QLabel, QPushButton

import resources
from engine.data.field import Field
from engine.data.table import Column
from engine.splits.settings import HoldShare
from gui.importing.heading import profile

SAMPLES = Path(resources.__file__).parent / "samples"
LEFT, CONTROL = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ControlModifier
STUDY = "age,site,grade\n" + "".join(
    f"{999 if row == 3 else 20 + row * 7 % 40},{('low', 'mid', 'high')[row % 3]},{row % 4}\n"
    for row in range(24)
)


@pytest.fixture
def preview(user, tmp_path):
    def preview(text, target=None, encoding="utf-8"):
        (tmp_path / "study.csv").write_text(text, encoding=encoding)
        user.open(tmp_path / "study.csv", target)
        return user.dialog()

    return preview


def choose(user, name, start):
    box = user.find(name)
    box.showPopup()
    index = next(index for index in range(box.count()) if box.itemText(index).startswith(start))
    box.view().setCurrentIndex(box.model().index(index, 0))
    user.qtbot.keyClick(box.view(), Qt.Key.Key_Return)
    user.settle()


def enter(user, name, text):
    user.type(name, text)
    user.qtbot.keyClick(user.find(name), Qt.Key.Key_Return)
    user.settle()


def click_heading(user, position, on_box=False):
    heading = user.find("Table preview").horizontalHeader()
    point = QPoint(heading.sectionViewportPosition(position) + (17 if on_box else 60), 17)
    user.qtbot.mouseClick(heading.viewport(), LEFT, pos=point)
    user.settle()


def click_values(user, *places):
    values = user.find("Values")
    for count, place in enumerate(places):
        point = values.visualItemRect(values.topLevelItem(place)).center()
        user.qtbot.mouseClick(
            values.viewport(), LEFT, CONTROL if count else Qt.KeyboardModifier.NoModifier, point
        )


def open_tab(user, index):
    bar = user.dialog().tabs.tabBar()
    user.qtbot.mouseClick(bar, LEFT, pos=bar.tabRect(index).center())


def words(user):
    return "\n".join(each.text() for each in user.dialog().findChildren(QLabel) if each.isVisible())


def can_start(user):
    return next(each for each in user.dialog().findChildren(QPushButton) if each.isDefault()).isEnabled()


def test_a_clean_file_needs_one_click(user):
    user.open(SAMPLES / "heart_example.csv")
    assert not user.workspace.is_open and user.dialog().minimumSizeHint().height() < 600
    user.click("Start building")
    settings = user.workspace.analysis.settings
    assert (settings.target, settings.holdout, user.dialog()) == ("Heart disease", None, None)


LARGER = "x,y\n" + "1,A\n2,B\n3,B\n3,A\n" * 125


def test_a_larger_table_holds_rows_back(user, preview):
    preview(LARGER)
    user.click("Start building")
    assert user.workspace.analysis.settings.holdout == HoldShare()


def test_the_offer_to_hold_back_stays_declined(user, preview):
    preview(LARGER)
    user.click("Hold back 25%")
    enter(user, "Display name", "Outcome")
    user.click("Start building")
    assert user.workspace.analysis.settings.holdout is None


def test_a_target_skips_the_preview_unless_something_is_ambiguous(user, preview):
    assert preview(STUDY, "GRADE") is None and user.workspace.is_open
    preview("day,y\n03/04/2024,A\n05/06/2024,B\n", "y")
    assert not can_start(user)
    user.click("3 April 2024")
    user.click("Start building")
    assert user.workspace.analysis.table["day"].text(0) == "2024-04-03"


def test_all_questions_can_be_answered_at_once(user, preview):
    preview('day,fee,y\n03/04/2024,"1,234",é\n05/06/2024,5,B\n', encoding="cp1252")
    assert "3 questions" in words(user)
    click_heading(user, 0, on_box=True)
    assert "2 questions" in words(user)
    user.click("Keep them all")
    assert can_start(user)


def test_another_encoding_is_one_answer_away(user, preview):
    dialog = preview("город,y\n5,A\n6,B\n", encoding="cp1251")
    choose(user, "Other readings", "город")
    assert "город" in dialog.plan.table and can_start(user)


def test_skipped_rows_are_shown_greyed(user, preview):
    preview("Clinic <b>\n" + STUDY + "Total,,\n")
    cells = user.find("Table preview").model()
    first, data, last = (cells.index(row, 0) for row in (0, 2, cells.rowCount() - 1))
    assert [each.data() for each in (first, data, last)] == ["Clinic <b>", "20", "Total"]
    assert [each.data(Qt.ItemDataRole.BackgroundRole) is None for each in (first, data, last)] == [
        False,
        True,
        False,
    ]
    assert "Left out 1 title row" in words(user)


def test_columns_are_left_out_by_mouse_and_keyboard(user, preview):
    preview(STUDY)
    click_heading(user, 0, on_box=True)
    click_heading(user, 1)
    user.qtbot.keyClick(user.find("Table preview"), Qt.Key.Key_Space)
    assert not can_start(user) and "at least one column" in words(user)
    user.click("Use this column")
    user.click("Start building")
    assert user.workspace.analysis.settings.ignored == ("age",)


def test_a_column_that_cannot_be_predicted_says_why(user, preview):
    preview("day,x,y\n2024-01-01,1,A\n2024-01-02,2,B\n")
    choose(user, "Column to predict", "day")
    assert not can_start(user) and "holds dates" in words(user)


def test_a_giveaway_is_offered_for_leaving_out(user, preview):
    preview(
        "x,closed,y\n" + "".join(f"{row % 7},{'yes' if row % 2 else 'no'},{row % 2}\n" for row in range(40))
    )
    assert "gives the answer away" in words(user)
    user.click("Leave it out")
    assert "gives the answer away" not in words(user)
    user.click("Start building")
    assert user.workspace.analysis.settings.ignored == ("closed",)


def test_light_preparation(user, preview):
    preview(STUDY)
    click_values(user, 1, 2, 3)
    enter(user, "Name for the selected values", "ill")
    click_values(user, 0)
    for letter in "well":
        user.qtbot.keyClick(QApplication.focusWidget(), letter)
    user.press(Qt.Key.Key_Return)
    click_heading(user, 0)
    enter(user, "Missing codes", "999")
    enter(user, "Display name", "Age & stage")
    click_heading(user, 1)
    click_values(user, 0)
    user.click("Move down")
    user.click("Move down")
    open_tab(user, 2)
    choose(user, "Test", "is at least")
    enter(user, "Value", "30")
    user.click("Start building")
    table, target = user.workspace.analysis.table, user.workspace.model.target
    assert list(map(target.shown, target.values)) == ["well", "ill"]
    assert (table["site"].field.values, table["site"].field.ordered) == (("low", "mid", "high"), True)
    assert (
        table["age"].field.title == "Age & stage"
        and 30 <= table["age"].data.min() < table["age"].data.max() < 99
    )


def test_what_is_still_being_typed_counts(user, preview):
    preview(STUDY)
    choose(user, "Column to predict", "age")
    user.type("Cut into classes at", "30, 45")
    user.click("Start building")
    assert user.workspace.model.classes == ("≤ 30", "> 30 and ≤ 45", "> 45")


def test_whole_numbers_can_be_amounts(user, preview):
    preview(STUDY)
    choose(user, "Kind", "Number")
    user.click("Start building")
    assert user.workspace.model.is_regression


def test_a_refused_change_keeps_the_table(user, preview):
    dialog = preview(STUDY)
    open_tab(user, 2)
    choose(user, "Test", "is more than")
    enter(user, "Value", "5000")
    assert "no rows where age > 5000" in words(user)
    assert (len(dialog.plan.table), dialog.plan.recipe.filters) == (24, ())


def test_the_files_layout_can_be_changed(user, preview):
    dialog = preview("a b\nc d\n1 A\n2 B\n")
    enter(user, "Display name", "gone with its column")
    open_tab(user, 1)
    choose(user, "Separator", "Space")
    choose(user, "Header", "Row 2")
    assert ([each.name for each in dialog.plan.table.columns], dialog.plan.target) == (["c", "d"], "d")


def test_another_sheet(user):
    user.open(SAMPLES / "loans.xlsx")
    open_tab(user, 1)
    choose(user, "Sheet", "About")
    assert len(user.dialog().plan.table) == 2 and not can_start(user)
    user.click("Cancel")
    assert not user.workspace.is_open


def test_preparing_a_built_tree_is_one_undo_step(user, preview):
    preview(STUDY, "grade")
    user.trigger("accept_split")
    before = user.workspace.analysis
    user.trigger("prepare_table")
    click_values(user, 1, 2, 3)
    user.click("Merge")
    user.click("Apply")
    assert user.workspace.model.classes == ("0", "1, 2 or 3")
    assert user.workspace.model.tree.root.split == before.tree.root.split
    user.trigger("undo")
    assert user.workspace.analysis is before


def test_pasted_cells(user):
    QApplication.clipboard().setText("one word")
    user.trigger("paste_table")
    assert "no table" in user.dialog().text()
    user.click("OK")
    QApplication.clipboard().setText(STUDY.replace(",", "\t"))
    user.trigger("paste_table")
    user.click("Start building")
    assert len(user.workspace.analysis.table) == 24


def test_years_in_a_heading_have_no_thousands_mark():
    years = Column(Field(name="year", kind="number"), np.array([2012.0, 2024.0]))
    assert profile(years).span == "2012 to 2024"


def test_the_preview_makes_no_pass_over_the_rows_on_the_gui_thread(user, preview, monkeypatch):
    threads, overview = set(), Column.overview.func
    monkeypatch.setattr(Column.overview, "func", lambda column: threads.add(get_ident()) or overview(column))
    preview(STUDY)
    click_heading(user, 1)
    assert user.find("Values").topLevelItem(0).text(2) == "8"
    assert threads and get_ident() not in threads


def test_the_tree_waits_while_the_preview_gets_ready(user, preview):
    preview(LARGER, "y")
    user.bench.action("prepare_table").trigger()
    assert not user.bench.action("accept_split").isEnabled()  # Apply would undo the split
    user.settle()
    user.click("Cancel")
    user.trigger("accept_split")


def test_a_column_is_wide_enough_for_any_digits(user, preview):
    preview("at,y\n2011-11-11 11:11:11,A\n2020-08-08 08:08:08,B\n")
    cells = user.find("Table preview")
    assert cells.columnWidth(0) >= cells.sizeHintForColumn(0)
