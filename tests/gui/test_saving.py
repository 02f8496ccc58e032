import shutil
from threading import Event, Timer

import pandas as pd
import pytest
from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel

from engine.saving import files, project
from gui.saving import recent
from tests.tables import HEART, PENGUINS, penguins


@pytest.fixture
def birds(user, tmp_path):
    """A copy of the penguins, open and split once."""
    user.open(shutil.copy(PENGUINS, tmp_path / "birds.csv"), "species")
    user.trigger("accept_split")
    return tmp_path / "birds.csv"


@pytest.fixture
def saved(user, birds):
    user.will_choose(birds.with_suffix(".ginitree"))
    user.press(Qt.Key.Key_S, Qt.KeyboardModifier.ControlModifier)
    return birds.with_suffix(".ginitree")


def said(user):
    return " ".join(label.text() for label in user.dialog().findChildren(QLabel))


def test_the_title_follows_saving_and_undo(user, saved):
    assert (user.window.windowTitle(), user.window.isWindowModified()) == (
        "birds.ginitree[*] – GiniTree",
        False,
    )
    assert recent.files()[0] == saved
    for name, is_modified in (("undo", True), ("redo", False), ("accept_split", True), ("save", False)):
        user.trigger(name)
        assert user.window.isWindowModified() == is_modified
    assert files.open_tree(saved).tree == user.workspace.model.tree


def test_a_project_reopens_as_it_was_without_its_source(user, birds, saved):
    user.workspace.set_view(view := replace(user.workspace.view, direction="right"))
    user.trigger("save")
    model, selected = user.workspace.model, user.workspace.selected
    birds.unlink()
    user.open(HEART, "Heart disease")
    user.will_choose(saved)
    user.trigger("open")
    assert (user.workspace.model, user.workspace.selected, user.workspace.view) == (model, selected, view)
    user.trigger("accept_split")


def test_the_dialogs_say_which_file_holds_the_data(user, birds, monkeypatch):
    titles = []
    monkeypatch.setattr(
        QFileDialog, "getSaveFileName", lambda _, title, *__: titles.append(title) or ("", "")
    )
    user.trigger("save")
    user.trigger("export_json")
    assert "contains your data" in titles[0]
    assert "no rows" in titles[1]


def test_only_unsaved_work_asks_before_it_goes(user):
    asked = user.will_answer(None)
    user.open(HEART, "Heart disease")
    user.open(PENGUINS, "species")
    assert not asked
    user.trigger("accept_split")
    user.open(HEART, "Heart disease")
    assert not user.window.close()
    assert (len(asked), user.workspace.model.source) == (2, "penguins.csv")


def test_closing_can_save_but_not_if_the_save_fails(user, birds, tmp_path):
    user.will_answer("Save")
    for path in ("", tmp_path / "gone" / "p.ginitree"):
        user.will_choose(path)
        assert not user.window.close()
    assert "folder doesn't exist" in said(user)
    user.click("OK")
    user.will_choose(tmp_path / "p")
    assert user.window.close()
    assert len(files.open_tree(tmp_path / "p.ginitree").tree) == 3


@pytest.fixture
def slow_disk(monkeypatch):
    """Saves wait until the event is set."""
    free, write = Event(), project.write
    monkeypatch.setattr(project, "write", lambda *given: free.wait(30) and write(*given))
    return free


def test_a_save_in_flight_finishes_before_the_window_closes(user, birds, tmp_path, slow_disk):
    asked = user.will_answer(None)
    user.will_choose(tmp_path / "p.ginitree")
    user.bench.action("save").trigger()
    Timer(0.1, slow_disk.set).start()
    assert user.window.close()
    assert (len(files.open_tree(tmp_path / "p.ginitree").tree), asked) == (3, [])


def test_an_edit_during_a_save_is_still_unsaved(user, birds, tmp_path, slow_disk):
    user.will_choose(tmp_path / "p.ginitree")
    user.bench.action("save").trigger()
    user.bench.action("keep_as_leaf").trigger()
    slow_disk.set()
    user.settle()
    assert user.window.isWindowModified()


def test_save_asks_before_replacing_what_another_copy_saved(user, saved):
    files.save_tree(penguins("sex"), saved)
    asked = user.will_answer(None)
    user.trigger("save")
    assert "changed elsewhere" in asked[0]
    assert files.open_tree(saved).settings.target == "sex"
    user.will_answer("Replace")
    user.trigger("save")
    assert files.open_tree(saved).settings.target == "species"


def test_reopening_the_open_project_shows_what_was_just_saved(user, saved):
    user.trigger("accept_split")
    user.will_answer("Save")
    user.open(saved)
    assert len(user.workspace.model.tree) == 5


def test_a_damaged_file_leaves_the_open_tree(user, birds, tmp_path):
    (tmp_path / "bad.ginitree").write_text("PK")
    user.open(tmp_path / "bad.ginitree")
    assert "damaged" in said(user)
    assert len(user.workspace.model.tree) == 3


def test_no_export_replaces_the_source(user, tmp_path):
    source = shutil.copy(PENGUINS, tmp_path / "birds.txt")
    user.open(source, "species")
    user.will_choose(source)
    user.trigger("export_rules")
    assert "never replaces" in said(user)
    assert source.read_bytes() == PENGUINS.read_bytes()


def test_json_opens_to_view_and_then_to_carry_on(user, birds, tmp_path):
    tree = user.workspace.model.tree
    user.will_choose(tmp_path / "t.json")
    user.trigger("export_json")
    user.will_answer("Discard")
    user.trigger("open")
    assert (user.workspace.model.tree, user.workspace.has_table) == (tree, False)
    user.will_choose(birds)
    user.trigger("attach_table")
    assert (user.workspace.model.tree, user.dialog(), user.window.isWindowModified()) == (tree, None, False)
    user.workspace.select(2)
    user.settle()
    user.trigger("accept_split")
    assert len(user.workspace.model.tree) == 5


def test_a_refresh_reports_and_is_one_undo_step(user, birds, tmp_path):
    before = user.workspace.analysis
    pd.read_csv(birds).head(300).to_csv(tmp_path / "newer.csv", index=False)
    user.will_choose(tmp_path / "newer.csv")
    user.trigger("refresh_data")
    assert "300 rows, 44 fewer" in said(user)
    assert user.find("Leaves").model().rowCount() == 2
    user.click("Copy this report")
    assert "Leaf\tRows\tRate" in QApplication.clipboard().text()
    user.click("Go back")
    assert user.workspace.analysis is before
    user.trigger("redo")
    user.trigger("accept_split")
    assert user.workspace.model.tree.root.summary.rows == 300
