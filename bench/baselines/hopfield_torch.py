"""Synchronous Hopfield recall in PyTorch on a GPU, in low-rank form and half precision.

  hopfield_torch.py shared N PATTERNS PROBES   cues with noise 0.3 through one network, until each settles
  hopfield_torch.py fresh N PATTERNS SEEDS     fresh patterns per seed, from the first one, until each settles

Overlaps past 2048 are rounded in half precision, and do not fit int8, so this is fast but not exact.
It reports the best of plain and compiled code, and of three ways to drop the probes that have settled.
"""

import json
import sys
import time
from collections.abc import Callable

import torch

Update = Callable[[torch.Tensor, torch.Tensor], torch.Tensor]
DEVICE = "cuda"


def random_signs(*shape: int) -> torch.Tensor:
    return torch.randint(0, 2, shape, device=DEVICE, dtype=torch.float16).mul_(2).sub_(1)


def update(patterns: torch.Tensor, state: torch.Tensor) -> torch.Tensor:
    """Takes P x N patterns with B x N states, or B x P x N with B x 1 x N."""
    field = (state @ patterns.mT) @ patterns
    return (field >= patterns.shape[-2] * state).half() * 2 - 1


def settle(step: Update, patterns: torch.Tensor, state: torch.Tensor, check_every: int) -> None:
    previous = state
    for sweep in range(1, 1001):
        older, previous, state = previous, state, step(patterns, state)
        if sweep % check_every == 0:
            moving = ((state != previous).any(-1) & (state != older).any(-1)).flatten().nonzero().flatten()
            if len(moving) == 0:
                return
            if 4 * len(moving) <= 3 * len(state):
                previous, state = previous[moving], state[moving]
                patterns = patterns[moving] if patterns.dim() == 3 else patterns


def shared(step: Update, check_every: int, n: int, p: int, probes: int) -> None:
    patterns = random_signs(p, n)
    # Independent flips cost less than an exact count, and make the same work.
    flips = (torch.rand(probes, n, device=DEVICE, dtype=torch.float16) >= 0.3).half() * 2 - 1
    settle(step, patterns, patterns[torch.arange(probes, device=DEVICE) % p] * flips, check_every)


def fresh(step: Update, check_every: int, n: int, p: int, seeds: int) -> None:
    patterns = random_signs(seeds, p, n)
    settle(step, patterns, patterns[:, :1].contiguous(), check_every)


def main() -> None:
    job = {"shared": shared, "fresh": fresh}[sys.argv[1]]
    n, p, count = map(int, sys.argv[2:])
    steps: list[Update] = [update, torch.compile(update, dynamic=True)]
    times = []
    for step in steps:
        for check_every in (1, 2, 4) * 2:
            torch.manual_seed(1)
            torch.cuda.synchronize()
            start = time.perf_counter()
            job(step, check_every, n, p, count)
            torch.cuda.synchronize()
            times.append(time.perf_counter() - start)
    print(json.dumps({"seconds": min(times)}))


if __name__ == "__main__":
    main()
