"""Real meshes, against their published answers and against libigl."""

import numpy as np
import pliant
import pytest


def table(path):
    return np.genfromtxt(path, delimiter=",", names=True, dtype=None, encoding="utf-8", ndmin=1)


@pytest.fixture
def surface(data, need):
    def surface(name):
        if name.endswith((".obj", ".off")):
            return need("igl").read_triangle_mesh(str(data / name))
        mesh = need("trimesh").load(data / name, process=False)
        return np.array(mesh.vertices), np.array(mesh.faces)

    return surface


def around(V, F, count):
    """Points all over the box, and as many close to the surface."""
    rng, size = np.random.default_rng(1), np.ptp(V, axis=0)
    on = np.einsum("nk,nkx->nx", rng.dirichlet([1, 1, 1], count), V[rng.choice(F, count)])
    near = on + rng.normal(size=on.shape) * size.max() * 10 ** rng.uniform(-6, -2, (count, 1))
    return np.vstack([V.min(axis=0) + size * rng.uniform(-0.1, 1.1, on.shape), near])


@pytest.mark.parametrize(
    "name",
    ["cow.obj", "teapot.obj", "pliers.stl", "two-cubes-intersecting.ply", "spot.obj", "bunny.ply"],
)
def test_self_intersections_are_the_published_ones(data, surface, name):
    (V, F), path = surface(f"surfaces/{name}"), data / f"surfaces/{name[:-4]}-pairs.csv"
    expected = sorted([a, b] for a, b, _ in table(path).tolist()) if path.exists() else []
    assert pliant.self_intersections(V, F).tolist() == expected
    assert pliant.has_self_intersections(V, F) == bool(expected)


@pytest.mark.parametrize("name", ["thick-cloth", "armadillo-rollers", "cloth-funnel"])
def test_impacts_are_the_published_ones(data, surface, name):
    (V0, F), (V1, _) = (surface(f"frames/{name}/t{end}.ply") for end in (0, 1))
    rows = [table(data / f"frames/{name}/{kind}.csv") for kind in ("vf", "ee")]
    times = [own["toi"][own["hit"] == 1] for own in rows]
    scene, first = pliant.Scene(), min(own.min() for own in times)
    scene.set_step(scene.add(V0, F), V0, V1)
    found = scene.impacts()
    for kind, expected in enumerate(times):
        assert np.allclose(np.sort(found.time[found.kind == kind]), np.sort(expected), 1e-6, 0)
    assert 0.89 * first < pliant.max_step(V0, V1, F) <= 0.9 * first


def test_contacts_are_the_published_ones(data, need):
    mesh, expected = need("meshio").read(data / "tets/spot.node"), table(data / "contacts/spot.csv")
    (V, T), scene = (mesh.points, mesh.cells_dict["tetra"]), pliant.Scene()
    scene.add(V, T)
    scene.add(V + [0.292, 0.118, 0.189], T)
    found = scene.contacts("nearest")
    assert np.array_equal([found.vertex, found.tet], [expected["vertex"], expected["tet"]])
    assert np.allclose(found.depth, expected["depth"], 1e-6)
    held = pliant.Mesh(V, T).locate(V + [0.292, 0.118, 0.189]).tet
    assert np.array_equal(held[held >= 0], expected["tet"][found.body == 1])


@pytest.mark.parametrize("name", ["spot.obj", "cow.obj", "bunny.ply"])
def test_signed_distances_are_those_of_libigl(surface, need, name):
    (V, F), igl = surface(f"surfaces/{name}"), need("igl")
    P, mesh = around(V, F, 2000), pliant.Mesh(V, F)
    inside, size = np.abs(igl.winding_number(V, F, P)) > 0.5, np.ptp(V)
    distances = np.sqrt(igl.point_mesh_squared_distance(P, V, F)[0]) * np.where(inside, -1, 1)
    found = mesh.signed_nearest(P)
    assert np.array_equal(mesh.contains(P), inside) and mesh.contains(V).all()
    assert np.allclose([found.distance, mesh.signed_distance(P)], distances, 0, 1e-12 * size)
    assert np.allclose(found.position + found.distance[:, None] * found.normal, P, 0, 1e-12 * size)
    assert np.array_equal(mesh.nearest(P).distance, np.abs(found.distance))


@pytest.mark.parametrize("name", ["bunny-open.obj", "teapot.obj", "pliers.stl", "cow.obj"])
def test_winding_numbers_are_those_of_libigl(surface, need, name):
    (V, F), exact = surface(f"surfaces/{name}"), need("igl").winding_number
    P = around(V, F, 400)
    assert np.allclose(pliant.Mesh(V, F).winding_number(P), exact(V, F, P), 0, 1e-8)
    soup = V[F].reshape(-1, 3) + np.random.default_rng(2).normal(0, 1e-4 * np.ptp(V), (F.size, 3))
    own = np.arange(F.size).reshape(-1, 3)
    assert np.allclose(pliant.Mesh(soup, own).winding_number(P, 1e-3), exact(soup, own, P), 0, 1e-3)


def test_rays_are_those_of_libigl(surface, need):
    (V, F), tree = surface("surfaces/spot.obj"), need("igl").AABB()
    origins, directions = around(V, F, 1000)[:1000], np.random.default_rng(3).normal(size=(1000, 3))
    tree.init(V, F)
    faces, distances, _ = tree.intersect_ray_first(V, F, origins, directions)
    found = pliant.Mesh(V, F).raycast(origins, directions)
    assert np.array_equal(found.face, faces) and np.array_equal(np.isinf(found.distance), faces < 0)
    assert np.allclose(found.distance[faces >= 0], distances[faces >= 0], 1e-5)


def test_two_closed_meshes_meet_in_closed_curves(surface):
    (V, F), scene = surface("surfaces/bunny.ply"), pliant.Scene()
    scene.add(V, F)
    scene.add(V + 0.05 * np.ptp(V, axis=0), F)
    curves, pairs = scene.intersection_curves(), scene.intersections(locate=True)
    total = sum(
        np.linalg.norm(own - np.roll(own, 1, 0), axis=1).sum() for own in curves.polylines()
    )
    assert len(curves) > 1 and curves.is_closed.all() and len(curves.points) == len(pairs)
    assert np.isclose(total, np.linalg.norm(np.diff(pairs.meeting, axis=1), axis=2).sum())
