"""One mesh, and points and rays against it."""

from __future__ import annotations

from copy import deepcopy
from math import inf

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments as read
from ._bodies import Shape
from ._results import SurfacePoints, TetPoints
from ._scene import Scene


class Mesh:
    """Triangles or tets, indexed once for any number of queries.

    Four columns are tets, so split quads into triangles first. The `faces` of tets are those of
    their boundary.

    >>> mesh = Mesh([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]], [[0, 1, 2, 3]])
    >>> points = [[0.25, 0.25, 0.125], [0.25, 0.25, -2.0]]
    >>> mesh.contains(points)
    array([ True, False])
    >>> mesh.signed_distance(points)
    array([-0.125,  2.   ])
    >>> mesh.signed_nearest(points).normal
    array([[ 0.,  0., -1.],
           [ 0.,  0., -1.]])
    >>> mesh.winding_number(points)
    array([1., 0.])
    >>> mesh.locate(points).tet
    array([ 0, -1], dtype=int32)
    >>> mesh.raycast(points, [0, 0, -1]).distance
    array([0.125,   inf])
    """

    def __init__(
        self, vertices: ArrayLike, cells: ArrayLike, *, threads: int | None = None
    ) -> None:
        self._scene = Scene(threads)
        shape = Shape.plain(("vertices", "cells"), vertices, cells)
        if (width := shape.arrays[0].shape[1]) < 3:
            raise ValueError(f"`cells` has {width} columns, and not 3 or 4; a Scene takes strands")
        self._scene._put(shape)

    def __copy__(self) -> Mesh:
        return deepcopy(self)

    def update(self, vertices: ArrayLike) -> None:
        """Move the vertices. The index is refitted when it is next needed."""
        self._scene._native.set_positions([0], read.points("vertices", vertices))

    @property
    def vertices(self) -> NDArray[np.float64]:
        """A copy of the vertices."""
        return self._scene.vertices(0)

    @property
    def faces(self) -> NDArray[np.int32]:
        """The triangles that results name."""
        return self._scene.triangles(0)

    def contains(self, points: ArrayLike) -> NDArray[np.bool_]:
        """Tell whether each point is inside the surface or on it, exactly.

        The surface has to be closed, by its indices or by its positions, or `ValueError` names an
        open edge. For one with holes, use `abs(winding_number(points)) > 0.5`.
        """
        return self._scene.contains(0, points)

    def signed_distance(self, points: ArrayLike) -> NDArray[np.float64]:
        """The distance of each point from a closed surface, zero on it and negative inside."""
        return self._scene.signed_distance(0, points)

    def signed_nearest(self, points: ArrayLike) -> SurfacePoints:
        """The same with the nearest points. Each `normal` is the signed distance's gradient."""
        return self._scene.signed_nearest(0, points)

    def winding_number(self, points: ArrayLike, tolerance: float = 0.01) -> NDArray[np.float64]:
        """How often the surface winds around each point: 1 inside, 0 outside, in between at a hole.

        Up to 4,096 open edges, only rounding makes it inexact. Beyond, it is within `tolerance`.
        """
        return self._scene.winding_number(0, points, tolerance)

    def nearest(self, points: ArrayLike, reach: float = inf) -> SurfacePoints:
        """The nearest point of the surface to each point, within `reach`."""
        return self._scene.nearest(points, reach)

    def raycast(
        self, origins: ArrayLike, directions: ArrayLike, reach: ArrayLike = inf
    ) -> SurfacePoints:
        """The first triangle along each ray. One origin, direction or reach may serve all."""
        return self._scene.raycast(origins, directions, reach)

    def locate(self, points: ArrayLike) -> TetPoints:
        """The tet that holds each point, exactly."""
        return self._scene.locate(points)

    def self_intersections(self) -> NDArray[np.int32]:
        """`pliant.self_intersections`, where the mesh is now."""
        found = self._scene.intersections()
        return np.stack([found.element_a, found.element_b], axis=1)

    def has_self_intersections(self) -> bool:
        """Tell whether there are any. It stops at the first."""
        return self._scene.any_intersection()

    def __repr__(self) -> str:
        return f"<Mesh of {len(self.vertices)} vertices and {len(self.faces)} faces>"
