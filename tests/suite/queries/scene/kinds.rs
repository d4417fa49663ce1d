//! The one list of shape kinds. A kind that is added here comes under every property test.

use super::Recipe::{self, *};
use super::{Draw, Turn, box_corners, composite};
use carom::glam::{DQuat, DVec3};
use std::f64::consts::TAU;
use std::mem::replace;

#[derive(Clone, Copy)]
pub struct Kind {
    pub name: &'static str,
    /// The dimensions that it exists in.
    pub dims: &'static [usize],
    pub draw: fn(&mut Draw) -> Recipe,
}

const fn kind(name: &'static str, dims: &'static [usize], draw: fn(&mut Draw) -> Recipe) -> Kind {
    Kind { name, dims, draw }
}

const BOTH: &[usize] = &[2, 3];

pub const KINDS: &[Kind] = &[
    kind("aabb", BOTH, aabb),
    kind("ball", BOTH, ball),
    kind("obb", BOTH, obb),
    kind("parallelogram", &[2], |d| Parallelogram([d.point(), d.point(), d.point()])),
    kind("segment", BOTH, |d| Segment(d.ends())),
    kind("capsule", BOTH, capsule),
    kind("triangle", BOTH, triangle),
    kind("half-space", BOTH, half_space),
    kind("cylinder", &[3], |d| Cylinder(d.ends(), d.radius())),
    kind("cone", &[3], |d| Cone(d.ends(), d.radius())),
    kind("hull", BOTH, hull),
    kind("ellipsoid", BOTH, ellipsoid),
    kind("point-cloud", BOTH, |d| PointCloud(d.points(6))),
    kind("point", BOTH, point),
    kind("collapsed", BOTH, collapsed),
    kind("rounded", BOTH, rounded),
    kind("posed", BOTH, |d| posed(d, any_convex)),
    kind("posed-twice", BOTH, |d| posed(d, |d| posed(d, any_convex))),
    kind("mesh", &[3], composite::mesh),
    kind("solid-mesh", &[3], composite::solid_mesh),
    kind("polyline", &[2], composite::polyline),
    kind("solid-polyline", &[2], composite::solid_polyline),
    kind("polygon", &[2], composite::polygon),
    kind("tiles", BOTH, composite::tiles),
    kind("height-field", &[3], composite::height_field),
    kind("compound", BOTH, composite::compound),
    kind("posed-many", BOTH, |d| posed(d, composite::any_many)),
    kind("big-hull", BOTH, big_hull),
    kind("holed-field", &[3], composite::holed_field),
    kind("scaled", BOTH, |d| {
        posed(d, |d| scaled(d, |d| if d.random.one_in(8) { big_hull(d) } else { any_convex(d) }))
    }),
    kind("scaled-many", BOTH, |d| posed(d, |d| scaled(d, composite::any_many))),
];

pub fn kind_named(name: &str) -> Kind {
    *KINDS.iter().find(|kind| kind.name == name).expect("a kind in the list")
}

fn aabb(d: &mut Draw) -> Recipe {
    let half_extents = d.half_extents();
    Aabb([-half_extents, half_extents])
}

fn ball(d: &mut Draw) -> Recipe {
    Ball(DVec3::ZERO, d.length())
}

fn obb(d: &mut Draw) -> Recipe {
    Obb { center: DVec3::ZERO, half_extents: d.half_extents(), turn: d.turn() }
}

fn capsule(d: &mut Draw) -> Recipe {
    Capsule(d.ends(), d.radius())
}

fn triangle(d: &mut Draw) -> Recipe {
    Triangle([d.point(), d.point(), d.point()])
}

fn half_space(d: &mut Draw) -> Recipe {
    HalfSpace { point: DVec3::ZERO, normal: d.turn * d.random.axis() * d.length() }
}

fn hull(d: &mut Draw) -> Recipe {
    if d.on_lattice && d.random.one_in(3) {
        let half = d.half_extents();
        return ConvexHull(box_corners(d.random.dim, -half, half).map(|p| d.turn * p).collect());
    }
    let count = 4 + d.random.below(if d.random.dim == 2 { 9 } else { 21 });
    ConvexHull(d.points(count))
}

/// Many corners: on a round surface, or around the two ends of a prism.
fn big_hull(d: &mut Draw) -> Recipe {
    let (count, half) = (d.random.pick(&[34, 64, 130]), d.half_extents());
    let corner = |i: u32| match d.on_lattice {
        true => {
            let (sin, cos) = (f64::from(i / 2) / f64::from(count / 2) * TAU).sin_cos();
            d.turn * (DVec3::new(cos, sin, f64::from(i % 2) * 2.0 - 1.0) * half)
        }
        false => d.turn * (d.random.direction() * half),
    };
    ConvexHull((0..count).map(corner).collect())
}

fn ellipsoid(d: &mut Draw) -> Recipe {
    let radii = d.half_extents();
    Ellipsoid { center: DVec3::ZERO, axes: DVec3::AXES.map(|axis| d.turn * (axis * radii)) }
}

/// A single point, as each shape that can be one.
fn point(d: &mut Draw) -> Recipe {
    let at = DVec3::ZERO;
    match d.random.below(10) {
        0 => Aabb([at; 2]),
        1 => Obb { center: at, half_extents: at, turn: d.turn() },
        2 => Segment([at; 2]),
        3 => Capsule([at; 2], 0.0),
        4 => Triangle([at; 3]),
        5 => ConvexHull(vec![at; 3]),
        6 if d.random.dim == 2 => Parallelogram([at; 3]),
        6 => Cone([at; 2], 0.0),
        7 => Posed { shape: obb(d).into(), translation: at, turn: d.turn(), scale: 0.0 },
        _ => Ball(at, 0.0),
    }
}

/// A shape that has lost a dimension or two.
fn collapsed(d: &mut Draw) -> Recipe {
    let ([a, b], dim) = (d.ends(), d.random.dim);
    let mut flat = d.half_extents();
    (0..2).for_each(|_| flat[d.random.below(dim)] = 0.0);
    match d.random.below(if dim == 2 { 11 } else { 14 }) {
        0 => Aabb([-flat, flat]),
        1 => Obb { center: DVec3::ZERO, half_extents: flat, turn: d.turn() },
        2 => Capsule([a, b], 0.0),
        3 => Capsule([a, a], d.length()),
        4 => Triangle([a, b, b]),
        5 => Triangle([a, b, a * 0.5]),
        6 => ConvexHull(vec![a, b * 0.5, b, a]),
        7 => ConvexHull((0..8).map(|_| d.turn * (d.local_point() * flat)).collect()),
        8 => Ellipsoid { center: a, axes: DVec3::AXES.map(|axis| d.turn * (axis * flat)) },
        9 if dim == 2 => Parallelogram([DVec3::ZERO, a, b * 0.5]),
        10 if dim == 2 => Parallelogram([a, a, b]),
        9 => Cylinder([a, b], 0.0),
        10 => Cylinder([a, a], d.length()),
        11 => Cone([a, b], 0.0),
        12 => Cone([a, a], d.length()),
        _ => Segment([a, b]),
    }
}

fn roundable(d: &mut Draw) -> Recipe {
    let count = KINDS.iter().position(|kind| kind.name == "rounded").expect("in the list");
    loop {
        let kind = KINDS[d.random.below(count)];
        if kind.dims.contains(&d.random.dim) {
            let recipe = (kind.draw)(d);
            if !recipe.any(&|shape| matches!(shape, HalfSpace { .. } | Posed { .. })) {
                return recipe;
            }
        }
    }
}

fn rounded(d: &mut Draw) -> Recipe {
    Rounded(roundable(d).into(), d.radius() / 2.0)
}

pub fn any_convex(d: &mut Draw) -> Recipe {
    match d.random.below(12) {
        0 => half_space(d),
        1 => rounded(d),
        _ => roundable(d),
    }
}

/// A shape that is drawn upright and off centre, and then turned and brought back by its pose.
pub fn posed(d: &mut Draw, draw: fn(&mut Draw) -> Recipe) -> Recipe {
    let upright = if d.on_lattice { DQuat::IDENTITY } else { d.random.turn() };
    let turn = replace(&mut d.turn, upright);
    let off_center = d.local_point();
    let shape = draw(d).moved(d.random.dim, off_center).into();
    d.turn = turn;
    let scale = 2.0 * d.length();
    Posed {
        shape,
        translation: turn * off_center * -scale,
        turn: Turn::new(d.random.dim, turn),
        scale,
    }
}

/// A shape that is stretched or mirrored, now and then after a pose or another scaling.
fn scaled(d: &mut Draw, draw: fn(&mut Draw) -> Recipe) -> Recipe {
    // The oracle has no sum of two ellipsoids.
    let is_beyond_oracle = |shape: &Recipe| matches!(shape, Rounded(core, _) if core.is_curved());
    let mut shape = loop {
        let shape = if d.random.one_in(4) { posed(d, draw) } else { draw(d) };
        if !shape.any(&is_beyond_oracle) {
            break shape;
        }
    };
    for level in 0..d.random.pick(&[1, 1, 1, 1, 2]) {
        if level > 0 && !d.on_lattice {
            // Without a pose between them, the factors are multiplied and rounded.
            shape =
                Posed { shape: shape.into(), translation: DVec3::ZERO, turn: d.turn(), scale: 1.0 };
        }
        let mut size = || match d.on_lattice {
            true => d.random.pick(&[0.5, 1.0, 1.0, 2.0]),
            false => d.random.power_of_ten(-0.6, 0.4),
        };
        let sizes = DVec3::new(size(), size(), size());
        let sizes = d.random.pick(&[sizes, sizes, sizes.with_z(sizes.x), DVec3::splat(sizes.x)]);
        let signs = DVec3::from([(); 3].map(|()| d.random.pick(&[1.0, 1.0, -1.0])));
        shape = Scaled(shape.into(), sizes * signs);
    }
    shape
}
