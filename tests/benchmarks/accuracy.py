"""Default Auto-grow beside R's rpart and an unpruned scikit-learn tree, by hold-out AUC.

python run.py benchmark accuracy FILE TARGET [FILE TARGET ...]    (needs Debian's r-cran-rpart)

All three get the same columns and the same twenty stratified 70/30 splits. With more than two classes,
AUC is the mean of each class against the rest.
"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score
from sklearn.tree import DecisionTreeClassifier

from engine.analysis import start
from engine.automatic import auto_grow
from engine.data.read import read_table
from engine.splits.ranking import rank
from engine.splits.settings import HoldShare, Settings
from engine.tree.walk import walk

REPEATS = 20
RPART = """
rows <- read.csv("rows.csv", stringsAsFactors = TRUE); rows$y <- factor(rows$y)
fit <- rpart::rpart(y ~ . - test, rows[rows$test == 0, ])
leaves <- sum(fit$frame$var == "<leaf>")
write.csv(cbind(predict(fit, rows[rows$test == 1, ]), leaves), "out.csv", row.names = FALSE)
"""


def ours(analysis):
    tree = auto_grow(analysis, 1, analysis.settings.limits).analysis.tree
    chances = np.zeros((len(analysis.table), len(analysis.model.classes)))
    for node, rows, _ in walk(tree, analysis.table, analysis.sample.test_rows):
        chances[rows] = node.summary.probabilities
    return chances[analysis.sample.test_rows], len(tree.leaves)


def as_frame(sample):
    names = [candidate.column for candidate in rank(sample, sample.rows).candidates]
    columns = {
        f"x{at}": pd.Categorical.from_codes(
            column.data, [f"v{code}" for code in range(len(column.field.values))]
        )
        if column.is_category
        else column.data
        for at, column in enumerate(sample.table[name] for name in names)
    }
    frame = pd.DataFrame(columns | {"y": sample.outcomes.classes})
    return frame.iloc[sample.rows], frame.iloc[sample.test_rows]


def rpart(building, test):
    with TemporaryDirectory() as folder:
        pd.concat([building.assign(test=0), test.assign(test=1)]).to_csv(
            Path(folder) / "rows.csv", index=False, na_rep="NA"
        )
        subprocess.run(["Rscript", "-e", RPART], cwd=folder, check=True)
        result = pd.read_csv(Path(folder) / "out.csv").to_numpy()
    return result[:, :-1], result[0, -1]


def unpruned(building, test):
    x, test_x = (pd.get_dummies(rows.drop(columns="y")) for rows in (building, test))
    tree = DecisionTreeClassifier(random_state=0).fit(x, building.y)
    return tree.predict_proba(test_x), tree.get_n_leaves()


def main(words):
    for path, target in zip(map(Path, words[::2]), words[1::2], strict=True):
        table, results = read_table(path), []
        for seed in range(REPEATS):
            analysis = start(table, Settings(target=target, holdout=HoldShare(0.3, seed)))
            building, test = as_frame(analysis.sample)
            truth = np.eye(len(analysis.model.classes))[test.y]
            trees = ours(analysis), rpart(building, test), unpruned(building, test)
            results.append([(roc_auc_score(truth, chances), leaves) for chances, leaves in trees])
        means = zip(("GiniTree", "rpart", "scikit-learn"), np.mean(results, axis=0), strict=True)
        print(
            path.name,
            *(f"{name} {auc:.4f} ({leaves:.1f} leaves)" for name, (auc, leaves) in means),
            sep="  ",
            flush=True,
        )


if __name__ == "__main__":
    main(sys.argv[1:])
