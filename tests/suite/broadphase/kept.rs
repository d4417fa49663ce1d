//! Every structure under random inserts, moves, removals and queries.

use crate::broadphase::layouts::{LAYOUTS, Layout, Pairs, scan, scan_between, sorted};
use crate::broadphase::structures::{Kept, filled, structures};
use crate::broadphase::{at_every_level, for_every_vector};
use crate::long_runs::cases;
use crate::support::random::Random;
use carom::glam::{Vec2, Vec3};
use carom::prelude::*;
use carom::shapes::HalfSpace;

/// One thing to do, with the right answer. Values count the inserts.
enum Step<V: Vector> {
    Insert(Aabb<V>),
    Update(usize, Aabb<V>),
    Remove(usize),
    Pairs(Pairs),
    Query(Shape<V>, Vec<usize>),
    /// Carry on with a clone.
    Fork,
}

/// Rounds of changes, from one box to all of them, each followed by some questions.
fn script<V: Vector>(layout: Layout, count: usize, random: &mut Random) -> Vec<Step<V>> {
    let (mut values, mut boxes) = (Vec::from_iter(0..count), layout.boxes::<V>(count, random));
    let mut steps = Vec::from_iter(boxes.iter().copied().map(Step::Insert));
    let mut inserted = count;
    for _ in 0..14 {
        for _ in
            0..random.pick(&[0, 1, 3, count / 16, count / 16, count / 16, count / 3, 2 * count])
        {
            let (choice, index) = (random.below(8), random.below(boxes.len().max(1)));
            if choice == 0 || boxes.is_empty() {
                values.push(inserted);
                boxes.push(layout.draw(count, random));
                steps.push(Step::Insert(boxes[boxes.len() - 1]));
                inserted += 1;
            } else if choice == 1 {
                boxes.remove(index);
                steps.push(Step::Remove(values.remove(index)));
            } else {
                let (Aabb { min, max }, nudge) = (boxes[index], random.point(0.2));
                let nudged = Aabb::new(min + nudge, max + nudge);
                boxes[index] = if choice < 4 { layout.draw(count, random) } else { nudged };
                steps.push(Step::Update(values[index], boxes[index]));
            }
        }
        if random.below(8) == 0 {
            steps.push(Step::Fork);
        }
        for _ in 0..random.below(3) {
            let region = region(layout, count, random);
            let met = boxes.iter().zip(&values).filter(|(bounds, _)| intersects(&region, *bounds));
            let expected = met.map(|(_, &value)| value).collect();
            steps.push(Step::Query(region, expected));
        }
        if random.below(4) > 0 {
            let pairs = scan(&boxes).into_iter().map(|(i, j)| (values[i], values[j]));
            steps.push(Step::Pairs(pairs.collect()));
        }
    }
    steps
}

fn region<V: Vector>(layout: Layout, count: usize, random: &mut Random) -> Shape<V> {
    let (near, far) = (layout.draw::<V>(count, random), layout.draw::<V>(count, random));
    // Only boxes are exact at sizes beyond the range of the other queries.
    match random.below(if matches!(layout, Layout::Extremes | Layout::Telescope) { 3 } else { 6 }) {
        0 => near.into(),
        1 => near.union(&far).into(),
        2 => Aabb::new(near.max, near.max).into(),
        3 => Ball::new(near.min, random.between(0.0, 4.0)).into(),
        4 => Capsule::new(near.min, far.max, random.between(0.0, 1.0)).into(),
        _ => HalfSpace::new(near.min, random.direction()).into(),
    }
}

/// Checks each answer, and returns them all in the order in which they came.
fn play<V: Vector>(mut kept: Box<dyn Kept<V>>, steps: &[Step<V>], scene: &str) -> Vec<usize> {
    let (mut handles, mut answers, name) = (Vec::new(), Vec::new(), kept.name());
    for (number, step) in steps.iter().enumerate() {
        match step {
            Step::Insert(bounds) => handles.push(kept.add(*bounds, handles.len()).unwrap()),
            Step::Update(value, bounds) => {
                kept.set(handles[*value], *bounds).unwrap();
                assert_eq!(kept.look_up(handles[*value]), Some((*bounds, *value)));
            }
            Step::Remove(value) => assert_eq!(kept.take(handles[*value]), Some(*value)),
            Step::Pairs(expected) => {
                let found = kept.pairs();
                answers.extend(found.iter().flat_map(|&(a, b)| [a, b]));
                assert!(sorted(found) == *expected, "pairs: {name}, {scene}, step {number}");
            }
            Step::Query(region, expected) => {
                let found = kept.all_in(region);
                assert_eq!(kept.first_in(region), found[..found.len().min(1)], "{name}");
                answers.extend(&found);
                assert_eq!(sorted(found), *expected, "{region:?}: {name}, {scene}, step {number}");
            }
            Step::Fork => kept = kept.copy(),
        }
    }
    answers
}

#[test]
fn every_structure_matches_a_double_loop() {
    fn check<V: Vector>(seed: u64) {
        let random = &mut Random(seed);
        for layout in LAYOUTS {
            for count in [6, 300 + random.below(150)] {
                let (steps, scene) =
                    (script::<V>(layout, count, random), format!("{count} {layout:?}"));
                at_every_level(|| structures().map(|kept| play(kept, &steps, &scene)));
            }
        }
    }
    for seed in cases(1) {
        for_every_vector!(check(seed));
    }
}

#[test]
fn sweep_and_prune_follows_many_small_changes_in_a_large_scene() {
    let random = &mut Random(5);
    let mut boxes = Layout::Clusters.boxes::<Vec3>(6000, random);
    let (mut quiet, mut queried) = (SweepAndPrune::new(), SweepAndPrune::new());
    let mut handles = Vec::new();
    for (index, &bounds) in boxes.iter().enumerate() {
        handles
            .push([quiet.insert(bounds, index).unwrap(), queried.insert(bounds, index).unwrap()]);
    }
    for _ in 0..80 {
        for _ in 0..random.below(120) {
            let index = random.below(boxes.len());
            boxes[index] = Layout::Clusters.draw(boxes.len(), random);
            quiet.update(handles[index][0], boxes[index]).unwrap();
            queried.update(handles[index][1], boxes[index]).unwrap();
            assert!(queried.all_in(&boxes[index].into()).contains(&index));
        }
        let found = quiet.pairs();
        assert!(found == queried.pairs(), "queries must not change the order of the pairs");
        assert!(sorted(found) == sorted(find_pairs(&boxes).unwrap()));
    }
}

/// Steady motion lets `SweepAndPrune` look ahead, and each upset here must not fool it.
#[test]
fn sweep_and_prune_follows_steady_motion_and_its_upsets() {
    fn check<V: Vector>() {
        let random = &mut Random(9);
        for layout in [Layout::Uniform, Layout::Giants, Layout::Rods, Layout::Remote] {
            let mut boxes = layout.boxes::<V>(400, random);
            let mut steps = random.points::<V>(boxes.len(), 0.1);
            let mut kept = SweepAndPrune::new();
            let mut handles =
                Vec::from_iter((0..boxes.len()).map(|i| kept.insert(boxes[i], i).unwrap()));
            for frame in 0..100 {
                let (is_erratic, is_quiet) = ((30..40).contains(&frame), frame >= 80);
                for index in (0..boxes.len()).step_by(if is_quiet { 100 } else { 1 }) {
                    if frame == 14 {
                        steps[index] = -steps[index];
                    } else if is_erratic || random.below(300) == 0 {
                        steps[index] = random.point(0.1);
                    }
                    boxes[index] =
                        Aabb::new(boxes[index].min + steps[index], boxes[index].max + steps[index]);
                    kept.update(handles[index], boxes[index]).unwrap();
                }
                let (replaced, last) = (random.below(boxes.len()), boxes.len());
                kept.remove(handles[replaced]);
                boxes[replaced] = layout.draw(400, random);
                handles[replaced] = kept.insert(boxes[replaced], replaced).unwrap();
                boxes.push(layout.draw(400, random));
                steps.push(V::ZERO);
                handles.push(kept.insert(boxes[last], last).unwrap());

                let met = scan_between(&boxes[..1], &boxes).into_iter().map(|(_, index)| index);
                assert_eq!(sorted(kept.all_in(&boxes[0].into())), Vec::from_iter(met));
                assert!(
                    sorted(kept.pairs()) == sorted(find_pairs(&boxes).unwrap()),
                    "{layout:?}, frame {frame}"
                );
            }
        }
    }
    for_every_vector!(check());
}

#[test]
fn a_clone_carries_on_identically() {
    let random = &mut Random(6);
    let boxes = Layout::Uniform.boxes::<Vec2>(1000, random);
    for (mut kept, handles) in filled(&boxes) {
        kept.pairs();
        kept.all_in(&boxes[0].into());
        let mut clone = kept.copy();
        for &handle in &handles[..60] {
            let bounds = Layout::Uniform.draw(boxes.len(), random);
            assert_eq!(kept.set(handle, bounds), clone.set(handle, bounds));
        }
        let region = boxes[0].union(&boxes[1]).into();
        assert_eq!(kept.all_in(&region), clone.all_in(&region), "{}", kept.name());
        assert!(kept.pairs() == clone.pairs(), "{}", kept.name());
    }
}

#[test]
fn infinite_regions_meet_every_box_and_invalid_ones_none() {
    let boxes = Layout::Uniform.boxes::<Vec2>(300, &mut Random(7));
    for (mut kept, handles) in filled(&boxes) {
        kept.take(handles[0]);
        let above_all = HalfSpace::new(Vec2::splat(100.0), Vec2::ONE).into();
        assert_eq!(sorted(kept.all_in(&above_all)), Vec::from_iter(1..300), "{}", kept.name());
        let inside_out = Aabb { min: Vec2::ONE, max: Vec2::ZERO };
        let invalid: [Shape<_>; 3] = [
            Ball::new(Vec2::NAN, 9.0).into(),
            Aabb::new(Vec2::NAN, Vec2::ONE).into(),
            inside_out.into(),
        ];
        assert!(invalid.iter().all(|region| kept.all_in(region).is_empty()), "{}", kept.name());
    }
}

#[test]
fn outlines_surround_the_boxes_with_upright_lines() {
    let boxes = Layout::Uniform.boxes::<Vec2>(2000, &mut Random(8));
    for (mut kept, _) in filled(&boxes) {
        let (lines, name) = (kept.lines(), kept.name());
        assert!(lines.iter().all(|[from, to]| from.x == to.x || from.y == to.y), "{name}");
        let drawn = lines.iter().map(|&[from, to]| Aabb::new(from, to)).reduce(|a, b| a.union(&b));
        let drawn = drawn.expect("some lines").grown(1.0);
        assert!(boxes.iter().all(|bounds| contains_point(&drawn, bounds.center())), "{name}");
        kept.empty();
        assert!(kept.lines().iter().flatten().all(|end| end.is_finite()), "{name}");
    }
}
