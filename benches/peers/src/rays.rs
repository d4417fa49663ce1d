//! Rays against meshes.

use carom_peers::Bench;

pub fn run(_bench: &mut Bench) {}
