//! The convex shapes and the half-space.

use super::numbers::{Number, Point, Points};
use super::placement::{Axes, unit};
use super::record::{record, valid};
use crate::math::only_in;
use crate::shapes::{Aabb, Ball, Capsule, Cone, ConvexHull, Cylinder, HalfSpace, Obb};
use crate::shapes::{Parallelogram, Segment, Triangle};
use glam::DVec2;

record!(Aabb as "Aabb", |aabb| {
    min: Point<V> = Point(aabb.min),
    max: Point<V> = Point(aabb.max),
} => { valid(Aabb { min: min.0, max: max.0 }) });

record!(Ball as "Ball", |ball| {
    center: Point<V> = Point(ball.center),
    radius: Number<V::Scalar> = Number(ball.radius),
} => { valid(Ball::new(center.0, radius.0)) });

record!(Obb as "Obb", |obb| {
    center: Point<V> = Point(obb.center()),
    half_extents: Point<V> = Point(obb.half_extents()),
    #[serde(default)]
    axes: Axes<V::Wide> = Axes(obb.rotation),
} => { valid(Obb::from_rotation(center.0, half_extents.0, axes.0)) });

record!(Capsule as "Capsule", |capsule| {
    a: Point<V> = Point(capsule.a),
    b: Point<V> = Point(capsule.b),
    radius: Number<V::Scalar> = Number(capsule.radius),
} => { valid(Capsule::new(a.0, b.0, radius.0)) });

record!(Parallelogram as "Parallelogram", |shape| {
    origin: Point<V> = Point(shape.origin),
    edge_u: Point<DVec2> = Point(shape.edges[0]),
    edge_v: Point<DVec2> = Point(shape.edges[1]),
} => {
    only_in::<V>(2)?;
    valid(Parallelogram::from_edges(origin.0, [edge_u.0, edge_v.0]))
});

record!(Segment as "Segment", |segment| {
    a: Point<V> = Point(segment.a),
    b: Point<V> = Point(segment.b),
} => { valid(Segment::new(a.0, b.0)) });

record!(Triangle as "Triangle", |triangle| {
    a: Point<V> = Point(triangle.a),
    b: Point<V> = Point(triangle.b),
    c: Point<V> = Point(triangle.c),
} => { valid(Triangle::new(a.0, b.0, c.0)) });

record!(HalfSpace as "HalfSpace", |half_space| {
    point: Point<V> = Point(half_space.point),
    normal: Point<V::Wide> = Point(half_space.normal),
} => { valid(HalfSpace { point: point.0, normal: unit(normal.0) }) });

record!(Cylinder as "Cylinder", |cylinder| {
    a: Point<V> = Point(cylinder.a),
    b: Point<V> = Point(cylinder.b),
    radius: Number<V::Scalar> = Number(cylinder.radius),
} => {
    valid(Cylinder { a: a.0, b: b.0, radius: radius.0 })
});

record!(Cone as "Cone", |cone| {
    base: Point<V> = Point(cone.base),
    apex: Point<V> = Point(cone.apex),
    radius: Number<V::Scalar> = Number(cone.radius),
} => {
    valid(Cone { base: base.0, apex: apex.0, radius: radius.0 })
});

record!(ConvexHull as "ConvexHull", |hull| {
    points: Points<'a, V> = Points(hull.points().collect()),
} => { ConvexHull::from_points(&points.0) });
