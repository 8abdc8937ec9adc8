//! The pliant command.
