//! Penetrations, reduced proximities, clearances, capped steps, and the one form of their records.

mod checks;
mod clearances;
mod hard_cases;
mod penetrations;
mod reduced;
mod shapes;
mod supports;
