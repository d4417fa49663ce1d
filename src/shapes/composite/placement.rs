//! A composite's pose, and the moves of bounds and searches between its own space and the world.

use super::{Facet, PartSearch};
use crate::math::tolerance::BOUNDS_PADDING;
use crate::math::{Aabb, Transform, Wide, max};
use crate::shapes::ShapeView;

/// How a composite's coordinates were rounded when they were stored.
#[derive(Clone, Copy)]
pub(crate) struct Storage<W> {
    /// Where its own origin is now.
    pub origin: W,
    /// The relative error of a coordinate about that origin.
    pub epsilon: f64,
}

impl<W: Wide> Storage<W> {
    pub const EXACT: Self = Self { origin: W::ZERO, epsilon: 0.0 };
}

/// A transform with a positive scale. `None` is the identity, which spares the work and the
/// rounding.
#[derive(Clone, Copy)]
pub(super) struct Placement<W: Wide>(pub Option<Transform<W>>);

impl<W: Wide> Placement<W> {
    #[inline]
    pub fn storage(&self, epsilon: f64) -> Storage<W> {
        Storage { origin: self.0.as_ref().map_or(W::ZERO, |it| it.translation), epsilon }
    }

    pub fn scale(&self) -> f64 {
        self.0.map_or(1.0, |transform| transform.scale)
    }

    pub fn local_point(&self, world: W) -> W {
        self.0.as_ref().map_or(world, |transform| transform.local_point(world))
    }

    pub fn facet(&self, local: Facet<W>) -> Facet<W> {
        self.0.as_ref().map_or(local, |transform| local.transformed(transform))
    }

    pub fn view<'a>(&self, local: ShapeView<'a, W>) -> ShapeView<'a, W> {
        self.0.as_ref().map_or(local, |transform| local.transformed(transform))
    }

    pub fn bounds(&self, local: &Aabb<W>) -> Aabb<W> {
        self.0.as_ref().map_or(*local, |transform| padded_bounds(local, transform, 0.0))
    }
}

/// The largest coordinate of a box, or 0 if it has no end.
pub(super) fn finite_max_abs<W: Wide>(bounds: &Aabb<W>) -> f64 {
    Some(max(bounds.min.max_abs(), bounds.max.max_abs()))
        .filter(|most| most.is_finite())
        .unwrap_or(0.0)
}

/// Bounds around the transformed `bounds`, padded for their rounding and that of numbers up to
/// `also`.
pub(super) fn padded_bounds<W: Wide>(
    bounds: &Aabb<W>,
    transform: &Transform<W>,
    also: f64,
) -> Aabb<W> {
    let magnitude = finite_max_abs(bounds) * transform.scale + transform.translation.max_abs();
    let placed = transform.bounds(bounds).grown((magnitude + also) * BOUNDS_PADDING);
    if placed.is_ordered() { placed } else { Aabb::everywhere() }
}

/// Calls `run` with the same search in `transform`'s local space, where the shape has `bounds`, and
/// with the factor from local ranks to world ones.
pub(super) fn localise<W: Wide>(
    search: &PartSearch<'_, W>,
    transform: &Transform<W>,
    bounds: &Aabb<W>,
    run: &mut dyn FnMut(&PartSearch<'_, W>, f64),
) {
    let inverse = transform.inverse();
    let local = |world: &Aabb<W>| padded_bounds(world, &inverse, finite_max_abs(bounds));
    match search {
        PartSearch::Overlap(region) => run(&PartSearch::Overlap(local(region)), 1.0),
        PartSearch::Nearest(target) => run(&PartSearch::Nearest(local(target)), transform.scale),
        PartSearch::NearestWeighted(target, weights) => {
            run(&PartSearch::Nearest(local(target)), transform.scale * weights.min_element())
        }
        PartSearch::Cast(start, motion) => {
            run(&PartSearch::Cast(local(start), inverse.vector(*motion)), 1.0)
        }
        PartSearch::BestFirst(rank) => {
            run(
                &PartSearch::BestFirst(&|bounds, max_distance| {
                    rank(&padded_bounds(bounds, transform, 0.0), max_distance)
                }),
                1.0,
            );
        }
    }
}
