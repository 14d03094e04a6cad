"""Time several ways of doing the same work, side by side."""

import time
from collections.abc import Callable, Mapping


def race(runners: Mapping[str, Callable[[], object]], rounds: int = 3) -> dict[str, float]:
    """Each runner's best time in seconds. They take turns, so that a busy spell hits them alike."""
    best = dict.fromkeys(runners, float("inf"))
    for _ in range(rounds):
        for name, run in runners.items():
            started = time.perf_counter()
            run()
            best[name] = min(best[name], time.perf_counter() - started)
    return best
