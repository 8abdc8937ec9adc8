"""A program that uses every name and argument of version 0.1.1. It must pass unchanged for ever."""

import copy
import pickle
from math import inf

import numpy as np
import pliant
import pytest

CORNERS = np.array([[0, 0, 0], [4, 0, 0], [0, 4, 0], [0, 0, 4]], float)
TET = [[0, 1, 2, 3]]
# Wound outward. The base is the first, but as a solid's face it is the last.
FACES = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]
FLOOR = CORNERS[:3], [[0, 1, 2]]
UP, DOWN = [0, 0, 1], [0, 0, -1]
# A triangle, and another that has a corner in common with it and passes through it.
FOLD = [*CORNERS[:3], [1, 1, -1], [1, 1, 1]], [[0, 1, 2], [0, 3, 4]]
# A strand whose first and last segments cross, 1 apart.
LOOP = [[-2, 0, 0], [2, 0, 0], [0, -2, 1], [0, 2, 1]], [[0, 1], [1, 2], [2, 3]]
SQUARE = [[0, 0, 0], [4, 0, 0], [4, 4, 0], [0, 4, 0]], [[0, 1, 2], [0, 2, 3]]


def at(*heights):
    """The points at these heights over the floor, or over the tet's base."""
    return [[1, 1, height] for height in heights]


def near(found, wanted):
    """Rounded values may change in their last bits, and times of impact are a little early."""
    assert np.shape(found) == np.shape(wanted)
    np.testing.assert_allclose(found, wanted, rtol=0, atol=1e-5)


def only(found, record, **fields):
    """Requires there to be one record, with these fields."""
    assert isinstance(found, record) and isinstance(found, pliant.Results) and len(found) == 1
    for name, wanted in fields.items():
        near(getattr(found, name), [wanted])


def scene_of(*bodies, **options):
    scene = pliant.Scene()
    for body in bodies:
        scene.add(*body, **options)
    return scene


def needle_in_tet(**options):
    scene = pliant.Scene(**options)
    scene.add(CORNERS, TET)
    scene.add(at(-1, 0.5), [[0, 1]])
    return scene


def falling_drop():
    """It meets the floor at the time 0.25."""
    scene = scene_of(FLOOR, [at(1)])
    scene.set_step(body=1, start=at(1), end=at(-3))
    return scene


def test_functions():
    assert [int(part) for part in pliant.__version__.split(".")[:2]] >= [0, 1]
    V, F = FOLD
    assert pliant.self_intersections(V=V, F=F, threads=1).tolist() == [[0, 1]]
    assert pliant.has_self_intersections(V=V, F=F, threads=1)
    assert not pliant.has_self_intersections(*FLOOR)
    V, F = FLOOR
    assert pliant.intersections(VA=V, FA=F, VB=V + [4, 0, 0], FB=F, threads=1).tolist() == [[0, 0]]

    V0, F = np.array([*V, [1, 1, 1], [1, 2, 3], [2, 1, 3]]), [[0, 1, 2], [3, 4, 5]]
    V1 = V0 - np.outer([0, 0, 0, 1, 1, 1], [0, 0, 2])
    assert pliant.max_step(V0, V0, F) == 1
    assert 0.44 < pliant.max_step(V0, V1, F) < 0.451
    assert 0.22 < pliant.max_step(V0=V0, V1=V1, F=F, separation=0.5, threads=1) < 0.226


def test_mesh():
    mesh, points = pliant.Mesh(vertices=CORNERS, cells=TET, threads=1), at(0.25, -2)
    assert mesh.faces.shape == (4, 3) and sorted(mesh.faces[3]) == [0, 1, 2]
    assert mesh.contains(points=points).tolist() == [True, False]
    near(mesh.signed_distance(points=points), [-0.25, 2])
    near(mesh.signed_nearest(points=points).normal, [DOWN, DOWN])
    near(mesh.winding_number(points=points, tolerance=0.1), [1, 0])
    near(mesh.nearest(points=points, reach=1).distance, [0.25, inf])
    near(mesh.raycast(origins=points, directions=UP, reach=[1, 3]).distance, [inf, 2])
    assert mesh.locate(points=points).tet.tolist() == [0, -1]
    assert not mesh.has_self_intersections()
    assert pliant.Mesh(*FOLD).self_intersections().tolist() == [[0, 1]]

    before = copy.copy(mesh)
    mesh.update(vertices=CORNERS + UP)
    near(mesh.vertices, CORNERS + UP)
    near(before.vertices, CORNERS)


@pytest.mark.parametrize("strategy", ["sorted", "uniform", "hierarchical", "group"])
def test_contacts(strategy):
    scene = needle_in_tet(threads=2, strategy=strategy)
    found = scene.contacts(depth="nearest")
    only(found, pliant.Contacts, body=1, vertex=1, other_body=0, tet=0, face=3, depth=0.5)
    only(found, pliant.Contacts, weights=[0.375, 0.25, 0.25, 0.125], normal=DOWN)
    near(found.face_weights @ CORNERS[scene.triangles(body=0)[3]], at(0))
    assert found.is_nearest.tolist() == [True] and scene.any_contact()
    for depth in ("consistent", "smoothed"):
        assert scene.contacts(depth).normal[0, 2] < 0
    only(scene.contacts(), pliant.Contacts, depth=inf, face=-1)


def test_intersections_and_curves():
    found = needle_in_tet(strategy="uniform", cell_size=2.0).intersections(locate=True)
    only(found, pliant.Intersections, body_a=0, element_a=3, body_b=1, element_b=0)
    near(found.meeting, [at(0, 0)])
    fold = scene_of(FOLD)
    for query in (fold.intersections, fold.any_intersection, fold.intersection_curves):
        assert query() and not query(skip_neighbours=True)

    plane = [[-1, -1, 2], [9, -1, 2], [-1, 9, 2]], [[0, 1, 2]]
    curves = scene_of((CORNERS, TET), plane).intersection_curves()
    only(curves, pliant.Curves, body_a=0, body_b=1, count=3)
    assert curves.is_closed.tolist() == [True]
    near(curves.polylines(), [curves.points])
    assert sorted(curves.points.round(5).tolist()) == [[0, 0, 2], [0, 2, 2], [2, 0, 2]]


def test_proximities_and_impacts():
    scene = falling_drop()
    pair = {"kind": pliant.PairKind.VERTEX_FACE, "vertices": [0, 0, 1, 2], "normal": UP}
    pair |= {"body_a": 1, "element_a": 0, "body_b": 0, "element_b": 0}
    pair |= {"weights": [1, 0.5, 0.25, 0.25]}
    only(scene.proximities(distance=2), pliant.Proximities, distance=1, **pair)
    only(scene.impacts(), pliant.Impacts, time=0.25, status=pliant.ImpactStatus.HIT, **pair)
    near(scene.impact_times(), [0.25] * 4)
    assert scene.impacts(separation=2).status[0] == pliant.ImpactStatus.TOUCHING
    assert 0.12 < scene.impacts(separation=2, cap_separation=0.5).time[0] < 0.126
    assert 0.12 < scene.impact_times(separation=2, cap_separation=0.5)[3] < 0.126
    stages = {"candidates", "boxes", "dops", "planes", "edges", "tested", "left_out", "replayed"}
    assert stages <= scene.counters().keys()

    kept = scene.surface_candidates(swept=True, margin=1)
    assert isinstance(kept, pliant.KeptCandidates)
    near(scene.proximities(2, kept=kept).distance, [1])
    near(scene.impacts(kept=kept).time, [0.25])
    near(scene.impact_times(kept=kept), [0.25] * 4)
    assert scene.any_impact(kept=kept)
    scene.set_positions(1, at(1))
    assert scene.any_impact(separation=2) and not scene.any_impact(2, cap_separation=0.5)

    kinds, statuses = pliant.PairKind, pliant.ImpactStatus
    assert [kinds.VERTEX_FACE, kinds.EDGE_EDGE, kinds.VERTEX_EDGE] == [0, 1, 2]
    assert [statuses.HIT, statuses.TOUCHING, statuses.UNRESOLVED] == [0, 1, 2]


def test_reduced_proximities():
    # Both triangles of the square are nearest to the particle at their common corner.
    scene = scene_of(SQUARE, [[[-3, -4, 0]]], self_collision=False)
    assert len(scene.proximities(6)) == 2 and pliant.PairKind.VERTEX_VERTEX == 3
    only(scene.proximities(6, reduce=True), pliant.Proximities, kind=3, distance=5)


def test_penetrations_and_constraints():
    scene = scene_of(FLOOR)
    ball = scene.add(vertices=at(0.25), cells=None, thickness=0.5)
    found = scene.penetrations()
    only(found, pliant.Penetrations, kind=0, body_a=ball, body_b=0, vertices=[0, 0, 1, 2])
    only(found, pliant.Penetrations, depth=0.25, normal=UP, weights=[1, 0.5, 0.25, 0.25])
    rows = scene.constraints(records=found)
    only(rows, pliant.Constraints, vertices=[3, 0, 1, 2], weights=[1, -0.5, -0.25, -0.25])
    only(rows, pliant.Constraints, normal=UP, thickness=0.5, gap=-0.25)
    assert scene.first_vertex(body=ball) == 3
    near(rows.arrays()["gap"], [-0.25])

    scene = scene_of([at(0.25)])
    shell = scene.add(CORNERS, FACES, filled=True)
    only(scene.penetrations(), pliant.Penetrations, depth=0.25, normal=DOWN)
    scene.set_filled(body=shell, filled=False)
    assert not scene.penetrations()


def test_clearances():
    scene = scene_of(FLOOR, [at(1)])
    found = scene.clearances(limit=2)
    assert isinstance(found, pliant.Clearances) and 0.49 < found.bound[3] < 0.5
    assert (found.body.tolist(), found.vertex.tolist()) == ([0, 0, 0, 1], [0, 1, 2, 0])
    near(found.clearance, [1] * 4)
    # Rounding to float32 could close this gap.
    scene.set_positions(body=1, vertices=at(1e-9))
    assert scene.clearances(2).bound[3] == 0 < scene.clearances(2, f64_only=True).bound[3]


def surface_queries(scene):
    """Whether each of the queries that take `skip_unfolded` finds anything."""
    return [
        lambda **options: bool(scene.proximities(0, **options)),
        lambda **options: bool(scene.impacts(**options)),
        lambda **options: scene.any_impact(**options),
        lambda **options: scene.impact_times(**options).min() < inf,
    ]


def test_neighbours_are_left_out():
    scene = scene_of(LOOP, thickness=0.75)
    for finds in [
        *surface_queries(scene),
        lambda **options: bool(scene.penetrations(**options)),
        lambda **options: scene.clearances(2, **options).clearance.min() < 2,
    ]:
        assert finds() and not finds(skip_ring=1) and not finds(skip_at_rest=1.5)
    for finds in surface_queries(scene_of(SQUARE, thickness=2)):
        assert finds() and not finds(skip_unfolded=-0.9)


def test_scopes():
    # Two tets overlap, and a third is far from them.
    scene = scene_of(*[(CORNERS + shift, TET) for shift in (0, 0.5, 99)], self_collision=False)
    for finds in [
        *surface_queries(scene_of(FLOOR, [at(0)], [at(99)])),
        scene.contacts,
        scene.any_contact,
        scene.intersections,
        scene.any_intersection,
        scene.intersection_curves,
        scene.penetrations,
        scene.volumes,
        lambda **scope: scene.candidates("face_face", **scope),
        lambda **scope: (scene.clearances(1, **scope).clearance < 1).any(),
        lambda **scope: scene.proximities(1, kept=scene.surface_candidates(margin=1, **scope)),
    ]:
        assert finds(among=[0, 1]) and finds(involving=1)
        assert not finds(among=[1, 2]) and not finds(involving=2)


def test_candidates():
    found = needle_in_tet().candidates(kind="vertex_tet", cull_by_dops=True)
    only(found, pliant.Candidates, body_a=1, element_a=1, body_b=0, element_b=0)
    scene = falling_drop()
    assert not scene.candidates("vertex_face") and scene.candidates("vertex_face", swept=True)
    assert scene.candidates("vertex_face", margin=1)
    scene = scene_of(LOOP, [at(0, 1)])
    kinds = ("edge_edge", "vertex_edge", "vertex_vertex")
    assert [len(scene.candidates(kind, margin=9)) for kind in kinds] == [1, 6, 1]


def test_volumes():
    scene = scene_of((CORNERS, TET), (CORNERS / 2 + 0.25, TET), FLOOR)
    large, small = 64 / 6, 8 / 6
    found = scene.volumes(resolution=128, cube=True, spans=True, skip_open=True)
    only(found, pliant.Volumes, body_a=0, body_b=1, span_count=len(found.spans))
    assert abs(found.volume[0] - small) < 0.05 and len(found.spans) and found.spans.ndim == 3
    for region, volume in [
        ("intersection", small),
        ("union", large),
        ("difference", large - small),
    ]:
        found = scene.region(region=region, a=0, b=1, resolution=128, cube=True, spans=True)
        assert abs(found.volume[0] - volume) < 0.1 and found.span_count[0] > 0
    assert abs(scene.region("inside", 0).volume[0] - large) < 0.1
    assert scene.region("self_overlap", 0).volume[0] == 0


def test_points_and_rays():
    found = scene_of(FLOOR).raycast(origins=at(2), directions=DOWN, reach=3)
    only(found, pliant.SurfacePoints, body=0, face=0, vertices=[0, 1, 2], distance=2, normal=UP)
    only(found, pliant.SurfacePoints, weights=[0.5, 0.25, 0.25], position=[1, 1, 0])

    scene, points = pliant.Scene(), at(0.25, -2)
    for world in (1, 2):
        scene.add(CORNERS, TET, world=world, group=world)
    found = scene.locate(points=at(1))
    only(found, pliant.TetPoints, body=0, tet=0, vertices=TET[0], weights=[0.25] * 4)
    for second in ({"among": 1}, {"mask": 2}, {"world": 2}):
        assert scene.locate(points, **second).body.tolist() == [1, -1]
        assert scene.nearest(points=points, reach=1, **second).body.tolist() == [1, -1]
        assert scene.raycast(points, DOWN, **second).body.tolist() == [1, -1]
    assert scene.contains(body=1, points=points).tolist() == [True, False]
    near(scene.signed_distance(body=1, points=points), [-0.25, 2])
    near(scene.signed_nearest(body=1, points=points).position, at(0, 0))
    near(scene.winding_number(body=1, points=points, tolerance=0.1), [1, 0])


def test_worlds_instances_and_transforms():
    def lift(height):
        return [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, height], [0, 0, 0, 1]]

    scene = scene_of(FLOOR)
    slow = scene.add(at(9), world=1)
    fast = scene.add_instance(original=slow)
    scene.set_world(body=fast, world=2)
    scene.set_transform(body=slow, matrix=lift(-8), end=lift(-10))
    scene.set_transform(fast, lift(-8), lift(-12))
    near(scene.impacts(earliest_per_world=True).time, [0.5, 0.25])
    near(scene.impacts(earliest_only=True).time, [0.25])

    scene.set_step([slow, fast], at(1, 2), at(3, 4))
    near([scene.vertices(body=fast), scene.vertices(fast, at_end=True)], [at(2), at(4)])


def test_settings():
    def settings():
        names = ("thickness", "world", "static", "self_collision", "filled", "group", "mask")
        return [scene.settings(body=body)[name] for name in names]

    scene = pliant.Scene()
    body = scene.add(CORNERS, FACES, 0.5, 7, True, self_collision=False, group=2, mask=4)
    assert settings() == [0.5, 7, True, False, False, 2, 4]
    scene.set_thickness(body=body, radius=0.25)
    scene.set_world(body, None)
    scene.set_static(body=body, static=False)
    scene.set_self_collision(body=body, on=True)
    scene.set_filter(body=body, group=8, mask=16)
    assert settings() == [0.25, None, False, True, False, 8, 16]
    assert scene.add(*FLOOR, thickness=[0, 2, 1], static=True, replace=body) == body
    assert settings()[:3] == [2, None, True]
    assert scene.edges(body=body).tolist() == [[0, 1], [0, 2], [1, 2]]
    scene.remove(body=body)
    assert scene.bodies == []


def test_exclusions_and_pickling():
    scene = scene_of((CORNERS, TET))
    scene.add(at(0.25, 0.5, 1), vertex_masks=[0, 1, 1])
    scene.exclude_vertices(a=0, of_a=[0], b=1, of_b=[1])
    twin, found = pickle.loads(pickle.dumps((scene, scene.contacts())))
    assert twin.bodies == [0, 1] and twin.contacts().vertex.tolist() == found.vertex.tolist() == [2]
    scene.exclude(a=0, b=1)
    assert not scene.contacts()
    scene.clear_exclusions(a=0, b=1)
    assert scene.contacts().vertex.tolist() == [1, 2]


def test_errors():
    for cap in ({"result_cap": 0}, {"overlap_cap": 0}):
        with pytest.raises(pliant.CapExceeded):
            needle_in_tet(**cap).contacts()
    scene = needle_in_tet(memory_cap=1_000_000)
    with pytest.raises(MemoryError):
        scene.add(np.zeros((100_000, 3)))
    with pytest.raises(ValueError):
        scene.set_positions(1, at(0, inf))
    scene.cancel()
    with pytest.raises(pliant.Cancelled):
        scene.contacts()
    assert len(scene.contacts()) == 1 and 0 < scene.memory() <= 1_000_000
