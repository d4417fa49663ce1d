//! Whether one shape is wholly inside another.

use crate::in_every_space;
use crate::long_runs::{rounds, seeded};
use crate::parts::scenes::*;
use carom::glam::{Vec2, Vec3, vec2, vec3};
use carom::prelude::*;
use carom::shapes::Polygon;

in_every_space!(
    tiles_contain_what_their_cells_cover,
    a_cavity_is_not_part_of_a_solid,
    a_surface_contains_no_solid
);

/// Boxes on a lattice of half cells, which may be flat on any axis, against the points of a finer one.
fn tiles_contain_what_their_cells_cover<V: Space>() {
    let (random, mut inside) = (&mut seeded(1), 0);
    for _ in 0..rounds(500) {
        let map =
            tiles::<V>(cells::<V>([4, 4, 4]).filter(|_| random.below(5) > 0).collect::<Vec<_>>());
        let cells_of: Vec<_> = map.cells().map(|at| map.cell_bounds(at)).collect();
        let (low, size) = (
            [(); 3].map(|()| random.below(5) as i32),
            [(); 3].map(|()| random.pick(&[0, 0, 1, 2, 4])),
        );
        let at = |quarters: [i32; 3]| {
            vector::<V>(|axis| f64::from(2 * low[axis] + quarters[axis]) / 4.0)
        };
        let is_covered = |point| cells_of.iter().any(|cell| contains_point(cell, point));
        let expected = cells::<V>(size.map(|halves| 2 * halves + 1)).map(at).all(is_covered);
        let inner = Aabb::new(at([0; 3]), at(size.map(|halves| 2 * halves)));
        assert_eq!(contains(&map, &inner), expected, "{inner:?} in {map:?}");
        inside += usize::from(expected);
    }
    assert!(inside > 100);
}

fn a_cavity_is_not_part_of_a_solid<V: Space>() {
    let center = [1, 1, i32::from(V::DIM == 3)];
    let shell = Shape::from(tiles::<V>(cells::<V>([3, 3, 3]).filter(|&at| at != center)));
    let core = tiles::<V>([center]);
    assert!(
        !contains(&shell, &core) && !contains(&shell, &core.aabb()) && contains(&shell, &shell)
    );
    for (name, block) in V::blocks(&mut seeded(2), [3, 3, 3]) {
        assert!(
            contains(&block, &shell) && contains(&block, &block) && contains(&block, &core),
            "{name}"
        );
        assert!(!contains(&shell, &block) && !contains(&block, &moved(&block, up())), "{name}");
        assert!(
            contains(&block.aabb(), &block) && contains(&block.bounding_ball(), &block),
            "{name}"
        );
    }
}

fn a_surface_contains_no_solid<V: Space>() {
    let surface = V::surface(&skin(&mut seeded(3), [4, 4, 4]));
    let at = |x: f64, y: f64| vector::<V>(|axis| [x, y, 1.5][axis]);
    assert!(
        !contains(&surface, &Ball::new(at(2.0, 2.0), V::Scalar::ONE))
            && !contains(&surface, &solid(surface.clone()))
    );
    assert!(contains(&surface, &surface) && contains(&solid(surface.clone()), &surface));
    assert!(contains(&surface, &Segment::new(at(0.5, 0.0), at(3.5, 0.0))));
    assert!(!contains(&surface, &Segment::new(at(0.5, 0.0), at(4.5, 0.0))));
    assert!(!contains(&surface, &Segment::new(at(0.0, 1.0), at(1.0, 0.0))));
}

#[test]
fn a_concave_polygon_is_not_its_hull() {
    let corners =
        [(0.0, 0.0), (9.0, 0.0), (9.0, 4.0), (3.0, 4.0), (2.0, 1.0), (1.0, 4.0), (0.0, 4.0)];
    let notched = Polygon::new(&corners.map(Vec2::from)).unwrap();
    assert!(contains(&notched, &Aabb::new(Vec2::ZERO, vec2(9.0, 1.0))));
    assert!(!contains(&notched, &Aabb::new(Vec2::ZERO, vec2(9.0, 1.01))));
    // It touches the notch only at two corners, and its middle is inside.
    assert!(!contains(&notched, &Segment::new(vec2(0.0, 4.0), vec2(9.0, 4.0))));
    assert!(contains(&notched, &Segment::new(vec2(0.0, 1.0), vec2(9.0, 1.0))));
}

#[test]
fn a_compound_contains_what_spans_its_children() {
    let slab = |x: f32| Shape::from(Aabb::new(vec3(x, 0.0, 0.0), vec3(x + 2.0, 2.0, 2.0)));
    let ball = |x: f32| Shape::from(Ball::new(vec3(x, 1.0, 1.0), 0.5));
    let row = Compound::new([slab(0.0), slab(2.0)]).unwrap();
    assert!(contains(&row, &Compound::new([ball(1.0), ball(3.0)]).unwrap()));
    assert!(contains(&row, &ball(2.0)) && !contains(&row, &ball(3.6)));
    assert!(!contains(&Compound::new([slab(0.0), slab(2.001)]).unwrap(), &ball(2.0)));
    assert!(contains(&row, &tiles::<Vec3>(cells::<Vec3>([4, 2, 2]))));
    assert!(!contains(&row, &tiles::<Vec3>(cells::<Vec3>([5, 2, 2]))));
}
