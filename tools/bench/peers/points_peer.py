"""FCPW and Warp as contenders for nearest points, and libigl for points in tets.

A job's arrays are the elements, the vertices and the points.
"""

import os

import fcpw
import igl
import numpy as np
import warp as wp
from serve import read, serve


class Fcpw:
    """A vectorized tree."""

    def __init__(self, aggregate: fcpw.aggregate_type) -> None:
        faces, vertices = read(3).astype(np.int32), read(3).astype(np.float32)
        self.points = read(3).astype(np.float32)
        self.reaches = np.full(len(self.points), np.inf, dtype=np.float32)
        self.scene = fcpw.scene_3D()
        self.scene.set_object_count(1)
        self.scene.set_object_vertices(vertices, 0)
        self.scene.set_object_triangles(faces, 0)
        self.scene.build(aggregate, True)
        self.found = fcpw.interaction_3D_list()

    def run(self) -> None:
        self.scene.find_closest_points(self.points, self.reaches, self.found)

    def answer(self) -> list[float]:
        return [found.d for found in self.found]


@wp.kernel  # type: ignore[untyped-decorator]
def distances(mesh: wp.uint64, points: wp.array[wp.vec3], out: wp.array[float]) -> None:
    """Each point's distance from the mesh."""
    at = wp.tid()
    found = wp.mesh_query_point_no_sign(mesh, points[at], 1e18)
    out[at] = wp.length(wp.mesh_eval_position(mesh, found.face, found.u, found.v) - points[at])


class Warp:
    """A mesh on the processor."""

    def __init__(self, constructor: str) -> None:
        faces = wp.array(read(3).astype(np.int32).flatten(), dtype=int, device="cpu")
        vertices, self.points = (wp.array(read(3), dtype=wp.vec3, device="cpu") for _ in range(2))
        self.mesh = wp.Mesh(vertices, faces, bvh_constructor=constructor)
        self.out = wp.zeros(len(self.points), dtype=float, device="cpu")

    def run(self) -> None:
        wp.launch(distances, len(self.points), [self.mesh.id, self.points, self.out], device="cpu")

    def answer(self) -> list[float]:
        return list(self.out.numpy())


class Libigl:
    """Its tree of tets."""

    def __init__(self) -> None:
        self.tets = np.ascontiguousarray(read(4), dtype=np.int64)
        self.vertices, self.points = (np.ascontiguousarray(read(3)) for _ in range(2))
        self.tree = igl.AABB()
        self.tree.init(self.vertices, self.tets)
        self.found: list[float] = []

    def run(self) -> None:
        self.found = igl.in_element(self.vertices, self.tets, self.points, self.tree)

    def answer(self) -> list[float]:
        return list(self.found)


if __name__ == "__main__":
    # FCPW has no setting for its number of threads.
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    wp.config.log_level = wp.LOG_ERROR
    serve(
        {
            "FCPW: surface area": lambda: Fcpw(fcpw.aggregate_type.bvh_surface_area),
            "FCPW: overlap": lambda: Fcpw(fcpw.aggregate_type.bvh_overlap_surface_area),
            "Warp: SAH": lambda: Warp("sah"),
            "Warp: median": lambda: Warp("median"),
            "libigl": Libigl,
        }
    )
