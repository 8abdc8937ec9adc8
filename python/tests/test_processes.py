"""Threads, signals, forks and pickles."""

import copy
import multiprocessing
import pickle
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pliant
import pytest
from shapes import CORNERS, FACES, TET, same, sheet


def endless():
    """A mesh, and points whose exact winding numbers would take many minutes."""
    V, F = sheet(300)
    soup = V[F].reshape(-1, 3) + np.random.default_rng(1).normal(0, 0.01, (F.size, 3))
    scene = pliant.Scene()
    scene.add(soup, np.arange(F.size).reshape(-1, 3))
    return scene, np.tile(V, (10, 1)) + 0.5


def test_another_thread_runs_meanwhile_and_can_cancel():
    scene, points = endless()
    threading.Timer(0.3, scene.cancel).start()
    with pytest.raises(pliant.Cancelled):
        scene.winding_number(0, points, 0)
    assert len(scene.winding_number(0, points[:2])) == 2


def test_ctrl_c_ends_one_query():
    scene, points = endless()
    # A job in the background starts with the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        scene.winding_number(0, points, 0)
    assert len(scene.winding_number(0, points[:2])) == 2


def test_a_handler_that_uses_the_busy_scene_gets_an_error():
    scene, points = endless()
    before = signal.signal(signal.SIGINT, lambda *_: scene.memory())
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    try:
        with pytest.raises(RuntimeError, match="signal handler"):
            scene.winding_number(0, points, 0)
    finally:
        signal.signal(signal.SIGINT, before)


def test_threads_share_a_mesh():
    (V, F), points = sheet(60), np.random.default_rng(1).uniform(0, 60, (8, 3000, 3))
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(pliant.Mesh(V, F).nearest, points))
    assert np.allclose([own.distance for own in found], points[..., 2])


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="no fork")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("threads", [None, 3])
def test_a_forked_child_has_the_same_answers(threads):
    scene, (V, F) = pliant.Scene(threads), sheet(100)
    scene.add(V, F)
    scene.add(V + 0.25, F)
    expected = scene.proximities(0.3)

    def check():
        assert same(scene.proximities(0.3), expected)
        assert len(pliant.intersections(V, F, V + 0.25, F, threads=threads)) == 0

    child = multiprocessing.get_context("fork").Process(target=check, daemon=True)
    child.start()
    child.join(120)
    assert child.exitcode == 0


@pytest.mark.parametrize(
    "clone", [lambda own: pickle.loads(pickle.dumps(own)), copy.copy, copy.deepcopy]
)
def test_a_scene_pickles_with_all_that_was_done_to_it(clone):
    scene, (V, F), shift = pliant.Scene(2, strategy="uniform"), sheet(3), np.eye(4)
    shift[:3, 3] = 0.25
    gone = scene.add(CORNERS, FACES, filled=True)
    cloth = scene.add(V, F, np.linspace(0, 0.1, 16), vertex_masks=np.arange(16) % 3)
    rock, solid = scene.add_instance(gone), scene.add(CORNERS + 0.1, TET, world=3)
    rod = scene.add(V + 0.05, [[0, 1], [1, 15]])
    scene.remove(gone)
    scene.set_transform(rock, shift, shift @ shift)
    scene.set_step(cloth, 0.7 * V, 0.7 * V + [0, 0, 1])
    scene.set_positions(solid, CORNERS + 0.2)
    scene.set_thickness(solid, 0.01)
    scene.exclude(rock, rod)
    scene.exclude_vertices(cloth, [0, 1, 4], rod, [0, 15])
    scene.add(V[:2] + 0.05, [[0, 1]], replace=rod)
    V[:] = 9
    other = clone(scene)
    assert other.bodies == scene.bodies
    assert all(other.settings(body) == scene.settings(body) for body in scene.bodies)
    for query in (
        lambda own: own.proximities(0.8, skip_at_rest=0.6),
        lambda own: own.impacts(),
        lambda own: own.penetrations(),
        lambda own: own.contacts("consistent"),
    ):
        found = query(scene)
        assert len(found) > 0 and same(query(other), found) and same(clone(found), found)
    other.remove(rock)
    assert rock in scene.bodies


def test_a_mesh_pickles_where_it_is():
    mesh = pliant.Mesh(CORNERS, TET)
    mesh.update(CORNERS + 5)
    copy.copy(mesh).update(CORNERS)
    assert pickle.loads(pickle.dumps(mesh)).locate([[5.1] * 3, [0.1] * 3]).tet.tolist() == [0, -1]
