"""One seed of each Hopfield command in NumPy. Each keeps to its fastest form, which seldom needs N×N weights."""

from collections.abc import Callable

import numpy as np
from case import Options
from plain_perceptron import rng, signs

Field = Callable[[np.ndarray], np.ndarray]


def noisy(cues: np.ndarray, o: Options) -> np.ndarray:
    return np.where(rng.random(cues.shape, np.float32) < o.number("noise"), -cues, cues)


def fire(fields: np.ndarray, temperature: float) -> np.ndarray:
    if temperature:
        return np.copysign(np.float32(1), np.tanh(fields / temperature) + 1 - 2 * rng.random(fields.shape, np.float32))
    return np.copysign(np.float32(1), fields)


def settle(field: Field, states: np.ndarray, o: Options) -> None:
    older = states
    for _ in range(o.count("sweeps")):
        new = fire(field(states), o.number("temperature"))
        if not o.number("temperature") and ((new == states).all(axis=1) | (new == older).all(axis=1)).all():
            return
        older, states = states, new


def settle_in_turns(patterns: np.ndarray, partners: np.ndarray, states: np.ndarray, o: Options) -> None:
    """Update a neuron at a time, under the weights Σ partner·patternᵀ."""
    columns, partner_columns, temperature = patterns.T.copy(), partners.T.copy(), o.number("temperature")
    for state in states:
        overlaps = patterns @ state
        for _ in range(o.count("sweeps")):
            before, bounds = state.copy(), rng.logistic(0, temperature / 2, len(state))
            for i in rng.permutation(len(state)):
                if (partner_columns[i] @ overlaps >= bounds[i]) != (state[i] > 0):
                    state[i] *= -1
                    overlaps += 2 * state[i] * columns[i]
            if not temperature and np.array_equal(before, state):
                break


def draw_memory(o: Options, usual_alpha: float) -> tuple[np.ndarray, np.ndarray]:
    """Return the patterns, and their cues."""
    n = o.count("n")
    count = o.count("patterns") or round(o.number("alpha", usual_alpha) * n)
    if o.number("activity"):
        patterns = (rng.random((count, n), np.float32) < o.number("activity")) * np.float32(2) - 1
    else:
        patterns = signs(count, n).astype(np.float32)
    return patterns, noisy(patterns[np.arange(o.count("probes")) % count], o)


def recall(o: Options) -> None:
    patterns, cues = draw_memory(o, 0.1)
    count, n = patterns.shape
    if o.text("save-patterns"):
        np.save(o.text("save-patterns"), patterns.astype(np.int8))
    if o.text("dynamics") == "async":
        settle_in_turns(patterns, patterns / n, cues, o)
    elif activity := o.number("activity"):
        centred = (patterns + 1) / 2 - activity
        settle(lambda s: (s + 1) / 2 @ centred.T @ centred / (n * activity * (1 - activity)) - 0.5, cues, o)
    else:
        settle(lambda states: (states @ patterns.T @ patterns - count * states) / n, cues, o)


def recall_dense(o: Options) -> None:
    patterns, cues = draw_memory(o, 0)

    def field(states: np.ndarray) -> np.ndarray:
        overlaps = states @ patterns.T
        return np.asarray(np.exp(np.maximum(overlaps - overlaps.max(), -60)) @ patterns)

    settle(field, cues, o)


def recall_by_matrix(o: Options) -> None:
    weights = np.load(o.text("weights"))
    settle(lambda states: states @ weights.T, noisy(np.load(o.files[0]).astype(np.float32), o), o)


def relax_rates(field: Field, cues: np.ndarray, o: Options) -> None:
    rates, step = 0.5 + o.number("contrast") * cues / 2, o.number("dt", 1)
    for _ in range(o.count("sweeps")):
        change = (1 + np.tanh(o.number("beta") * field(rates))) / 2 - rates
        rates += step * change
        if np.abs(change).max() < o.number("tolerance"):
            return


def relax(o: Options) -> None:
    patterns, cues = draw_memory(o, 0.01)
    count, n = patterns.shape
    relax_rates(lambda rates: ((rates - 0.5) @ patterns.T @ patterns - count * (rates - 0.5)) * (2 / n), cues, o)


def relax_by_matrix(o: Options) -> None:
    weights = np.load(o.text("weights"))
    relax_rates(lambda rates: rates @ weights.T, np.load(o.files[0]).astype(np.float32), o)


def load_rows(path: str) -> np.ndarray:
    pictures = np.load(path)
    return np.asarray(pictures.reshape(len(pictures), -1), np.float32)


def partners_of(patterns: np.ndarray, o: Options) -> np.ndarray:
    if "projection" in o.text("memory"):
        return np.asarray(np.linalg.inv(patterns @ patterns.T) @ patterns)
    return np.asarray(patterns / patterns.shape[1])


def stored_rows(o: Options) -> np.ndarray:
    return load_rows("greys.npy" if "softmax" in o.text("memory") else "pictures.npy")


def store(o: Options) -> None:
    """Keep the patterns, and test whether binary ones are fixed points."""
    patterns = load_rows(o.files[0])
    np.savez(o.text("memory") + ".plain", patterns=patterns)
    if o.text("rule") != "softmax":
        np.array_equal(np.sign(patterns @ patterns.T @ partners_of(patterns, o)), patterns)


def recall_pictures(o: Options) -> None:
    patterns, cues = stored_rows(o), noisy(load_rows(o.files[0]), o)
    partners = partners_of(patterns, o)
    if o.text("dynamics") == "async":
        settle_in_turns(patterns, partners, cues, o)
    else:
        settle(lambda states: states @ patterns.T @ partners, cues, o)


def recall_softmax(o: Options) -> None:
    patterns, states = stored_rows(o), load_rows(o.files[0])
    states += o.number("noise") * rng.standard_normal(states.shape, np.float32)
    half_squares = np.einsum("pn,pn->p", patterns, patterns) / 2
    for _ in range(o.count("sweeps")):
        scores = o.number("beta", 4e6) * (states @ patterns.T - half_squares)
        shares = np.exp(np.maximum(scores - scores.max(axis=1, keepdims=True), -60))
        before, states = states, shares / shares.sum(axis=1, keepdims=True) @ patterns
        if np.abs(states - before).max() < 1e-5:
            return


def show_weights(o: Options) -> None:
    patterns = stored_rows(o)
    np.save(o.text("weights"), partners_of(patterns, o).T @ patterns)


def show_overlaps(o: Options) -> None:
    patterns = stored_rows(o)
    if o.text("patterns"):
        np.save(o.text("patterns"), patterns.astype(np.int8))
    if "softmax" in o.text("memory"):
        patterns -= patterns.mean(axis=1, keepdims=True)
    np.save(o.text("overlaps"), patterns @ patterns.T / patterns.shape[1])
