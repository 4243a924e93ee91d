"""The files that the survey's commands read."""

from pathlib import Path

import numpy as np

GAIN_CURVE = "mu,sigma,rate_mean\n" + "".join(f"{mu},5,{400 * mu**2 / (mu**2 + 8000)}\n" for mu in range(0, 400, 5))


def write_inputs(folder: Path, is_large: bool) -> None:
    scale = 10 if is_large else 1
    rng = np.random.default_rng(1)

    def signs(*shape: int) -> np.ndarray:
        return rng.integers(0, 2, shape, np.int8) * np.int8(2) - np.int8(1)

    weights = 200 * scale + 1
    patterns, labels = signs(100 * scale, weights), signs(100 * scale)
    np.save(folder / "patterns.npy", patterns)
    np.save(folder / "labels.npy", labels)
    np.savez(folder / "arrays.npz", columns=patterns.T, other=labels)
    np.save(folder / "many.npy", signs(5000 * scale, weights))
    header = ",".join(["id", *(f"x{k}" for k in range(weights)), "y"])
    table = np.column_stack([np.arange(len(labels)), patterns, labels])
    np.savetxt(folder / "table.csv", table, "%d", ",", header=header, comments="")

    neurons = 500 * scale
    cues = signs(neurons // 20, neurons)
    matrix = cues.T.astype(np.float32) @ cues / np.float32(neurons)
    np.fill_diagonal(matrix, 0)
    np.save(folder / "cues.npy", cues)
    np.save(folder / "matrix.npy", matrix)

    side = 100 if is_large else 32
    pictures = signs(30 * scale, side, side)
    greys = rng.random((100 * scale, side, side), np.float32)
    np.save(folder / "pictures.npy", pictures)
    np.save(folder / "picture-cues.npy", pictures[:10])
    np.save(folder / "greys.npy", greys)
    np.save(folder / "grey-cues.npy", greys[:10])

    times = np.arange(10_000 * scale) / 10
    current = np.column_stack([times, 20 + 10 * np.sin(times / 7)])
    np.savetxt(folder / "current.csv", current, "%.6g", ",", header="time_ms,input", comments="")
    (folder / "gain.csv").write_text(GAIN_CURVE)
