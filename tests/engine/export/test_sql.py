import sqlite3
from datetime import datetime

import duckdb
import pytest

from engine.analysis import start
from engine.errors import UserError
from engine.export import sql
from engine.export.dialects import DIALECTS
from engine.splits.settings import Settings
from tests import awkward
from tests.tables import split, table_of


@pytest.fixture(scope="module")
def trials(tmp_path_factory):
    return list(awkward.assorted(tmp_path_factory.mktemp("trees"), seeds=12, rows=150))


def answers(database, trial, held=lambda cell: cell):
    name = DIALECTS["standard"].name
    columns = ", ".join(f"{name(column)} {kind}" for column, (kind, *_) in awkward.COLUMNS.items())
    database.execute(f"CREATE TABLE data ({columns})")
    marks = ", ".join([f"({', '.join('?' * len(awkward.COLUMNS))})"] * len(trial.rows))
    database.execute(
        f"INSERT INTO data VALUES {marks}", [held(cell) for row in trial.rows for cell in row.values()]
    )
    rows = database.execute(sql.encode(trial.model).decode()).fetchall()
    database.close()
    assert {len(row) for row in rows} == {len(awkward.COLUMNS) + 2}
    return [row[-2:] for row in rows]


def with_t(cell):
    return cell.isoformat("T", "microseconds") if isinstance(cell, datetime) else awkward.as_text(cell)


@pytest.mark.parametrize("held", [awkward.as_text, with_t])
def test_sqlite_equals_the_app(trials, held):
    for trial in trials:
        assert answers(sqlite3.connect(":memory:"), trial, held) == trial.expected


def test_duckdb_equals_the_app(trials):
    for trial in trials:
        assert answers(duckdb.connect(), trial) == trial.expected


def test_no_query_nests_deeper_than_sql_server_allows(trials):
    lines = sql.encode(trials[-1].model).decode().splitlines()
    assert max(len(line) - len(line.lstrip()) for line in lines if line.endswith("END")) <= 2 * 10


def one_split(name="x", cells=("a'b\\", "c")):
    return split(
        start(table_of(**{name: [*cells] * 5, "y": ["no", "yes"] * 5}), Settings(target="y")), 1
    ).model


def test_the_added_columns_are_leaf_and_prediction_even_beside_namesakes():
    database = duckdb.connect()
    database.execute("""CREATE SCHEMA "my sales"; CREATE TABLE "my sales"."order" AS SELECT 'c' x, 99 leaf""")
    found = database.execute(sql.encode(one_split(), "my sales.order").decode())
    assert [column[0] for column in found.description][-2:] == ["leaf", "prediction"]
    assert found.fetchall() == [("c", 99, 3, "yes")]


def test_a_missing_column_is_an_error_and_never_read_as_text():
    database = sqlite3.connect(":memory:")
    database.execute("CREATE TABLE data (other)")
    with pytest.raises(sqlite3.OperationalError, match="no such column"):
        database.execute(sql.encode(one_split()).decode())
    database.close()


@pytest.mark.parametrize(
    ("dialect", "name", "text"),
    [
        ("standard", '"a""`]"', "'it''s\\'"),
        ("spark", '`a"``]`', "'it\\'s\\\\'"),
        ("bigquery", '`a"\\`]`', "'it\\'s\\\\'"),
        ("mysql", '`a"``]`', "'it''s\\\\'"),
        ("sqlserver", '[a"`]]]', "N'it''s\\'"),
    ],
)
def test_each_dialect_quotes_in_its_own_way(dialect, name, text):
    query = sql.encode(one_split('a"`]', ("c", "it's\\")), dialect=dialect).decode()
    assert f"t.{name}" in query
    assert text in query


def test_a_table_needs_a_name():
    with pytest.raises(UserError, match="no name for a table"):
        sql.encode(one_split(), "sales.")
