//! Pliant's default broad phase: counting sort, SIMD, no parameters.
