import errno
import json
import os
import shutil
from pathlib import Path

import pytest

from engine import edits
from engine.cli import run
from engine.errors import Cancelled, UserError
from engine.export import atomic
from engine.saving import files
from tests.tables import PENGUINS, penguins, split


def failing(code):
    def fail(*_):
        raise OSError(code, os.strerror(code))

    return fail


@pytest.mark.parametrize(
    ("owner", "step", "code", "advice"),
    [
        (os, "fsync", errno.ENOSPC, "disk is full"),
        (Path, "replace", errno.EACCES, "open in another program"),
        (Path, "open", errno.EROFS, "read-only"),
    ],
)
def test_a_failed_save_leaves_the_old_file_whole(tmp_path, monkeypatch, owner, step, code, advice):
    path, analysis = tmp_path / "p.ginitree", penguins()
    files.save_tree(analysis, path)
    with monkeypatch.context() as patch, pytest.raises(UserError, match=advice):
        patch.setattr(owner, step, failing(code))
        files.save_tree(split(analysis, 1), path)
    assert files.open_tree(path).tree == analysis.tree
    assert list(tmp_path.iterdir()) == [path]


def test_a_cancelled_save_leaves_the_old_file_whole(tmp_path):
    def cancel_late(share):
        if share > 0.7:
            raise Cancelled

    (path := tmp_path / "p.ginitree").write_text("old")
    with pytest.raises(Cancelled):
        files.save_tree(penguins(), path, cancel_late)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


def test_a_tree_that_would_not_reopen_never_replaces_one_that_does(tmp_path):
    path, analysis = tmp_path / "p.ginitree", penguins()
    files.save_tree(analysis, path)
    with pytest.raises(UserError, match="wouldn't open again"):
        files.save_tree(edits.annotate(analysis, 1, label="Emperor").analysis, path)
    assert files.open_tree(path).tree == analysis.tree


def test_only_old_drafts_are_cleared_away(tmp_path):
    old, fresh = (tmp_path / atomic.DRAFT.format(name) for name in ("old", "fresh"))
    old.touch(), fresh.touch(), os.utime(old, (0, 0))
    files.save_tree(penguins(), tmp_path / "t.json")
    assert (old.exists(), fresh.exists()) == (False, True)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("birds.csv", "new.csv", "birds.txt"):
        shutil.copy(PENGUINS, name)
    Path("elsewhere").mkdir()
    for source, output in (("csv", "t.json"), ("csv", "elsewhere/p.ginitree"), ("txt", "text.json")):
        assert run(["grow", f"birds.{source}", "--target", "species", "--max-depth", "2", "-o", output]) == 0
    return tmp_path


@pytest.mark.parametrize(
    "command",
    [
        "predict t.json new.csv -o new.csv",
        "predict t.json new.csv -o elsewhere/../new.csv",
        "predict t.json new.csv -o birds.csv",
        "predict elsewhere/p.ginitree new.csv -o birds.csv",
        "export text.json -o birds.txt",
        "export t.json -o t.json",
        "grow elsewhere/p.ginitree --target sex -o elsewhere/p.ginitree",
    ],
)
def test_no_command_replaces_its_input_or_the_source(folder, capsys, command):
    output = Path(command.split()[-1])
    before = output.read_bytes()
    assert run(command.split()) == 1
    assert output.read_bytes() == before
    assert output.name in capsys.readouterr().err


def test_a_project_serves_as_a_tree_and_as_a_file(folder, capsys):
    def printed(command):
        capsys.readouterr()
        assert run([*command.split(), "--json"]) == 0
        return json.loads(capsys.readouterr().out) | {"notes": None}

    for command in ("rank {} --target sex --kind year category", "evaluate t.json {}", "inspect {}"):
        assert printed(command.format("elsewhere/p.ginitree")) == printed(command.format("birds.csv"))
    assert printed("evaluate elsewhere/p.ginitree new.csv") == printed("evaluate t.json new.csv")
    assert run(["rank", "t.json", "--target", "sex"]) == 1
    assert "no rows of data" in capsys.readouterr().err
