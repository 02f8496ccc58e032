"""Reading beside pandas: python run.py benchmark reading TABLE.csv [BOOK.xlsx] [--scale].

Each figure is the best of a few runs, each in a process of its own, with the imports already done.
`--scale` also reads ten copies of the CSV's rows.
"""

import argparse
import resource
import shutil
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from time import perf_counter

import pandas as pd

import engine.data.formats.delimited  # noqa: F401 (imported before the clock starts, like pandas)
from engine.data.read import read_table
from engine.data.store import load_table
from tests.tables import stored


def read_excel(path):
    return pd.read_excel(path, engine="calamine")


def store_and_load(table):
    return load_table(*stored(table))


def timed(work, path, prepare):
    given = prepare(path)
    start = perf_counter()
    work(given)
    return perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def best(work, path, prepare=Path, runs=3):
    """Seconds, and peak memory in MB."""
    results = []
    for _ in range(runs):
        with ProcessPoolExecutor(1) as process:
            results.append(process.submit(timed, work, path, prepare).result())
    return min(results)


def report(what, ours, peer, theirs):
    print(f"{what}: {ours[0]:.2f} s, {ours[1]:,.0f} MB; {ours[0] / theirs[0]:.2f}× the time of {peer}")


def tenfold(path, folder):
    with path.open("rb") as source, (longer := Path(folder) / "tenfold.csv").open("wb") as copy:
        copy.write(header := source.readline())
        for _ in range(10):
            source.seek(len(header))
            shutil.copyfileobj(source, copy)
    return longer


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("csv", type=Path)
    parser.add_argument("workbook", type=Path, nargs="?")
    parser.add_argument("--scale", action="store_true")
    args = parser.parse_args()
    csv = best(read_table, args.csv)
    report("CSV to typed table", csv, "pandas.read_csv", best(pd.read_csv, args.csv))
    report("Store and load", best(store_and_load, args.csv, read_table), "reading the CSV", csv)
    if args.workbook:
        ours, theirs = best(read_table, args.workbook), best(read_excel, args.workbook)
        report("Workbook to typed table", ours, "read_excel with calamine", theirs)
    if args.scale:
        with tempfile.TemporaryDirectory() as folder:
            longer = best(read_table, tenfold(args.csv, folder))
        report("Ten times the rows", longer, f"one, and {longer[1] / csv[1]:.1f}× its memory", csv)


if __name__ == "__main__":
    main()
