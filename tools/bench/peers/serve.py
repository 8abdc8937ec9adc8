"""What the contenders in Python share. The benchmark starts one and times it.

It says `ready`. It then reads a job's name, and each of the job's arrays as a line of numbers, and
says `ready` again. From then on, `run` does the job and is answered with `done`, and `answer` is
answered with a line of numbers that tells what the latest run found.
"""

import sys
from collections.abc import Callable, Mapping
from typing import Protocol

import numpy as np
from numpy.typing import NDArray


def read(columns: int) -> NDArray[np.float64]:
    """Read an array, in the layout that Eigen takes without a copy."""
    return np.asfortranarray(np.array(input().split(), dtype=np.float64).reshape(-1, columns))


class Job(Protocol):
    """Work that can be repeated."""

    def run(self) -> None:
        """Do what is timed."""

    def answer(self) -> list[float]:
        """Tell what the latest run found."""


def serve(jobs: Mapping[str, Callable[[], Job]]) -> None:
    """Serve one job until the input ends."""
    print("ready", flush=True)
    name = sys.stdin.readline().strip()
    if not name:
        return
    job = jobs[name]()
    print("ready", flush=True)
    for line in sys.stdin:
        if line.strip() == "run":
            job.run()
            print("done", flush=True)
        else:
            print(*job.answer(), flush=True)
