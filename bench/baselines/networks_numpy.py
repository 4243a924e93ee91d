"""Rate networks and dense binary recall on NumPy's BLAS, with many probes in each product.

Run with OPENBLAS_NUM_THREADS=1:
  networks_numpy.py rate N PATTERNS PROBES    sweeps of a Hebbian rate network; the matrix is never built
  networks_numpy.py dense N PATTERNS PROBES   recall through N x N weights, from cues with noise 0.2, until each settles
  networks_numpy.py sgemm N PATTERNS PROBES   the bare product of N x N weights with the rates
"""

import json
import sys
import time
from collections.abc import Callable

import numpy as np

rng = np.random.default_rng(1)


def random_signs(rows: int, columns: int) -> np.ndarray:
    return (rng.integers(0, 2, (rows, columns), dtype=np.int8) * 2 - 1).astype(np.float32)


def fastest(work: Callable[[], object]) -> dict[str, float]:
    times = []
    for _ in range(5):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return {"cpu_seconds": min(times)}


def rate(n: int, p: int, probes: int) -> dict[str, float]:
    patterns, rates = random_signs(p, n), rng.random((probes, n), dtype=np.float32)
    gain = 4 * 2 / n
    scaled, field = patterns * np.float32(gain), np.empty_like(rates)

    def sweep() -> None:
        np.matmul(rates @ patterns.T, scaled, out=field)
        np.multiply(rates, np.float32(-gain * p), out=rates)
        np.add(rates, field, out=rates)
        np.tanh(rates, out=rates)
        np.multiply(rates, np.float32(0.5), out=rates)
        np.add(rates, np.float32(0.5), out=rates)

    return fastest(sweep)


def dense(n: int, p: int, probes: int) -> dict[str, float]:
    patterns = random_signs(p, n)
    weights = patterns.T @ patterns
    np.fill_diagonal(weights, 0)
    cues = patterns[np.arange(probes) % p]
    for cue in cues:
        cue[rng.choice(n, round(0.2 * n), replace=False)] *= -1

    def recall() -> None:
        older = state = cues
        while len(state):
            field = state @ weights
            bits = field.view(np.uint32)
            bits &= np.uint32(0x80000000)
            bits |= np.uint32(0x3F800000)
            # Probes that have settled leave the batch.
            moving = (field != state).any(axis=1) & (field != older).any(axis=1)
            older, state = (state, field) if moving.all() else (state[moving], field[moving])

    return fastest(recall)


def sgemm(n: int, _: int, probes: int) -> dict[str, float]:
    weights, rates = random_signs(n, n), rng.random((probes, n), dtype=np.float32)
    field = np.empty_like(rates)
    return fastest(lambda: np.matmul(rates, weights, out=field))


if __name__ == "__main__":
    job = {"rate": rate, "dense": dense, "sgemm": sgemm}[sys.argv[1]]
    print(json.dumps(job(*map(int, sys.argv[2:]))))
