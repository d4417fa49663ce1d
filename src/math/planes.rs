//! The plane solver: the nearest point that satisfies a few plane constraints, found by trying each
//! set of active planes. It clips motion to walls, frees shapes from creases, and finds the corners of a frustum.

use crate::math::tolerance::{MIN_PLANE_SINE, PLANE_VIOLATION};
use crate::math::{Wide, max};
use smallvec::SmallVec;

/// The points `x` with `normal · x ≥ offset`, for a unit normal.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct PlaneConstraint<W> {
    pub normal: W,
    pub offset: f64,
}

impl<W: Wide> PlaneConstraint<W> {
    #[inline]
    pub fn through_origin(normal: W) -> Self {
        Self { normal, offset: 0.0 }
    }

    /// The allowed point that is nearest to `point`.
    #[inline]
    pub fn nearest_allowed(&self, point: W) -> W {
        point + self.normal * max(-self.separation(point), 0.0)
    }

    /// The signed distance of `point` from the plane: positive where it is allowed.
    #[inline]
    pub fn separation(&self, point: W) -> f64 {
        self.normal.dot(point) - self.offset
    }
}

fn all_allow<W: Wide>(planes: &[PlaneConstraint<W>], point: W, magnitude: f64) -> bool {
    let slack = max(point.max_abs(), magnitude) * PLANE_VIOLATION;
    planes.iter().all(|plane| plane.separation(point) >= -slack)
}

/// The projection of `target` on the intersection of one, two or three planes.
fn onto<W: Wide>(target: W, planes: &[&PlaneConstraint<W>]) -> Option<W> {
    // Gram–Schmidt: each plane is reached by a move that stays on the planes before it.
    let (mut point, mut taken) = (target, [W::ZERO; 3]);
    for (index, plane) in planes.iter().enumerate() {
        let free = taken.iter().fold(plane.normal, |free, &axis| free - axis * axis.dot(free));
        let span = free.length();
        if span < MIN_PLANE_SINE {
            return None;
        }
        taken[index] = free / span;
        point -= taken[index] * (plane.separation(point) / span);
    }
    Some(point)
}

/// Visits each choice of up to as many planes as there are dimensions.
fn choose<W: Wide>(planes: &[PlaneConstraint<W>], mut visit: impl FnMut(&[&PlaneConstraint<W>])) {
    for (i, a) in planes.iter().enumerate() {
        visit(&[a]);
        for (j, b) in planes[..i].iter().enumerate() {
            visit(&[a, b]);
            if W::IS_3D {
                planes[..j].iter().for_each(|c| visit(&[a, b, c]));
            }
        }
    }
}

/// The point nearest to `target` that all the planes allow, if they allow any.
#[inline(never)]
pub(crate) fn solve_planes<W: Wide>(target: W, planes: &[PlaneConstraint<W>]) -> Option<W> {
    if planes.iter().all(|plane| plane.separation(target) >= 0.0) {
        return Some(target);
    }
    let mut best: Option<W> = None;
    choose(planes, |chosen| {
        if let Some(point) = onto(target, chosen)
            && best.is_none_or(|best| point.distance(target) < best.distance(target))
            && all_allow(planes, point, target.max_abs())
        {
            best = Some(point);
        }
    });
    best
}

/// [`solve_planes`] for any number of them. It takes in the one that is most violated, until none is.
pub(crate) fn solve_many_planes<W: Wide>(target: W, planes: &[PlaneConstraint<W>]) -> Option<W> {
    const MAX_ACTIVE: usize = 12;
    let (mut active, mut point) = (SmallVec::<[_; MAX_ACTIVE]>::new(), target);
    while !all_allow(planes, point, target.max_abs()) {
        let worst =
            planes.iter().min_by(|a, b| a.separation(point).total_cmp(&b.separation(point)));
        active.push(*worst.filter(|_| active.len() < MAX_ACTIVE)?);
        point = solve_planes(target, &active)?;
    }
    Some(point)
}

/// Visits the corners of the region that the planes allow, some of them more than once.
pub(crate) fn corners<W: Wide>(planes: &[PlaneConstraint<W>], mut visit: impl FnMut(W)) {
    choose(planes, |chosen| {
        if chosen.len() == W::DIM
            && let Some(corner) = onto(W::ZERO, chosen)
            && all_allow(planes, corner, 0.0)
        {
            visit(corner);
        }
    });
}
