"""Screen a data set of meshes for self-intersections with Dask, and print a line of CSV for each.

Every worker needs these packages, and has to reach the files under the same names.

    pip install "dask[distributed]" trimesh
    python screen.py meshes/*.obj
    python screen.py meshes/*.obj --scheduler tcp://HOST:8786
"""

import argparse
import csv
import sys

import pliant
import trimesh
from dask.distributed import Client, LocalCluster


def screen(path: str) -> tuple[str, int | None, int | None, str]:
    """A file's faces and intersecting pairs, or what is wrong with it."""
    try:
        mesh = trimesh.load(path, force="mesh", process=False)
        # Dask runs a task on each core already.
        pairs = pliant.self_intersections(mesh.vertices, mesh.faces, threads=1)
    except Exception as error:  # noqa: BLE001 - no bad file may end the run
        return path, None, None, f"{type(error).__name__}: {error}"
    if len(mesh.faces) == 0:
        return path, 0, None, "no faces were read"
    return path, len(mesh.faces), len(pairs), ""


def as_text(cell: object) -> object:
    """Keep a spreadsheet from taking a file's name for a formula."""
    return f"./{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r")) else cell


def main() -> None:
    """Screen the files on a cluster, or else on this machine's cores."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("meshes", nargs="+")
    parser.add_argument("--scheduler", help="the address of a running cluster")
    arguments = parser.parse_args()
    cluster = arguments.scheduler or LocalCluster(host="127.0.0.1", dashboard_address=None)
    with Client(cluster) as client:
        rows = client.gather(client.map(screen, arguments.meshes))
    out = csv.writer(sys.stdout, lineterminator="\n")
    out.writerow(["file", "faces", "pairs", "error"])
    out.writerows(map(as_text, row) for row in rows)


if __name__ == "__main__":
    main()
