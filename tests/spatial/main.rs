//! What `Bvh`, `Grid`, `Quadtree` and `Octree` do beyond the common trait, and their hard inputs.

mod bvh;
mod knobs;
#[path = "../support/random.rs"]
mod random;
mod scenes;
mod upheaval;
