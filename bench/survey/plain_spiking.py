"""One seed of each spiking command in NumPy, or in a plain loop where there is only one neuron."""

import math

import numpy as np
from case import Options
from plain_perceptron import rng
from spiking_numpy import Membranes


def neuron(o: Options) -> None:
    dt = o.number("dt")
    inputs = 25 + 20 * rng.standard_normal(round(o.number("duration") / dt))
    potentials = axon((inputs / 3).tolist(), dt) if o.text("neuron") == "hh" else leaky(inputs.tolist(), dt)
    if o.text("traces"):
        np.savetxt(o.text("traces"), np.column_stack([dt * np.arange(len(inputs)), potentials, inputs]), "%.8g", ",")


def leaky(inputs: list[float], dt: float) -> list[float]:
    potentials, u = [], 0.0
    for drive in inputs:
        u += (drive - u) * dt / 20
        if u >= 20:
            u = 10
        potentials.append(u)
    return potentials


def axon(currents: list[float], dt: float) -> list[float]:
    potentials, u, m, h, n = [], 0.0, 0.0529, 0.5961, 0.3177
    for current in currents:
        m += dt * ((2.5 - 0.1 * u) / math.expm1(2.5 - 0.1 * u) * (1 - m) - 4 * math.exp(-u / 18) * m)
        h += dt * (0.07 * math.exp(-u / 20) * (1 - h) - h / (math.exp(3 - 0.1 * u) + 1))
        n += dt * (0.1 * (1 - 0.1 * u) / math.expm1(1 - 0.1 * u) * (1 - n) - 0.125 * math.exp(-u / 80) * n)
        u += dt * (120 * m**3 * h * (115 - u) + 36 * n**4 * (-12 - u) + 0.3 * (10.6 - u) + current)
        potentials.append(u)
    return potentials


def meanfield(o: Options) -> None:
    """Simulate the population from both of its stable states."""
    n, dt, synapse = o.count("n"), o.number("dt"), o.number("synapse")
    for activity in 1.2, 236.0:
        membranes = Membranes(n, dt)
        for step in range(round(o.number("duration") / dt)):
            fired = membranes.advance(step, o.number("mu") + o.number("gamma") * activity)
            activity += (1000 * len(fired) / n - dt * activity) / synapse


def memory(o: Options) -> None:
    n, dt, activity, synapse = o.count("n"), o.number("dt"), o.number("activity"), o.number("synapse")
    patterns = (rng.random((o.count("patterns"), n)) < activity).astype(np.float32)
    centred = patterns - np.float32(activity)
    cue = o.number("cue") * patterns[0] * (rng.random(n, np.float32) < o.number("cue-fraction"))
    membranes, overlaps, spikes = Membranes(n, dt), np.zeros(len(patterns), np.float32), []
    rest, cued = o.number("rest"), o.number("cue-duration")
    for step in range(round((rest + 2 * cued + 2 * o.number("hold")) / dt)):
        mean_input = o.number("mu") + (o.number("j") * overlaps) @ centred
        fired = membranes.advance(step, mean_input + cue if rest <= step * dt < rest + cued else mean_input)
        overlaps *= 1 - dt / synapse
        overlaps += centred[:, fired].sum(axis=1) * (1000 / synapse / (n * activity * (1 - activity)))
        spikes.append(fired)
    if o.text("spikes"):
        times = dt * np.repeat(np.arange(len(spikes)), [len(fired) for fired in spikes])
        np.savetxt(o.text("spikes"), np.column_stack([times, np.concatenate(spikes)]), ["%.2f", "%d"], ",")
