"""Writes ratings that a few hidden tastes explain, but for some noise."""

import argparse
from pathlib import Path

import numpy as np

TASTES = 3
NOISE = 0.2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--users", type=int, default=300)
    parser.add_argument("--items", type=int, default=200)
    parser.add_argument("--ratings", type=int, default=15_000)
    options = parser.parse_args()

    rng = np.random.default_rng(0)
    pairs = rng.choice(options.users * options.items, options.ratings, replace=False)
    users, items = np.divmod(pairs, options.items)
    likes = rng.standard_normal((options.users, TASTES))
    traits = rng.standard_normal((options.items, TASTES))
    fit = (likes[users] * traits[items]).sum(1) / TASTES**0.5
    ratings = 3 + fit + NOISE * rng.standard_normal(len(pairs))
    np.savetxt(options.file, np.column_stack([users, items, ratings]), "%d %d %.2f")


if __name__ == "__main__":
    main()
