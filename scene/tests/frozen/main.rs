//! Programs as they were written against version 0.1. They must build and pass unchanged for ever.

mod parts;
mod scene;
