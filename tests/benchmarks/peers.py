"""What the benchmarks compare with. As a script, it is a user's whole job with pandas and scikit-learn."""

import sys
from time import perf_counter

import pandas as pd
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

TARGET = "outcome"


def best_time(work, prepare=lambda: None, runs=3):
    times = []
    for _ in range(runs):
        given = prepare()
        start = perf_counter()
        work(given)
        times.append(perf_counter() - start)
    return min(times)


def arrays(path):
    """Categories become their codes, which is the peers' quickest form."""
    frame = pd.read_csv(path)
    for name in frame.select_dtypes(exclude="number"):
        frame[name] = pd.factorize(frame[name])[0]
    return frame.drop(columns=TARGET).to_numpy("float32"), frame[TARGET].to_numpy()


def fit(x, y, depth, weights=None):
    peer = DecisionTreeRegressor if y.dtype.kind == "f" else DecisionTreeClassifier
    return peer(max_depth=depth, random_state=0).fit(x, y, weights)


if __name__ == "__main__":
    x, y = arrays(sys.argv[1])
    fit(x, y, 10, x[:, 1] if "--weight" in sys.argv else None)
