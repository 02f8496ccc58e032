"""Needs Java and the package pyspark."""

import sys
from datetime import time
from shutil import which

import pytest

from engine.export import sql
from engine.export.dialects import DIALECTS
from tests import awkward

TYPES = {"VARCHAR": "STRING", "TIME": "STRING"}


@pytest.fixture
def spark(tmp_path, monkeypatch):
    if not which("java"):
        pytest.skip("needs Java")
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    monkeypatch.setenv("PYSPARK_PYTHON", sys.executable)
    monkeypatch.chdir(tmp_path)
    builder = pytest.importorskip("pyspark.sql").SparkSession.builder.master("local[1]")
    session = builder.config("spark.ui.enabled", False).config("spark.driver.host", "127.0.0.1").getOrCreate()
    yield session
    session.stop()


def test_spark_equals_the_app(spark, tmp_path):
    name = DIALECTS["spark"].name
    schema = ", ".join(
        f"{name(column)} {TYPES.get(kind, kind)}" for column, (kind, *_) in awkward.COLUMNS.items()
    )

    def held(column, cell):
        if column == awkward.ODD:
            return float("nan" if cell is None else cell)
        return str(cell) if isinstance(cell, time) else cell

    for seed, splits in enumerate((3, 12, 60, 60, 0)):
        trial = awkward.trial(tmp_path, seed, splits)
        rows = [[held(*pair) for pair in row.items()] for row in trial.rows]
        spark.createDataFrame(rows, schema).createOrReplaceTempView("data")
        found = spark.sql(sql.encode(trial.model, dialect="spark").decode()).collect()
        assert [tuple(row[-2:]) for row in found] == trial.expected
