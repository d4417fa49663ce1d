//! Bad boxes and stale handles get an error that names the cause, and change nothing.

use crate::broadphase::for_every_vector;
use crate::broadphase::layouts::{Layout, scan, sorted};
use crate::broadphase::structures::filled;
use crate::support::random::Random;
use carom::Error;
use carom::glam::Vec2;
use carom::prelude::*;

/// Boxes with one bad number, and a word that the error must have.
fn bad_boxes<V: Vector>() -> Vec<(Aabb<V>, &'static str)> {
    let mut all = Vec::new();
    for axis in 0..V::DIM {
        let spoiled =
            |value: f64| V::from_fn(|at| V::Scalar::from_f64(if at == axis { value } else { 0.0 }));
        for (value, word) in
            [(f64::NAN, "NaN"), (f64::INFINITY, "inf"), (f64::NEG_INFINITY, "-inf")]
        {
            all.push((Aabb { min: spoiled(value), max: V::ZERO }, word));
            all.push((Aabb { min: V::ZERO, max: spoiled(value) }, word));
            all.push((Aabb { min: spoiled(value), max: spoiled(value) }, word));
        }
        all.push((Aabb { min: spoiled(2.0), max: V::ZERO }, "-2.0, but must not be negative"));
    }
    all
}

#[test]
fn searches_name_the_first_bad_box() {
    fn check<V: Vector>() {
        for count in [5, 500] {
            let good = Layout::Uniform.boxes::<V>(count, &mut Random(1));
            for (bad, word) in bad_boxes() {
                let mut boxes = good.clone();
                (boxes[count - 2], boxes[count - 1]) = (bad, bad);
                let (left, right) =
                    (find_pairs_between(&boxes, &good), find_pairs_between(&good, &boxes));
                for error in [find_pairs(&boxes), left, right].map(Result::unwrap_err) {
                    let (message, place) = (error.to_string(), format!("index {}:", count - 2));
                    assert!(message.contains(word) && message.contains(&place), "{message}");
                }
            }
        }
    }
    for_every_vector!(check());
}

#[test]
fn structures_refuse_bad_boxes_and_stay_as_they_were() {
    fn check<V: Vector>() {
        let boxes = Layout::Uniform.boxes::<V>(100, &mut Random(2));
        for (mut kept, handles) in filled(&boxes) {
            let before = kept.contents();
            for (bad, word) in bad_boxes() {
                for error in [kept.add(bad, 0).unwrap_err(), kept.set(handles[3], bad).unwrap_err()]
                {
                    assert!(error.to_string().contains(word), "{}: {error}", kept.name());
                }
            }
            assert_eq!(kept.contents(), before);
            assert_eq!(sorted(kept.pairs()), scan(&boxes), "{}", kept.name());
        }
    }
    for_every_vector!(check());
}

#[test]
fn a_handle_stays_stale_when_its_place_is_reused() {
    let unit = Aabb::new(Vec2::ZERO, Vec2::ONE);
    for (mut kept, handles) in filled(&[unit; 2]) {
        let stale = handles[0];
        assert_eq!(kept.take(stale), Some(0));
        for reuses in 0..2 {
            assert_eq!(kept.set(stale, unit.grown(1.0)), Err(Error::StaleHandle));
            assert_eq!((kept.take(stale), kept.look_up(stale)), (None, None));
            assert_eq!(kept.pairs().len(), reuses, "{}", kept.name());
            assert_ne!(kept.add(unit, 2 + reuses).unwrap(), stale);
        }
    }
}

#[test]
fn a_handle_from_another_broadphase_is_stale_but_a_clone_takes_it() {
    let unit = Aabb::new(Vec2::ZERO, Vec2::ONE);
    let (mut first, mut second, mut third) = (Bvh::new(), Bvh::new(), SweepAndPrune::new());
    let handle = first.insert(unit, 1).unwrap();
    let others = [second.insert(unit, 2).unwrap(), third.insert(unit, 3).unwrap()];
    assert_eq!((second.get(handle), third.remove(handle)), (None, None));
    assert!(others.iter().all(|&other| first.update(other, unit) == Err(Error::StaleHandle)));
    assert_eq!(first.clone().get(handle), Some(&1));
}

#[test]
fn a_callback_that_panics_leaves_no_pair_behind() {
    fn check(mut boxes: impl Broadphase<Vec2, u32>) {
        let at = |index: u32, frame: u32| {
            Aabb::from_center(Vec2::X * (index as f32 + frame as f32 * 0.01), Vec2::splat(0.6))
        };
        let handles =
            Vec::from_iter((0..9000).map(|index| boxes.insert(at(index, 0), index).unwrap()));
        for (frame, every) in (1..).zip([1, 1, 1, 100, 1]) {
            (0..9000)
                .step_by(every)
                .for_each(|index| boxes.update(handles[index as usize], at(index, frame)).unwrap());
            let give_up = || {
                boxes.for_each_pair(|&a, _| {
                    if a == 4000 || a == 4001 {
                        std::panic::resume_unwind(Box::new(()))
                    }
                })
            };
            assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(give_up)).is_err());
            let mut count = 0;
            boxes.for_each_pair(|_, _| count += 1);
            assert_eq!(count, 8999);
        }
    }
    check(SweepAndPrune::new());
    check(Bvh::new());
    check(Grid::new());
    check(Quadtree::new());
}

#[test]
fn clearing_makes_every_handle_stale() {
    let boxes = Layout::Uniform.boxes::<Vec2>(200, &mut Random(3));
    for (mut kept, handles) in filled(&boxes) {
        kept.pairs();
        kept.empty();
        assert_eq!((kept.contents().len(), kept.pairs().len()), (0, 0));
        for (index, &bounds) in boxes.iter().enumerate() {
            kept.add(bounds, index).unwrap();
        }
        assert!(handles.iter().all(|&handle| kept.look_up(handle).is_none()));
        assert_eq!(sorted(kept.pairs()), scan(&boxes), "{}", kept.name());
    }
}
