//! The queries that answer yes or no, and mass.

use super::case::{Case, TOLERANCE, check_cases, require, skins_on_boxes};
use super::solid::{Solid, on_axes, under};
use crate::support::random::Random;
use carom::glam::{DVec3, IVec3};

#[test]
fn solids_intersect_when_their_cells_touch() {
    check_cases(
        1,
        2000,
        |random, dim| Some(Case::random(random, dim)),
        |case, shapes| {
            let (gap, found) = (case.gap(), [shapes.intersects(), shapes.contact().is_some()]);
            let wanted = if gap == 0.0 && shapes.is_turned() { found[0] } else { gap <= 0.0 };
            require(found == [wanted; 2], wanted, found)
        },
    );
}

#[test]
fn a_solid_contains_what_its_cells_cover() {
    fn is_covered(case: &Case) -> bool {
        let mut cells = case.a.cells.iter().flat_map(|cell| under(cell.as_dvec3() + case.offset));
        cells.all(|cell| case.b.has(cell))
    }
    let draw = |random: &mut Random, dim| {
        let longest = random.pick(&[1, 2, 3]);
        let (a, mut b) = (Solid::random(random, dim, longest), Solid::block(dim, IVec3::splat(3)));
        for _ in 0..random.below(5) {
            b.cells.remove(random.below(b.cells.len()));
        }
        let offset = on_axes(dim, |_| random.pick(&[0.0, 0.0, 0.0, 0.5, 1.0, 1.0, 1.25]));
        Some(Case { a, b, offset, motion: DVec3::ZERO })
    };
    check_cases(11, 1000, draw, |case, shapes| {
        let (wanted, found) = (is_covered(case), shapes.contains());
        require(found == wanted, wanted, found)
    });
}

#[test]
fn it_does_so_on_the_rim_of_a_hole_where_many_boxes_meet() {
    #[rustfmt::skip]
    let boxes = [
        [[0, 0, 0], [1, 1, 2]], [[2, 0, 0], [3, 2, 1]], [[0, 1, 0], [1, 3, 1]], [[1, 2, 0], [3, 3, 2]],
        [[1, 0, 1], [2, 1, 3]], [[2, 0, 1], [3, 2, 2]], [[0, 1, 1], [2, 2, 3]], [[0, 2, 1], [1, 3, 3]],
        [[0, 0, 2], [1, 1, 3]], [[2, 0, 2], [3, 1, 3]], [[1, 2, 2], [2, 3, 3]], [[2, 2, 2], [3, 3, 3]],
    ];
    let offset = DVec3::new(0.0, 0.5, 0.5);
    assert!(
        skins_on_boxes("#/# | #/#", offset, &boxes, 6_405_240_558_665_650_412)
            .all(|it| it.contains())
    );
}

#[test]
fn a_solid_has_the_mass_of_its_cells() {
    let draw = |random: &mut Random, dim| Some(Case::random(random, dim));
    check_cases(12, 1000, draw, |Case { a, offset, .. }, shapes| {
        let count = a.cells.len() as f64;
        let corner = a.cells.iter().sum::<IVec3>().as_dvec3() / count;
        let (wanted, found) = ((count, corner + offset + on_axes(a.dim, |_| 0.5)), shapes.mass());
        let is_right = (found.0 - wanted.0).abs().max(found.1.distance(wanted.1)) < TOLERANCE;
        require(is_right, wanted, found)
    });
}
