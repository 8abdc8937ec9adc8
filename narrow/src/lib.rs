//! Exact tests on pairs of points, segments, triangles and tets.
