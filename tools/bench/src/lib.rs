//! Pliant side by side with its peers.
