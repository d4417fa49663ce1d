//! carom's side of each race.

pub mod broadphase;
pub mod convert;
pub mod queries;
pub mod world;

use harness::{Contestant, Tally};

pub const NAME: &str = "carom";

pub fn contestant<'a>(work: impl FnMut() -> Tally + 'a) -> Contestant<'a> {
    Contestant::new(NAME, work)
}
