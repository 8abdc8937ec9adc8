"""Each peer's ways of doing each job.

A way is built from the mesh, and the function that it returns is asked with the job's arrays. Both
take and give NumPy's arrays, so converting those counts.
"""

import ctypes
from collections.abc import Callable

import fcpw
import igl
import numpy as np
import warp as wp
from embreex import mesh_construction, rtcore_scene
from meshlib import mrmeshnumpy, mrmeshpy

Ask = Callable[..., np.ndarray]
Way = Callable[[np.ndarray, np.ndarray], Ask]

wp.config.log_level = wp.LOG_ERROR


def _floats(vector: mrmeshpy.std_vector_float) -> np.ndarray:
    memory = (ctypes.c_float * vector.size()).from_address(vector.data_pointer())
    return np.array(memory)


def meshlib_pairs(V: np.ndarray, F: np.ndarray) -> Ask:
    """It keeps its tree, so a repeated run refits nothing."""
    mesh = mrmeshnumpy.meshFromFacesVerts(F, V)
    return lambda: np.array([len(mrmeshpy.findSelfCollidingTriangles(mrmeshpy.MeshPart(mesh)))])


def meshlib_signed(V: np.ndarray, F: np.ndarray) -> Ask:
    """By pseudonormals."""
    mesh = mrmeshnumpy.meshFromFacesVerts(F, V)

    def ask(P: np.ndarray) -> np.ndarray:
        points = mrmeshpy.VertCoords()
        points.vec_ = mrmeshnumpy.fromNumpyArray(P)
        return _floats(mrmeshpy.findSignedDistances(mesh, points).vec_)

    return ask


def meshlib_winding(V: np.ndarray, F: np.ndarray) -> Ask:
    """By dipoles, at its usual accuracy."""
    mesh = mrmeshnumpy.meshFromFacesVerts(F, V)

    def ask(P: np.ndarray) -> np.ndarray:
        out, points = mrmeshpy.std_vector_float(), mrmeshnumpy.fromNumpyArray(P)
        every = mrmeshpy.func_bool_from_float()
        mrmeshpy.FastWindingNumber(mesh).calcFromVector(out, points, 2.0, mrmeshpy.FaceId(), every)
        return _floats(out)

    return ask


def igl_signed(V: np.ndarray, F: np.ndarray) -> Ask:
    """It builds its tree in every call."""
    return lambda P: igl.signed_distance(P, V, F, igl.SIGNED_DISTANCE_TYPE_PSEUDONORMAL)[0]


def igl_winding(V: np.ndarray, F: np.ndarray) -> Ask:
    """By the second order, at its usual accuracy."""
    tree = igl.FastWindingNumberBVH()
    tree.init(V, F)
    return lambda P: tree.winding_number(P)


def igl_nearest(V: np.ndarray, F: np.ndarray) -> Ask:
    """With a tree that is kept."""
    tree = igl.AABB()
    tree.init(V, F)
    return lambda P: np.sqrt(tree.squared_distance(V, F, P)[0])


def igl_signed_by_trees(V: np.ndarray, F: np.ndarray) -> Ask:
    """With two trees that are kept."""
    nearest, winding = igl_nearest(V, F), igl_winding(V, F)
    return lambda P: np.where(winding(P) > 0.5, -1, 1) * nearest(P)


def fcpw_nearest(V: np.ndarray, F: np.ndarray) -> Ask:
    """With a vectorized tree. It gives an object per point."""
    scene = fcpw.scene_3D()
    scene.set_object_count(1)
    scene.set_object_vertices(np.asfortranarray(V, np.float32), 0)
    scene.set_object_triangles(np.asfortranarray(F, np.int32), 0)
    scene.build(fcpw.aggregate_type.bvh_surface_area, True)

    def ask(P: np.ndarray) -> np.ndarray:
        found, reaches = fcpw.interaction_3D_list(), np.full(len(P), np.inf, np.float32)
        scene.find_closest_points(np.asfortranarray(P, np.float32), reaches, found)
        return np.array([own.d for own in found])

    return ask


def embree_rays(V: np.ndarray, F: np.ndarray) -> Ask:
    """Through embreex."""
    scene = rtcore_scene.EmbreeScene()
    mesh_construction.TriangleMesh(scene, V.astype(np.float32), F.astype(np.int32))
    return lambda origins, ways: scene.run(origins.astype(np.float32), ways.astype(np.float32))


@wp.kernel  # type: ignore[untyped-decorator]
def _warp_nearest(mesh: wp.uint64, P: wp.array[wp.vec3], out: wp.array[float]) -> None:
    at = wp.tid()
    own = wp.mesh_query_point_no_sign(mesh, P[at], 1e18)
    out[at] = wp.length(wp.mesh_eval_position(mesh, own.face, own.u, own.v) - P[at])


@wp.kernel  # type: ignore[untyped-decorator]
def _warp_by_rays(mesh: wp.uint64, P: wp.array[wp.vec3], out: wp.array[float]) -> None:
    at = wp.tid()
    own = wp.mesh_query_point(mesh, P[at], 1e18)
    out[at] = own.sign * wp.length(wp.mesh_eval_position(mesh, own.face, own.u, own.v) - P[at])


@wp.kernel  # type: ignore[untyped-decorator]
def _warp_by_normals(mesh: wp.uint64, P: wp.array[wp.vec3], out: wp.array[float]) -> None:
    at = wp.tid()
    own = wp.mesh_query_point_sign_normal(mesh, P[at], 1e18)
    out[at] = own.sign * wp.length(wp.mesh_eval_position(mesh, own.face, own.u, own.v) - P[at])


@wp.kernel  # type: ignore[untyped-decorator]
def _warp_inside(mesh: wp.uint64, P: wp.array[wp.vec3], out: wp.array[float]) -> None:
    at = wp.tid()
    out[at] = (1.0 - wp.mesh_query_point_sign_winding_number(mesh, P[at], 1e18).sign) / 2.0


def _warp(kernel: wp.Kernel, constructor: str, winding: bool = False) -> Way:
    def build(V: np.ndarray, F: np.ndarray) -> Ask:
        faces = wp.array(F.astype(np.int32).ravel(), dtype=int, device="cpu")
        vertices = wp.array(V, dtype=wp.vec3, device="cpu")
        mesh = wp.Mesh(vertices, faces, support_winding_number=winding, bvh_constructor=constructor)

        def ask(P: np.ndarray) -> np.ndarray:
            points, out = wp.array(P, dtype=wp.vec3, device="cpu"), wp.zeros(len(P), float, "cpu")
            wp.launch(kernel, len(P), [mesh.id, points, out], device="cpu")
            return np.asarray(out.numpy())

        return ask

    return build


PAIRS: dict[str, list[Way]] = {"MeshLib": [meshlib_pairs]}
SIGNED: dict[str, list[Way]] = {
    "MeshLib": [meshlib_signed],
    "libigl": [igl_signed, igl_signed_by_trees],
    "Warp": [
        _warp(_warp_by_rays, "sah"),
        _warp(_warp_by_normals, "sah"),
        _warp(_warp_by_normals, "median"),
    ],
}
WINDING: dict[str, list[Way]] = {
    "MeshLib": [meshlib_winding],
    "libigl": [igl_winding],
    "Warp": [_warp(_warp_inside, "sah", winding=True)],
}
NEAREST: dict[str, list[Way]] = {
    "FCPW": [fcpw_nearest],
    "libigl": [igl_nearest],
    "Warp": [_warp(_warp_nearest, "sah"), _warp(_warp_nearest, "median")],
}
RAYS: dict[str, list[Way]] = {"Embree": [embree_rays]}
