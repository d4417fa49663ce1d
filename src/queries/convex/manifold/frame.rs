//! Coordinates in the plane of a contact, where clipping and reduction are 2D problems.

use super::points::{ContactPoint, ContactPoints, DistanceRange};
use crate::math::{Rotation, Wide};
use crate::queries::convex::separation::Separation;
use glam::{DVec2, DVec3};

/// The origin is the deepest point on `b`, and z is the contact normal.
pub(super) struct ContactFrame {
    origin: DVec3,
    pub rotation: Rotation<DVec3>,
}

/// A possible contact point, in a [`ContactFrame`].
#[derive(Debug, Clone, Copy)]
pub(super) struct Candidate {
    pub at: DVec2,
    /// The height of `b`'s surface.
    pub height: f64,
    pub distance: f64,
    pub id: u32,
}

impl ContactFrame {
    /// The tangents are those of Duff and others (2017), which are exact for a normal along an axis.
    #[inline(always)]
    pub fn new<W: Wide>(deepest: &Separation<W>) -> Self {
        let normal @ DVec3 { x, y, z } = deepest.normal.to_3d();
        let sign = 1f64.copysign(z);
        let scale = -1.0 / (sign + z);
        let shear = x * y * scale;
        let first = DVec3::new(1.0 + sign * x * x * scale, sign * shear, -sign * x);
        let second = DVec3::new(shear, sign + y * y * scale, -y);
        Self { origin: deepest.point.to_3d(), rotation: Rotation { axes: [first, second, normal] } }
    }

    #[inline(always)]
    pub fn local_point(&self, world: DVec3) -> DVec3 {
        self.rotation.inverse_apply(world - self.origin)
    }

    /// A direction in the plane that turns smoothly with the normal, as the tangents do not.
    #[inline(always)]
    pub fn steady_direction(&self) -> DVec2 {
        let projected = self.rotation.inverse_apply(DVec3::GENERIC_DIRECTION).truncate();
        if projected == DVec2::ZERO { DVec2::X } else { projected }
    }

    #[inline(always)]
    pub fn candidate<W: Wide>(&self, point: &ContactPoint<W>) -> Candidate {
        let local = self.local_point(point.point.to_3d());
        Candidate { at: local.truncate(), height: local.z, distance: point.distance, id: point.id }
    }

    /// Fills an empty manifold with one to four points, of which some may share an id.
    #[inline(never)]
    pub fn place<W: Wide>(
        &self,
        found: &[Candidate],
        range: &DistanceRange,
        points: &mut ContactPoints<W>,
    ) {
        let point = |found: &Candidate| ContactPoint {
            point: W::from_3d(self.origin + self.rotation.apply(found.at.extend(found.height))),
            distance: range.clamp(found.distance),
            id: found.id,
        };
        let (mut ranks, mut are_distinct) = ([0; 4], true);
        for (index, one) in found.iter().enumerate().take(4) {
            for (earlier, other) in found[..index].iter().enumerate() {
                ranks[index] += usize::from(other.id < one.id);
                ranks[earlier] += usize::from(other.id > one.id);
                are_distinct &= other.id != one.id;
            }
        }

        for (found, rank) in found.iter().zip(ranks) {
            if are_distinct {
                points.place(rank, point(found));
            } else {
                points.insert(point(found));
            }
        }
    }
}
