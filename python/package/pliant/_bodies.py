"""A scene's bodies, and what is kept to pickle them."""

from __future__ import annotations

from copy import deepcopy
from dataclasses import dataclass, field
from threading import RLock
from typing import Any, Literal, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments as read
from . import _native
from ._arguments import Bodies

Strategy = Literal["sorted", "uniform", "hierarchical", "group"]


class Settings(TypedDict):
    """A body's settings. With a thickness per vertex, it has the greatest."""

    self_collision: bool
    static: bool
    group: int
    mask: int
    world: int | None
    thickness: float
    filled: bool


@dataclass(eq=False)
class Shape:
    """A body as it was added. Its instances share this."""

    positions: read.Points
    arrays: tuple[NDArray[np.uint32], NDArray[np.float64] | None, NDArray[np.uint32] | None]
    settings: tuple[bool, bool, int, int, int | None, float, bool] = (
        True, False, 1, 2**32 - 1, None, 0.0, False,
    )  # fmt: skip

    @classmethod
    def plain(cls, names: tuple[str, str], vertices: ArrayLike, cells: ArrayLike | None) -> Shape:
        """One with the default settings, from arguments of these names."""
        positions = read.points(names[0], vertices)
        return cls(positions, (read.cells(names[1], cells, len(positions[1])), None, None))

    def copy(self) -> Shape:
        """The same, in arrays that the caller cannot change."""
        cells, radii, masks = self.arrays
        arrays = (
            cells.copy(),
            None if radii is None else radii.copy(),
            None if masks is None else masks.copy(),
        )
        return Shape((self.positions[0], self.positions[1].copy()), arrays, self.settings)

    def put(self, scene: _native.Scene, place: int | None = None) -> int:
        """Add it, or replace a body by it."""
        return scene.put(place, self.positions, self.arrays, self.settings)


@dataclass
class _Body:
    shape: Shape
    changes: dict[str, tuple[Any, ...]] = field(default_factory=dict)
    """The latest arguments of each setter that has been called since."""


_Exclusions = dict[tuple[int, int], list[tuple[list[int], list[int]] | None]]


class BodyStore:
    """The half of `Scene` that holds bodies."""

    def __init__(
        self,
        threads: int | None = None,
        *,
        strategy: Strategy = "sorted",
        cell_size: float | None = None,
        result_cap: int = 2**26,
        overlap_cap: int = 2**32,
        memory_cap: int | None = None,
    ) -> None:
        """Make an empty scene.

        `threads=None` shares a pool with a thread per core, and 1 uses no pool. No result depends
        on that, or on the broad phase's `strategy` and `cell_size`. A query with more results or
        overlapping boxes than its caps raises `CapExceeded`, and a call that needs more bytes than
        `memory_cap` raises `MemoryError`.
        """
        read.choice("strategy", strategy, ("sorted", "uniform", "hierarchical", "group"))
        most = int(np.iinfo(np.uintp).max)
        caps = (
            read.integer("result_cap", result_cap, most),
            read.integer("overlap_cap", overlap_cap, 2**64 - 1),
            None if memory_cap is None else read.integer("memory_cap", memory_cap, most),
        )
        self._options = (
            read.integer("threads", 0 if threads is None else threads, 1024),
            strategy,
            cell_size,
            caps,
        )
        self._native = _native.Scene(*self._options)
        self._bodies: dict[int, _Body] = {}
        self._exclusions: _Exclusions = {}
        # Keeps those two in step with the native scene.
        self._editing = RLock()

    def add(
        self,
        vertices: ArrayLike,
        cells: ArrayLike | None = None,
        thickness: ArrayLike = 0,
        world: int | None = None,
        static: bool = False,
        *,
        self_collision: bool = True,
        filled: bool = False,
        group: int = 1,
        mask: int = 2**32 - 1,
        vertex_masks: ArrayLike | None = None,
        replace: int | None = None,
    ) -> int:
        """Add a copy of a body, and return its number.

        `cells` with 4 columns make a solid, 3 a shell and 2 strands; without any, the vertices are
        particles. `thickness` is a radius, or one per vertex. A body meets only those of its
        `world` and those in none. A `static` one meets neither itself nor other static ones. A
        `filled` shell counts as solid in penetrations. Two bodies meet only if each one's `mask`
        has a bit of the other's `group`, and `vertex_masks` narrow that down. With `replace`, it
        takes the place, the number and the exclusions of that body, as after a cut.

        >>> scene = Scene()
        >>> scene.add([[0, 0, 0], [1, 0, 0], [0, 1, 0]], [[0, 1, 2]], thickness=0.01)
        0
        >>> scene.add([[0.2, 0.2, 1.0]])
        1
        """
        shape = Shape.plain(("vertices", "cells"), vertices, cells)
        count, radius, radii, masks = len(shape.positions[1]), 0.0, None, None
        if (given := read.numbers("thickness", thickness)).ndim == 0:
            radius = read.length("thickness", given.item())
        else:
            radii = read.lengths("thickness", read.per_row("thickness", given, count))
        if vertex_masks is not None:
            given = read.per_row("vertex_masks", vertex_masks, count)
            masks = read.whole("vertex_masks", given, 2**32, "a mask of 32 bits")
        shape.arrays = shape.arrays[0], radii, masks
        shape.settings = (
            bool(self_collision),
            bool(static),
            read.integer("group", group),
            read.integer("mask", mask),
            read.optional_integer("world", world),
            radius,
            bool(filled),
        )
        return self._put(shape, replace)

    def _put(self, shape: Shape, place: int | None = None) -> int:
        kept, count = shape.copy(), len(shape.positions[1])
        with self._editing:
            body = kept.put(self._native, None if place is None else read.body("replace", place))
            self._bodies[body] = _Body(kept)
            for pair, rules in self._exclusions.items() if place is not None else ():
                for rule in filter(None, rules):
                    for own, vertices in zip(pair, rule, strict=True):
                        vertices[:] = (v for v in vertices if own != body or v < count)
        return body

    def add_instance(self, original: int) -> int:
        """Add a body that shares another's mesh, and starts with its settings and transform."""
        original = read.body("original", original)
        with self._editing:
            body, own = self._native.add_instance(original), self._bodies[original]
            self._bodies[body] = _Body(own.shape, dict(own.changes))
        return body

    def remove(self, body: int) -> None:
        """Remove a body and its exclusions. A later body may get its number."""
        body = read.body("body", body)
        with self._editing:
            self._native.remove(body)
            del self._bodies[body]
            self._exclusions = {
                key: own for key, own in self._exclusions.items() if body not in key
            }

    @property
    def bodies(self) -> list[int]:
        """The numbers of all bodies, ascending."""
        return sorted(self._bodies)

    def set_positions(self, body: Bodies, vertices: ArrayLike) -> None:
        """Let a body stand still at `vertices`, or several whose vertices follow each other."""
        self._native.set_positions(read.bodies("body", body), read.points("vertices", vertices))

    def set_step(self, body: Bodies, start: ArrayLike, end: ArrayLike) -> None:
        """Move one body or several in straight lines. Queries without motion see the start."""
        self._native.set_step(
            read.bodies("body", body), read.points("start", start), read.points("end", end)
        )

    def _change(self, body: int, setter: str, *arguments: object) -> None:
        body = read.body("body", body)
        with self._editing:
            getattr(self._native, setter)(body, *arguments)
            self._bodies[body].changes[setter] = arguments

    def set_transform(self, body: int, matrix: ArrayLike, end: ArrayLike | None = None) -> None:
        """Place a body by an affine 4 x 4 or 3 x 4 matrix, and by `end` at the end of the step.

        It applies to the vertices as they were last given. Make a rigid body static, or turn its
        self-collision off: then only the part of it that is near others is transformed.
        """
        rows = read.transform("matrix", matrix)
        self._change(
            body, "set_transform_step", rows, rows if end is None else read.transform("end", end)
        )

    def set_thickness(self, body: int, radius: float) -> None:
        """Give all of a body's vertices one radius."""
        self._change(body, "set_thickness", read.length("radius", radius))

    def set_filled(self, body: int, filled: bool) -> None:
        """Set whether a closed shell counts as solid in penetrations."""
        self._change(body, "set_filled", bool(filled))

    def set_filter(self, body: int, group: int, mask: int) -> None:
        """Set a body's group, and the groups that it meets."""
        self._change(body, "set_filter", read.integer("group", group), read.integer("mask", mask))

    def set_world(self, body: int, world: int | None) -> None:
        """Put a body in a world, or in none."""
        self._change(body, "set_world", read.optional_integer("world", world))

    def set_static(self, body: int, static: bool) -> None:
        """Set whether a body is static."""
        self._change(body, "set_static", bool(static))

    def set_self_collision(self, body: int, on: bool) -> None:
        """Set whether a body collides with itself."""
        self._change(body, "set_self_collision", bool(on))

    def settings(self, body: int) -> Settings:
        """A body's settings."""
        own, static, group, mask, world, thickness, filled = self._native.settings(body)
        return Settings(
            self_collision=own,
            static=static,
            group=group,
            mask=mask,
            world=world,
            thickness=thickness,
            filled=filled,
        )

    def exclude(self, a: int, b: int) -> None:
        """Keep two bodies from colliding with each other, or one with itself."""
        pair = read.body("a", a), read.body("b", b)
        with self._editing:
            self._native.exclude(*pair)
            self._exclusions.setdefault(pair, []).append(None)

    def exclude_vertices(self, a: int, of_a: ArrayLike, b: int, of_b: ArrayLike) -> None:
        """Leave out the pairs with a corner in `of_a` and one in `of_b`, as at a seam."""

        def vertices(name: str, given: ArrayLike, body: int) -> list[int]:
            self._native.settings(body)
            count = len(self._bodies[body].shape.positions[1])
            own: list[int] = read.indices(name, read.numbers(name, given), count).ravel().tolist()
            return own

        a, b = read.body("a", a), read.body("b", b)
        with self._editing:
            rule = vertices("of_a", of_a, a), vertices("of_b", of_b, b)
            self._native.exclude_vertices(a, rule[0], b, rule[1])
            self._exclusions.setdefault((a, b), []).append(rule)

    def clear_exclusions(self, a: int, b: int) -> None:
        """Undo all exclusions between two bodies."""
        a, b = read.body("a", a), read.body("b", b)
        with self._editing:
            self._native.clear_exclusions(a, b)
            self._exclusions.pop((a, b), None)
            self._exclusions.pop((b, a), None)

    def vertices(self, body: int, *, at_end: bool = False) -> NDArray[np.float64]:
        """A body's vertices as they were last given, before any transform."""
        return self._native.vertices(body, bool(at_end))

    def triangles(self, body: int) -> NDArray[np.int32]:
        """The triangles that results name: a shell's own, or a solid's boundary, wound outward."""
        return self._native.triangles(body)

    def edges(self, body: int) -> NDArray[np.int32]:
        """The edges that results name: a strand's segments, or those of the triangles."""
        return self._native.edges(body)

    def first_vertex(self, body: int) -> int:
        """The number of a body's vertex 0 in constraints: the vertices of all lower bodies."""
        return self._native.first_vertex(body)

    def memory(self) -> int:
        """The bytes that count against `memory_cap`."""
        return self._native.memory()

    def cancel(self) -> None:
        """From another thread, end the running query or else the next with `Cancelled`."""
        self._native.cancel()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {len(self._bodies)} bodies>"

    def __getstate__(self) -> dict[str, Any]:
        with self._editing:
            bodies = {key: _Body(own.shape, dict(own.changes)) for key, own in self._bodies.items()}
            steps = {
                body: (self.vertices(body), self.vertices(body, at_end=True)) for body in bodies
            }
            own = {"_bodies": bodies, "_exclusions": deepcopy(self._exclusions), "_native": steps}
            return {**vars(self), **own, "_editing": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _native=_native.Scene(*state["_options"]), _editing=RLock())
        scene, originals, gap = self._native, dict[Shape, int](), Shape.plain(("", ""), [], None)
        numbers = range(max(self._bodies, default=-1) + 1)
        for body in numbers:
            shape = self._bodies[body].shape if body in self._bodies else gap
            if (original := originals.setdefault(shape, body)) == body:
                shape.put(scene)
            else:
                scene.add_instance(original)
        for body in numbers:
            if body not in self._bodies:
                scene.remove(body)
                continue
            own, (start, end) = self._bodies[body], state["_native"][body]
            if not np.array_equal(start, end):
                self.set_step(body, start, end)
            elif not np.array_equal(start, own.shape.positions[1]):
                self.set_positions(body, start)
            for setter, arguments in own.changes.items():
                getattr(scene, setter)(body, *arguments)
        for (a, b), rules in self._exclusions.items():
            for rule in rules:
                if rule is None:
                    scene.exclude(a, b)
                else:
                    scene.exclude_vertices(a, rule[0], b, rule[1])
