//! Scenes whose count of pairs others have published.

use crate::broadphase::at_every_level;
use crate::broadphase::layouts::sorted;
use crate::broadphase::structures::filled;
use crate::inputs::reader;
use carom::glam::Vec3;
use carom::prelude::*;

fn assert_all_find(count: usize, boxes: &[Aabb3]) {
    let expected = sorted(at_every_level(|| find_pairs(boxes).unwrap()));
    assert_eq!(expected.len(), count);
    for (mut kept, _) in filled(boxes) {
        assert!(sorted(kept.pairs()) == expected, "{}", kept.name());
    }
}

/// From Pierre Terdiman's "Box pruning revisited".
#[test]
fn the_box_pruning_scene_has_11811_pairs() {
    let mut state = 42u32;
    let mut draw = |mask: u32| {
        state = state.wrapping_mul(214_013).wrapping_add(2_531_011);
        ((state >> 16) & mask) as f32
    };
    let one = |_| {
        let center = Vec3::from_fn(|_| draw(4095) - 2048.0);
        Aabb::from_center(center, Vec3::from_fn(|_| draw(127)))
    };
    assert_all_find(11_811, &Vec::from_iter((0..10_000).map(one)));
}

/// From Erin Catto's Box3D.
#[test]
#[ignore = "reads ../shared/data"]
fn the_game_scene_has_14969_pairs() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/data/game-boxes.txt");
    let table = reader::read(&std::fs::read(path).expect(path)).unwrap();
    assert_all_find(14_969, &table.boxes());
}
