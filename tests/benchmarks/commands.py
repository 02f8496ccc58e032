"""Each command as a whole process, once: python run.py benchmark commands TABLE.csv... [--weighted]"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.process import CLI, measured, tables_and_options

EXPORTS = ("png", "svg", "pdf", "html", "xlsx", "txt", "sql", "pmml", "dot")


def commands(path, options, folder):
    tree, analysis = folder / "tree.json", [path, "--target", "outcome", *options]
    yield "inspect", ["inspect", path]
    yield "rank", ["rank", *analysis]
    yield "grow", ["grow", *analysis, "-o", tree]
    yield "predict", ["predict", tree, path, "-o", folder / "scored.csv"]
    yield "evaluate", ["evaluate", tree, path]
    for suffix in EXPORTS:
        yield suffix, ["export", tree, "-o", folder / f"export.{suffix}"]


def main(words):
    paths, options = tables_and_options(words)
    for path in paths:
        with TemporaryDirectory() as folder:
            figures = {
                name: measured(CLI, *line, runs=1) for name, line in commands(path, options, Path(folder))
            }
        times = ", ".join(f"{name} {seconds:.1f}" for name, (seconds, _) in figures.items())
        print(f"{path.name}: {times} s; {max(peak for _, peak in figures.values()):.1f} GB", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
