//! The nearest point of any shape's surface.

use super::pair_queries::{intersects, signed_distance};
use super::ray::compound_exit;
use crate::math::Wide;
use crate::math::tolerance::COVERED_SURFACE;
use crate::queries::convex::{self, RayOutput, Separation};
use crate::shapes::{Composite, CompoundView, RayInput, ShapeView};

/// The separation of `point` from the shape's surface, which is negative inside.
#[inline(never)]
pub(crate) fn closest_surface<W: Wide>(shape: &ShapeView<W>, point: W) -> Option<Separation<W>> {
    let deepest = signed_distance(&ShapeView::point(point), shape, f64::INFINITY)?.value;
    if let ShapeView::Composite(Composite::Compound(children)) = shape
        && deepest.distance <= 0.0
    {
        // The surface of the child that the point is deepest in may lie within another child.
        let rounding =
            COVERED_SURFACE * (point.max_abs() + deepest.point.max_abs() - deepest.distance);
        if intersects(&ShapeView::point(deepest.point + deepest.normal * rounding), shape) {
            return nearest_exit(children, point, deepest.normal, rounding).or(Some(deepest));
        }
    }
    Some(deepest)
}

/// The nearest place where a ray from `point` leaves a compound, trying `first` and the axes and
/// diagonals.
#[inline(never)]
fn nearest_exit<W: Wide>(
    children: &CompoundView<W>,
    point: W,
    first: W,
    rounding: f64,
) -> Option<Separation<W>> {
    let exit = |direction: W| {
        let ray = RayInput::new(point, direction, f64::INFINITY);
        let RayOutput { distance, normal } = compound_exit(&ray, children)?.value;
        Some(Separation { distance: -distance, normal, point: point + direction * distance })
    };
    let spread = (0..3u32.pow(W::DIM as u32)).filter_map(|cell| {
        W::from_fn(|axis| f64::from(cell / 3u32.pow(axis as u32) % 3) - 1.0).normalized()
    });
    // A second ray, along the normal where the first one left, finds that face's nearest point.
    let exits = [first].into_iter().chain(spread).filter_map(exit);
    let nearest = (exits.flat_map(|found| [Some(found), exit(found.normal)]).flatten())
        .reduce(|nearest, next| if nearest.distance >= next.distance { nearest } else { next })?;
    // At a concave edge, no face's normal leads to the point.
    let direction = (nearest.point - point).normalized().filter(|_| nearest.distance < -rounding);
    Some(Separation { normal: direction.unwrap_or(nearest.normal), ..nearest })
}

/// The shape's closest point to `point`; `None` if that is `point` itself. It is NaN for an empty shape.
#[inline(never)]
pub(crate) fn closest_point<W: Wide>(shape: &ShapeView<W>, point: W) -> Option<W> {
    if let ShapeView::Convex(proxy) = shape
        && point.is_finite()
    {
        return convex::closest_point(proxy, point).or_else(|| convex::point_outside(proxy, point));
    }
    let Some(surface) = closest_surface(shape, point) else { return Some(W::splat(f64::NAN)) };
    (surface.distance > 0.0).then_some(surface.point)
}
