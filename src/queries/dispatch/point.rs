//! The nearest point of any shape's surface.

use super::pair_queries::{intersects, signed_distance};
use super::ray::compound_exit;
use crate::math::tolerance::{COVERED_SURFACE, UNPOSED_DOUBT};
use crate::math::{Aabb, Wide, clamp};
use crate::queries::composite;
use crate::queries::convex::{self, RayOutput, Separation};
use crate::queries::with_parts::WithParts;
use crate::shapes::{Composite, CompoundView, PartSearch, RayInput, STOP, ShapeView};

/// The separation of `point` from the shape's surface, which is negative inside.
#[inline(never)]
pub(crate) fn closest_surface<W: Wide>(
    shape: &ShapeView<W>,
    point: W,
) -> Option<WithParts<Separation<W>>> {
    let deepest = point.is_finite().then(|| deepest(shape, point, f64::INFINITY))??;
    if let ShapeView::Composite(Composite::Compound(children)) = shape
        && let Separation { distance: distance @ ..=0.0, normal, point: surface } = deepest.value
    {
        // The surface of the child that the point is deepest in may lie within another child.
        let rounding = COVERED_SURFACE * (point.max_abs() + surface.max_abs() - distance);
        if intersects(&ShapeView::point(surface + normal * rounding), shape) {
            return nearest_exit(children, point, normal, rounding).or(Some(deepest));
        }
    }
    Some(deepest)
}

/// The least separation from the surface of any shape within `shape` that is not a compound; the
/// earliest child's on a tie. It may be `None` beyond `max_distance`.
fn deepest<W: Wide>(
    shape: &ShapeView<W>,
    point: W,
    mut max_distance: f64,
) -> Option<WithParts<Separation<W>>> {
    let children = match shape {
        ShapeView::Composite(Composite::Compound(children)) => children,
        ShapeView::Composite(Composite::Mesh(mesh)) => {
            return composite::point::closest_surface(mesh, point, max_distance);
        }
        _ => return signed_distance(&ShapeView::point(point), shape, max_distance),
    };
    let mut best: Option<WithParts<Separation<W>>> = None;
    children.search(&nearest_to(point), max_distance, &mut |index, child| {
        if let Some(found) = deepest(child, point, max_distance)
            && best.as_ref().is_none_or(|best| {
                (found.value.distance, index) < (best.value.distance, best.parts[1].index())
            })
        {
            max_distance = clamp(found.value.distance, 0.0, max_distance);
            best = Some(found.within(children, index, child));
        }
        max_distance
    });
    best
}

fn nearest_to<W: Wide>(point: W) -> PartSearch<'static, W> {
    PartSearch::Nearest(Aabb { min: point, max: point })
}

/// The nearest place where a ray from `point` leaves a compound, trying `first` and the axes and
/// diagonals.
#[inline(never)]
fn nearest_exit<W: Wide>(
    children: &CompoundView<W>,
    point: W,
    first: W,
    rounding: f64,
) -> Option<WithParts<Separation<W>>> {
    let exit = |direction: W| {
        let ray = RayInput::new(point, direction, f64::INFINITY);
        let WithParts { value: RayOutput { distance, normal }, parts } =
            compound_exit(&ray, children)?;
        let value = Separation { distance: -distance, normal, point: point + direction * distance };
        Some(WithParts { value, parts })
    };
    let mut nearest = None::<WithParts<Separation<W>>>;
    let mut probe = |mut direction: W| {
        // A second ray, along the normal where the first one left, finds that face's nearest point.
        for _ in 0..2 {
            let Some(found) = exit(direction) else { break };
            if nearest.is_none_or(|best| best.value.distance < found.value.distance) {
                nearest = Some(found);
            }
            direction = found.value.normal;
        }
    };
    probe(first);
    for cell in 0..3u32.pow(W::DIM as u32) {
        if let Some(way) =
            W::from_fn(|axis| f64::from(cell / [1, 3, 9][axis] % 3) - 1.0).normalized()
        {
            probe(way);
        }
    }
    let mut nearest = nearest?;
    // At a concave edge, no face's normal leads to the point.
    let Separation { distance, normal, point: surface } = &mut nearest.value;
    *normal = (*surface - point).normalized().filter(|_| *distance < -rounding).unwrap_or(*normal);
    Some(nearest)
}

/// The shape's closest point to `point`; `None` if that is `point` itself. It is NaN for an empty shape.
#[inline(never)]
pub(crate) fn closest_point<W: Wide>(shape: &ShapeView<W>, point: W) -> Option<W> {
    if let ShapeView::Convex(proxy) = shape
        && point.is_finite()
    {
        return convex::closest_point(proxy, point).or_else(|| convex::point_outside(proxy, point));
    }

    match point.is_finite().then(|| closest_within(shape, point, f64::INFINITY)).flatten() {
        Some((distance, closest)) => (distance > 0.0).then_some(closest),
        None => Some(W::splat(f64::NAN)),
    }
}

/// The distance to the shape's closest point, and that point; the earliest child's on a tie. It may be
/// `None` beyond `max_distance`.
fn closest_within<W: Wide>(
    shape: &ShapeView<W>,
    point: W,
    mut max_distance: f64,
) -> Option<(f64, W)> {
    let children = match shape {
        ShapeView::Composite(Composite::Compound(children)) => children,
        ShapeView::Composite(Composite::Mesh(mesh)) => {
            return composite::point::closest_point(mesh, point, max_distance);
        }
        ShapeView::Convex(_) => {
            let closest = closest_point(shape, point).unwrap_or(point);
            return Some((closest.distance(point), closest));
        }
        _ => {
            return deepest(shape, point, max_distance)
                .map(|at| (at.value.distance, at.value.point));
        }
    };
    // Moving the point costs less than moving each child, but cannot tell what touches.
    if let Some((unposed, bounds, transform)) = children.unposed() {
        let (unposed, scale) = (Composite::Compound(unposed), transform.scale);
        let magnitude = point.max_abs() + transform.translation.max_abs();
        let doubt = UNPOSED_DOUBT * (magnitude + bounds.max_abs() * scale);
        let (shape, local) = (ShapeView::Composite(unposed), transform.local_point(point));
        let (distance, closest) = closest_within(&shape, local, max_distance / scale)?;
        if distance == 0.0 || distance * scale > doubt {
            return Some((distance * scale, transform.point(closest)));
        }
    }
    let (mut closest, mut earliest) = (None, usize::MAX);
    children.search_indices(&nearest_to(point), max_distance, &mut |index| {
        let found = match children.stored_box(index).and_then(
            #[inline(always)]
            |proxy| convex::closest_point(proxy, point),
        ) {
            Some(closest) => Some((closest.distance(point), closest)),
            None => closest_within(&children.child(index), point, max_distance),
        };
        if let Some((distance, _)) = found
            && (distance, index) < (max_distance, earliest)
        {
            (closest, earliest) = (found, index);
            max_distance = if distance > 0.0 { distance } else { STOP };
        }
        max_distance
    });
    closest
}
