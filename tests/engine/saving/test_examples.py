"""Files saved in each released version must always open, and give the answers that they gave then.

`python -m tests.engine.saving.test_examples` writes the examples of the current version.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import pytest

from engine.export.scored import score
from engine.judging.other_files import read_to_score
from engine.saving import files, project
from engine.saving.strict_json import VERSION
from tests.projects import random_project

EXAMPLES = Path(__file__).parent / "examples"
SEEDS = {"classes": 7, "amounts": 27, "test-file": 21}


def answers(tree, table):
    model = files.open_tree(tree).model
    found = score(model, read_to_score(model, table)).answers()
    return pd.DataFrame({name: found[name].to_pylist() for name in ("leaf", "prediction")}).astype(str)


@pytest.mark.parametrize("version", range(1, VERSION + 1))
@pytest.mark.parametrize("suffix", [".json", ".ginitree"])
@pytest.mark.parametrize("name", SEEDS)
def test_a_saved_example_opens_and_predicts_as_it_did(version, name, suffix):
    stem = EXAMPLES / f"version-{version}" / name
    found = answers(stem.with_suffix(suffix), stem.with_suffix(".ginitree"))
    assert found.equals(pd.read_csv(stem.with_suffix(".csv"), dtype=str))


def write_examples():
    folder = EXAMPLES / f"version-{VERSION}"
    folder.mkdir(parents=True, exist_ok=True)
    for name, seed in SEEDS.items():
        with TemporaryDirectory() as scratch:
            made = random_project(seed, Path(scratch), rows=80)
        for table in project.tables_of(made.analysis).values():
            object.__setattr__(table, "path", None)  # it would name this computer's folders
        tree, whole = folder / f"{name}.json", folder / f"{name}.ginitree"
        project.write(made, whole)
        files.save_tree(made.analysis, tree)
        answers(tree, whole).to_csv(folder / f"{name}.csv", index=False)


if __name__ == "__main__":
    write_examples()
