"""Time the few lines of NumPy that a user would write in place of a command. They run on one thread."""

import time

import plain_hopfield
import plain_perceptron
import plain_spiking
from case import Case, Options

# Seeds are repeated for this long, and the time of the others is inferred.
ENOUGH_SECONDS = 0.5


def seconds(case: Case, defaults: dict[str, str]) -> float:
    """Return the time for all seeds, without that of starting Python."""
    module = {"hopfield": plain_hopfield, "spiking": plain_spiking}.get(case.words[0], plain_perceptron)
    one_seed = getattr(module, case.plain)
    options = Options(case.files, defaults | case.options)
    seeds = int(options.number("seeds", 1)) if case.command[-1] != "patterns" else 1
    done, start = 0, time.perf_counter()
    while done < seeds and time.perf_counter() - start < ENOUGH_SECONDS:
        one_seed(options)
        done += 1
    return (time.perf_counter() - start) / done * seeds
