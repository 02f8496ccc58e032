import json
import zipfile
from codecs import BOM_UTF8

import pytest

from engine.errors import UserError
from engine.export import tree_json
from engine.saving import archive, files
from engine.splits.settings import HoldShare
from tests.extras import mutations
from tests.tables import PENGUINS, penguins, split


@pytest.fixture(scope="module")
def analysis():
    return split(penguins(holdout=HoldShare()), 1)


@pytest.fixture
def saved(analysis, tmp_path):
    files.save_tree(analysis, tmp_path / "p.ginitree")
    return tmp_path / "p.ginitree"


def refusal(path):
    with pytest.raises(UserError, match=f"“{path.name}” can't be opened") as caught:
        files.open_tree(path)
    return str(caught.value)


def changed(content, keys, value):
    inner = document = json.loads(content)
    for key in keys[:-1]:
        inner = inner[key]
    inner[keys[-1]] = value
    return json.dumps(document).encode()


@pytest.mark.parametrize(
    ("keys", "value", "cause"),
    [
        (["version"], 2, "newer version"),
        (["format"], "something else", "not a GiniTree tree"),
        (["colour"], "red", "unknown field `colour`"),
        (["nodes", 0, "summary", "rows"], "many", "nodes[0].summary.rows"),
        (["nodes", 0, "summary", "impurity"], float("nan"), "malformed"),
        (["nodes", 0, "summary", "counts"], [258], "in node 1, the figures don't fit the classes"),
        (["nodes", 1, "summary", "best"], 3, "in node 2, the figures don't fit the classes"),
        (["nodes", 1, "summary", "rows"], 5, "don't add up"),
        (["nodes", 1, "label"], "Emperor", "none of the classes"),
        (["nodes", 2, "id"], 2, "missing, or has two parents"),
        (["nodes", 0, "children"], [1, 2], "two parents"),
        (["nodes", 0, "split", "column"], "wings", "“wings” is used but not described"),
        (["fields", 1, "kind"], "category", "not that kind of column"),
        (["positive"], "Emperor", "class of interest"),
        (["settings", "priors"], {"Emperor": 0.5}, "no class “Emperor”"),
    ],
)
def test_a_hand_edited_tree_is_refused_with_the_cause(analysis, tmp_path, keys, value, cause):
    (tmp_path / "t.json").write_bytes(changed(tree_json.encode(analysis.model), keys, value))
    assert cause in refusal(tmp_path / "t.json")


def test_a_date_must_be_in_the_calendar(analysis, tmp_path):
    content = changed(tree_json.encode(analysis.model), ["fields", 1, "kind"], "date")
    (tmp_path / "t.json").write_bytes(changed(content, ["nodes", 0, "split", "cuts"], [1e15]))
    assert "outside the calendar" in refusal(tmp_path / "t.json")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("t.json", b"", "empty"),
        ("t.json", b'[{"a": 1}]', "not a GiniTree tree"),
        ("t.json", b'{"format": "GiniTree tree", "version": 1, "nod', "truncated"),
        ("t.json", b'{"a":' + b"[" * 200_000, "nested too deeply"),
        ("p.ginitree", b"", "empty"),
        ("p.ginitree", PENGUINS.read_bytes(), "not a GiniTree project"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files_are_refused_with_the_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    assert cause in refusal(tmp_path / name)


def test_a_missing_or_oversized_tree_is_refused_unread(tmp_path):
    assert "no such file" in refusal(tmp_path / "t.json")
    with (tmp_path / "t.json").open("wb") as file:
        file.truncate(tree_json.MOST_MEGABYTES * 10**6 + 1)
    assert "limit" in refusal(tmp_path / "t.json")


def test_a_tree_saved_by_notepad_opens(analysis):
    assert tree_json.decode(BOM_UTF8 + tree_json.encode(analysis.model)).tree == analysis.tree


@pytest.mark.parametrize(
    ("part", "keys", "value", "cause"),
    [
        ("project.json", ["version"], 2, "newer version"),
        ("project.json", ["tables"], ["table", "test-table"], "test-table/info.json is missing"),
        ("tree.json", ["nodes", 0, "split", "cuts"], [190], "doesn't hold the rows that it counts"),
        ("table/info.json", ["fields", 0, "values"], ["a", "b", "c"], "describe their columns differently"),
    ],
)
def test_a_hand_edited_project_is_refused_with_the_cause(saved, part, keys, value, cause):
    parts = archive.read(saved)
    archive.write(parts | {part: changed(parts[part], keys, value)}, saved)
    assert cause in refusal(saved)


def test_one_wrong_bit_in_the_data_is_noticed(saved):
    content = bytearray(saved.read_bytes())
    content[len(content) // 2] ^= 1
    saved.write_bytes(content)
    assert "damaged" in refusal(saved)


def test_a_project_zipped_again_opens_but_a_zip_bomb_does_not(analysis, saved):
    parts = archive.read(saved)
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as again:
        for name, content in parts.items():
            again.writestr(name, content)
    assert files.open_tree(saved).tree == analysis.tree
    with zipfile.ZipFile(saved, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as again:
        again.writestr("padding", bytes(archive.SMALL_BYTES))
    assert "times its size" in refusal(saved)


def test_mutations_open_or_are_refused(tmp_path):
    outcomes, faults = mutations.run(range(100), tmp_path)
    assert not faults
    assert min(outcomes["opened"], outcomes["refused"]) > 5
