"""The IPC Toolkit as a contender, on one thread."""

import ipctk
import numpy as np
from numpy.typing import NDArray
from serve import read, serve


def read_mesh() -> tuple[ipctk.CollisionMesh, NDArray[np.float64]]:
    """Read triangles and their vertices."""
    faces, points = read(3).astype(np.int32), read(3)
    return ipctk.CollisionMesh(points, ipctk.edges(faces), faces), points


class Step:
    """A safe share of a step, by LBVH and additive CCD: the toolkit's fastest way."""

    def __init__(self) -> None:
        self.mesh, self.start = read_mesh()
        self.end = read(3)
        self.broad_phase = ipctk.LBVH()
        self.time = 0.0

    def run(self) -> None:
        self.time = ipctk.compute_collision_free_stepsize(
            self.mesh, self.start, self.end, 0.0, self.broad_phase, ipctk.AdditiveCCD()
        )

    def answer(self) -> list[float]:
        return [self.time]


class Near:
    """The collision set within a distance."""

    def __init__(self) -> None:
        self.mesh, self.points = read_mesh()
        self.distance = read(1).item()
        self.broad_phase = ipctk.LBVH()
        self.found = ipctk.NormalCollisions()

    def run(self) -> None:
        self.found.build(self.mesh, self.points, self.distance, 0.0, self.broad_phase)

    def answer(self) -> list[float]:
        """The number of pairs, and the least distance.

        Pairs whose closest features are the same are merged, and their weights of 1 add up.
        """
        pairs = sum(self.found[at].weight for at in range(len(self.found)))
        return [pairs, self.found.compute_minimum_distance(self.mesh, self.points) ** 0.5]


class Queries:
    """Single pairs by Tight Inclusion: first vertices and faces, then edges."""

    def __init__(self) -> None:
        # Rescaling would make it search for a separation, which is another question.
        self.ccd = ipctk.TightInclusionCCD(max_iterations=10**6, conservative_rescaling=1.0)
        self.queries = [
            (test, [point.copy() for point in query.reshape(8, 3)])
            for test in (self.ccd.point_triangle_ccd, self.ccd.edge_edge_ccd)
            for query in read(24)
        ]
        self.found: list[tuple[bool, float]] = []

    def run(self) -> None:
        self.found = [test(*points) for test, points in self.queries]

    def answer(self) -> list[float]:
        return [time if hit else float("inf") for hit, time in self.found]


if __name__ == "__main__":
    ipctk.set_num_threads(1)
    ipctk.set_logger_level(ipctk.LoggerLevel.off)
    serve({"step": Step, "near": Near, "queries": Queries})
