"""A scene's queries."""

from __future__ import annotations

from math import inf
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments as read
from . import _native
from ._arguments import Bodies
from ._bodies import BodyStore
from ._native import Kept as KeptCandidates
from ._results import (
    Candidates,
    Clearances,
    Constraints,
    Contacts,
    Curves,
    Impacts,
    Intersections,
    Penetrations,
    Proximities,
    SurfacePoints,
    TetPoints,
    Volumes,
)

Depth = Literal["consistent", "nearest", "smoothed"]
CandidateKind = Literal[
    "vertex_face", "edge_edge", "vertex_edge", "vertex_vertex", "vertex_tet", "face_face"
]
Region = Literal["inside", "self_overlap", "intersection", "union", "difference"]

_Skip = tuple[int, float | None]
_Pairs = tuple[_Skip, float | None, KeptCandidates | None]
_COUNTERS = ("candidates", "boxes", "dops", "planes", "edges", "tested", "left_out", "replayed")


def _skip(ring: int, at_rest: float | None) -> _Skip:
    return read.integer("skip_ring", ring), None if at_rest is None else read.length(
        "skip_at_rest", at_rest
    )


def _pairs(
    ring: int, at_rest: float | None, unfolded: float | None, kept: KeptCandidates | None
) -> _Pairs:
    if unfolded is not None and not -1 <= unfolded <= 1:
        raise ValueError(f"`skip_unfolded` is {unfolded}, which is not a cosine")
    if not isinstance(kept, KeptCandidates | None):
        raise TypeError("`kept` is not what `surface_candidates` returns")
    return _skip(ring, at_rest), unfolded, kept


def _sweep(
    pairs: _Pairs,
    separation: float,
    cap: float | None,
    earliest: bool = False,
    per_world: bool = False,
) -> tuple[_Pairs, float, float | None, bool, bool]:
    if cap is not None and not 0 < cap <= 0.999:
        raise ValueError(f"`cap_separation` is {cap}, which is not above 0 and at most 0.999")
    return pairs, read.length("separation", separation), cap, bool(earliest), bool(per_world)


def _among(
    among: Bodies | None, mask: int | None, world: int | None
) -> tuple[tuple[bool, list[int]] | None, int | None, int | None]:
    return (
        read.scope(among, None),
        read.optional_integer("mask", mask),
        read.optional_integer("world", world),
    )


class Scene(BodyStore):
    """Bodies that collide. Add them, set their positions every frame, and ask.

    Touching counts everywhere. Queries between bodies share these options:

    - `among` or `involving`: a body or several, that both or one of each pair must be of.
    - `skip_ring`: leaves out a body's pairs that a path of so many edges joins.
    - `skip_at_rest`: those that were within this distance when the body was added.
    - `skip_unfolded`: those on adjacent triangles whose normals have a greater cosine.
    - `kept`: what `surface_candidates` returned, to test instead of searching.

    >>> scene = Scene()
    >>> floor = scene.add([[0, 0, 0], [1, 0, 0], [0, 1, 0]], [[0, 1, 2]], static=True)
    >>> drop = scene.add([[0.25, 0.25, 1.0]])
    >>> scene.proximities(2.0).distance
    array([1.])
    >>> scene.set_step(drop, [[0.25, 0.25, 1.0]], [[0.25, 0.25, -3.0]])
    >>> scene.impacts().time.round(6)
    array([0.25])
    """

    def contacts(
        self,
        depth: Depth | None = None,
        *,
        among: Bodies | None = None,
        involving: Bodies | None = None,
    ) -> Contacts:
        """Find the vertices that lie in solids, exactly, and with a `depth` their way out.

        "consistent" leads back to where the body entered, and "nearest" to the nearest surface.
        "smoothed" is "consistent" with normals that are smoothed across sharp edges too.

        >>> scene = Scene()
        >>> tet = scene.add([[0, 0, 0], [4, 0, 0], [0, 4, 0], [0, 0, 4]], [[0, 1, 2, 3]])
        >>> dust = scene.add([[9, 9, 9], [1, 1, 0.25]])
        >>> found = scene.contacts("nearest")
        >>> found.vertex, found.depth
        (array([1], dtype=int32), array([0.25]))
        """
        method = read.choice("depth", depth, (None, "consistent", "nearest", "smoothed"))
        return Contacts(self._native.contacts(read.scope(among, involving), method))

    def any_contact(self, *, among: Bodies | None = None, involving: Bodies | None = None) -> bool:
        """Tell whether there are `contacts`. It stops at the first."""
        return self._native.any_contact(read.scope(among, involving))

    def intersections(
        self,
        *,
        locate: bool = False,
        skip_neighbours: bool = False,
        among: Bodies | None = None,
        involving: Bodies | None = None,
    ) -> Intersections:
        """Find the triangles that meet triangles or strands, exactly, and with `locate` where.

        Within one body, a common corner or edge is no meeting. `skip_neighbours` also leaves out
        neighbours that cross or fold onto each other.
        """
        return Intersections(
            self._native.intersections(
                read.scope(among, involving), bool(skip_neighbours), bool(locate)
            )
        )

    def any_intersection(
        self,
        *,
        skip_neighbours: bool = False,
        among: Bodies | None = None,
        involving: Bodies | None = None,
    ) -> bool:
        """Tell whether there are `intersections`. It stops at the first."""
        return self._native.any_intersection(read.scope(among, involving), bool(skip_neighbours))

    def intersection_curves(
        self,
        *,
        skip_neighbours: bool = False,
        among: Bodies | None = None,
        involving: Bodies | None = None,
    ) -> Curves:
        """Join the segments in which triangles meet into polylines.

        >>> scene = Scene()
        >>> tet = scene.add([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]], [[0, 1, 2, 3]])
        >>> plane = scene.add([[-1, -1, 0.5], [9, -1, 0.5], [-1, 9, 0.5]], [[0, 1, 2]])
        >>> curves = scene.intersection_curves()
        >>> curves.is_closed, curves.polylines()[0].shape
        (array([ True]), (3, 3))
        """
        return Curves(
            self._native.intersection_curves(read.scope(among, involving), bool(skip_neighbours))
        )

    def proximities(
        self,
        distance: float,
        *,
        reduce: bool = False,
        skip_ring: int = 0,
        skip_at_rest: float | None = None,
        skip_unfolded: float | None = None,
        kept: KeptCandidates | None = None,
        among: Bodies | None = None,
        involving: Bodies | None = None,
    ) -> Proximities:
        """Find the vertices, edges and faces within `distance` plus their thicknesses.

        `reduce` leaves one record per contact.
        """
        pairs, reach = (
            _pairs(skip_ring, skip_at_rest, skip_unfolded, kept),
            read.length("distance", distance),
        )
        return Proximities(
            self._native.proximities(read.scope(among, involving), reach, pairs, bool(reduce))
        )

    def impacts(
        self,
        separation: float = 0,
        *,
        cap_separation: float | None = None,
        earliest_only: bool = False,
        earliest_per_world: bool = False,
        skip_ring: int = 0,
        skip_at_rest: float | None = None,
        skip_unfolded: float | None = None,
        kept: KeptCandidates | None = None,
        among: Bodies | None = None,
        involving: Bodies | None = None,
    ) -> Impacts:
        """Find the pairs that come within `separation` plus their thicknesses during the step.

        Where that is zero, the answer is exact. `cap_separation` limits each pair's separation to
        that share of its gap at the start, so that a pair that rests closer can still move.
        """
        sweep = _sweep(
            _pairs(skip_ring, skip_at_rest, skip_unfolded, kept),
            separation,
            cap_separation,
            earliest_only,
            earliest_per_world,
        )
        return Impacts(self._native.impacts(read.scope(among, involving), sweep))

    def any_impact(
        self,
        separation: float = 0,
        *,
        cap_separation: float | None = None,
        skip_ring: int = 0,
        skip_at_rest: float | None = None,
        skip_unfolded: float | None = None,
        kept: KeptCandidates | None = None,
        among: Bodies | None = None,
        involving: Bodies | None = None,
    ) -> bool:
        """Tell whether there are `impacts`. It stops at the first that it finds."""
        sweep = _sweep(
            _pairs(skip_ring, skip_at_rest, skip_unfolded, kept), separation, cap_separation
        )
        return self._native.any_impact(read.scope(among, involving), sweep)

    def impact_times(
        self,
        separation: float = 0,
        *,
        cap_separation: float | None = None,
        skip_ring: int = 0,
        skip_at_rest: float | None = None,
        skip_unfolded: float | None = None,
        kept: KeptCandidates | None = None,
        among: Bodies | None = None,
        involving: Bodies | None = None,
    ) -> NDArray[np.float64]:
        """For each vertex of the scene, the time of its earliest impact, or inf."""
        sweep = _sweep(
            _pairs(skip_ring, skip_at_rest, skip_unfolded, kept), separation, cap_separation
        )
        return self._native.impact_times(read.scope(among, involving), sweep)

    def penetrations(
        self,
        *,
        skip_ring: int = 0,
        skip_at_rest: float | None = None,
        among: Bodies | None = None,
        involving: Bodies | None = None,
    ) -> Penetrations:
        """Find all that overlaps, with the way out: vertices inside, edges through, thickness."""
        return Penetrations(
            self._native.penetrations(read.scope(among, involving), _skip(skip_ring, skip_at_rest))
        )

    def clearances(
        self,
        limit: float,
        *,
        f64_only: bool = False,
        skip_ring: int = 0,
        skip_at_rest: float | None = None,
        among: Bodies | None = None,
        involving: Bodies | None = None,
    ) -> Clearances:
        """Find the room of each vertex of a surface, up to `limit`.

        The bounds allow for rounding positions to float32, unless they are `f64_only`.
        """
        skip, reach = _skip(skip_ring, skip_at_rest), read.length("limit", limit)
        return Clearances(
            self._native.clearances(read.scope(among, involving), reach, skip, bool(f64_only))
        )

    def constraints(self, records: Penetrations | Proximities | Impacts) -> Constraints:
        """Give records in the one form that a solver needs.

        >>> scene = Scene()
        >>> floor = scene.add([[0, 0, 0], [1, 0, 0], [0, 1, 0]], [[0, 1, 2]])
        >>> ball = scene.add([[0.25, 0.25, 0.25]], thickness=0.5)
        >>> rows = scene.constraints(scene.penetrations())
        >>> rows.gap, rows.weights
        (array([-0.25]), array([[ 1.  , -0.5 , -0.25, -0.25]]))
        """
        source = getattr(records, "_source", None)
        if not isinstance(source, _native.Records):
            raise TypeError("`records` are not what a query of this process has returned")
        return Constraints(self._native.constraints(source))

    def candidates(
        self,
        kind: CandidateKind,
        *,
        swept: bool = False,
        margin: float = 0,
        cull_by_dops: bool = False,
        among: Bodies | None = None,
        involving: Bodies | None = None,
    ) -> Candidates:
        """Find the pairs of a kind whose boxes overlap, grown by their thickness and `margin`."""
        chosen, grown = read.scope(among, involving), read.length("margin", margin)
        number = read.choice("kind", kind, get_args(CandidateKind))
        return Candidates(
            self._native.candidates(chosen, number, bool(swept), grown, bool(cull_by_dops))
        )

    def surface_candidates(
        self,
        *,
        swept: bool = False,
        margin: float = 0,
        among: Bodies | None = None,
        involving: Bodies | None = None,
    ) -> KeptCandidates:
        """Find candidates to pass as `kept`, as in a line search.

        They spare a query its search while each vertex stays within the box of its path, grown by
        what `margin` has over half that query's distance. Otherwise it searches afresh.
        """
        return self._native.surface_candidates(
            read.scope(among, involving), bool(swept), read.length("margin", margin)
        )

    def counters(self) -> dict[str, int]:
        """How many pairs each stage of the latest proximities or impacts let through."""
        return dict(zip(_COUNTERS, self._native.counters(), strict=True))

    def volumes(
        self,
        resolution: int = 64,
        *,
        cube: bool = False,
        spans: bool = False,
        skip_open: bool = False,
        among: Bodies | None = None,
        involving: Bodies | None = None,
    ) -> Volumes:
        """Sample by how much closed surfaces overlap each other and themselves.

        `cube` casts rays along all three axes, and `spans` keeps the parts of them that are inside.
        """
        sampling = read.integer("resolution", resolution), bool(cube), bool(spans)
        return Volumes(
            self._native.volumes(read.scope(among, involving), sampling, bool(skip_open))
        )

    def region(
        self,
        region: Region,
        a: int,
        b: int | None = None,
        resolution: int = 64,
        *,
        cube: bool = False,
        spans: bool = False,
    ) -> Volumes:
        """Sample one region of one closed surface or two, whatever their filters say."""
        sampling = read.integer("resolution", resolution), bool(cube), bool(spans)
        number = read.choice("region", region, get_args(Region))
        return Volumes(self._native.region(number, a, a if b is None else b, sampling))

    def raycast(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        reach: ArrayLike = inf,
        *,
        among: Bodies | None = None,
        mask: int | None = None,
        world: int | None = None,
    ) -> SurfacePoints:
        """Find the first triangle along each ray, from either side. None slips between neighbours.

        One origin, direction or `reach` may serve all rays. Distances and reaches are in lengths of
        the direction. `mask` and `world` choose the bodies.
        """
        start, way = read.points("origins", origins), read.points("directions", directions)
        if len(start[1]) == 1:
            start = start[0], np.broadcast_to(start[1], way[1].shape)
        elif len(way[1]) == 1:
            way = way[0], np.broadcast_to(way[1], start[1].shape)
        if (reaches := read.numbers("reach", reach)).ndim == 0:
            reaches = np.array([read.length("reach", reaches.item(), inf)])
        else:
            reaches = read.lengths("reach", read.per_row("reach", reaches, len(start[1])), inf)
        return SurfacePoints(self._native.raycast(_among(among, mask, world), start, way, reaches))

    def nearest(
        self,
        points: ArrayLike,
        reach: float = inf,
        *,
        among: Bodies | None = None,
        mask: int | None = None,
        world: int | None = None,
    ) -> SurfacePoints:
        """Find the nearest point of any surface to each of `points`, within `reach`."""
        asked = read.points("points", points), read.length("reach", reach, inf)
        return SurfacePoints(self._native.nearest(_among(among, mask, world), *asked))

    def locate(
        self,
        points: ArrayLike,
        *,
        among: Bodies | None = None,
        mask: int | None = None,
        world: int | None = None,
    ) -> TetPoints:
        """Find the tet that holds each of `points`, exactly."""
        return TetPoints(
            self._native.locate(_among(among, mask, world), read.points("points", points))
        )

    def contains(self, body: int, points: ArrayLike) -> NDArray[np.bool_]:
        """`Mesh.contains`, for one body."""
        return self._native.contains(body, read.points("points", points))

    def signed_distance(self, body: int, points: ArrayLike) -> NDArray[np.float64]:
        """`Mesh.signed_distance`, for one body."""
        return self._native.signed_distance(body, read.points("points", points))

    def signed_nearest(self, body: int, points: ArrayLike) -> SurfacePoints:
        """`Mesh.signed_nearest`, for one body."""
        return SurfacePoints(self._native.signed_nearest(body, read.points("points", points)))

    def winding_number(
        self, body: int, points: ArrayLike, tolerance: float = 0.01
    ) -> NDArray[np.float64]:
        """`Mesh.winding_number`, for one body."""
        return self._native.winding_number(
            body, read.points("points", points), read.length("tolerance", tolerance)
        )
