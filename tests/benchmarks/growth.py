"""The search beside its peers: python run.py benchmark growth CLASSES.csv AMOUNTS.csv"""

import sys
from dataclasses import replace
from pathlib import Path

import lightgbm
import numpy as np
import xgboost

from engine.analysis import start
from engine.automatic import auto_grow
from engine.data.field import Field
from engine.data.read import read_table
from engine.data.table import Column, Table
from engine.splits.ranking import rank
from engine.splits.settings import Limits, Settings
from tests.benchmarks.peers import TARGET, arrays, best_time, fit

DEEP = Limits(max_depth=10, min_leaf_share=0, prune=False)


def growth_time(table, limits=DEEP, rows=None, **settings):
    """With preparation: new columns have no sort orders yet."""
    return best_time(
        lambda fresh: auto_grow(start(fresh, Settings(target=TARGET, **settings)), 1, limits),
        lambda: Table(tuple(replace(column, data=column.data[:rows]) for column in table.columns)),
        runs=5,
    )


def report(what, ours, **peers):
    ratios = "; ".join(
        f"{theirs / ours:.1f}× as fast as {name} ({theirs:.2f} s)" for name, theirs in peers.items()
    )
    print(f"{what}: {ours:.3f} s; {ratios}")


def main(classes_path, amounts_path):
    table, (x, y) = read_table(Path(classes_path)), arrays(classes_path)
    sample = start(table, Settings(target=TARGET)).sample
    ranking = best_time(lambda _: rank(sample, sample.rows), runs=6)
    report("Rank the prepared root", ranking, stump=best_time(lambda _: fit(x, y, 1)))

    exact = {"tree_method": "exact", "max_depth": 10, "objective": "binary:logistic"}
    binned = {"objective": "binary", "max_depth": 10, "num_leaves": 1024, "verbose": -1}
    plain = growth_time(table)
    report(
        "Depth 10 with preparation",
        plain,
        sklearn=best_time(lambda _: fit(x, y, 10), runs=1),
        XGBoost=best_time(lambda _: xgboost.train(exact, xgboost.DMatrix(x, y), 1)),
        LightGBM=best_time(lambda _: lightgbm.train(binned, lightgbm.Dataset(x, y), 1)),
    )

    weights = Column(Field(name="w", kind="number"), np.random.default_rng(0).lognormal(size=len(table)))
    for what, seconds in (
        ("Weights", growth_time(Table((*table.columns, weights)), weight="w")),
        ("Entropy", growth_time(table, criterion="entropy")),
        ("Regression", growth_time(read_table(Path(amounts_path)))),
    ):
        print(f"{what}: {seconds:.3f} s; {seconds / plain:.2f}× the time of plain Gini")

    validated = growth_time(table, Limits(), rows=100_000)
    one_fit = best_time(lambda _: fit(x[:100_000], y[:100_000], Limits().max_depth))
    print(f"Auto-grow, 100,000 rows: {validated:.3f} s; {validated / one_fit:.2f} scikit-learn fits")


if __name__ == "__main__":
    main(*sys.argv[1:])
