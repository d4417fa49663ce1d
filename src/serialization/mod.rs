//! serde's traits, in the format that `docs/stored-data.md` describes.
//!
//! Every later release must load what this one writes, in formats with and without names. So never
//! rename, reorder, add or remove a field: a new layout is a new kind of shape, at the end of the
//! list, or a new version of the world.

mod composite;
mod convex;
mod height_field;
mod nesting;
mod numbers;
mod placement;
mod record;
mod shape;
mod world;
