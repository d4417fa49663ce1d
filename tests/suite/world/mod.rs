//! `CollisionWorld`: its bookkeeping and queries against brute force, characters and bouncing.

mod allocation;
mod bouncing;
mod climbing;
mod events;
mod frame_rates;
mod freeing;
mod keys;
mod levels;
mod machines;
mod manifolds;
mod platforms;
mod queries;
mod script;
mod space;
mod stage;
mod tight_spots;
mod upkeep;
mod visibility;
mod walking;
