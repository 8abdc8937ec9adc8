//! Reads and writes the mesh files of Pliant's tools.
