import json
import zipfile
from dataclasses import replace

import jsonschema
import numpy as np
import pytest

from engine import edits
from engine.data.read import retyped
from engine.export import tree_json
from engine.export.scored import score
from engine.judging.other_files import read_to_score
from engine.saving import files, project, schemas
from engine.saving.project import Project
from engine.splits import holdout
from engine.splits.settings import HoldShare
from tests.projects import random_project
from tests.tables import penguins, split


def answers(model, path):
    scored = score(model, read_to_score(model, path))
    return {name: column.to_pylist() for name, column in scored.answers(with_rule=True).items()}


def assert_same_tables(first, second):
    assert [column.field for column in first.columns] == [column.field for column in second.columns]
    for ours, theirs in zip(first.columns, second.columns, strict=True):
        np.testing.assert_array_equal(ours.data, theirs.data)
    assert (first.cells, first.recipe, first.notes) == (second.cells, second.recipe, second.notes)


@pytest.mark.parametrize("seed", range(40))
def test_a_project_and_its_json_come_back_equal(seed, tmp_path):
    saved = random_project(seed, tmp_path)
    before = saved.analysis
    project.write(saved, tmp_path / "p.ginitree")
    files.save_tree(before, tmp_path / "t.json")
    expected = answers(before.model, tmp_path / "study.csv")
    moved = (tmp_path / "study.csv").rename(tmp_path / "moved.csv")

    opened = files.open_project(tmp_path / "p.ginitree")
    assert (opened.analysis.model, opened.view, opened.selected) == (before.model, saved.view, saved.selected)
    np.testing.assert_array_equal(opened.analysis.sample.test_rows, before.sample.test_rows)
    for tables in zip(*(project.tables_of(each).values() for each in (before, opened.analysis)), strict=True):
        assert_same_tables(*tables)
    alone = files.open_tree(tmp_path / "t.json").model
    assert replace(alone, fields=before.model.fields) == tree_json.for_export(before.model)
    assert answers(opened.analysis.model, moved) == answers(alone, moved) == expected


def test_saved_files_follow_the_published_schemas(tmp_path):
    published = {path.name: path.read_bytes() for path in schemas.FOLDER.iterdir()}
    assert published == schemas.schemas(), "Run: python -m engine.saving.schemas"
    for seed in range(6):
        project.write(random_project(seed, tmp_path), tmp_path / "p.ginitree")
        with zipfile.ZipFile(tmp_path / "p.ginitree") as archive:
            for shape, part in {"tree": "tree", "project": "project", "table": "table/info"}.items():
                content = json.loads(archive.read(f"{part}.json"), parse_constant=pytest.fail)
                jsonschema.validate(content, json.loads(published[f"{shape}.schema.json"]))


def test_the_json_gives_away_no_rows_and_no_folder(tmp_path):
    text = tree_json.encode(random_project(1, tmp_path).analysis.model).decode()
    assert "Patient " not in text
    assert tmp_path.name not in text


def test_test_rows_stay_the_same_where_a_seed_draws_other_rows(tmp_path, monkeypatch):
    before = split(penguins(holdout=HoldShare()), 1)
    files.save_tree(before, tmp_path / "p.ginitree")
    draw = holdout.stratified_places
    monkeypatch.setattr(holdout, "stratified_places", lambda outcomes, rows, seed: draw(outcomes, rows, 77))
    assert set(penguins(holdout=HoldShare()).sample.test_rows) != set(before.sample.test_rows)

    opened = files.open_tree(tmp_path / "p.ginitree")
    table = retyped(opened.table, opened.table.recipe.with_column("year", kind="category"))
    for analysis in (opened, edits.reanalyse(opened, opened.settings, table).analysis):
        np.testing.assert_array_equal(analysis.sample.test_rows, before.sample.test_rows)


def test_a_tree_without_its_table_can_be_saved_as_a_project(tmp_path):
    files.save_tree(split(penguins(), 1), tmp_path / "t.json")
    alone = files.open_tree(tmp_path / "t.json")
    project.write(Project(alone), tmp_path / "p.ginitree")
    opened = files.open_tree(tmp_path / "p.ginitree")
    assert (opened.model, opened.data) == (alone.model, None)


def test_a_name_that_is_no_text_does_not_prevent_saving():
    model = replace(penguins().model, source="caf\udce9.csv")
    assert tree_json.decode(tree_json.encode(model)).source == "caf?.csv"
