"""What every benchmark shares: a timer, and a row of the report."""

import time
from dataclasses import dataclass


@dataclass
class Row:
    """One measurement. With a peer, `target` is the least ratio peer / ours; without one, it is
    the most that `ours` may be, or the least if `more_is_better`."""

    job: str
    ours: float
    unit: str = "s"
    peer: str = ""
    theirs: float | None = None
    target: float | None = None
    more_is_better: bool = False

    def met(self):
        if self.target is None:
            return True
        if self.theirs is not None:
            return self.theirs / self.ours >= self.target
        return self.ours >= self.target if self.more_is_better else self.ours <= self.target

    def __str__(self):
        peer = ratio = target = ""
        if self.theirs is not None:
            peer = f"{self.peer}: {self.show(self.theirs)}"
            ratio = f"{self.theirs / self.ours:.1f}x"
        if self.target is not None:
            bound = f"{'≥' if self.more_is_better else '≤'} {self.show(self.target)}"
            target = (f"{self.target:g}x" if peer else bound) + ("" if self.met() else " MISSED")
        return f"| {self.job} | {self.show(self.ours)} | {peer} | {ratio} | {target} |"

    def show(self, value):
        if self.unit == "s" and value < 1:
            return f"{1000 * value:.3g} ms"
        return f"{value:.4g} {self.unit}" if value >= 1000 else f"{value:.3g} {self.unit}"


def best_time(job, seconds=0.5):
    """Return the shortest time that `job()` takes, repeating it for about `seconds`."""
    times = []
    while sum(times) < seconds or (len(times) < 3 and sum(times) < 10 * seconds):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)
