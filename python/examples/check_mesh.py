"""Check a mesh for self-intersections, and draw them.

pip install trimesh meshio matplotlib
python check_mesh.py cow.obj cow.png
"""

import argparse
from pathlib import Path

import meshio
import numpy as np
import pliant
import trimesh
from matplotlib.figure import Figure
from mpl_toolkits.mplot3d.art3d import Poly3DCollection


def load(path: Path) -> pliant.Mesh:
    """Surfaces are read by trimesh, and tets by meshio."""
    if path.suffix.lower() in (".obj", ".ply", ".stl", ".off", ".glb", ".gltf"):
        surface = trimesh.load(path, force="mesh", process=False)
        return pliant.Mesh(surface.vertices, surface.faces)
    solid = meshio.read(path)
    return pliant.Mesh(solid.points, solid.cells_dict["tetra"])


def draw(mesh: pliant.Mesh, faces: np.ndarray, curves: pliant.Curves, path: Path) -> None:
    """The mesh in grey, the faces in orange, and where they cross in red."""
    vertices, figure = mesh.vertices, Figure(figsize=(9, 7))
    axes = figure.add_axes((0, 0, 1, 1), projection="3d", computed_zorder=False)
    corners = vertices[mesh.faces]
    axes.add_collection3d(Poly3DCollection(corners, facecolors="0.85", shade=True))
    axes.add_collection3d(Poly3DCollection(corners[faces], facecolors="orange"))
    for points, is_closed in zip(curves.polylines(), curves.is_closed, strict=True):
        axes.plot(*np.vstack([points, points[: int(is_closed)]]).T, color="red", marker=",")
    axes.view_init(20, -40, vertical_axis="y")
    axes.auto_scale_xyz(*vertices.T)
    axes.set_box_aspect(np.ptp(vertices, axis=0) + 1e-9 * np.ptp(vertices), zoom=1.2)
    axes.set_axis_off()
    figure.savefig(path)


def main() -> None:
    """Report on one file."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mesh", type=Path)
    parser.add_argument("picture", type=Path, nargs="?")
    arguments = parser.parse_args()
    mesh, scene = load(arguments.mesh), pliant.Scene()
    if len(mesh.faces) == 0:
        raise SystemExit(f"{arguments.mesh}: no faces were read")
    pairs = mesh.self_intersections()
    scene.add(mesh.vertices, mesh.faces)
    curves = scene.intersection_curves()
    print(f"intersecting pairs: {len(pairs)}, curves: {len(curves)}")
    if arguments.picture:
        draw(mesh, np.unique(pairs), curves, arguments.picture)


if __name__ == "__main__":
    main()
