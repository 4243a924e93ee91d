"""One seed of each perceptron command in NumPy, and a report."""

import numpy as np
import pandas as pd
from case import Options

rng = np.random.default_rng(1)


def signs(*shape: int) -> np.ndarray:
    return rng.integers(0, 2, shape, np.int8) * np.int8(2) - np.int8(1)


def learn_in_order(patterns: np.ndarray, margin: int, flips: int, extra_moves: int) -> np.ndarray:
    """Walk until stuck. It gives up after 10·N moves, a hundredth of the program's patience."""
    n = patterns.shape[1]
    weights = signs(n)
    stabilities = patterns @ weights.astype(np.int32)
    for learned in range(len(patterns)):
        for moves in range(10 * n + 1):
            tight = stabilities[:learned] < margin + 2 * flips
            if stabilities[learned] >= margin and (moves >= extra_moves or not tight.any()):
                break
            flippable = np.flatnonzero((patterns[:learned][tight] != weights).all(axis=0))
            if len(flippable) < flips or moves == 10 * n:
                return weights
            for i in rng.choice(flippable, flips, replace=False):
                weights[i] *= -1
                stabilities += 2 * weights[i] * patterns[:, i]
    return weights


def walk(o: Options) -> None:
    n, strategy = o.count("n"), o.text("strategy")
    maximises = strategy in ("maxstability", "")
    learn_in_order(signs(n // 2, n), o.count("margin"), 2 if strategy == "dwf" else 1, n if maximises else 0)


def distances(o: Options) -> None:
    """Find 20 solutions, and let copies of them stand for the others."""
    n = o.count("n")
    patterns = signs(round(o.number("alpha") * n), n)
    found = np.array([learn_in_order(patterns, 1, 1, 0) for _ in range(20)], np.float32)
    solutions = np.resize(found, (o.count("solutions"), n))
    np.bincount(((n - solutions @ solutions.T) / 2).astype(np.int64).ravel())


def enumeration(o: Options) -> None:
    n, survivors = o.count("n"), np.arange(1 << o.count("n"), dtype=np.uint32)
    reach = o.number("kappa") * n**0.5
    learned = 0
    while len(survivors):
        distance = np.bitwise_count(survivors ^ rng.integers(1 << n, dtype=np.uint32))
        if o.text("symmetric"):
            survivors = survivors[(distance >= (n - reach) / 2) & (distance <= (n + reach) / 2)]
        else:
            survivors = survivors[distance < n / 2]
        learned += 1
        if o.text("distances") and learned == round(o.number("alpha") * n):
            for centre in survivors:
                np.bincount(np.bitwise_count(survivors ^ centre))


def classify(o: Options) -> np.ndarray:
    weights = np.load(o.text("weights")).ravel().astype(np.float32)
    if o.files[0].endswith(".csv"):
        patterns = np.loadtxt(o.files[0], np.int16, delimiter=",", skiprows=1)[:, 1:-1]
    else:
        patterns = np.load(o.files[0])
    fields: np.ndarray = patterns.astype(np.float32) @ weights
    if o.text("predictions"):
        np.save(o.text("predictions"), np.sign(fields).astype(np.int8))
    if o.text("each"):
        pd.DataFrame({"field": fields, "prediction": np.sign(fields)}).to_csv()
    return fields


def draw_patterns(o: Options) -> None:
    """Draw those of all seeds."""
    seeds, n = o.count("seeds"), o.count("n")
    patterns = signs(seeds, round(o.number("alpha") * n), n)
    if o.text("teacher"):
        patterns *= np.sign(np.einsum("spn,sn->sp", patterns, signs(seeds, n), dtype=np.int16)).astype(np.int8)[
            ..., None
        ]
    np.savez(o.text("save"), patterns=patterns)


def report(o: Options) -> None:
    rows = pd.read_csv(f"{o.files[0]}/rows.csv")
    rows.groupby(["n", "alpha_goal"], dropna=False)[["alpha", "reached", "flips"]].agg(["mean", "sem"])
