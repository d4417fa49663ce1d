//! All pairs from nothing.

use carom_peers::Bench;

pub fn run(_bench: &mut Bench) {}
