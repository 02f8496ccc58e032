"""File to depth-10 tree as a whole process: python run.py benchmark process TABLE.csv... [--weighted]

`--weighted` takes the second column as the rows' weights.
"""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

CLI = Path(sys.executable).with_name("ginitree-cli")
PEER = Path(__file__).with_name("peers.py")
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}


def measured(*words, runs=3):
    """Seconds and peak GB: the best of some runs, or of fewer slow ones."""
    results = []
    while len(results) < runs and sum(seconds for seconds, _ in results) < 20:
        start = perf_counter()
        process = subprocess.Popen(words, stdout=subprocess.DEVNULL, env=ENVIRONMENT)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        if process.returncode:
            sys.exit(f"{words} failed")
        results.append((perf_counter() - start, usage.ru_maxrss * 1024 / 1e9))
    return min(results)


def tables_and_options(words):
    weight = ["--weight", "amount_1"] if "--weighted" in words else []
    return [Path(word) for word in words if word != "--weighted"], weight


def main(words):
    paths, weight = tables_and_options(words)
    for path in paths:
        with TemporaryDirectory() as folder:
            options = ["--target", "outcome", "--max-depth", "10", "-o", Path(folder) / "tree.json"]
            ours, memory = measured(CLI, "grow", path, *options, *weight)
        theirs, their_memory = measured(sys.executable, PEER, path, *weight)
        print(
            f"{path.name}: {ours:.2f} s, {memory:.2f} GB; {theirs / ours:.1f}× as fast as pandas with "
            f"scikit-learn ({theirs:.2f} s, {their_memory:.2f} GB)",
            flush=True,
        )


if __name__ == "__main__":
    main(sys.argv[1:])
