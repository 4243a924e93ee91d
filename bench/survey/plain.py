"""Time the few lines of NumPy that a user would write in place of a command. They run on one thread."""

import functools
import subprocess
import sys
import time
import timeit

import plain_hopfield
import plain_perceptron
import plain_spiking
from case import Case, Options

# Seeds are repeated for this long, and the time of the others is inferred.
ENOUGH_SECONDS = 0.5


def seconds(case: Case, defaults: dict[str, str]) -> float:
    """Return the time for all seeds, and for starting Python with NumPy, as the program's time has its own start."""
    module = {"hopfield": plain_hopfield, "spiking": plain_spiking}.get(case.words[0], plain_perceptron)
    one_seed = getattr(module, case.plain)
    options = Options(case.files, defaults | case.options)
    seeds = int(options.number("seeds", 1)) if case.command[-1] != "patterns" else 1
    done, start = 0, time.perf_counter()
    while done < seeds and time.perf_counter() - start < ENOUGH_SECONDS:
        one_seed(options)
        done += 1
    return start_seconds("pandas" if case.plain == "report" else "numpy") + (time.perf_counter() - start) / done * seeds


@functools.cache
def start_seconds(library: str) -> float:
    command = [sys.executable, "-c", f"import {library}"]
    return min(timeit.repeat(lambda: subprocess.run(command, check=True), number=1))
