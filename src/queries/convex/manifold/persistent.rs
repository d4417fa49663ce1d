//! A convex pair's manifold, kept from frame to frame.
//!
//! Its points are carried along with the shapes. A depth changes by no more than the shapes move, so after
//! a tiny motion since the last solve that is all. After a small one the points stay if a separating plane,
//! or a new solve that starts from the same features, confirms their depth. Otherwise the faces are clipped
//! afresh.

use super::anchors::{Anchors, Body, Carried, Layout, rounding};
use super::points::ContactPoints;
use super::{Scratch, fill};
use crate::math::tolerance::{
    CARRIED_ERROR, CHECKED_COSINE, CHECKED_MOTION, CHECKED_SLIP, PERSISTENT_MOTION,
    WARM_START_ERROR,
};
use crate::math::{Wide, max, min};
use crate::queries::convex::dispatch::{signed_distance, warm_signed_distance};
use crate::queries::convex::separation::Separation;
use crate::queries::convex::simplex::{Simplex, Vertex};
use crate::queries::distance_bounds::DistanceBounds;
use crate::shapes::ConvexProxy;
use alloc::boxed::Box;

#[derive(Debug, Clone)]
pub(crate) struct PersistentManifold<W: Wide> {
    layout: Layout<W>,
    /// The distance in that layout.
    distance: f64,
    /// A bound on how far the shapes moved between the last clipping and that layout.
    travelled: f64,
    anchors: Anchors<W>,
    simplex: Simplex<W>,
    scratch: Option<Box<Scratch>>,
}

impl<W: Wide> Default for PersistentManifold<W> {
    fn default() -> Self {
        Self {
            layout: Layout::NONE,
            distance: 0.0,
            travelled: 0.0,
            anchors: Anchors::NONE,
            simplex: Simplex::EMPTY,
            scratch: None,
        }
    }
}

impl<W: Wide> PersistentManifold<W> {
    /// Fills `found`, which must be empty, and stays so if the shapes are beyond the margin.
    #[inline(never)]
    pub fn update(
        &mut self,
        a: &ConvexProxy<W>,
        b: &ConvexProxy<W>,
        margin: f64,
        found: &mut ContactPoints<W>,
    ) -> DistanceBounds {
        let (Some(body_a), Some(body_b)) = (&Body::convex(a), &Body::convex(b)) else {
            let Some(deepest) = solve(a, b, margin, &mut self.simplex) else {
                return DistanceBounds::beyond(margin);
            };
            fill(a, b, &deepest, margin, found, Some(&mut self.scratch));
            return DistanceBounds::exactly(deepest.distance);
        };
        let (bodies, size) = ([body_a, body_b], min(body_a.size, body_b.size));
        let Self { layout, anchors, .. } = self;
        let motion = layout.motion(bodies, margin);
        found.normal = anchors.normal(bodies, layout);
        let (negligible, max_error) = (PERSISTENT_MOTION * size, CARRIED_ERROR * size);
        let (max_slip, radii) = (CHECKED_SLIP * size, a.radius + b.radius);
        // A point that was left out was beyond the margin, so it does not touch yet.
        let is_small =
            self.travelled + motion <= max(min(CHECKED_MOTION * size, margin), negligible);
        if is_small && (motion <= max_error || radii > 0.0) {
            let Carried { distance, slip_squared } = anchors.carry(bodies, margin, found);
            // Between round shapes the points bound the distance from above, and a plane does from below.
            let is_proven = || {
                let cores = max(distance + radii, 0.0);
                slip_squared <= negligible * cores
                    && cores > 0.0
                    && Vertex::farthest(&a.core, &b.core, -found.normal).at.dot(found.normal)
                        >= cores - negligible
            };
            // The true distance is within `motion` of the last solve's.
            let error_bound = (distance - self.distance).abs() + motion;
            // Only a solve can tell whether shapes that are at the margin are within it.
            if distance + min(error_bound, max_error) + rounding(bodies) < margin
                && slip_squared <= max_slip * max_slip
                && (error_bound <= max_error || is_proven())
                // Wires that seem to overlap have passed through each other.
                && -distance <= 2.0 * (body_a.thickness + body_b.thickness)
            {
                return DistanceBounds::exactly(self.distance).after(motion);
            }
            found.clear();
        }
        let Some(deepest) = solve(a, b, margin, &mut self.simplex) else {
            return DistanceBounds::beyond(margin);
        };
        let is_confirmed = is_small && deepest.normal.dot(found.normal) >= CHECKED_COSINE && {
            found.normal = deepest.normal;
            let Carried { distance, slip_squared } = anchors.carry(bodies, margin, found);
            (distance - deepest.distance).abs() <= negligible
                && slip_squared <= max_slip * max_slip
                && distance <= margin
        };
        self.distance = deepest.distance;
        if is_confirmed {
            layout.move_to(bodies);
            anchors.set_normal(deepest.normal, bodies, layout);
            self.travelled += motion;
        } else {
            found.clear();
            fill(a, b, &deepest, margin, found, Some(&mut self.scratch));
            *layout = Layout::new(bodies, margin);
            anchors.fill(found, bodies, layout);
            self.travelled = 0.0;
        }
        DistanceBounds::exactly(deepest.distance)
    }
}

/// The separation, from a warm start unless that is too near the margin to agree with a cold one.
#[inline(never)]
fn solve<W: Wide>(
    a: &ConvexProxy<W>,
    b: &ConvexProxy<W>,
    margin: f64,
    simplex: &mut Simplex<W>,
) -> Option<Separation<W>> {
    let doubt =
        WARM_START_ERROR * (a.max_abs() + b.max_abs()) + 4.0 * (a.core.noise() + b.core.noise());
    let found = warm_signed_distance(a, b, margin + doubt, simplex)?;
    if found.distance < margin - doubt { Some(found) } else { signed_distance(a, b, margin) }
}
