//! Programs that use all that version 0.1.1 added. They must build and pass unchanged for ever.

mod parts;
mod scene;
