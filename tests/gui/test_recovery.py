import os
import shutil
import stat
import sys

import pytest
from PySide6.QtWidgets import QApplication, QDialog

from engine.saving import files
from gui.dialogs.apology import Apology
from gui.saving import recovery
from tests.extras import kills
from tests.tables import HEART, PENGUINS


def kept(user):
    """The files in the recovery folder, once it is up to date."""
    user.bench.document.keep()
    user.qtbot.waitUntil(lambda: user.bench.document.keeper.is_idle, timeout=30_000)
    return sorted(recovery.recovery_folder().glob("*/*"))


@pytest.fixture
def crashed(user, tmp_path):
    """The tree that a copy was working on when it died, two splits after its last save."""
    user.open(PENGUINS, "species")
    user.will_choose(tmp_path / "birds.ginitree")
    for name in ("save", "accept_split", "accept_split"):
        user.trigger(name)
    tree, folder = user.workspace.model.tree, kept(user)[0].parent
    shutil.copytree(folder, folder.with_name("work-" + "0" * 32))
    user.will_answer("Discard")
    user.open(HEART, "Heart disease")
    return tree


def test_edits_are_kept_unasked_in_private_without_rewriting_the_table(user):
    user.open(PENGUINS, "species")
    [table] = kept(user)
    written = table.stat().st_mtime_ns
    user.trigger("accept_split")
    user.qtbot.waitUntil(table.with_name("work.zip").exists, timeout=30_000)
    assert (len(kept(user)), table.stat().st_mtime_ns) == (2, written)
    assert sys.platform == "win32" or stat.S_IMODE(table.parent.stat().st_mode) == 0o700
    user.trigger("undo")
    assert kept(user) == [table]


def test_a_clean_close_leaves_nothing(user):
    user.open(PENGUINS, "species")
    user.trigger("accept_split")
    assert kept(user)
    user.will_answer("Discard")
    assert user.window.close()
    assert not list(recovery.recovery_folder().iterdir())


def test_a_running_copy_is_left_alone_however_old_its_lock(user):
    user.open(PENGUINS, "species")
    user.trigger("accept_split")
    before = kept(user)
    os.utime(f"{before[0].parent}.lock", (0, 0))
    assert not recovery.abandoned()
    assert kept(user) == before


def test_the_next_start_offers_the_work_back(user, crashed, tmp_path):
    asked = user.will_answer("Recover")
    user.window.start(None, None)
    user.settle()
    assert "“birds.ginitree”: a tree of 3 leaves" in asked[0]
    assert (user.workspace.model.tree, user.window.isWindowModified()) == (crashed, True)
    assert len(kept(user)) == 2
    user.will_answer(None)
    assert not user.window.close()
    user.will_choose("")
    user.trigger("save")
    assert files.open_tree(tmp_path / "birds.ginitree").tree == crashed


def test_a_target_is_never_held_up_and_the_work_waits(user, crashed):
    asked = user.will_answer(None)
    user.window.start(PENGUINS, "sex")
    user.settle()
    assert (asked, user.workspace.model.target.name) == ([], "sex")
    user.trigger("recover")
    assert len(asked) == len(recovery.abandoned()) == 1
    user.will_answer("Discard")
    user.trigger("recover")
    assert not recovery.abandoned()


def test_an_unusable_folder_is_said_once_and_work_goes_on(user, tmp_path):
    (tmp_path / "recovery").touch()
    notices = []
    user.workspace.noticed.connect(notices.append)
    user.open(PENGUINS, "species")
    for _ in range(2):
        user.trigger("accept_split")
        kept(user)
    assert len(notices) == 1
    assert "save often" in notices[0]


def test_a_killed_program_leaves_a_project_that_opens(tmp_path):
    assert len(kills.run(1, tmp_path, rows=500, longest=1.5)) == 1


def report(apology, error):
    try:
        raise error
    except Exception:
        apology.report(*sys.exc_info())


def test_errors_share_one_apology_and_the_work_is_kept(user):
    user.open(PENGUINS, "species")
    user.trigger("accept_split")
    apology = Apology(user.window)
    for _ in range(20):
        report(apology, ZeroDivisionError("<b>oops</b>"))
    user.settle()
    assert [each for each in user.window.findChildren(QDialog) if each.isVisible()] == [apology]
    user.qtbot.waitUntil(lambda: any(recovery.recovery_folder().glob("*/work.zip")), timeout=30_000)
    user.click("Copy the details")
    assert QApplication.clipboard().text().count("ZeroDivisionError: <b>oops</b>") == 1
    user.click("Carry on")
    user.trigger("accept_split")


def test_an_error_that_keeps_coming_does_not_bring_the_box_back(user, monkeypatch):
    monkeypatch.setattr("gui.dialogs.apology.QUIET_SECONDS", 600)
    apology = Apology(user.window)
    for kind in (RuntimeError, KeyError):
        report(apology, kind())
        user.settle()
        user.dialog().reject()
        report(apology, kind())
        user.settle()
        assert user.dialog() is None
