//! Queries on two shapes.

use carom_peers::Bench;

pub fn run(_bench: &mut Bench) {}
