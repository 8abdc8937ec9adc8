//! Pliant's executor on rayon.
