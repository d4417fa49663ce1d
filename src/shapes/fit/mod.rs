//! Bounding shapes fitted around points.

mod ball;
mod oriented_box;
