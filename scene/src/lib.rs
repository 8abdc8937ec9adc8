//! Exact, deterministic collisions and self-collisions of deforming meshes.
