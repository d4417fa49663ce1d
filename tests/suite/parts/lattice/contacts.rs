//! Depths and normals, against the shortest move that separates two solids.

use super::case::{Case, Known, Shapes, TOLERANCE, Verdict, check_cases, require};
use super::solid::{Solid, between, on_axes, under};
use crate::support::random::Random;
use carom::glam::{DVec3, IVec3};
use std::collections::HashSet;

/// A length much shorter than a cell.
const NUDGE: f64 = 1.0 / 128.0;

/// The least depth of a deep overlap, as a share of how far the solids must move on some axis.
const DEEP_SHARE: f64 = 0.25;

/// Moves of `a` after which the insides no longer meet, with the shortest by any norm among them.
/// On each axis that one is zero or ends on the lattice.
fn ways_out(case: &Case) -> Vec<DVec3> {
    let blocked: HashSet<IVec3> = case.a.pairs(&case.b).map(|(a, b)| b - a).collect();
    let ([_, size_a], [_, size_b]) = (case.a.bounds(), case.b.bounds());
    let stay = size_b + 1;
    let end = |at: IVec3| {
        on_axes(case.a.dim, |i| if at[i] == stay[i] { case.offset[i] } else { f64::from(at[i]) })
    };
    let ends = between(-size_a, stay + 1).map(end);
    let free = ends.filter(|&end| !under(end).any(|cell| blocked.contains(&cell)));
    free.map(|end| end - case.offset).collect()
}

/// How far `a` must move on some axis, and in all.
fn depth_range(case: &Case) -> [f64; 2] {
    let ways = ways_out(case);
    let least = |norm: fn(&DVec3) -> f64| ways.iter().map(norm).fold(f64::MAX, f64::min);
    [least(|way| way.abs().max_element()), least(|way| way.length())]
}

fn touching(random: &mut Random, dim: usize) -> Option<Case> {
    Some(Case::random(random, dim)).filter(|case| case.gap() == 0.0)
}

#[test]
fn solids_that_touch_have_no_depth() {
    check_cases(2, 2000, touching, |_, shapes| match shapes.contact() {
        None => require(shapes.is_turned(), "a contact", "none"),
        Some(found) => require(found.0.abs() < TOLERANCE, "no depth", found),
    });
}

#[test]
fn seams_between_solids_that_touch_give_no_normal() {
    check_cases(3, 2000, touching, |case, shapes| {
        let Some(found) = shapes.contact() else { return Ok(()) };
        require(case.has_normal(case.offset, found.1), "an exposed face's normal", found)
    });
}

#[test]
fn a_nudge_along_one_axis_is_the_depth() {
    let nudged = |random: &mut Random, dim| {
        let mut case = touching(random, dim)?;
        case.offset[random.below(dim)] += random.pick(&[-NUDGE, NUDGE]);
        (case.gap() < 0.0).then_some(case)
    };
    check_cases(4, 2000, nudged, |case, shapes| {
        let back = (case.offset * 4.0).round() / 4.0 - case.offset;
        let (wanted, found) = ((NUDGE, back / NUDGE), shapes.contact());
        let is_right = |(depth, normal): (f64, DVec3)| {
            (depth - wanted.0).abs() < TOLERANCE && normal.distance(wanted.1) < 0.01
        };
        require(found.is_some_and(is_right), wanted, found)
    });
}

#[test]
fn nudges_along_several_axes_bound_the_depth() {
    let nudged = |random: &mut Random, dim| {
        let mut case = touching(random, dim)?;
        case.offset += on_axes(dim, |_| (random.below(7) as f64 - 3.0) * NUDGE);
        (case.gap() < 0.0).then_some(case)
    };
    check_cases(5, 1200, nudged, check_within_range);
}

#[test]
fn so_they_do_where_solids_interlock() {
    const CASES: &[Known] = &[
        ("#.#/.##", [-1.0 - NUDGE, 1.0 + 3.0 * NUDGE, 0.0], [0.0; 3], "###../#...#/..##./.##.."),
        (
            ".#/.. | .#/#.",
            [1.0 - 2.0 * NUDGE, 1.0, 1.0],
            [0.0; 3],
            "####/####/####/#### | ##../##../####/#### | ##../#.../#..#/#### | ##../#.../#..#/####",
        ),
    ];
    check_cases(13, 800, |random, dim| Case::known(random, dim, CASES), check_within_range);
}

/// The second solid is a mould of the first, with room for that to leave towards one corner. So they touch in many creases.
#[test]
fn and_where_one_is_pressed_into_its_mould() {
    let pressed = |random: &mut Random, dim| {
        let (a, away) =
            (Solid::random(random, dim, 6 - dim), on_axes(dim, |_| random.pick(&[-1.0, 1.0])));
        let (offset, tenths) = (on_axes(dim, |_| 1.0), random.pick(&[3, 6, 10]));
        let mut b = Solid::block(dim, a.bounds()[1] + 2);
        b.cells.retain(|&cell| {
            let alone = Solid { dim, cells: vec![cell] };
            a.gap(offset + away * NUDGE, &alone) >= 0.0 && random.below(10) < tenths
        });
        let offset = offset - on_axes(dim, |axis| away[axis] * random.below(4) as f64 * NUDGE);
        Some(Case { a, b, offset, motion: DVec3::ZERO }).filter(|case| case.gap() < 0.0)
    };
    check_cases(14, 200, pressed, check_within_range);
}

fn check_within_range(case: &Case, shapes: &dyn Shapes) -> Verdict {
    let ([least, most], found) = (depth_range(case), shapes.contact());
    let wanted = least - TOLERANCE..most + TOLERANCE;
    require(found.is_some_and(|(depth, _)| wanted.contains(&depth)), wanted, found)
}

#[test]
fn a_deep_overlap_is_not_shallow() {
    let deep = |random: &mut Random, dim| {
        let mut case = Case::random(random, dim);
        let is_deep = case.gap() < 0.0;
        case.offset += on_axes(dim, |_| random.pick(&[0.0, 0.0, -NUDGE, NUDGE]));
        is_deep.then_some(case)
    };
    check_cases(6, 1200, deep, check_deep);
}

#[test]
fn nor_is_it_where_faces_nearly_coincide_or_hook_each_other() {
    const CASES: &[Known] = &[
        ("#/./#", [NUDGE, NUDGE - 1.0, 0.0], [0.0; 3], "#./.#"),
        ("#/#", [1.0 - NUDGE, 1.0 - NUDGE, 0.0], [0.0; 3], "##./.##/#.."),
        ("#/#", [1.25 - NUDGE, 1.5 - NUDGE, 0.0], [0.0; 3], ".##./##.#/#.##/.##./##.#"),
    ];
    check_cases(11, 400, |random, dim| Case::known(random, dim, CASES), check_deep);
}

fn check_deep(case: &Case, shapes: &dyn Shapes) -> Verdict {
    let ([least, _], found) = (depth_range(case), shapes.contact());
    // Solids that hook each other may have a long way out, though no two of their cells overlap by much.
    let is_local_depth = |depth: f64| depth > f64::max(-case.gap(), 0.5) - TOLERANCE;
    let is_deep = |(depth, _)| depth > DEEP_SHARE * least - TOLERANCE || is_local_depth(depth);
    require(found.is_some_and(is_deep), least.., found)
}
