"""A project beside its CSV: python run.py benchmark projects TABLE.csv [--target COLUMN].

Each figure is the best of a few runs, with the imports and kernels already loaded. A save includes the
wait for the disk.
"""

import argparse
import tempfile
from pathlib import Path
from time import perf_counter

from engine.analysis import start
from engine.automatic import auto_grow
from engine.data.read import read_table
from engine.saving import files
from engine.saving.project import Project
from engine.saving.recovery import Keep
from engine.splits.settings import HoldShare, Limits, Settings


def best(work, runs=5):
    seconds = []
    for _ in range(runs):
        began = perf_counter()
        work()
        seconds.append(perf_counter() - began)
    return min(seconds)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("csv", type=Path)
    parser.add_argument("--target", help="by default the last column")
    args = parser.parse_args()
    settings = Settings(target=args.target or read_table(args.csv).columns[-1].name, holdout=HoldShare())
    analysis = auto_grow(start(read_table(args.csv), settings), 1, Limits(max_depth=6, prune=False)).analysis
    loading = best(lambda: start(read_table(args.csv), settings))
    print(f"CSV ({args.csv.stat().st_size / 1e6:.0f} MB) to the root: {loading:.2f} s")
    with tempfile.TemporaryDirectory() as folder:
        path, keep = Path(folder) / "project.ginitree", Keep(Path(folder))
        keep.stand_by(analysis)
        for what, work in {
            "Save": lambda: files.save_tree(analysis, path),
            "Reopen": lambda: files.open_tree(path),
            "Keep an edit for recovery": lambda: keep.hold(Project(analysis), "", None),
        }.items():
            seconds = best(work)
            print(f"{what}: {seconds:.3f} s, {seconds / loading:.2f}× the time of loading the CSV")
        print(f"The project has {path.stat().st_size / 1e6:.0f} MB and {len(analysis.tree)} nodes.")


if __name__ == "__main__":
    main()
