//! Overlap, distance, contacts, manifolds and time of impact, for any two shapes.

use super::pair::ShapePair;
use crate::math::{Wide, max};
use crate::queries::composite::ray::segment_touches;
use crate::queries::composite::{compound, plane};
use crate::queries::convex::{self, CastInput, ContactPoints, Separation, TimeOfImpact};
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
    if let (ShapeView::Convex(convex), ShapeView::Composite(Composite::Mesh(mesh)))
    | (ShapeView::Composite(Composite::Mesh(mesh)), ShapeView::Convex(convex)) = (a, b)
        && let ConvexProxy { core: Core::Segment(ends), radius: 0.0 } = convex
    {
        return segment_touches(ends, mesh);
    }
    match ShapePair::new(a, b).0 {
        ShapePair::Mesh(collider) => collider.intersects(),
        ShapePair::Compound(a, b) => b.any_in(&a.bounds(), |child| intersects(a, child)),
        _ => signed_distance(a, b, 0.0).is_some(),
    }
}

/// Zero exactly when the shapes intersect; +∞ from an empty one.
#[inline(never)]
pub(crate) fn distance<W: Wide>(a: &ShapeView<W>, b: &ShapeView<W>) -> f64 {
    match ShapePair::new(a, b).0 {
        ShapePair::Convex(a, b) => convex::distance(a, b),
        ShapePair::Mesh(collider) => collider.distance(),
        ShapePair::Compound(a, b) => compound::distance(a, b, distance),
        _ => signed_distance(a, b, f64::INFINITY)
            .map_or(f64::INFINITY, |found| max(found.value.distance, 0.0)),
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
    let (pair, swap) = ShapePair::new(a, b);
    let within =
        |found: Separation<W>| (found.distance <= margin).then(|| WithParts::single(found));
    let found = match pair {
        ShapePair::Empty => None,
        ShapePair::Convex(a, b) => convex::signed_distance(a, b, margin).map(WithParts::single),
        ShapePair::ConvexPlane(a, b) => within(convex::plane_separation(a, b)),
        ShapePair::Planes(a, b) => within(convex::planes_separation(a, b)),
        ShapePair::PlaneMesh(a, b) => plane::signed_distance(a, b, margin),
        ShapePair::Mesh(collider) => collider.deepest(margin).map(|at| at.found(at.separation)),
        ShapePair::Compound(a, b) => compound::signed_distance(a, b, margin, signed_distance),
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
    let (pair, swap) = ShapePair::new(a, b);
    let report = &mut |found: WithParts<_>| visit(found.swapped_if(swap, Separation::swapped));
    match pair {
        ShapePair::PlaneMesh(a, b) => plane::each(a, b, margin, &mut |_, found| report(found)),
        ShapePair::Mesh(collider) => {
            collider.each(margin, &mut |at| report(at.found(at.separation)))
        }
        ShapePair::Compound(a, b) => compound::each(a, b, margin, contacts, report),
        _ => signed_distance(a, b, margin).into_iter().for_each(visit),
    }
}

/// The manifold around the deepest contact.
#[inline(never)]
pub(crate) fn manifold<W: Wide>(
    a: &ShapeView<W>,
    b: &ShapeView<W>,
    margin: f64,
) -> Option<WithParts<ContactPoints<W>>> {
    let (pair, swap) = ShapePair::new(a, b);
    let found = match pair {
        ShapePair::Empty => return None,
        ShapePair::Convex(a, b) => {
            let deepest = convex::signed_distance(a, b, margin)?;
            WithParts::single(convex::manifold(a, b, &deepest, margin))
        }
        ShapePair::ConvexPlane(a, b) => {
            let deepest =
                Some(convex::plane_separation(a, b)).filter(|at| at.distance <= margin)?;
            WithParts::single(convex::plane_manifold(a, b, &deepest, margin))
        }
        ShapePair::Planes(..) => {
            let separation = signed_distance(a, b, margin)?.value;
            WithParts::single(ContactPoints::single(separation, 0))
        }
        ShapePair::PlaneMesh(a, b) => plane::manifold(a, b, margin)?,
        ShapePair::Mesh(collider) => collider.manifold(margin)?,
        ShapePair::Compound(a, b) => {
            let index = compound::signed_distance(a, b, margin, signed_distance)?.parts[1].index();
            let child = b.child(index);
            compound::within(b, index, &child, manifold(a, &child, margin)?)
        }
    };
    Some(found.swapped_if(swap, ContactPoints::swapped))
}

/// One manifold for each pair of parts that are at most `margin` apart.
#[inline(never)]
pub(crate) fn manifolds<W: Wide>(
    a: &ShapeView<W>,
    b: &ShapeView<W>,
    margin: f64,
    visit: &mut dyn FnMut(WithParts<ContactPoints<W>>),
) {
    let (pair, swap) = ShapePair::new(a, b);
    let report = &mut |found: WithParts<_>| visit(found.swapped_if(swap, ContactPoints::swapped));
    match pair {
        ShapePair::PlaneMesh(a, b) => plane::each(a, b, margin, &mut |facet, found| {
            let value = plane::manifold_on(a, facet, found.value, margin);
            report(WithParts { value, parts: found.parts });
        }),
        ShapePair::Mesh(collider) => {
            collider.each(margin, &mut |at| report(at.found(collider.manifold_on(at, margin))));
        }
        ShapePair::Compound(a, b) => compound::each(a, b, margin, manifolds, report),
        _ => manifold(a, b, margin).into_iter().for_each(visit),
    }
}

/// The first place where the motion takes `a` deeper into `b`.
#[inline(never)]
pub(crate) fn sweep<W: Wide>(
    a: &ShapeView<W>,
    cast: &CastInput<W>,
    b: &ShapeView<W>,
) -> Option<WithParts<TimeOfImpact<W>>> {
    let (pair, swap) = ShapePair::new(a, b);
    let relative = &if swap { cast.reversed() } else { *cast };
    let single =
        |impact: TimeOfImpact<W>| impact.graze.is_none().then(|| WithParts::single(impact));
    let found = match pair {
        ShapePair::Empty => None,
        ShapePair::Convex(a, b) => single(convex::sweep(a, relative, b)?),
        ShapePair::ConvexPlane(a, b) => {
            single(convex::sweep_to_plane(convex::plane_separation(a, b), a.max_abs(), relative)?)
        }
        ShapePair::Planes(a, b) => {
            // An infinite overlap gets no deeper.
            let start =
                Some(convex::planes_separation(a, b)).filter(|at| at.distance.is_finite())?;
            single(convex::sweep_to_plane(start, a.point.max_abs(), relative)?)
        }
        ShapePair::PlaneMesh(a, b) => plane::sweep(a, relative, b),
        ShapePair::Mesh(collider) => collider.sweep(relative),
        ShapePair::Compound(a, b) => {
            compound::sweep(a, relative, b, &|child, _| sweep(a, relative, child))
        }
    };
    Some(found?.swapped_if(swap, |impact| impact.swapped(cast)))
}
