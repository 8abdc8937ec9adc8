"""Converting and checking arguments. Each error names the argument, and the row if there is one."""

import operator
from collections.abc import Iterable, Iterator, Sequence
from collections.abc import Set as AbstractSet
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Points: TypeAlias = tuple[str, NDArray[Any]]
Bodies: TypeAlias = int | Iterable[int]

MOST = 1e30
_IN_PLACE = (np.dtype(np.float64), np.dtype(np.float32))


def numbers(name: str, given: ArrayLike) -> NDArray[Any]:
    """An array of real numbers."""
    if type(given) is not np.ndarray and np.ma.is_masked(given):
        raise ValueError(f"`{name}` has masked entries, which would be read all the same")
    try:
        array = np.asarray(given)
    except ValueError as error:
        raise ValueError(f"`{name}` is not an array: {error}") from None
    if array.dtype.kind not in "fiu":
        raise TypeError(f"`{name}` has the dtype {array.dtype}, and not real numbers")
    return array


def _require(name: str, good: NDArray[np.bool_], array: NDArray[Any], wanted: str) -> None:
    if not good.all():
        place = np.unravel_index(np.argmin(good), good.shape)
        row = f" in row {place[0]}" if place else ""
        raise ValueError(f"`{name}` has {array[place]}{row}, which is not {wanted}")


def points(name: str, given: ArrayLike) -> Points:
    """Rows of three coordinates, left where they are if they are floats. One may come alone."""
    array = numbers(name, given)
    if array.ndim != 2 or array.shape[1] != 3:
        if array.shape not in ((0,), (3,)):
            raise ValueError(f"`{name}` has the shape {array.shape}, and not (n, 3)")
        array = array.reshape(-1, 3)
    if array.dtype not in _IN_PLACE or not array.flags.aligned:
        array = array.astype(np.float64)
    return name, array


def whole(name: str, array: NDArray[Any], limit: int, wanted: str) -> NDArray[np.uint32]:
    """Whole numbers below `limit`, in C order."""
    if array.size and (array.dtype.kind == "f" or array.min() < 0 or int(array.max()) >= limit):
        exact = array.astype(np.float64)
        _require(name, (exact >= 0) & (exact < limit) & (exact == np.floor(exact)), array, wanted)
    if array.dtype == np.int32:
        array = array.view(np.uint32)
    return np.require(array, np.uint32, ["C", "A", "E"])


def indices(name: str, array: NDArray[Any], vertices: int) -> NDArray[np.uint32]:
    """Indices of so many vertices."""
    return whole(name, array, vertices, f"the index of one of the {vertices} vertices")


def cells(name: str, given: ArrayLike | None, vertices: int) -> NDArray[np.uint32]:
    """Rows of two to four indices. Particles have no column."""
    if given is None:
        return np.empty((0, 0), np.uint32)
    array = numbers(name, given)
    if array.shape == (0,):
        array = array.reshape(0, 3)
    if array.ndim != 2 or not 2 <= array.shape[1] <= 4:
        raise ValueError(f"`{name}` has the shape {array.shape}, and not (n, 2), (n, 3) or (n, 4)")
    return indices(name, array, vertices)


def per_row(name: str, given: ArrayLike, rows: int) -> NDArray[Any]:
    """A number for each of so many rows."""
    array = numbers(name, given)
    if array.shape != (rows,):
        raise ValueError(f"`{name}` has the shape {array.shape}, and not ({rows},)")
    return array


def lengths(name: str, array: NDArray[Any], most: float = MOST) -> NDArray[np.float64]:
    """Numbers from 0 to `most`, in C order."""
    floats: NDArray[np.float64] = np.require(array, np.float64, ["C", "A", "E"])
    _require(name, (floats >= 0) & (floats <= most), array, f"from 0 to {most}")
    return floats


def length(name: str, given: float, most: float = MOST) -> float:
    """One number from 0 to `most`."""
    try:
        number = float(given)
    except (TypeError, ValueError):
        raise TypeError(f"`{name}` is {given!r}, and not a number") from None
    if not 0 <= number <= most:
        raise ValueError(f"`{name}` is {given}, which is not from 0 to {most}")
    return number


def integer(name: str, given: int, most: int = 2**32 - 1) -> int:
    """One whole number from 0 to `most`."""
    try:
        number = operator.index(given)
    except TypeError:
        raise TypeError(f"`{name}` is {given!r}, and not an integer") from None
    if not 0 <= number <= most:
        raise ValueError(f"`{name}` is {number}, which is not from 0 to {most}")
    return number


def optional_integer(name: str, given: int | None) -> int | None:
    """The same, or None."""
    return None if given is None else integer(name, given)


def choice(name: str, given: str | None, choices: Sequence[str | None]) -> int:
    """The place of one of `choices`."""
    if given not in choices:
        raise ValueError(f"`{name}` is {given!r}, and not one of {', '.join(map(repr, choices))}")
    return choices.index(given)


def body(name: str, given: int) -> int:
    """The number of a body."""
    if isinstance(given, bool | np.bool_):
        raise TypeError(f"`{name}` has {given}, and not the number of a body")
    return integer(name, given)


def bodies(name: str, given: Bodies) -> list[int]:
    """The numbers of one body or of several."""
    if type(given) is int:
        return [integer(name, given)]
    array = np.asarray(list(given) if isinstance(given, Iterator | AbstractSet) else given)
    if array.size and array.dtype.kind not in "iu":
        raise TypeError(f"`{name}` has the dtype {array.dtype}, and not the numbers of bodies")
    own: list[int] = whole(name, array.ravel(), 2**32, "the number of a body").tolist()
    return own


def scope(among: Bodies | None, involving: Bodies | None) -> tuple[bool, list[int]] | None:
    """Whether pairs need only involve some bodies, and those bodies."""
    if among is None:
        return None if involving is None else (True, bodies("involving", involving))
    if involving is not None:
        raise ValueError("give `among` or `involving`, but not both")
    return False, bodies("among", among)


def transform(name: str, given: ArrayLike) -> list[list[float]]:
    """The upper three rows of an affine matrix."""
    array = numbers(name, given).astype(np.float64)
    if array.shape not in ((3, 4), (4, 4)):
        raise ValueError(f"`{name}` has the shape {array.shape}, and not (4, 4) or (3, 4)")
    _require(name, np.abs(array) <= MOST, array, f"within {MOST}")
    # An inverse that was worked out in floats has a last row that is only nearly so.
    if len(array) == 4 and np.abs(array[3] - (0, 0, 0, 1)).max() > 1e-5:
        raise ValueError(f"`{name}` has {array[3]} in row 3, and not [0 0 0 1]: is it transposed?")
    rows: list[list[float]] = array[:3].tolist()
    return rows
