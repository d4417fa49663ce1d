//! A sweep stops where the insides would begin to meet, and nowhere else.

use super::case::{Case, Known, Shapes, TOLERANCE, Verdict, check_cases, require, skins_on_boxes};
use super::solid::{Solid, between, on_axes};
use crate::support::random::Random;
use carom::glam::{DVec3, IVec3};

/// The fraction of the motion after which the insides meet, if they ever do. Equal quotients round
/// alike, so ties are exact.
fn first_overlap(case: &Case, start: DVec3) -> Option<f64> {
    let entry = |(a, b): (IVec3, IVec3)| {
        let (apart, mut entry, mut exit) = ((b - a).as_dvec3() - start, 0.0_f64, f64::MAX);
        for axis in 0..3 {
            if case.motion[axis] != 0.0 {
                let [p, q] = [-1.0, 1.0].map(|side| (apart[axis] + side) / case.motion[axis]);
                (entry, exit) = (entry.max(p.min(q)), exit.min(p.max(q)));
            } else if apart[axis].abs() >= 1.0 {
                return None;
            }
        }
        (entry < exit).then_some(entry)
    };
    case.a.pairs(&case.b).filter_map(entry).reduce(f64::min)
}

/// The sweep must end as one from `start` does.
fn check_from(start: DVec3, case: &Case, shapes: &dyn Shapes) -> Verdict {
    let wanted = first_overlap(case, start).filter(|&fraction| fraction <= 1.0);
    let found = shapes.sweep(case.motion);
    let (Some(fraction), Some((found_fraction, normal))) = (wanted, found) else {
        // A motion that ends just touching may be a hit or not.
        return require(found.is_none() && wanted.is_none_or(|at| at == 1.0), wanted, found);
    };
    require((found_fraction - fraction).abs() < TOLERANCE, wanted, found)?;
    require(normal.dot(case.motion) < -TOLERANCE, "a normal against the motion", found)?;
    let stop = start + case.motion * fraction;
    require(case.has_normal(stop, normal), "an exposed face's normal", found)
}

fn check(case: &Case, shapes: &dyn Shapes) -> Verdict {
    check_from(case.offset, case, shapes)
}

/// A case that starts free or touching, and whose motion passes through its random place.
fn moving(random: &mut Random, dim: usize, step: DVec3) -> Option<Case> {
    let mut case = Case::random(random, dim);
    case.offset -= step * random.pick(&[0.0, 0.0, 1.0, 2.0]);
    case.motion = step * random.pick(&[0.125, 1.5, 4.0, 8.0]);
    (step != DVec3::ZERO && case.gap() >= 0.0).then_some(case)
}

#[test]
fn along_an_axis() {
    let draw = |random: &mut Random, dim| {
        let step = DVec3::AXES[random.below(dim)] * random.pick(&[-1.0, 1.0]);
        moving(random, dim, step)
    };
    check_cases(7, 2000, draw, check);
}

#[test]
fn along_a_diagonal() {
    let draw = |random: &mut Random, dim| {
        let step = on_axes(dim, |_| random.pick(&[-2.0, -1.0, -1.0, 0.0, 1.0, 1.0]));
        moving(random, dim, step)
    };
    check_cases(8, 2000, draw, check);
}

#[test]
fn out_of_a_notch_and_into_its_side() {
    const CASES: &[Known] = &[
        ("#. | ##", [0.0; 3], [-1.5, 0.0, -1.5], ".#/.#"),
        ("##/#.", [0.0; 3], [-1.5, -1.5, 0.0], ".#"),
    ];
    check_cases(12, 400, |random, dim| Case::known(random, dim, CASES), check);
}

#[test]
fn past_a_face_that_it_is_flush_with() {
    let (offset, boxes) =
        (DVec3::new(-2.0, 0.0, 1.25), [[[0, 0, 0], [1, 1, 1]], [[1, 0, 0], [2, 1, 2]]]);
    for shapes in skins_on_boxes("## | .# | #.", offset, &boxes, 12_174_617_621_162_610_425) {
        assert_eq!(shapes.sweep(DVec3::new(0.0, 4.0, -4.0)), None);
    }
}

#[test]
fn in_any_direction() {
    let draw = |random: &mut Random, dim| {
        let step = on_axes(dim, |_| (random.below(65) as f64 - 32.0) / 32.0);
        moving(random, dim, step)
    };
    check_cases(9, 2000, draw, check);
}

/// The floor may have a wall at its far end, which must still stop the solid.
#[test]
fn a_sunk_solid_slides_over_seams() {
    const SUNK: DVec3 = DVec3::new(0.0, 1.0 / 128.0, 0.0);
    let draw = |random: &mut Random, dim| {
        let (a, mut b) = (Solid::random(random, dim, 2), Solid::block(dim, IVec3::new(6, 1, 3)));
        if random.below(2) == 0 {
            b.cells.extend(between(IVec3::new(5, 1, 0), b.bounds()[1].with_y(4)));
        }
        let mut offset = on_axes(dim, |_| random.pick(&[0.0, 0.25, 0.5]));
        offset.y = f64::from(1 - a.bounds()[0].y);
        let motion = on_axes(dim, |axis| [3.5, 0.0, random.pick(&[0.0, 0.5])][axis]);
        Some(Case { a, b, offset: offset - SUNK, motion })
    };
    check_cases(10, 600, draw, |case, shapes| check_from(case.offset + SUNK, case, shapes));
}
