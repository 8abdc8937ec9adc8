"""Push overlapping bodies apart by gradient descent on a penetration loss, in many worlds at once.

Each world has two solids at the origin. The unknowns are their translations.

    pip install trimesh
    python push_apart.py
"""

import numpy as np
import pliant
import trimesh

WORLDS = 64


class Worlds:
    """Two balls of tets per world, and one scene for all."""

    def __init__(self, count: int) -> None:
        ball = trimesh.creation.icosphere(2)
        self.rest = np.vstack([ball.vertices, [0, 0, 0]])
        tets = np.column_stack([ball.faces, np.full(len(ball.faces), len(ball.vertices))])
        self.scene = pliant.Scene()
        self.bodies = [
            self.scene.add(self.rest, tets, world=body // 2, self_collision=False)
            for body in range(2 * count)
        ]

    def loss(self, shifts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Half the sum of the squared depths in each world, and its gradient by `shifts`."""
        self.scene.set_positions(self.bodies, (self.rest + shifts[:, None]).reshape(-1, 3))
        found = self.scene.contacts("nearest")
        # Moving a vertex along its normal, or the solid against it, takes as much off the depth.
        pushes, gradient = found.depth[:, None] * found.normal, np.zeros_like(shifts)
        np.subtract.at(gradient, found.body, pushes)
        np.add.at(gradient, found.other_body, pushes)
        return np.bincount(found.body // 2, found.depth**2 / 2, len(shifts) // 2), gradient


def gradient_error(worlds: Worlds, shifts: np.ndarray) -> float:
    """How far finite differences are from the gradient, as a share of its greatest entry."""
    gradient, differences = worlds.loss(shifts)[1], np.zeros_like(shifts)
    for side, axis in np.ndindex(2, 3):
        # Worlds do not meet, so one evaluation serves all.
        step = np.zeros_like(shifts)
        step[side::2, axis] = 1e-7
        change = worlds.loss(shifts + step)[0] - worlds.loss(shifts - step)[0]
        differences[side::2, axis] = change / 2e-7
    return float(np.abs(differences - gradient).max() / np.abs(gradient).max())


def main() -> None:
    """Check the gradient, and descend."""
    worlds = Worlds(WORLDS)
    shifts = np.random.default_rng(1).uniform(-0.7, 0.7, (2 * WORLDS, 3))
    print(f"gradient error: {gradient_error(worlds, shifts):.1e}")
    print(f"loss at first: {worlds.loss(shifts)[0].sum():.1e}")
    for _ in range(60):
        loss, gradient = worlds.loss(shifts)
        # Polyak's step, for a loss whose least value is zero.
        squares = (gradient**2).reshape(WORLDS, -1).sum(axis=1)
        lengths = np.minimum(loss / np.maximum(squares, 1e-300), 1.0)
        shifts -= np.repeat(lengths, 2)[:, None] * gradient
    print(f"loss at last: {worlds.loss(shifts)[0].sum():.1e}")


if __name__ == "__main__":
    main()
