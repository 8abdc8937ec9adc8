"""Each query and option, on input whose answers can be worked out by hand."""

import numpy as np
import pliant
import pytest
from shapes import CORNERS, FACES, TET, sheet


def sheets(gap=0.5, **settings):
    scene = pliant.Scene(**settings)
    V, F = sheet(3)
    scene.add(V, F)
    scene.add(V + [0.3, 0.4, gap], F)
    return scene, V + [0.3, 0.4, gap]


def test_constraints_give_the_gaps_of_proximities():
    scene, _ = sheets()
    scene.set_thickness(1, 0.125)
    near = scene.proximities(0.38)
    rows, positions = scene.constraints(near), np.vstack([scene.vertices(0), scene.vertices(1)])
    gaps = np.einsum("nk,nkx,nx->n", rows.weights, positions[rows.vertices], rows.normal)
    assert set(near.kind) == {pliant.PairKind.VERTEX_FACE, pliant.PairKind.EDGE_EDGE}
    assert np.allclose([gaps - rows.thickness, near.distance - 0.125], rows.gap)
    assert np.isclose(rows.gap.min(), 0.375)
    assert scene.first_vertex(1) == 16 and len(scene.proximities(0.37)) == 0
    assert np.allclose(scene.clearances(0.38).clearance.min(), 0.375)
    assert scene.clearances(1, f64_only=True).bound.min() > scene.clearances(1).bound.min()
    with pytest.raises(TypeError, match="records"):
        scene.constraints(scene.contacts())


def test_options_leave_out_what_they_name():
    scene, _ = sheets()
    own = len(scene.proximities(0.75, among=0))
    assert 0 < own < len(scene.proximities(0.75, involving=[0])) < len(scene.proximities(0.75))
    for skip in ({"skip_ring": 2}, {"skip_at_rest": 0.8}, {"skip_unfolded": 0.5}):
        assert len(scene.proximities(0.75, among=0, **skip)) == 0
    assert len(scene.proximities(0.6, reduce=True)) < len(scene.proximities(0.6))
    for apart, together in [
        (lambda: scene.exclude(0, 1), lambda: scene.clear_exclusions(1, 0)),
        (
            lambda: scene.exclude_vertices(0, range(16), 1, range(16)),
            lambda: scene.clear_exclusions(0, 1),
        ),
        (lambda: scene.set_filter(0, 2, 2), lambda: scene.set_filter(0, 2, 1)),
        (lambda: [scene.set_world(b, b) for b in (0, 1)], lambda: scene.set_world(0, None)),
        (lambda: [scene.set_static(b, True) for b in (0, 1)], lambda: scene.set_static(0, False)),
    ]:
        apart()
        assert len(scene.proximities(0.6)) == 0
        together()
        assert len(scene.proximities(0.6)) > 0
    assert scene.settings(1) == dict(
        self_collision=True,
        static=True,
        group=1,
        mask=2**32 - 1,
        world=1,
        thickness=0,
        filled=False,
    )


@pytest.mark.parametrize("strategy", ["sorted", "uniform", "hierarchical", "group"])
def test_impacts_and_their_forms(strategy):
    scene, V = sheets(strategy=strategy)
    assert not scene.any_impact()
    scene.set_step(1, V, V - [0, 0, 2])
    found = scene.impacts()
    assert np.allclose(found.time, 0.25) and (found.status == pliant.ImpactStatus.HIT).all()
    assert scene.any_impact() and np.allclose(scene.impact_times().min(), 0.25)
    assert np.allclose(scene.impacts(0.25, earliest_only=True).time, [0.125], 1e-2)
    assert np.allclose(scene.impacts(0.6, cap_separation=0.2, earliest_only=True).time, [0.2], 1e-2)
    kept = scene.surface_candidates(swept=True)
    assert np.array_equal(scene.impacts(kept=kept).vertices, found.vertices)
    assert scene.counters()["replayed"] == len(kept) > 0
    kinds = [scene.candidates(kind, swept=True) for kind in ("vertex_face", "edge_edge")]
    assert (
        sum(map(len, kinds))
        == len(kept)
        > len(scene.candidates("edge_edge", swept=True, cull_by_dops=True))
    )


def test_worlds_share_a_floor():
    scene = pliant.Scene()
    scene.add(*sheet(1), static=True)
    drops = [scene.add([[0.2, 0.3, 1]], world=world) for world in (5, 7)]
    scene.set_step(drops, [[0.2, 0.3, 1]] * 2, [[0.2, 0.3, -1], [0.2, 0.3, -3]])
    first = scene.impacts(earliest_per_world=True)
    assert first.body_a.tolist() == drops and np.allclose(first.time, [0.5, 0.25])
    assert scene.nearest([0, 0, 9], world=7).body.tolist() == [drops[1]]
    assert scene.nearest([0, 0, 9], mask=2).body.tolist() == [-1]


def test_instances_are_placed_and_bodies_replaced():
    scene, shift = pliant.Scene(), np.eye(4)
    shell = scene.add(CORNERS, FACES, filled=True)
    other, shift[:3, 3] = scene.add_instance(shell), 0.25
    scene.set_transform(other, shift)
    assert scene.any_intersection() and len(scene.penetrations()) > 0
    assert np.isfinite(scene.intersections(locate=True).meeting).all()
    assert scene.contains(other, [[0.1] * 3, [0.3] * 3]).tolist() == [False, True]
    assert np.allclose(scene.volumes(256).volume, 0.25**3 / 6, 0.02)
    union = scene.region("union", shell, other, cube=True, spans=True)
    assert np.allclose([union.volume[0], union.spans[:, 2].prod(axis=1).sum() / 3], 1 / 3, 0.03)
    assert scene.add(CORNERS, TET, replace=shell) == shell and scene.any_contact()
    assert scene.contacts().depth.tolist() == [np.inf] and len(scene.edges(shell)) == 6
    scene.remove(np.array(shell))
    assert scene.bodies == [other] and not scene.any_contact()


def test_caps_raise():
    with pytest.raises(pliant.CapExceeded):
        sheets(result_cap=3)[0].proximities(0.6)
    with pytest.raises(MemoryError):
        pliant.Scene(memory_cap=10_000).add(*sheet(100))


def test_results_outlive_changes_and_read_well():
    scene, V = sheets()
    near = scene.proximities(0.501)
    scene.set_positions(1, V + 9)
    assert len(scene.proximities(0.501)) == 0 and np.allclose(near.distance, 0.5)
    lines = repr(near).splitlines()
    assert lines[0] == f"Proximities of {len(near)}:" and "  distance: [0.5 0.5 0.5 ...]" in lines


@pytest.mark.parametrize(("offset", "separation"), [(0, 0), (1e6, 0), (0, 1e-3)])
def test_repeated_steps_come_to_a_stop_and_can_back_off(offset, separation):
    (V, F), turn = sheet(2), np.linalg.qr(np.random.default_rng(2).normal(size=(3, 3)))[0]
    V, F = np.vstack([V, V + [0.3, 0.4, 1]]) @ turn + offset, np.vstack([F, F + 9])
    push = np.outer([0] * 9 + [1] * 9, -2 * turn[2])
    for _ in range(120):
        V = V + (share := pliant.max_step(V, V + push, F, separation)) * push
        assert not pliant.has_self_intersections(V, F)
    assert separation < (V[9] - V[0]) @ turn[2] < 1.003 * separation + 1e-6 * (1 + offset)
    assert share == 0.0 and pliant.max_step(V, V - push, F, separation) == 1.0


def test_a_step_from_a_touch_is_zero():
    V = np.vstack([CORNERS, CORNERS + [0.25, 0.25, -1]])
    assert pliant.max_step(V, V + 1, np.vstack([FACES, FACES + 4])) == 0.0
