//! Whole frames of a collision world.

use carom_peers::Bench;

pub fn run(_bench: &mut Bench) {}
