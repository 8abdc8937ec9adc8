"""The docstrings, the manual's code and the examples all run."""

import csv
import doctest
import importlib
import pkgutil
import re
import subprocess
import sys

import pliant
import pytest
from conftest import ROOT


def test_docstrings():
    names = [own.name for own in pkgutil.iter_modules(pliant.__path__, "pliant.")]
    outcomes = [
        doctest.testmod(importlib.import_module(name), extraglobs={"Scene": pliant.Scene})
        for name in names
    ]
    assert sum(own.failed for own in outcomes) == 0 and sum(own.attempted for own in outcomes) > 30


def test_all_that_is_public_has_a_docstring():
    for own in (getattr(pliant, name) for name in pliant.__all__):
        members = [
            vars(base) for base in getattr(own, "__mro__", []) if "pliant" in base.__module__
        ]
        public = [value for all in members for name, value in all.items() if name[0] != "_"]
        assert all(value.__doc__ for value in [own, *public]), own


@pytest.mark.parametrize("page", ["README.md", "python/README.md", "docs/python.md"])
def test_pages(page):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    assert blocks
    exec("".join(blocks), {})


def run(example, *arguments):
    command = [sys.executable, ROOT / f"python/examples/{example}.py", *arguments]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def figures(label, text):
    return [float(own) for own in re.findall(label + r": ([-+.e\d]+)", text)]


def test_check_mesh(data, need, tmp_path):
    need("meshio"), need("trimesh"), need("matplotlib")
    assert "pairs: 81," in run("check_mesh", data / "surfaces/cow.obj", tmp_path / "cow.png")
    picture = need("matplotlib.image").imread(tmp_path / "cow.png")
    assert ((picture[..., 0] > 0.9) & (picture[..., 1] < 0.2)).sum() > 20
    assert "pairs: 0," in run("check_mesh", ROOT / "samples/ring.mesh", tmp_path / "ring.png")


def test_push_apart(need):
    need("trimesh")
    printed = run("push_apart")
    assert figures("gradient error", printed)[0] < 1e-6
    assert figures("at last", printed)[0] < 1e-9 and figures("at first", printed)[0] > 100


def test_barrier(need):
    need("ipctk"), need("scipy"), need("trimesh")
    printed = run("barrier", "--cells", "14", "--steps", "12")
    print(printed)
    assert figures("frames that intersect", printed) == [0, 0]
    assert min(figures("cut short", printed)) > 0
    theirs, ours = figures("lowest point of the cloth", printed)
    assert ours < 0.6 and abs(ours - theirs) < 0.1


def test_screen(data, need, tmp_path):
    need("distributed"), need("trimesh")
    (broken := tmp_path / "broken.ply").write_text("ply\nformat")
    files = [data / "surfaces" / name for name in ("cow.obj", "bunny.ply", "pliers.stl")]
    rows = list(csv.DictReader(run("screen", *files, broken).splitlines()))
    assert [row["pairs"] for row in rows] == ["81", "0", "2864", ""] and rows[3]["error"]
