//! Large height fields and tile maps, against compounds of their cells, which share no code with them.

use crate::in_every_space;
use crate::long_runs::{rounds, seeded};
use crate::parts::scenes::*;
use crate::support::random::Random;
use carom::glam::{DVec3, Vec3, dvec3, vec3};
use carom::prelude::*;

in_every_space!(sparse_tiles_answer_as_their_boxes_do);

/// Half of the points are on the lattice, so that rays run along borders and through corners.
fn agree<V: Space>(random: &mut Random, grid: &Shape<V>, cells: Vec<Shape<V>>) {
    let cells = Compound::new(cells).unwrap();
    let bounds = cells.aabb();
    assert_eq!(grid.aabb(), bounds);
    for round in 0..rounds(1000) {
        let mut place = || {
            let (center, half) = (bounds.center(), bounds.half_extents());
            let at: V = vector(|i| {
                center[i].to_f64() + half[i].to_f64() * random.between::<f64>(-1.3, 1.3)
            });
            if round % 2 == 0 { vector(|i| at[i].to_f64().round()) } else { at }
        };
        let (from, far) = (place(), place());
        let to =
            vector(|axis| if round >> (axis + 1) & 1 == 0 { far } else { from }[axis].to_f64());
        let (ray, case) = (Ray::between(from, to), || format!("{from} to {to}"));
        let [found, expected] = [cast_ray(&ray, grid), cast_ray(&ray, &cells)];
        assert_eq!(
            [found.is_some(), ray_intersects(&ray, grid)],
            [expected.is_some(); 2],
            "{}",
            case()
        );
        if let (Some(found), Some(expected)) = (found, expected) {
            assert_near(found.distance, expected.distance, 1e-4, &case);
        }
        let segment = Segment::new(from, to);
        assert_eq!(intersects(&segment, grid), intersects(&segment, &cells), "{}", case());
        let nearest = closest_point(grid, from).distance(from);
        assert_near(nearest, distance(&Ball::new(from, V::Scalar::ZERO), &cells), 1e-4, &case);
    }
}

fn sparse_tiles_answer_as_their_boxes_do<V: Space>() {
    let (random, mut map) = (&mut seeded(1), tiles::<V>([]));
    for _ in 0..40 {
        let corner = [150, 40, 40].map(|reach| random.below(reach) as i32 - reach as i32 / 2);
        for offset in cells::<V>([(); 3].map(|()| 1 + random.below(6) as i32)) {
            map.set(cell::<V>([0, 1, 2].map(|i| corner[i] + offset[i])), random.below(4) > 0);
        }
    }
    let boxes = map.cells().map(|at| map.cell_bounds(at).into()).collect();
    agree(random, &map.into(), boxes);
}

#[test]
fn a_field_with_holes_answers_as_its_prisms_do() {
    let (random, [columns, rows]) = (&mut seeded(2), [38, 21]);
    let height =
        |at: usize| ((at % columns / 9 + at / columns / 6) % 3 + random.below(30) / 29 * 5) as f64;
    let heights: Vec<_> = (0..columns * rows).map(height).collect();
    let origin = dvec3(-7.0, 1.0, 3.0);
    let field = HeightField::new(origin, [1.0, 2.0], columns, &heights).unwrap();
    let (mut field, mut prisms) = (field.with_base(-2.0).unwrap(), Vec::new());
    let mut volume = 0.0;
    for [x, _, z] in cells::<DVec3>([37, 1, 20]).map(|cell| cell.map(|at| at as usize)) {
        let is_hole = x == 0 || z >= 18 || (x / 8, z / 8) == (2, 1) || random.below(8) == 0;
        // Filling a hole must leave no trace.
        field.set_hole(x, z, true).and_then(|()| field.set_hole(x, z, is_hole)).unwrap();
        for between in [[x, z + 1], [x + 1, z]].into_iter().filter(|_| !is_hole) {
            let tops = [[x, z], between, [x + 1, z + 1]]
                .map(|[x, z]| origin + dvec3(x as f64, heights[z * columns + x], 2.0 * z as f64));
            volume += tops.iter().map(|top| top.y + 1.0).sum::<f64>() / 3.0;
            let corners = [tops, tops.map(|top| top.with_y(-1.0))].concat();
            prisms.push(ConvexHull::from_points(&corners).unwrap().into());
        }
    }
    assert_near(field.measure(), volume, 1e-6, &String::new);
    agree(random, &field.into(), prisms);
}

#[test]
fn a_hole_has_no_height_but_its_rim_has() {
    let mut field = HeightField::new(Vec3::ZERO, [1.0; 2], 3, &[2.0; 6]).unwrap();
    let whole = field.clone();
    field.set_hole(1, 0, true).unwrap();
    assert_eq!([0.5, 1.0, 1.5].map(|x| field.height_at(x, 0.5)), [Some(2.0), Some(2.0), None]);
    assert_eq!((field.triangle(2), whole.height_at(1.5, 0.5)), (None, Some(2.0)));
    assert!(field.holes().eq([[1, 0]]) && field.is_hole(1, 0) && !field.is_hole(9, 9));
    assert!(field.set_hole(2, 0, true).is_err() && field.set_hole(0, 1, false).is_err());

    field.set_hole(0, 0, true).unwrap();
    assert!(field.validate().is_ok() && field.measure() == 0.0);
    assert!(!intersects(&Ball::new(Vec3::ZERO, 9.0), &field));
    field.set_hole(1, 0, false).unwrap();
    assert_eq!(field.aabb(), Aabb::new(vec3(1.0, 0.0, 0.0), vec3(2.0, 2.0, 1.0)));
}

#[test]
fn a_surface_point_names_the_nearest_part() {
    let map = tiles::<Vec3>([[0, 0, 0], [5, 0, 0]]);
    let boxes = Compound::new(map.cells().map(|at| map.cell_bounds(at).into())).unwrap();
    for (x, index) in [(-1.0, 0), (0.5, 0), (4.0, 1), (5.25, 1)] {
        let point = vec3(x, 0.5, 0.5);
        assert_eq!(map.cell(closest_surface(&map, point).part), map.cells().nth(index));
        assert_eq!(closest_surface(&boxes, point).part.index(), index);
    }
}
