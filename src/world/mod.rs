//! Shapes under your own keys: contacts, events, queries, sliding and bouncing.

mod candidates;
mod capacity;
mod collision_world;
mod contact_cache;
mod contents;
mod edit;
mod event;
mod filter;
mod found;
mod frustum;
pub(crate) mod kernels;
mod key_table;
mod layer_groups;
mod layers;
mod manifolds;
mod margins;
mod motion;
mod narrow_phase;
mod near_pairs;
mod nearest;
mod pair;
mod pairing;
mod queries;
mod reports;
mod scene;
mod search;
mod shard;
mod slot_tree;
#[cfg(feature = "serde")]
pub(crate) mod snapshot;
mod threads;
mod touching;

pub use collision_world::CollisionWorld;
pub use event::ContactEvent;
pub use filter::{Filter, KeyFilter};
pub use found::{FoundHits, FoundKeys};
pub use frustum::Frustum;
pub use layers::Layers;
pub use motion::{Bounced, MoveHit, Moved, Slide};
