"""Questions that take one call."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments as read
from ._bodies import Shape
from ._scene import Scene

# A step ends this share of the way to the first impact, so that a gap is left.
_SAFE = 0.9
# As a share of the greatest coordinate: far more than rounding moves a vertex.
_LEAST_GAP = 2.0**-40


def _scene(threads: int | None, *shapes: Shape) -> Scene:
    """One that is never pickled, and so needs no copy of its bodies."""
    scene = Scene(threads)
    for shape in shapes:
        shape.put(scene._native)
    return scene


def _pairs(scene: Scene) -> NDArray[np.int32]:
    found = scene.intersections()
    return np.stack([found.element_a, found.element_b], axis=1)


def self_intersections(
    V: ArrayLike, F: ArrayLike, *, threads: int | None = None
) -> NDArray[np.int32]:
    """Find the pairs of faces that intersect, exactly: (n, 2), ascending.

    Touching counts, but not in a corner or an edge that two faces share, by index or by position.
    Four columns are tets, whose faces are `Mesh.faces`; so split quads into triangles first.

    >>> V = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0.25, 0.25, -1], [0.25, 0.25, 1]]
    >>> self_intersections(V, [[0, 1, 2], [0, 3, 4]])
    array([[0, 1]], dtype=int32)
    """
    return _pairs(_scene(threads, Shape.plain(("V", "F"), V, F)))


def has_self_intersections(V: ArrayLike, F: ArrayLike, *, threads: int | None = None) -> bool:
    """Tell whether there are `self_intersections`. It stops at the first.

    >>> has_self_intersections([[0, 0, 0], [1, 0, 0], [0, 1, 0]], [[0, 1, 2]])
    False
    """
    return _scene(threads, Shape.plain(("V", "F"), V, F)).any_intersection()


def intersections(
    VA: ArrayLike, FA: ArrayLike, VB: ArrayLike, FB: ArrayLike, *, threads: int | None = None
) -> NDArray[np.int32]:
    """Find the pairs of a face of A and a face of B that meet, exactly: (n, 2), ascending.

    >>> V, F = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0]]), [[0, 1, 2]]
    >>> intersections(V, F, V + [1, 0, 0], F)
    array([[0, 0]], dtype=int32)
    """
    scene = _scene(threads, Shape.plain(("VA", "FA"), VA, FA), Shape.plain(("VB", "FB"), VB, FB))
    for body in (0, 1):
        scene._native.set_self_collision(body, False)
    return _pairs(scene)


def max_step(
    V0: ArrayLike, V1: ArrayLike, F: ArrayLike, separation: float = 0, *, threads: int | None = None
) -> float:
    """Find a share of the step from `V0` to `V1` in which nothing comes within `separation`.

    It is 1.0 if all is clear, and otherwise nine tenths of the way to the first impact. A pair that
    is at its separation already may slide or move away, and gives 0.0 if it comes nearer. So does
    one that touches. Rounding the new positions to float64 makes nothing touch.

    Faces that cross at the start are not noticed, nor are vertices that `F` does not use.

    >>> V0 = np.array([[0, 0, 0], [9, 0, 0], [0, 9, 0], [2, 2, 1], [2, 3, 2], [3, 2, 2]])
    >>> V1 = V0 - np.outer([0, 0, 0, 1, 1, 1], [0, 0, 2])
    >>> round(max_step(V0, V1, [[0, 1, 2], [3, 4, 5]]), 6)
    0.45
    """
    shape, end = Shape.plain(("V0", "F"), V0, F), read.points("V1", V1)
    scene = _scene(threads, shape)
    scene._native.set_step([0], shape.positions, end)
    gap, cap = read.length("separation", separation), 0.999
    if gap == 0:
        size = max(float(np.abs(own).max(initial=0)) for own in (shape.positions[1], end[1]))
        gap, cap = _LEAST_GAP * size, 0.5
    first = scene.impacts(gap, cap_separation=cap, earliest_only=True)
    if scene.counters()["left_out"]:
        return 0.0
    if len(first) == 0:
        return 1.0
    # The library stops a pair that rounding could take across at a time that moves nothing.
    is_stopped = first.time[0] < 2.0**-60 or scene.constraints(first).gap[0] < 1.002 * separation
    return 0.0 if is_stopped else _SAFE * float(first.time[0])
