//! `CollisionWorld`: its bookkeeping and queries against brute force, characters and bouncing.

mod allocation;
mod bouncing;
mod climbing;
mod events;
mod keys;
mod levels;
mod manifolds;
mod queries;
mod script;
mod space;
mod stage;
mod tight_spots;
mod visibility;
mod walking;
