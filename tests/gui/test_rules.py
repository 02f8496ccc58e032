import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence

from engine.export.formats import REPORTS, RULES, SQL
from engine.splits.settings import HoldShare
from tests.tables import penguins, split


@pytest.mark.parametrize(
    "kind", [kind for kind in (*REPORTS, *RULES) if kind is not SQL], ids=lambda kind: kind.name
)
def test_the_export_menu_writes_each_format(user, tmp_path, kind):
    user.show(split(penguins(), 1))
    user.will_choose(tmp_path / "out")
    [action] = [
        each
        for each in user.window.menus["Export"].actions()
        if each.text().replace("&", "").startswith(kind.title)
    ]
    user.trigger(action.objectName())
    assert (tmp_path / f"out{kind.suffix}").stat().st_size > 300
    assert user.window.statusBar().currentMessage() == f"Saved “out{kind.suffix}”"


def test_each_rule_and_report_has_a_letter_of_its_own_in_the_export_menu(user):
    actions = user.window.menus["Export"].actions()
    letters = [QKeySequence.mnemonic(each.text()).toString() for each in actions]
    for kind in (*REPORTS, *RULES):
        [own] = [
            letters[at]
            for at, each in enumerate(actions)
            if each.text().replace("&", "").startswith(kind.title)
        ]
        assert own and letters.count(own) == 1


def test_sql_asks_for_the_database_and_table_and_remembers_them(user, tmp_path):
    user.show(split(penguins(), 1))
    user.will_choose(path := tmp_path / "out.sql")
    user.trigger("export_sql")
    user.qtbot.keyClick(user.find("Database"), Qt.Key.Key_Down)
    user.type("Table", "zoo.")
    user.qtbot.keyClick(user.find("Table"), Qt.Key.Key_Return)
    assert "no name for a table" in user.dialog().problem.text()
    user.type("Table", "zoo.birds")
    user.click("Save")
    assert path.read_text(encoding="utf-8").endswith("FROM `zoo`.`birds` t\n")
    user.trigger("export_sql")
    assert (user.find("Table").text(), user.find("Database").currentData()) == ("zoo.birds", "spark")
    user.click("Cancel")


@pytest.mark.parametrize(("answer", "is_checked"), [("Check", True), ("Leave", False)])
def test_the_report_offers_to_check_a_covered_tree(user, tmp_path, answer, is_checked):
    user.show(split(penguins(holdout=HoldShare()), 1))
    user.will_choose(path := tmp_path / "report.html")
    user.will_answer(answer)
    user.trigger("report_html")
    assert user.workspace.model.is_uncovered == is_checked
    assert ("accuracy on test rows" in path.read_text(encoding="utf-8")) == is_checked


def test_cancelling_the_offer_writes_and_uncovers_nothing(user, tmp_path):
    user.show(split(penguins(holdout=HoldShare()), 1))
    user.will_choose(path := tmp_path / "report.pdf")
    user.will_answer(None)
    user.trigger("report_pdf")
    assert user.workspace.model.is_covered
    assert not path.exists()


def test_a_failure_to_save_is_told(user, tmp_path):
    user.show(penguins())
    user.will_choose(tmp_path / "gone" / "rules.txt")
    user.trigger("export_rules")
    assert "Couldn't save" in user.dialog().text()
    user.click("OK")
