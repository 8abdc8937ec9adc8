import importlib
import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def skip(reason):
    (pytest.fail if os.environ.get("PLIANT_REQUIRE_DATA") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def data():
    folder = Path(os.environ.get("PLIANT_DATA", ROOT.parent / "shared/data"))
    if not folder.is_dir():
        skip(f"there is no test data in {folder}")
    return folder


@pytest.fixture(scope="session")
def need():
    def need(name):
        if not importlib.util.find_spec(name):
            skip(f"{name} is not installed")
        return importlib.import_module(name)

    return need
