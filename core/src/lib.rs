//! Boxes, mesh views, errors and the traits that Pliant's crates share.
