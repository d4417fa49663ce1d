//! The one-call searches and every kept structure, against a plain double loop.

mod contacts;
mod kept;
mod known_scenes;
mod lattice;
mod layouts;
mod one_call;

mod refusals;
mod structures;

use carom::SimdLevel;
use std::sync::{Mutex, PoisonError};

/// Runs `work` at each SIMD level that the machine has, and checks that it gives the same at each.
fn at_every_level<R: PartialEq>(mut work: impl FnMut() -> R) -> R {
    // The limit is global, so tests take turns.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    SimdLevel::set_limit(SimdLevel::Baseline);
    let expected = work();
    for level in [SimdLevel::Avx2, SimdLevel::Avx512] {
        SimdLevel::set_limit(level);
        if SimdLevel::current() == level {
            assert!(work() == expected, "{level:?} differs from the baseline");
        }
    }
    expected
}

/// Calls a generic function for each type of vector.
macro_rules! for_every_vector {
    ($check:ident($($argument:expr),*)) => {
        $check::<carom::glam::Vec2>($($argument),*);
        $check::<carom::glam::Vec3>($($argument),*);
        $check::<carom::glam::DVec2>($($argument),*);
        $check::<carom::glam::DVec3>($($argument),*);
    };
}
use for_every_vector;
