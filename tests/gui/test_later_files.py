import pytest
from PySide6.QtCore import Qt

from engine.analysis import start
from engine.data.read import read_table
from engine.splits.settings import Settings
from tests.tables import split

# Read month first, these all fall in January. Read day first, half fall after June.
AMBIGUOUS = "joined,plan\n01/02/2024,old\n01/03/2024,old\n01/10/2024,new\n01/11/2024,new\n"


@pytest.fixture
def later(user, tmp_path):
    rows = (f"2024-{month:02}-15,{'old' if month < 7 else 'new'}\n" for month in range(1, 13))
    (first := tmp_path / "first.csv").write_text("joined,plan\n" + "".join(rows))
    user.show(split(start(read_table(first), Settings(target="plan")), 1))
    (path := tmp_path / "later.csv").write_text(AMBIGUOUS)
    user.will_choose(path)
    return path


def answer(user, subject, label):
    choice = user.find(f"How to read {subject}")
    steps = choice.findText(label, Qt.MatchFlag.MatchStartsWith) - choice.currentIndex()
    for _ in range(abs(steps)):
        user.qtbot.keyClick(choice, Qt.Key.Key_Down if steps > 0 else Qt.Key.Key_Up)
    user.settle()


def test_apply_waits_for_an_answer_and_scores_by_it(user, later, tmp_path):
    user.trigger("apply_tree")
    assert not user.dialog().confirm_button.isEnabled()
    assert user.dialog().focusWidget() is user.find("How to read joined")
    assert "predicts" not in user.find("Predictions").text()
    for label, expected in (
        ("1 February", "“old” for 2"),
        ("2 January", "“old” for 4"),
        ("1 Feb", "“new” for 2"),
    ):
        answer(user, "joined", label)
        assert expected in user.find("Predictions").text()
    user.will_choose(out := tmp_path / "out.csv")
    user.click("Save the result")
    assert [line.split(",")[3] for line in out.read_text().splitlines()[1:]] == ['"old"'] * 2 + ['"new"'] * 2


def test_apply_keeps_an_answer_about_the_file_beside_one_about_a_column(user, later, tmp_path):
    later.write_text("name,joined\nИван Петров,01/02/2024\nМария,01/10/2024\n", "cp1251")
    user.trigger("apply_tree")
    answer(user, "joined", "1 February")
    assert not user.dialog().confirm_button.isEnabled()
    answer(user, "the file", "Иван")
    user.will_choose(out := tmp_path / "out.csv")
    user.click("Save the result")
    assert '"Мария","01/10/2024",3,"new"' in out.read_text("utf-8")


def test_refresh_asks_before_it_counts(user, later):
    before = user.workspace.analysis
    user.trigger("refresh_data")
    assert not user.dialog().confirm_button.isEnabled()
    user.click("Cancel")
    assert user.workspace.analysis is before
    user.trigger("refresh_data")
    answer(user, "joined", "1 February")
    user.click("Continue")
    assert [leaf.summary.rows for leaf in user.workspace.model.tree.leaves] == [2, 2]
    user.click("Carry on")


def test_a_file_of_test_rows_is_read_as_answered(user, later):
    user.will_answer("Keep")
    user.trigger("hold_back")
    user.click("A second file")
    user.click("Choose")
    user.click("OK")
    answer(user, "joined", "1 February")
    user.click("Continue")
    user.trigger("check_tree")
    assert "4 test rows, the tree is right 100%" in user.find("Verdict").text()
