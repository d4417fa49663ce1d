//! The 8-wide bounding volume hierarchy (BVH) under meshes, compounds, `Bvh` and worlds.
//!
//! A [`Tree`] holds numbered items, each with an AABB. It stores them in `f32`, rounded outward, so
//! a search never loses an item but may report a near miss, which the caller's own test rejects.
//! Searches do not allocate, and their order is the same at every SIMD level.
//!
//! | Files | Job |
//! | --- | --- |
//! | `interface`, `view` | What other layers call: thin wrappers of `kernels` |
//! | `hierarchy`, `nodes`, `bounds`, `f32_mapping` | The data |
//! | `build`, `split`, `entry` | The SAH build |
//! | `overlap`, `ordered`, `best_first`, `pairs`, `simultaneous` | The traversals |
//! | `stack`, `probe`, `slab_ray`, `gauge` | How `ordered` keeps and ranks children |
//! | `ray_tree` | [`RayTree`]: a mesh's tree, laid out for rays |
//! | `dynamic`, `insertion`, `rebuild`, `meta` | [`DynamicTree`]: inserts, moves and removals |
//! | `deferred`, `lazy_value` | [`DeferredTree`]: no upkeep while nobody searches |

mod best_first;
mod bounds;
mod build;
mod deferred;
mod dynamic;
mod entry;
mod f32_mapping;
mod gauge;
mod hierarchy;
mod insertion;
mod interface;
mod kernels;
mod lazy_value;
mod meta;
mod nodes;
mod ordered;
mod overlap;
mod pairs;
mod probe;
mod ray_tree;
mod rebuild;
mod simultaneous;
mod slab_ray;
mod split;
mod stack;
#[cfg(test)]
pub(crate) mod tests;
#[cfg(test)]
mod validate;
mod view;

pub(crate) use deferred::DeferredTree;
pub(crate) use dynamic::DynamicTree;
pub(crate) use f32_mapping::{F32Mapping, sort_sample};
pub(crate) use hierarchy::{MAX_ITEMS, Tree};
pub(crate) use kernels::{TreeKernels, WideTreeKernels};
pub(crate) use lazy_value::LazyValue;
pub(crate) use ray_tree::{RayTree, ThickRay, longest_axis};
pub(crate) use view::TreeView;
