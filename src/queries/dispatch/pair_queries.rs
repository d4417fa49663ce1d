//! Overlap, distance, contacts, manifolds and time of impact, for any two shapes.

use super::pair::{Kinds, in_order};
use crate::math::{Wide, max};
use crate::queries::composite::manifold::{self as patches, Grouping};
use crate::queries::composite::ray::segment_touches;
use crate::queries::composite::{self, collider, leaf, plane};
use crate::queries::convex::{self, CastInput, ContactPoints, Separation, TimeOfImpact};
use crate::queries::distance_bounds::DistanceBounds;
use crate::queries::with_parts::WithParts;
use crate::shapes::{Composite, ConvexProxy, Core, ShapeView};

#[inline(always)]
pub(crate) fn intersects<W: Wide>(a: &ShapeView<W>, b: &ShapeView<W>) -> bool {
    match (a, b) {
        (ShapeView::Convex(a), ShapeView::Convex(b)) => convex::touches(a, b),
        _ => any_intersects(a, b),
    }
}

#[inline(never)]
fn any_intersects<W: Wide>(a: &ShapeView<W>, b: &ShapeView<W>) -> bool {
    match in_order(a, b) {
        (_, Kinds::Leaves, _) => leaf::signed_distance(a, b, 0.0).is_some(),
        (
            [
                ShapeView::Convex(ConvexProxy { core: Core::Segment(ends), radius: 0.0 }),
                ShapeView::Composite(Composite::Mesh(mesh)),
            ],
            ..,
        ) => segment_touches(ends, mesh),
        (shapes, Kinds::Plane(_) | Kinds::Composite, _) => collider::intersects(shapes),
    }
}

/// Zero exactly when the shapes intersect; +∞ from an empty one.
#[inline(never)]
pub(crate) fn distance<W: Wide>(a: &ShapeView<W>, b: &ShapeView<W>) -> f64 {
    match in_order(a, b) {
        ([ShapeView::Convex(a), ShapeView::Convex(b)], ..) => convex::distance(a, b),
        (_, Kinds::Leaves, _) => leaf::signed_distance(a, b, f64::INFINITY)
            .map_or(f64::INFINITY, |at| max(at.distance, 0.0)),
        (shapes, Kinds::Plane(_) | Kinds::Composite, _) => collider::distance(shapes),
    }
}

/// The deepest contact, if its distance is at most `margin`.
#[inline(always)]
pub(crate) fn signed_distance<W: Wide>(
    a: &ShapeView<W>,
    b: &ShapeView<W>,
    margin: f64,
) -> Option<WithParts<Separation<W>>> {
    // Two balls take so little time that a call on the way to them would show.
    if let (ShapeView::Convex(a), ShapeView::Convex(b)) = (a, b) {
        return convex::signed_distance(a, b, margin).map(WithParts::single);
    }
    any_signed_distance(a, b, margin)
}

#[inline(never)]
fn any_signed_distance<W: Wide>(
    a: &ShapeView<W>,
    b: &ShapeView<W>,
    margin: f64,
) -> Option<WithParts<Separation<W>>> {
    let (shapes, kinds, swap) = in_order(a, b);
    let found = match kinds {
        Kinds::Leaves => leaf::signed_distance(a, b, margin).map(WithParts::single),
        Kinds::Plane(plane) => plane::signed_distance(plane, shapes[1], margin),
        Kinds::Composite => collider::deepest(shapes, margin),
    };
    Some(found?.swapped_if(swap, Separation::swapped))
}

/// One contact for each pair of parts that are at most `margin` apart.
#[inline(never)]
pub(crate) fn contacts<W: Wide>(
    a: &ShapeView<W>,
    b: &ShapeView<W>,
    margin: f64,
    visit: &mut dyn FnMut(WithParts<Separation<W>>),
) {
    let (shapes @ [first, second], kinds, swap) = in_order(a, b);
    match (any_signed_distance(first, second, margin), kinds) {
        (None, _) => {}
        (Some(only), Kinds::Leaves) => visit(only),
        (Some(deepest), _) => collider::each(shapes, margin, deepest, &mut |found| {
            visit(found.swapped_if(swap, Separation::swapped))
        }),
    }
}

/// The manifold around the deepest contact.
#[inline(never)]
pub(crate) fn manifold<W: Wide>(
    a: &ShapeView<W>,
    b: &ShapeView<W>,
    margin: f64,
) -> Option<WithParts<ContactPoints<W>>> {
    let mut first = None;
    manifolds(a, b, margin, Grouping::ByPatch, &mut |found| first = first.or(Some(*found)));
    first
}

/// The manifolds of the parts or patches that are at most `margin` apart.
#[inline(never)]
pub(crate) fn manifolds<W: Wide>(
    a: &ShapeView<W>,
    b: &ShapeView<W>,
    margin: f64,
    grouping: Grouping,
    visit: &mut dyn FnMut(&WithParts<ContactPoints<W>>),
) -> DistanceBounds {
    match in_order(a, b) {
        (_, Kinds::Leaves, _) => {
            let Some(deepest) = leaf::signed_distance(a, b, margin) else {
                return DistanceBounds::beyond(margin);
            };
            visit(&WithParts::single(leaf::manifold(a, b, &deepest, margin)));
            DistanceBounds::exactly(deepest.distance)
        }
        (shapes, _, false) => patches::manifolds(shapes, margin, grouping, visit),
        (shapes, _, true) => patches::manifolds(shapes, margin, grouping, &mut |found| {
            visit(&found.swapped_if(true, ContactPoints::swapped))
        }),
    }
}

/// The first place where the motion takes `a` deeper into `b`.
#[inline(never)]
pub(crate) fn sweep<W: Wide>(
    a: &ShapeView<W>,
    cast: &CastInput<W>,
    b: &ShapeView<W>,
) -> Option<WithParts<TimeOfImpact<W>>> {
    if let (ShapeView::Convex(a), ShapeView::Convex(b)) = (a, b) {
        return convex::sweep(a, cast, b).filter(|it| it.graze.is_none()).map(WithParts::single);
    }
    let (shapes, kinds, swap) = in_order(a, b);
    let relative = &if swap { cast.reversed() } else { *cast };
    let found = match kinds {
        Kinds::Leaves => leaf::sweep(a, cast, b).map(WithParts::single),
        Kinds::Plane(plane) => plane::sweep(plane, relative, shapes[1]),
        Kinds::Composite => composite::sweep::sweep(shapes, relative),
    };
    Some(found?.swapped_if(swap, |impact| impact.swapped(cast)))
}
