//! Brute-force answers in rational arithmetic, to test Pliant against.
