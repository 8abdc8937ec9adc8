"""A cloth falls on a ball, in a barrier solver on the IPC Toolkit's potentials.

It runs twice: with the toolkit's `compute_collision_free_stepsize`, and with `pliant.max_step`.

    pip install ipctk scipy trimesh
    python barrier.py
"""

import argparse
import time
from collections.abc import Callable

import ipctk
import numpy as np
import pliant
import trimesh
from scipy import sparse
from scipy.sparse.linalg import spsolve

StepSize = Callable[[np.ndarray, np.ndarray], float]

STEP, GRAVITY, STIFFNESS, REACH = 0.04, np.array([0, 0, -9.8]), 2000.0, 0.01


class Solver:
    """Implicit Euler by Newton's method, on springs, unit masses and a barrier."""

    def __init__(self, cells: int) -> None:
        x, y = np.mgrid[-1.5 : 1.5 : (cells + 1) * 1j, -1.5 : 1.5 : (cells + 1) * 1j]
        cloth = np.column_stack([x.ravel() + 0.013, y.ravel() + 0.027, np.full(x.size, 1.1)])
        first = np.arange(x.size).reshape(x.shape)[:-1, :-1].reshape(-1, 1)
        faces = (first + [0, 1, cells + 2, 0, cells + 2, cells + 1]).reshape(-1, 3)
        ball = trimesh.creation.icosphere(3)
        self.rest, self.free = np.vstack([cloth, ball.vertices]), len(cloth)
        self.faces = np.vstack([faces, ball.faces + len(cloth)])
        self.mesh = ipctk.CollisionMesh(self.rest, ipctk.edges(self.faces), self.faces)
        self.barrier = ipctk.BarrierPotential(REACH, 1e5)
        ends = ipctk.edges(faces)
        entries = np.tile([1.0, -1.0], len(ends)), (np.arange(ends.size) // 2, ends.ravel())
        self.springs = sparse.csr_matrix(entries, (len(ends), len(self.rest)))
        self.lengths = np.linalg.norm(self.springs @ self.rest, axis=1, keepdims=True)
        stiffness = STEP**2 * STIFFNESS * self.springs.T @ self.springs
        self.hessian = sparse.kron(sparse.identity(len(self.rest)) + stiffness, sparse.identity(3))

    def collisions(self, x: np.ndarray) -> ipctk.NormalCollisions:
        """The pairs that the barrier acts on."""
        found = ipctk.NormalCollisions()
        found.build(self.mesh, x, REACH, broad_phase=ipctk.LBVH())
        return found

    def energy(self, x: np.ndarray, goal: np.ndarray) -> float:
        """What a step minimises."""
        stretch = np.linalg.norm(self.springs @ x, axis=1, keepdims=True) - self.lengths
        smooth = ((x - goal) ** 2).sum() + STEP**2 * STIFFNESS * (stretch**2).sum()
        return float(smooth / 2 + self.barrier(self.collisions(x), self.mesh, x))

    def direction(self, x: np.ndarray, goal: np.ndarray) -> np.ndarray:
        """Newton's step for the cloth's vertices."""
        near, ways, count = self.collisions(x), self.springs @ x, 3 * self.free
        pulls = ways * (1 - self.lengths / np.linalg.norm(ways, axis=1, keepdims=True))
        gradient = (x - goal + STEP**2 * STIFFNESS * self.springs.T @ pulls).ravel()
        gradient += self.barrier.gradient(near, self.mesh, x)
        hessian = self.hessian + self.barrier.hessian(
            near, self.mesh, x, ipctk.PSDProjectionMethod.CLAMP
        )
        direction = np.zeros(x.size)
        direction[:count] = -spsolve(hessian.tocsc()[:count, :count], gradient[:count])
        return direction.reshape(-1, 3)

    def run(self, steps: int, step_size: StepSize) -> str:
        """Simulate, and report."""
        x, before, seconds, calls, cut, crossed = self.rest, self.rest, 0.0, 0, 0, 0
        start = time.perf_counter()
        for _ in range(steps):
            goal, before = 2 * x - before + STEP**2 * GRAVITY, x
            for _ in range(8):
                direction, asked = self.direction(x, goal), time.perf_counter()
                share = step_size(x, x + direction)
                seconds, calls, cut = (
                    seconds + time.perf_counter() - asked,
                    calls + 1,
                    cut + (share < 1),
                )
                energy = self.energy(x, goal)
                while share > 1e-9 and self.energy(x + share * direction, goal) > energy:
                    share /= 2
                x = x + share * direction
                if np.abs(direction).max() < 1e-3:
                    break
            crossed += ipctk.has_intersections(self.mesh, x, ipctk.LBVH())
        return (
            f"{1e3 * seconds / calls:.2f} ms a step size, "
            f"{time.perf_counter() - start:.1f} s in all; "
            f"steps cut short: {cut} of {calls}, frames that intersect: {crossed}, "
            f"lowest point of the cloth: {x[: self.free, 2].min():.2f}"
        )


def main() -> None:
    """Run it both ways, on one thread."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cells", type=int, default=40, help="along the cloth's side")
    parser.add_argument("--steps", type=int, default=15)
    arguments = parser.parse_args()
    ipctk.set_num_threads(1)
    solver = Solver(arguments.cells)

    def by_ipctk(start: np.ndarray, end: np.ndarray) -> float:
        fastest = {"broad_phase": ipctk.LBVH(), "narrow_phase_ccd": ipctk.AdditiveCCD()}
        return float(ipctk.compute_collision_free_stepsize(solver.mesh, start, end, **fastest))

    def by_pliant(start: np.ndarray, end: np.ndarray) -> float:
        return pliant.max_step(start, end, solver.faces, threads=1)

    print("ipctk:", solver.run(arguments.steps, by_ipctk))
    print("pliant:", solver.run(arguments.steps, by_pliant))


if __name__ == "__main__":
    main()
