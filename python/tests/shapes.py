import numpy as np

CORNERS = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]], float)
FACES = np.array([[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])
TET = np.array([[0, 1, 2, 3]])


def sheet(cells, z=0.0):
    x, y = np.mgrid[: cells + 1, : cells + 1]
    first = np.arange(x.size).reshape(x.shape)[:-1, :-1].reshape(-1, 1)
    faces = (first + [0, cells + 2, 1, 0, cells + 1, cells + 2]).reshape(-1, 3)
    return np.column_stack([x.ravel(), y.ravel(), np.full(x.size, z)]), faces


def same(a, b):
    return all(np.array_equal(own, b.arrays()[name]) for name, own in a.arrays().items())
