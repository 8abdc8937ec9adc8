"""Any layout gives the same answer, and bad input an error that names its place."""

import tracemalloc

import numpy as np
import pliant
import pytest
from shapes import CORNERS, FACES, TET, same

POINTS = np.random.default_rng(1).integers(0, 9, (50, 3)).astype(float)


def misaligned(array):
    out = np.zeros(array.nbytes + 1, np.uint8)[1:].view(array.dtype).reshape(array.shape)
    out[:] = array
    return out


def in_records(array):
    records = np.zeros(len(array), [("flag", "u1"), ("row", array.dtype, array.shape[1])])
    records["row"] = array
    return records["row"]


LAYOUTS = [
    np.asfortranarray,
    np.ndarray.tolist,
    misaligned,
    in_records,
    lambda a: np.repeat(a, 2, axis=0)[::2],
    lambda a: np.repeat(a, 2, axis=1)[:, ::2],
    lambda a: np.hstack([a, a])[:, : a.shape[1]],
    lambda a: a[::-1].copy()[::-1],
    lambda a: a[:, ::-1].copy()[:, ::-1],
    lambda a: np.asfortranarray(np.vstack([a, a]))[: len(a)],
]
DTYPES = ["f2", "f4", "f8", ">f8", ">f4", np.longdouble, "i1", "u1", "i4", ">i4", "u4", "i8", "u8"]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_dtype_and_layout_gives_the_same(layout):
    expected = pliant.Mesh(8 * CORNERS, FACES).signed_nearest(POINTS)
    for dtype in DTYPES:
        V, F, P = (layout(own.astype(dtype)) for own in (8 * CORNERS, FACES, POINTS))
        assert same(pliant.Mesh(V, F).signed_nearest(P), expected), dtype


def test_views_are_broadcast():
    mesh, down = pliant.Mesh(CORNERS, FACES), [0, 0, -1]
    origins = np.broadcast_to([0.25, 0.25, 2], (3, 3))
    assert mesh.raycast(origins, down, [9, 1, 1.5]).face.tolist() == [3, -1, 3]
    assert mesh.raycast([0.25, 0.25, 2], [down, [0, 0, 1]]).distance.tolist() == [1.5, np.inf]
    diagonal = np.broadcast_to([[0.25], [0.5]], (2, 3))
    assert mesh.contains(diagonal).tolist() == [True, False]


@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_floats_are_not_copied(dtype):
    mesh, wide = pliant.Mesh(CORNERS, FACES), np.zeros((100_000, 4), dtype)
    for points in (wide[:, :3], wide[:, :3].copy(), np.asfortranarray(wide[:, :3])):
        tracemalloc.start()
        mesh.contains(points)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < 200_000


def changed(array, place, value):
    array = array.astype(type(value))
    array[place] = value
    return array


def scene():
    scene = pliant.Scene()
    scene.add(CORNERS, TET)
    return scene


NAN = changed(CORNERS, (2, 1), np.nan)
BAD = {
    "`V` has NaN or infinity in row 2": lambda: pliant.self_intersections(NAN, FACES),
    "`VB` has NaN .* row 2": lambda: pliant.intersections(CORNERS, FACES, NAN, FACES),
    "`V1` has NaN .* row 2": lambda: pliant.max_step(CORNERS, NAN, FACES),
    "`V1` has 3 rows, and not 4": lambda: pliant.max_step(CORNERS, CORNERS[:3], FACES),
    "`V` .* beyond 1e30 in row 1": lambda: pliant.self_intersections(2e30 * CORNERS, FACES),
    "`F` has -1 in row 3": lambda: pliant.self_intersections(CORNERS, changed(FACES, (3, 0), -1)),
    "`F` has 4 in row 1": lambda: pliant.self_intersections(CORNERS, changed(FACES, (1, 2), 4)),
    "`cells` has 4294967297 in row 0": lambda: pliant.Mesh(CORNERS, [[0, 2**32 + 1, 2]]),
    "`cells` has 1.5 in row 0": lambda: pliant.Mesh(CORNERS, [[0, 1.5, 2]]),
    "`cells` has nan in row 0": lambda: pliant.Mesh(CORNERS, [[0, np.nan, 2]]),
    r"`cells` has the shape \(12,\)": lambda: pliant.Mesh(CORNERS, FACES.ravel()),
    r"`vertices` has the shape \(3, 4\)": lambda: pliant.Mesh(CORNERS.T, FACES),
    "`vertices` is not an array": lambda: pliant.Mesh([[0, 0, 0], [1, 1]], FACES),
    "`vertices` has the dtype complex": lambda: pliant.Mesh(1j * CORNERS, FACES),
    "`vertices` has 2 rows, and not 4": lambda: pliant.Mesh(CORNERS, TET).update(CORNERS[:2]),
    "`points` has NaN .* row 2": lambda: pliant.Mesh(CORNERS, TET).locate(NAN),
    "`directions` has NaN .* row 2": lambda: scene().raycast(CORNERS, NAN),
    "`directions` has 2 rows, and not 4": lambda: scene().raycast(CORNERS, CORNERS[:2]),
    "`reach` has -1 in row 1": lambda: scene().raycast(CORNERS, CORNERS, [0, -1, 0, 0]),
    "`end` has NaN .* row 2": lambda: scene().set_step(0, CORNERS, NAN),
    "`thickness` has -1 in row 3": lambda: scene().add(CORNERS, TET, [0, 0, 0, -1]),
    "`distance` is nan": lambda: scene().proximities(np.nan),
    "`depth` is 'deep', and not one of": lambda: scene().contacts("deep"),
    "`world` is -1": lambda: scene().set_world(0, -1),
    "`of_b` has 4 in row 1": lambda: scene().exclude_vertices(0, [0], 0, [1, 4]),
    "`matrix` .* transposed": lambda: scene().set_transform(0, changed(np.eye(4), (3, 0), 5.0)),
    "no body 1": lambda: scene().intersections(among=[0, 1]),
    "`body` is -1": lambda: scene().remove(-1),
    "`among` has the dtype bool": lambda: scene().intersections(among=[True]),
    "`body` has the dtype float": lambda: scene().set_positions(0.0, CORNERS),
    "`points` has masked": lambda: scene().nearest(np.ma.masked_equal(CORNERS, 1)),
    "`cells` has 2 columns": lambda: pliant.Mesh(CORNERS, [[0, 1]]),
    "open along the edge": lambda: pliant.Mesh(CORNERS, FACES[:3]).contains(POINTS),
}


@pytest.mark.parametrize("message", BAD)
def test_bad_input_is_named(message):
    with pytest.raises((ValueError, TypeError), match=message):
        BAD[message]()


@pytest.mark.parametrize("nothing", [[], np.empty((0, 3))])
def test_empty_input_gives_empty_output(nothing):
    assert pliant.self_intersections(nothing, nothing).shape == (0, 2)
    assert pliant.intersections(CORNERS, FACES, CORNERS, nothing).shape == (0, 2)
    assert pliant.max_step(nothing, nothing, nothing) == 1.0
    mesh, empty = pliant.Mesh(CORNERS, TET), pliant.Mesh(nothing, nothing)
    for query in (mesh.contains, mesh.signed_distance, mesh.winding_number):
        assert query(nothing).shape == (0,)
    assert mesh.raycast(nothing, [0, 0, 1]).position.shape == mesh.nearest(nothing).normal.shape
    assert mesh.locate(nothing).weights.shape == (0, 4)
    assert empty.signed_distance(CORNERS).tolist() == [np.inf] * 4
    assert not empty.contains(CORNERS).any() and not empty.winding_number(CORNERS).any()
    assert pliant.Scene().intersections().meeting.shape == (0, 2, 3)
    assert pliant.Scene().intersection_curves().polylines() == []
