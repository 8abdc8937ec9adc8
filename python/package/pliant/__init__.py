"""Exact, deterministic collisions, self-intersections and point queries of meshes.

`self_intersections`, `intersections` and `max_step` answer in one call. A `Mesh` takes points and
rays. A `Scene` holds bodies that move, and has all that a solver asks for. Start with
`help(pliant.Mesh)` or `help(pliant.Scene)`.
"""

from ._functions import has_self_intersections, intersections, max_step, self_intersections
from ._mesh import Mesh
from ._native import VERSION, Cancelled, CapExceeded
from ._native import Kept as KeptCandidates
from ._results import (
    Candidates,
    Clearances,
    Constraints,
    Contacts,
    Curves,
    Impacts,
    ImpactStatus,
    Intersections,
    PairKind,
    Penetrations,
    Proximities,
    Results,
    SurfacePoints,
    TetPoints,
    Volumes,
)
from ._scene import Scene

__version__ = VERSION
__all__ = [
    "Cancelled",
    "Candidates",
    "CapExceeded",
    "Clearances",
    "Constraints",
    "Contacts",
    "Curves",
    "ImpactStatus",
    "Impacts",
    "Intersections",
    "KeptCandidates",
    "Mesh",
    "PairKind",
    "Penetrations",
    "Proximities",
    "Results",
    "Scene",
    "SurfacePoints",
    "TetPoints",
    "Volumes",
    "has_self_intersections",
    "intersections",
    "max_step",
    "self_intersections",
]
