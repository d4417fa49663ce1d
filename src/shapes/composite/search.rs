//! The searches that a composite offers for its parts.

use crate::math::tolerance::BOUNDS_PADDING;
use crate::math::{Aabb, Wide, max, min};
use crate::shapes::RayInput;
use crate::tree::Tree;
use core::ops::ControlFlow;

/// The maximum distance that ends any search.
pub(crate) const STOP: f64 = f64::NEG_INFINITY;

/// Which parts are wanted: those whose rank is at most a maximum distance, which the visitor may
/// lower as the search goes on.
pub(crate) enum PartSearch<'a, W> {
    /// Those that may overlap a box, in any order. They all have rank 0.
    Overlap(Aabb<W>),
    /// By distance from a box.
    Nearest(Aabb<W>),
    /// The same, with the gap on each axis times its weight, which is at most 1.
    NearestWeighted(Aabb<W>, W),
    /// By the multiple of a motion at which a box meets them.
    Cast(Aabb<W>, W),
    /// By a function of bounds and the maximum distance, which must give a lower bound on the rank
    /// of all within the bounds.
    BestFirst(&'a dyn Fn(&Aabb<W>, f64) -> f64),
}

impl<W: Wide> PartSearch<'_, W> {
    #[inline(always)]
    pub fn along(ray: &RayInput<W>) -> Self {
        Self::Cast(Aabb { min: ray.origin, max: ray.origin }, ray.direction)
    }

    /// A lower bound on the rank of anything within `bounds`; NaN if nothing there is wanted.
    #[inline(always)]
    pub fn rank(&self, bounds: &Aabb<W>, max_distance: f64) -> f64 {
        match self {
            Self::Overlap(region) if region.overlaps(bounds) => 0.0,
            Self::Overlap(_) => f64::NAN,
            Self::Nearest(target) => least_length(gap(target, bounds)),
            Self::NearestWeighted(target, weights) => {
                least_length(gap(target, bounds).mul_elements(*weights))
            }
            Self::Cast(start, motion) => entry(start, *motion, bounds),
            Self::BestFirst(rank) => max(f64::MIN, rank(bounds, max_distance)),
        }
    }

    /// A box that everything within `max_distance` overlaps.
    #[inline]
    pub fn region(&self, max_distance: f64) -> Aabb<W> {
        match self {
            Self::Overlap(region) => *region,
            Self::Nearest(target) => target.grown(max_distance),
            Self::NearestWeighted(target, weights) => {
                let reach = W::from_fn(|axis| max_distance / weights[axis]);
                Aabb { min: target.min - reach, max: target.max + reach }
            }
            Self::Cast(start, motion) => {
                let way =
                    W::from_fn(|i| if motion[i] == 0.0 { 0.0 } else { motion[i] * max_distance });
                Aabb { min: start.min + way.min(W::ZERO), max: start.max + way.max(W::ZERO) }
            }
            Self::BestFirst(_) => Aabb::everywhere(),
        }
    }

    pub(super) fn run(
        &self,
        tree: &Tree<W>,
        max_distance: f64,
        visit: &mut dyn FnMut(usize) -> f64,
    ) {
        match self {
            Self::Overlap(region) => {
                let _ = tree.overlapping(region, |item| match visit(item) {
                    0.0.. => ControlFlow::Continue(()),
                    _ => ControlFlow::Break(()),
                });
            }
            Self::Nearest(target) => tree.nearest(target, None, max_distance, visit),
            Self::NearestWeighted(target, weights) => {
                tree.nearest(target, Some(weights), max_distance, visit)
            }
            Self::Cast(start, motion) => tree.cast(start, *motion, max_distance, visit),
            Self::BestFirst(rank) => tree.best_first(max_distance, rank, visit),
        }
    }
}

#[inline(always)]
fn gap<W: Wide>(a: &Aabb<W>, b: &Aabb<W>) -> W {
    (b.min - a.max).max(a.min - b.max).max(W::ZERO)
}

#[inline(always)]
fn least_length<W: Wide>(gap: W) -> f64 {
    min(gap.length(), 2.0 * gap.max_element()) * (1.0 - BOUNDS_PADDING)
}

/// The slab test: a lower bound on the multiple of `motion` at which `start` meets `bounds`; NaN if
/// it never does.
#[inline(never)]
fn entry<W: Wide>(start: &Aabb<W>, motion: W, bounds: &Aabb<W>) -> f64 {
    let (mut entry, mut exit) = (0.0, f64::INFINITY);
    for axis in 0..W::DIM {
        let (low, high) = (bounds.min[axis] - start.max[axis], bounds.max[axis] - start.min[axis]);
        let (low, high) = (low - low.abs() * BOUNDS_PADDING, high + high.abs() * BOUNDS_PADDING);
        if motion[axis] != 0.0 {
            let times = [low / motion[axis], high / motion[axis]];
            entry = max(min(times[0], times[1]), entry);
            exit = min(max(times[0], times[1]), exit);
        } else if low > 0.0 || high < 0.0 {
            return f64::NAN;
        }
    }
    if entry <= exit { entry } else { f64::NAN }
}
