"""Time Pliant and its peers from Python, check their answers, and print Markdown tables.

pip install ./python meshlib libigl warp-lang fcpw embreex meshio
taskset -c 0 python python/benchmarks/run.py
"""

import os
import subprocess
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import igl
import meshio
import numpy as np
import peers
import pliant

ROOT = Path(__file__).parents[2]
DATA = Path(os.environ.get("PLIANT_DATA", ROOT.parent / "shared/data"))
COUNT = 100_000


def fastest(call: Callable[[], object], passes: int) -> float:
    """The least of so many times, in ms."""
    times = []
    for _ in range(passes):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return 1e3 * min(times)


def race(
    job: str,
    mesh: tuple[np.ndarray, np.ndarray],
    arrays: list[np.ndarray],
    ask: peers.Ask,
    others: dict[str, list[peers.Way]],
    tolerance: float,
) -> None:
    """Print a row per peer, with its best way each time. `ask` is given a `pliant.Mesh` first."""

    def times(way: peers.Way) -> tuple[float, float, np.ndarray]:
        kept = way(*mesh)
        answer = kept(*arrays)
        return fastest(lambda: way(*mesh)(*arrays), 3), fastest(lambda: kept(*arrays), 3), answer

    for name, ways in others.items():
        once, again, expected = times(lambda V, F: partial(ask, pliant.Mesh(V, F, threads=1)))
        firsts, repeats, answers = zip(*map(times, ways), strict=True)
        wrong = max(np.mean(np.abs(own - expected) > tolerance) for own in answers)
        if wrong > 0.02:
            raise SystemExit(f"{job}: {wrong:.1%} of the answers of {name} differ")
        first, repeat = min(firsts), min(repeats)
        print(
            f"| {job} | {name} | {once:.4g} | {first:.0f} | **{first / once:.1f}** "
            f"| {again:.4g} | {repeat:.0f} | **{repeat / again:.1f}** "
            f"| {wrong * len(expected):.0f} |",
            flush=True,
        )


def against_peers() -> None:
    """The first table."""
    print("| Job | Peer | One-shot, ms | Peer | Ratio | Repeated, ms | Peer | Ratio | Differ |")
    print("|---|---|--:|--:|--:|--:|--:|--:|--:|")
    V, F = mesh = igl.read_triangle_mesh(str(DATA / "surfaces/armadillo.obj"))
    rng, close = np.random.default_rng(1), 1e-5 * np.ptp(V)
    far, ways = rng.uniform(V.min(axis=0), V.max(axis=0), (COUNT, 3)), rng.normal(size=(COUNT, 3))
    on = np.einsum("nk,nkx->nx", rng.dirichlet([1, 1, 1], COUNT), V[rng.choice(F, COUNT)])
    near = on + ways * igl.avg_edge_length(V, F) / 2
    twice = np.vstack([V, V + [0.0755, 0.05, 0.145]]), np.vstack([F, F + len(V)])
    race(
        "Self-intersections",
        twice,
        [],
        lambda own: np.array([len(own.self_intersections())]),
        peers.PAIRS,
        0,
    )
    for place, P in (("near", near), ("far", far)):
        race(
            f"Signed distance, {place}", mesh, [P], pliant.Mesh.signed_distance, peers.SIGNED, close
        )
    race("Winding numbers", mesh, [far], pliant.Mesh.winding_number, peers.WINDING, 0.1)
    race(
        "Nearest points", mesh, [near], lambda own, P: own.nearest(P).distance, peers.NEAREST, close
    )
    race("Rays", mesh, [far, ways], lambda own, *rays: own.raycast(*rays).face, peers.RAYS, 0)
    libigl = {"libigl": peers.WINDING["libigl"]}
    soup = (
        V[F].reshape(-1, 3) + rng.normal(0, 10 * close, (F.size, 3)),
        np.arange(F.size).reshape(-1, 3),
    )
    race("Winding numbers of a soup", soup, [far], pliant.Mesh.winding_number, libigl, 0.1)
    V, F = mesh = igl.read_triangle_mesh(str(DATA / "surfaces/bunny-open.obj"))
    far = rng.uniform(V.min(axis=0), V.max(axis=0), (COUNT, 3))
    race("Winding numbers of `bunny-open`", mesh, [far], pliant.Mesh.winding_number, libigl, 0.1)


def against_rust() -> None:
    """The second table: two frames of `tools/compare`, there and here."""
    print("\n| Frame | Arrays read | Records | Python, ms | Rust, ms | More |")
    print("|---|---|--:|--:|--:|--:|")
    y, x = (own.ravel() for own in np.mgrid[:121, :121])
    first = np.arange(x.size).reshape(121, 121)[:-1, :-1].reshape(-1, 1)
    sheets = [
        np.column_stack([x + phase, y + phase / 3, 2 * np.sin(x / 9 + phase) * np.cos(y / 11)])
        for phase in (0, 1.37)
    ]
    scene = pliant.Scene(threads=1)
    for V in sheets:
        scene.add(V, (first + [0, 1, 122, 0, 122, 121]).reshape(-1, 3))

    def frame(query: Callable[[], pliant.Results], fields: list[str]) -> int:
        for body, V in enumerate(sheets):
            scene.set_positions(body, V)
        found = query()
        for field in fields:
            getattr(found, field)
        return len(found)

    near, rust = partial(scene.proximities, 0.3), ["cargo", "run", "-qr", "-p", "pliant-compare"]
    for name, ask in (
        ("Intersections", partial(frame, scene.intersections, ["element_a", "element_b"])),
        ("Proximities", partial(frame, near, ["distance"])),
        ("Proximities", partial(frame, near, ["vertices", "distance", "normal", "weights"])),
    ):
        ours, theirs = np.inf, np.inf
        for _ in range(8):
            count, took = subprocess.check_output([*rust, name, "20"], cwd=ROOT).split()
            ours, theirs = min(ours, fastest(ask, 20)), min(theirs, float(took))
            if ask() != int(count):
                raise SystemExit(f"{name}: Rust has another number of records")
        print(
            f"| {name} | {', '.join(ask.args[1])} | {int(count)} "
            f"| {ours:.3g} | {theirs:.3g} | {ours / theirs - 1:+.0%} |"
        )


def other_forms() -> None:
    """The third table: the any-hit forms and curves, against the queries that they stand for."""
    print("\n| Query | ms | Against | Records | ms |\n|---|--:|---|--:|--:|")
    mesh = meshio.read(DATA / "tets/armadillo-200k.node")
    V, T = mesh.points, mesh.cells_dict["tetra"]
    scene, shift = pliant.Scene(threads=1), 0.05 * np.ptp(V, axis=0)
    bodies, start = [scene.add(V, T), scene.add(V, T)], np.vstack([V, V + shift])
    end = np.vstack([V, V + 1.1 * shift])

    def frame(query: str) -> object:
        scene.set_step(bodies, start, end)
        return getattr(scene, query)()

    for query, whole in [
        ("any_contact", "contacts"),
        ("any_intersection", "intersections"),
        ("any_impact", "impacts"),
        ("intersection_curves", "intersections"),
    ]:
        own, other = (fastest(partial(frame, name), 20) for name in (query, whole))
        count = len(getattr(scene, whole)())
        print(f"| `{query}` | {own:.3g} | `{whole}` | {count} | {other:.3g} |")


def tiny_calls() -> None:
    """The last table."""
    print("\n| A call on two tets | µs |\n|---|--:|")
    scene, V = pliant.Scene(), np.vstack([np.zeros(3), np.eye(3)])
    for shift in (0, 0.2):
        scene.add(V + shift, [[0, 1, 2, 3]])
    calls: dict[str, Callable[[], object]] = {
        "set_positions": lambda: scene.set_positions(0, V),
        "contacts": lambda: scene.contacts().vertex,
        "intersections": lambda: scene.intersections().element_a,
        "proximities": lambda: scene.proximities(0.01).distance,
        "impacts": lambda: scene.impacts().time,
        "signed_distance": lambda: scene.signed_distance(1, V),
        "nearest": lambda: scene.nearest(V).distance,
        "raycast": lambda: scene.raycast(V, V).face,
    }
    for name, call in calls.items():
        print(f"| `{name}` | {1e3 * fastest(call, 2000):.1f} |")


if __name__ == "__main__":
    against_peers()
    against_rust()
    other_forms()
    tiny_calls()
