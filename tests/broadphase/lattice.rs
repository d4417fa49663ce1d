//! Changes to boxes on a small lattice, where most just touch. A failing list shrinks to its cause.

use super::structures::structures;
use carom::glam::{IVec3, Vec3};
use carom::prelude::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::collections::BTreeMap;

/// A key, and its new corner and size; `None` removes it.
type Change = (usize, Option<([i32; 3], [i32; 3])>);

fn changes() -> impl Strategy<Value = Vec<Change>> {
    let place = ([-4..4, -4..4, -4..4], [0..3, 0..3, 0..3]);
    prop::collection::vec((0..60_usize, prop::option::weighted(0.8, place)), 0..150)
}

fn check(changes: &[Change]) -> Result<(), TestCaseError> {
    for mut kept in structures::<Vec3>() {
        let mut boxes = BTreeMap::<usize, (Handle, [IVec3; 2])>::new();
        for &(key, place) in changes {
            let handle = boxes.remove(&key).map(|(handle, _)| handle);
            if let Some((corner, size)) = place {
                let ends = [corner.into(), IVec3::from(corner) + IVec3::from(size)];
                let bounds = Aabb::new(ends[0].as_vec3(), ends[1].as_vec3());
                let handle = match handle {
                    Some(handle) => kept.set(handle, bounds).map(|()| handle)?,
                    None => kept.add(bounds, key)?,
                };
                boxes.insert(key, (handle, ends));
            } else if let Some(handle) = handle {
                prop_assert_eq!(kept.take(handle), Some(key));
            }

            let mut expected = Vec::new();
            for (&a, (_, [low, high])) in &boxes {
                let meets = |ends: &[IVec3; 2]| (low.cmple(ends[1]) & ends[0].cmple(*high)).all();
                let later = boxes.range(a + 1..).filter(|(_, (_, ends))| meets(ends));
                expected.extend(later.map(|(&b, _)| (a, b)));
            }
            let mut found = kept.pairs();
            found.sort_unstable();
            prop_assert_eq!(found, expected, "{}", kept.name());
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn pairs_are_right_after_every_change(changes in changes()) {
        check(&changes)?;
    }
}
