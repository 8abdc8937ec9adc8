"""What queries return: an array per field, with a row per record."""

from enum import IntEnum
from typing import Any, Generic, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from . import _native

_Scalar = TypeVar("_Scalar", bound=np.generic)


class PairKind(IntEnum):
    """What the four vertices of a pair stand for. The last is repeated if there are fewer."""

    VERTEX_FACE = 0
    EDGE_EDGE = 1
    VERTEX_EDGE = 2
    VERTEX_VERTEX = 3


class ImpactStatus(IntEnum):
    """What is known of an impact. Treat one that is unresolved as a hit."""

    HIT = 0
    TOUCHING = 1
    UNRESOLVED = 2


class Field(Generic[_Scalar]):
    """An array that is made when it is first read."""

    def __init__(self, doc: str) -> None:
        self.__doc__ = doc

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    @overload
    def __get__(self, results: None, owner: type) -> "Field[_Scalar]": ...
    @overload
    def __get__(self, results: "Results", owner: type) -> NDArray[_Scalar]: ...
    def __get__(
        self, results: "Results | None", owner: type
    ) -> "Field[_Scalar] | NDArray[_Scalar]":
        if results is None:
            return self
        array = results.__dict__[self.name] = results._source[self.name]
        return array


class Results:
    """Records in a fixed order. They stay as they are, whatever happens to their scene."""

    def __init__(self, source: _native.Records | dict[str, NDArray[Any]]) -> None:
        self._source = source

    def arrays(self) -> dict[str, NDArray[Any]]:
        """All fields by their names, as for `numpy.savez`."""
        fields = vars(type(self)).items()
        return {name: getattr(self, name) for name, own in fields if isinstance(own, Field)}

    def __len__(self) -> int:
        source = self._source
        return len(next(iter(source.values())) if isinstance(source, dict) else source)

    def __reduce__(self) -> tuple[type, tuple[dict[str, NDArray[Any]]]]:
        return type(self), (self.arrays(),)

    def __repr__(self) -> str:
        def start(array: NDArray[Any]) -> str:
            text = np.array2string(array[:3], precision=4, max_line_width=1000)
            return " ".join(text.split())[:-1] + (" ...]" if len(array) > 3 else "]")

        lines = (f"\n  {name}: {start(array)}" for name, array in self.arrays().items())
        return f"{type(self).__name__} of {len(self)}:{''.join(lines)}"


class Contacts(Results):
    """Vertices in solids. Without a depth, that is inf, the face -1 and the normal zero."""

    body = Field[np.int32]("The vertex's body.")
    vertex = Field[np.int32]("The vertex.")
    other_body = Field[np.int32]("The solid, which may be the same body.")
    tet = Field[np.int32]("The lowest tet that holds the vertex.")
    weights = Field[np.float64]("(n, 4): its barycentric weights there.")
    depth = Field[np.float64]("How far it has to move to get out.")
    normal = Field[np.float64]("(n, 3): which way.")
    face = Field[np.int32]("The one of the solid's triangles that it pushes on.")
    face_weights = Field[np.float64]("(n, 3): where on that.")
    is_nearest = Field[np.bool_]("Whether the way out is that to the nearest surface.")


class Intersections(Results):
    """Triangles that meet triangles, or a strand's segments."""

    body_a = Field[np.int32]("The first primitive's body.")
    body_b = Field[np.int32]("The second primitive's body.")
    element_a = Field[np.int32]("The first primitive's number in its body.")
    element_b = Field[np.int32]("The second primitive's.")
    meeting = Field[np.float64]("(n, 2, 3): with `locate`, the ends of what they share; or inf.")


class Curves(Results):
    """Polylines along which surfaces meet. A closed one does not repeat its first point."""

    body_a = Field[np.int32]("The lower body.")
    body_b = Field[np.int32]("The other one, or the same.")
    is_closed = Field[np.bool_]("Whether it goes on from its last point to its first.")
    count = Field[np.int32]("How many points it has.")
    points = Field[np.float64]("(sum of counts, 3): the points of one curve after another.")

    def polylines(self) -> list[NDArray[np.float64]]:
        """The points of each curve."""
        return np.split(self.points, np.cumsum(self.count))[:-1]


class Proximities(Results):
    """Pairs of primitives within a distance."""

    kind = Field[np.int8]("A `PairKind`.")
    body_a = Field[np.int32]("The first primitive's body.")
    body_b = Field[np.int32]("The second primitive's body.")
    element_a = Field[np.int32]("The first primitive's number in its body.")
    element_b = Field[np.int32]("The second primitive's.")
    vertices = Field[np.int32](
        "(n, 4): the first primitive's corners, then the second's, per body."
    )
    distance = Field[np.float64]("Their distance, without their thicknesses.")
    normal = Field[np.float64]("(n, 3): the way to move the first primitive.")
    weights = Field[np.float64]("(n, 4): each vertex's weight in its primitive's point.")


class Impacts(Results):
    """Pairs of primitives that meet during the step."""

    kind = Field[np.int8]("A `PairKind`.")
    body_a = Field[np.int32]("The first primitive's body.")
    body_b = Field[np.int32]("The second primitive's body.")
    element_a = Field[np.int32]("The first primitive's number in its body.")
    element_b = Field[np.int32]("The second primitive's.")
    vertices = Field[np.int32](
        "(n, 4): the first primitive's corners, then the second's, per body."
    )
    time = Field[np.float64]("When, from 0 to 1. It is never late.")
    status = Field[np.int8]("An `ImpactStatus`.")
    normal = Field[np.float64]("(n, 3): the way to move the first primitive.")
    weights = Field[np.float64]("(n, 4): each vertex's weight in its primitive's point.")


class Penetrations(Results):
    """Pairs of primitives that overlap."""

    kind = Field[np.int8]("A `PairKind`.")
    body_a = Field[np.int32]("The first primitive's body.")
    body_b = Field[np.int32]("The second primitive's body.")
    vertices = Field[np.int32](
        "(n, 4): the first primitive's corners, then the second's, per body."
    )
    depth = Field[np.float64]("How far the first has to move.")
    normal = Field[np.float64]("(n, 3): the way to move the first primitive.")
    weights = Field[np.float64]("(n, 4): each vertex's weight in its primitive's point.")


class Clearances(Results):
    """The room of each vertex of a surface."""

    body = Field[np.int32]("The vertex's body.")
    vertex = Field[np.int32]("The vertex.")
    clearance = Field[np.float64]("The least gap of the pairs that it is a corner of.")
    bound = Field[np.float64]("How far it may move, so that nothing touches.")


class Constraints(Results):
    """Pairs as `gap = normal . sum(weight * position) - thickness`."""

    vertices = Field[np.int32]("(n, 4): counted through the scene; see `first_vertex`.")
    weights = Field[np.float64](
        "(n, 4): signed. A vertex's gradient is its weight times the normal."
    )
    normal = Field[np.float64]("(n, 3): of unit length.")
    thickness = Field[np.float64]("The sum of the primitives' radii.")
    gap = Field[np.float64]("At the positions that were last set. It is negative for an overlap.")


class Candidates(Results):
    """Pairs of primitives whose boxes overlap."""

    body_a = Field[np.int32]("The first primitive's body.")
    body_b = Field[np.int32]("The second primitive's body.")
    element_a = Field[np.int32]("The first primitive's number in its body.")
    element_b = Field[np.int32]("The second primitive's.")


class Volumes(Results):
    """Sampled volumes of regions."""

    body_a = Field[np.int32]("The first body.")
    body_b = Field[np.int32]("The second, or the same.")
    volume = Field[np.float64]("The volume.")
    span_count = Field[np.int32]("How many of the spans are its own.")
    spans = Field[np.float64](
        "(sum of counts, 3, 3): start, end and box size of each part of a ray."
    )


class SurfacePoints(Results):
    """A point of a surface for each point or ray. A miss has -1 and inf."""

    body = Field[np.int32]("Its body.")
    face = Field[np.int32]("One of that body's triangles, a strand's segment, or a particle.")
    vertices = Field[np.int32]("(n, 3): the corners of that.")
    weights = Field[np.float64]("(n, 3): its weight for each.")
    position = Field[np.float64]("(n, 3): the point itself.")
    distance = Field[np.float64]("How far it is; for a ray, in lengths of its direction.")
    normal = Field[np.float64]("(n, 3): the distance's gradient; for a ray, the face's normal.")


class TetPoints(Results):
    """The tet that holds each point. A miss has -1."""

    body = Field[np.int32]("The solid.")
    tet = Field[np.int32]("The tet.")
    vertices = Field[np.int32]("(n, 4): its corners.")
    weights = Field[np.float64]("(n, 4): the point's weight for each.")
