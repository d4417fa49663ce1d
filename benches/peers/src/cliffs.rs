//! Inputs that slow a broadphase down.

use carom_peers::Bench;

pub fn run(_bench: &mut Bench) {}
