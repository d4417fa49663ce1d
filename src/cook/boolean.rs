//! Filling, combining and offsetting polygons.

use super::lattice::{Lattice, merged, overlay, reach_of, rings_of};
use crate::Error;
use crate::math::{Scalar, Vector2, check_finite, check_points, check_size, max};
use crate::shapes::Polygon;
use alloc::vec::Vec;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::IntOverlayOptions;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::angle::Angle;
use i_overlay::mesh::int::arc::ArcOptions;
use i_overlay::mesh::int::outline::offset::IntOutlineOffset;
use i_overlay::mesh::int::style::{IntLineJoin, IntOutlineStyle};

/// The most sides of a round join, for a whole turn.
const MAX_SIDES: usize = 1024;

/// What is inside an odd number of `rings`, which may cross and overlap in any way.
///
/// It takes what [`Polygon`] refuses, such as a lasso that was drawn by hand.
///
/// ```
/// use carom::{cook, glam::vec2};
///
/// let bow_tie = [vec2(0.0, 0.0), vec2(2.0, 2.0), vec2(2.0, 0.0), vec2(0.0, 2.0)];
/// let halves = cook::fill(&[bow_tie])?;
/// assert_eq!(Vec::from_iter(halves.iter().map(|half| half.measure())), [1.0, 1.0]);
/// # Ok::<(), carom::Error>(())
/// ```
///
/// # Errors
/// If a point is not finite. The index is its ring's.
pub fn fill<V: Vector2>(rings: &[impl AsRef<[V]>]) -> Result<Vec<Polygon<V>>, Error> {
    let rings = || rings.iter().map(AsRef::as_ref);
    rings().enumerate().try_for_each(|(index, ring)| {
        check_points("point", ring).map_err(|error| error.at(index))
    })?;
    let lattice = Lattice::new::<V::Scalar>(reach_of(rings()));
    let rings =
        Vec::from_iter(rings().map(|ring| lattice.ring(ring.iter().map(|point| point.widen()))));
    Ok(lattice.polygons(&overlay(&rings, &[], OverlayRule::Subject, FillRule::EvenOdd)))
}

/// What is in any polygon of `a` or of `b`. Those of one list may overlap too.
///
/// As for the other operations here, points are rounded to the precision of the largest coordinate. Outlines come out
/// anticlockwise, and holes clockwise.
pub fn union<V: Vector2>(a: &[Polygon<V>], b: &[Polygon<V>]) -> Vec<Polygon<V>> {
    combine(a, b, OverlayRule::Union)
}

/// What is in a polygon of `a`, and in none of `b`.
///
/// ```
/// use carom::{cook, glam::vec2, shapes::Polygon};
///
/// let square = |r: f32| Polygon::new(&[vec2(-r, -r), vec2(r, -r), vec2(r, r), vec2(-r, r)]);
/// let frame = cook::difference(&[square(2.0)?], &[square(1.0)?]);
/// assert_eq!((frame[0].measure(), frame[0].holes().len()), (12.0, 1));
/// # Ok::<(), carom::Error>(())
/// ```
#[doc(alias("subtract", "carve"))]
pub fn difference<V: Vector2>(a: &[Polygon<V>], b: &[Polygon<V>]) -> Vec<Polygon<V>> {
    combine(a, b, OverlayRule::Difference)
}

/// What is in both a polygon of `a` and one of `b`. Where they only touch, there is nothing.
pub fn intersection<V: Vector2>(a: &[Polygon<V>], b: &[Polygon<V>]) -> Vec<Polygon<V>> {
    combine(a, b, OverlayRule::Intersect)
}

fn combine<V: Vector2>(a: &[Polygon<V>], b: &[Polygon<V>], rule: OverlayRule) -> Vec<Polygon<V>> {
    let lattice = Lattice::new::<V::Scalar>(reach_of(a.iter().chain(b).flat_map(rings_of)));
    lattice.polygons(&overlay(&lattice.rings(a), &lattice.rings(b), rule, FillRule::Positive))
}

/// The union of `polygons`, grown by `distance`, or shrunk if that is negative. Corners become arcs, whose straight
/// pieces stray by up to `tolerance`.
///
/// ```
/// use carom::{cook, glam::vec2, shapes::Polygon};
///
/// let square = Polygon::new(&[vec2(0.0, 0.0), vec2(4.0, 0.0), vec2(4.0, 4.0), vec2(0.0, 4.0)])?;
/// assert_eq!(cook::offset(&[square], -1.0, 0.01)?[0].measure(), 4.0);
/// # Ok::<(), carom::Error>(())
/// ```
///
/// # Errors
/// If a number or the result is not finite, or the tolerance is under 1/200,000 of the distance, which would take
/// more than 1,024 sides for a circle.
#[doc(alias("buffer", "inflate", "inset"))]
pub fn offset<V: Vector2>(
    polygons: &[Polygon<V>],
    distance: V::Scalar,
    tolerance: V::Scalar,
) -> Result<Vec<Polygon<V>>, Error> {
    check_finite("distance", distance)?;
    check_size("tolerance", tolerance)?;
    let (distance, tolerance) = (distance.to_f64(), tolerance.to_f64());
    let step = 2.0 * libm::acos(max(1.0 - tolerance / distance.abs(), 0.0));
    let max_step =
        Angle::from_radians_f64(step).filter(|step| step.bits() >= ArcOptions::MIN_STEP.bits());
    let max_step =
        max_step.ok_or(Error::TooMany { name: "sides of a circle", limit: MAX_SIDES })?;
    let reach = reach_of(polygons.iter().flat_map(rings_of));
    if -distance >= reach {
        return Ok(Vec::new());
    }
    // The arcs' own rounding may take them a little farther.
    let reach = (reach + max(distance, 0.0)) * (1.0 + 1e-6);
    check_finite("the grown polygons' reach", V::Scalar::from_f64(reach))?;
    let lattice = Lattice::new::<V::Scalar>(reach);
    let join = IntLineJoin::Round(ArcOptions { max_step, rotation_precision: 32 });
    let style = IntOutlineStyle { join, ..IntOutlineStyle::new(lattice.length(distance)) };
    let grown = merged(&lattice.rings(polygons)).outline_custom(&style, IntOverlayOptions::ogc());
    Ok(lattice.polygons(&grown.unwrap_or_default()))
}
