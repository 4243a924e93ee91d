"""Checks the files that the Go test wrote into a folder, and writes files there for it to read."""

import itertools
import sys
from pathlib import Path

import numpy as np


def check(folder: Path, signs: np.ndarray) -> None:
    expected = {"signs": signs, "counts": np.array([-3, 1 << 20], np.int32), "rates": np.array([[0.25, 1]], np.float32)}
    for name, array in expected.items():
        np.testing.assert_array_equal(np.load(folder / f"{name}.out"), array, strict=True)
    memory = np.load(folder / "memory.out")
    np.testing.assert_array_equal(memory["patterns"], signs, strict=True)
    assert memory["spinwalk_memory_version"] == 1
    assert bytes(memory["names"]).decode().splitlines() == ["a", "b", "c", "d", "é"]


def write(folder: Path, signs: np.ndarray) -> None:
    flat, labels = signs.reshape(5, -1), signs.ravel()[:5]
    types = ["?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8"]
    for k, (code, order, arrange, shaped) in enumerate(
        itertools.product(types, "<>", (np.ascontiguousarray, np.asfortranarray), (signs, flat))
    ):
        values = shaped if code[0] in "if" else shaped > 0
        np.save(folder / f"patterns{k}.npy", arrange(values.astype(order + code)))
        if code[0] == "f":
            np.save(folder / f"matrix{k}.npy", arrange(np.array([[0, -1.5], [0.25, 3]], order + code)))
    np.save(folder / "patterns-negative-zero.npy", flat * (flat > 0).astype(float))
    np.savetxt(folder / "patterns.txt.gz", flat)
    np.savez(folder / "patterns.npz", flat)
    np.savez(folder / "patterns-labelled-unnamed.npz", flat, labels)
    np.savez_compressed(folder / "patterns-labelled.npz", X=flat, y=labels > 0, note=np.array("text"))
    np.savez(folder / "unclear.npz", first=flat, second=flat)


if __name__ == "__main__":
    SIGNS = (np.arange(5 * 6 * 13) ** 2 % 7 // 4 * 2 - 1).astype(np.int8).reshape(5, 6, 13)
    check(Path(sys.argv[1]), SIGNS)
    write(Path(sys.argv[1]), SIGNS)
