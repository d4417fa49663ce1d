//! Proves that a hull's faces stay near a body, or finds where they do not.
//!
//! A face is halved until one of two bounds clears each patch. The distance to the body changes no faster than the
//! point moves; and the distance to one triangle is convex, so over a patch it is greatest at a corner.

use super::Hull;
use super::body::Body;
use super::piece::crossing;
use crate::math::{max, ring_edges, sqrt};
use alloc::{collections::VecDeque, vec::Vec};
use glam::DVec3;
use smallvec::SmallVec;

/// A face may be refused if it comes within this share of the tolerance. Less doubt takes smaller patches.
const DOUBT: f64 = 1.0 / 32.0;

/// A convex polygon.
pub(super) type Patch = SmallVec<[DVec3; 8]>;

#[derive(Clone, Copy)]
pub(super) struct FaceSearch {
    pub tolerance: f64,
    /// No patch is halved whose radius is below this. Only with 0 does finding nothing prove anything.
    pub resolution: f64,
    /// With a point found, it looks on for one that is this many times as far from the body.
    pub improvement: f64,
}

impl FaceSearch {
    /// A point that is too far from the body, and how far, on a face that has a corner of interest.
    pub fn run(
        &self,
        body: &Body,
        hull: &Hull,
        is_of_interest: &dyn Fn(DVec3) -> bool,
    ) -> Option<(DVec3, f64)> {
        let points = Vec::from_iter(hull.points());
        let faces = hull
            .faces()
            .map(|face| Patch::from_iter(face.iter().map(|&corner| points[corner as usize])));
        let faces = faces.chain((hull.faces().len() == 0).then(|| Patch::from_slice(&points)));
        self.run_on(body, faces.filter(|face| face.iter().any(|&corner| is_of_interest(corner))))
    }

    /// The same on any faces.
    pub fn run_on(&self, body: &Body, faces: impl Iterator<Item = Patch>) -> Option<(DVec3, f64)> {
        // Large patches come first, since few of them show a large fault.
        let mut patches = VecDeque::from_iter(faces.map(|face| (face, None)));
        let (mut worst, mut farthest, mut allowed) =
            (None, (1.0 - DOUBT) * self.tolerance, self.tolerance);
        while let Some((patch, hint)) = patches.pop_front().filter(|_| allowed.is_finite()) {
            let center = patch.iter().sum::<DVec3>() / patch.len() as f64;
            let tip = patch.iter().fold(DVec3::ZERO, |tip, &corner| {
                if corner.distance_squared(center) > tip.length_squared() {
                    corner - center
                } else {
                    tip
                }
            });
            let radius = sqrt(tip.length_squared());
            let (triangle, distance) = body.nearest(center, hint, allowed - radius);
            let is_near = |&corner: &DVec3| body.distance_to(triangle, corner) <= allowed;
            if distance + radius <= allowed || distance <= allowed && patch.iter().all(is_near) {
                continue;
            }
            if radius - distance <= allowed && body.encloses(center) {
                continue;
            }
            if distance > farthest && !body.encloses(center) {
                (worst, farthest) = (Some((center, distance)), distance);
                allowed = max(allowed, distance * self.improvement);
            }
            if radius > self.resolution {
                patches.extend(halves(&patch, center, tip).map(|half| (half, Some(triangle))));
            }
        }
        worst
    }
}

/// Cuts a patch across `way`, halfway along it.
fn halves(patch: &Patch, center: DVec3, way: DVec3) -> [Patch; 2] {
    let along = |corner: DVec3| (corner - center).dot(way);
    let middle = 0.5
        * (way.length_squared()
            - patch.iter().fold(0.0, |most, &corner| max(most, -along(corner))));
    let mut halves = [Patch::new(), Patch::new()];
    for (from, to) in ring_edges(patch) {
        let heights = [along(from) - middle, along(to) - middle];
        halves[usize::from(heights[0] > 0.0)].push(from);
        if (heights[0] > 0.0) != (heights[1] > 0.0) {
            halves.iter_mut().for_each(|half| half.push(crossing(from, to, heights)));
        }
    }
    halves
}
