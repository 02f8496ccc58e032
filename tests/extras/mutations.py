"""Seeded mutations of both saved formats: python -m tests.extras.mutations [COUNT] [FIRST SEED].

Each file must be refused with a message, or else open and then be drawn, exported, judged and used.
"""

import json
import sys
import tempfile
import traceback
from collections import Counter
from contextlib import suppress
from pathlib import Path
from random import Random

from engine.errors import UserError
from engine.export.formats import FORMATS, format_for
from engine.export.scored import score
from engine.judging.judgement import judge
from engine.judging.other_files import read_to_score
from engine.progress import silent
from engine.refresh import read_for_refresh, refresh
from engine.saving import archive, files, project
from engine.splits.ranking import rank
from tests.projects import random_project

ORIGINALS = 12
NUMBERS = [0, 1, -1, 2, 7, 0.5, 1e-320, 1e99, 1e199, 1e308, -1e308, 2**31 - 1, 2**63, 10**30, 3e11]
WORDS = ["", " ", "age", "town", "ill", "yes", "date", "number", "category", "time", "chaid", "\0", "x" * 500]
OTHERS = [None, True, False, [], {}, [[]], [0], ["x"], {"x": 1}]


def _places(value):
    """Each container with each of its keys."""
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(inner, dict | list):
            yield from _places(inner)


def hand_edited(content, random):
    document = json.loads(content)
    places = list(_places(document))
    # Each name is as likely as any other, or the nodes' figures would get nearly all the edits.
    name = random.choice(sorted({key if isinstance(key, str) else "" for _, key in places}))
    holder, key = random.choice([each for each in places if each[1] == name or (not name and each[1] == 0)])
    kind, old = random.randrange(8), holder[key]
    if kind == 0:
        del holder[key]
    elif kind == 1 and isinstance(old, list) and old:
        old.append(random.choice(old))
    elif kind == 2:
        other, other_key = random.choice(places)
        holder[key] = json.loads(json.dumps(other[other_key]))
    elif kind == 3:
        holder[key] = random.choice(OTHERS)
    else:
        holder[key] = random.choice(WORDS if isinstance(old, str) else NUMBERS)
    return json.dumps(document).encode()


def damaged(content, random):
    # A zip's listing and a Parquet file's description stand at the end.
    at = random.choice([random.randrange(len(content)), max(0, len(content) - random.randint(1, 600))])
    noise, skipped = random.randbytes(random.randint(1, 8)), random.randint(1, 200)
    return random.choice(
        [
            content[:at],
            content[:at] + noise + content[at + len(noise) :],
            content[:at] + bytes([content[at] ^ 1 << random.randrange(8)]) + content[at + 1 :],
            content[:at] + content[at + skipped :],
        ]
    )


def mutated(original, random, folder):
    parts, kind = archive.read(original), random.randrange(10)
    if kind < 5:
        change = damaged if kind == 0 else hand_edited
        (folder / "mutant.json").write_bytes(change(parts["tree.json"], random))
        return folder / "mutant.json"
    path, name = folder / "mutant.ginitree", random.choice(sorted(parts))
    if kind == 5:
        path.write_bytes(damaged(original.read_bytes(), random))
        return path
    if random.random() < 0.05:
        del parts[name]
    else:
        parts[name] = (hand_edited if name.endswith(".json") else damaged)(parts[name], random)
    archive.write(parts, path)
    return path


def use(analysis, table, random, folder):
    """A use may be refused, as when a renamed column isn't in the table."""

    def export(kind):
        kind.draft(analysis).save(folder / f"out{kind.suffix}", silent)

    model = analysis.model
    uses = [
        lambda: export(format_for(folder / "out.svg")),
        lambda: export(random.choice(FORMATS)),
        lambda: score(model, read_to_score(model, table)).write(folder / "out.csv", True),
        lambda: judge(analysis, with_rival=False).figures(),
        lambda: refresh(analysis, read_for_refresh(analysis.model, table)),
        lambda: rank(analysis.sample, analysis.rows(1)),
        lambda: analysis.table.cells,
    ]
    for each in uses:
        with suppress(UserError):
            each()


def run(seeds, folder):
    """How many files opened and were refused, and the traceback of each seed that did neither."""
    outcomes, faults = Counter(), {}
    for index in range(ORIGINALS):
        (home := folder / str(index)).mkdir()
        project.write(random_project(index, home, rows=80), home / "original.ginitree")
    for seed in seeds:
        random, home = Random(seed), folder / str(seed % ORIGINALS)
        path = mutated(home / "original.ginitree", random, folder)
        try:
            use(files.open_tree(path), home / "study.csv", random, folder)
            outcomes["opened"] += 1
        except UserError as refusal:
            assert str(refusal).startswith(f"“{path.name}” can't be opened. ")
            outcomes["refused"] += 1
        except Exception:
            faults[seed] = traceback.format_exc(-4)
    return outcomes, faults


if __name__ == "__main__":
    count, first = (int(word) for word in [*sys.argv[1:], *["4000", "0"][len(sys.argv) - 1 :]])
    with tempfile.TemporaryDirectory() as scratch:
        totals, failures = run(range(first, first + count), Path(scratch))
    for trace, failed_seed in {trace: seed for seed, trace in failures.items()}.items():
        print(f"Seed {failed_seed}: {trace}")
    print(f"{totals['opened']} opened, {totals['refused']} were refused, {len(failures)} failed.")
    sys.exit(bool(failures))
