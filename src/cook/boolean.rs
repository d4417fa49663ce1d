//! Filling and combining polygons.

use super::lattice::{Lattice, overlay, reach_of, rings_of};
use crate::Error;
use crate::math::{Vector2, check_points};
use crate::shapes::Polygon;
use alloc::vec::Vec;
use i_overlay::core::fill_rule::FillRule;

use i_overlay::core::overlay_rule::OverlayRule;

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
///
/// ```
/// use carom::{cook, glam::vec2, shapes::Polygon};
///
/// let square = |x: f32| Polygon::new(&[vec2(x, 0.0), vec2(x + 2.0, 0.0), vec2(x + 2.0, 2.0), vec2(x, 2.0)]);
/// assert_eq!(cook::union(&[square(0.0)?], &[square(1.0)?])[0].measure(), 6.0);
/// # Ok::<(), carom::Error>(())
/// ```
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
///
/// ```
/// use carom::{cook, glam::vec2, shapes::Polygon};
///
/// let square = |x: f32| Polygon::new(&[vec2(x, 0.0), vec2(x + 2.0, 0.0), vec2(x + 2.0, 2.0), vec2(x, 2.0)]);
/// assert_eq!(cook::intersection(&[square(0.0)?], &[square(1.0)?])[0].measure(), 2.0);
/// # Ok::<(), carom::Error>(())
/// ```
pub fn intersection<V: Vector2>(a: &[Polygon<V>], b: &[Polygon<V>]) -> Vec<Polygon<V>> {
    combine(a, b, OverlayRule::Intersect)
}

fn combine<V: Vector2>(a: &[Polygon<V>], b: &[Polygon<V>], rule: OverlayRule) -> Vec<Polygon<V>> {
    let lattice = Lattice::new::<V::Scalar>(reach_of(a.iter().chain(b).flat_map(rings_of)));
    lattice.polygons(&overlay(&lattice.rings(a), &lattice.rings(b), rule, FillRule::Positive))
}
