//! Shapes under your own keys: contacts, events, queries, sliding and bouncing.

mod band;
mod collision_world;
mod event;
mod filter;
mod frustum;
mod hasher;
mod layers;
mod lazy_tree;
mod limits;
mod motion;
mod narrow;
mod nearest;
mod pair;
mod pairing;
mod queries;
mod scene;
mod search;
#[cfg(feature = "serde")]
pub(crate) mod snapshot;
mod threads;
mod touches;

pub use collision_world::CollisionWorld;
pub use event::ContactEvent;
pub use filter::{Filter, KeyFilter};
pub use frustum::Frustum;
pub use layers::Layers;
pub use motion::{Bounced, MoveHit, Moved, Slide};
pub use queries::FoundKeys;
