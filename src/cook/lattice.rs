//! Polygons as whole numbers, for the overlay engine.
//!
//! The engine rounds each crossing to a lattice, in a way that makes no new crossing. Every point of this lattice is a
//! number that the user's scalar holds exactly, so the results are valid polygons as they are.

use crate::math::{Scalar, Vector2, max, ring_edges};
use crate::shapes::Polygon;
use alloc::vec::Vec;
use glam::DVec2;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::{IntOverlayOptions, Overlay, ShapeType};
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;

pub(super) type Point = IntPoint<i64>;
pub(super) type Ring = Vec<Point>;
/// An anticlockwise outline, and then its clockwise holes.
pub(super) type Region = Vec<Ring>;

#[derive(Clone, Copy)]
pub(super) struct Lattice {
    /// Its spacing is two to this power.
    exponent: i32,
}

impl Lattice {
    /// The finest for coordinates of up to `reach`.
    pub fn new<S: Scalar>(reach: f64) -> Self {
        let (digits, least) = match S::IS_F32 {
            true => (f32::MANTISSA_DIGITS, f32::MIN_EXP),
            false => (f64::MANTISSA_DIGITS, f64::MIN_EXP),
        };
        Self { exponent: libm::frexp(reach).1.max(least) - digits as i32 }
    }

    pub fn length(self, length: f64) -> i64 {
        libm::rint(libm::scalbn(length, -self.exponent)) as i64
    }

    pub fn ring(self, points: impl IntoIterator<Item = DVec2>) -> Ring {
        points
            .into_iter()
            .map(|point| Point::new(self.length(point.x), self.length(point.y)))
            .collect()
    }

    /// Outlines run anticlockwise and holes clockwise, so that the inside has a positive winding number.
    pub fn rings<V: Vector2>(self, polygons: &[Polygon<V>]) -> Vec<Ring> {
        let wound = |(index, points): (usize, &[V])| {
            let mut ring = self.ring(points.iter().map(|point| point.widen()));
            if (double_area(&ring) < 0) == (index == 0) {
                ring.reverse();
            }
            ring
        };
        polygons.iter().flat_map(|polygon| rings_of(polygon).enumerate().map(wound)).collect()
    }

    pub fn polygons<V: Vector2>(self, regions: &[Region]) -> Vec<Polygon<V>> {
        let number = |whole: i64| libm::scalbn(whole as f64, self.exponent);
        let points = |ring: &Ring| {
            Vec::from_iter(ring.iter().map(|it| V::narrow(DVec2::new(number(it.x), number(it.y)))))
        };
        let polygon = |region: &Region| {
            let holes = Vec::from_iter(region.iter().skip(1).map(points));
            let polygon = Polygon::with_holes(&points(region.first()?), &holes);
            debug_assert!(polygon.is_ok(), "{polygon:?}");
            polygon.ok()
        };
        regions.iter().filter_map(polygon).collect()
    }
}

/// The outline, and then the holes.
pub(super) fn rings_of<V: Vector2>(polygon: &Polygon<V>) -> impl Iterator<Item = &[V]> {
    [polygon.exterior()].into_iter().chain(polygon.holes())
}

/// The largest coordinate.
pub(super) fn reach_of<'a, V: Vector2>(rings: impl IntoIterator<Item = &'a [V]>) -> f64 {
    rings
        .into_iter()
        .flatten()
        .fold(0.0, |most, point| max(point.widen().abs().max_element(), most))
}

fn double_area(ring: &[Point]) -> i128 {
    let term = |(a, b): (Point, Point)| {
        i128::from(a.x) * i128::from(b.y) - i128::from(a.y) * i128::from(b.x)
    };
    ring_edges(ring).map(term).fold(0, i128::wrapping_add)
}

pub(super) fn overlay(
    subject: &[Ring],
    clip: &[Ring],
    rule: OverlayRule,
    fill: FillRule,
) -> Vec<Region> {
    let mut overlay = Overlay::new_custom(0, IntOverlayOptions::ogc(), Default::default());
    subject.iter().for_each(|ring| overlay.add_contour(ring, ShapeType::Subject));
    clip.iter().for_each(|ring| overlay.add_contour(ring, ShapeType::Clip));
    overlay.overlay(rule, fill)
}

/// All that the rings wind around anticlockwise.
pub(super) fn merged(rings: &[Ring]) -> Vec<Region> {
    overlay(rings, &[], OverlayRule::Subject, FillRule::Positive)
}
