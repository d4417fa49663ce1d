//! Shapes under your own keys.
