//! Whole collision queries over mesh views, without allocation.
