//! Contact manifolds.

use super::contact::Contact;
use crate::math::{MapInline, Numbers, Scalar, Vector, approx_by_fields};
use crate::queries::convex::ContactPoints;
use crate::queries::with_parts::WithParts;
use crate::shapes::Part;
use core::fmt;

/// The area over which shape `a` touches shape `b`: up to two points in 2D, and four in 3D.
#[derive(Clone, Copy, PartialEq)]
#[non_exhaustive]
#[doc(alias = "ContactManifold")]
pub struct Manifold<V: Vector> {
    /// The unit outward normal of `b`.
    pub normal: V,
    /// The part of `a` that touches.
    pub part_a: Part,
    /// The part of `b` that touches.
    pub part_b: Part,
    points: [ManifoldPoint<V>; 4],
    len: u8,
}

/// One point of a [`Manifold`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct ManifoldPoint<V: Vector> {
    /// The point on `a`.
    pub point_a: V,
    /// The point on `b`: `point_a + normal * depth`.
    pub point_b: V,
    /// The overlap here; minus the gap if there is one.
    pub depth: V::Scalar,
    /// Unique in the manifold, and the same from frame to frame while the same corner or the same
    /// two edges make the point.
    #[doc(alias = "feature_id")]
    pub id: u32,
}

impl<V: Vector> ManifoldPoint<V> {
    const UNUSED: Self = Self { point_a: V::ZERO, point_b: V::ZERO, depth: V::Scalar::ZERO, id: 0 };

    #[inline(always)]
    fn new(&Contact { point_a, point_b, depth, .. }: &Contact<V>, id: u32) -> Self {
        Self { point_a, point_b, depth, id }
    }
}

impl<V: Vector> Manifold<V> {
    #[inline(always)]
    pub(crate) fn new(found: &ContactPoints<V::Wide>, [part_a, part_b]: [Part; 2]) -> Self {
        let points = [0, 1, 2, 3].map_inline(|index| match found.get(index) {
            Some(point) if index < 2 * (V::DIM - 1) => {
                let contact = Contact::new(WithParts::single(found.separation_at(point)));
                ManifoldPoint::new(&contact, point.id)
            }
            _ => ManifoldPoint::UNUSED,
        });
        debug_assert!(found.len() <= 2 * (V::DIM - 1));
        let (normal, len) = (V::narrow(found.normal), found.len() as u8);
        Self { normal, part_a, part_b, points, len }
    }

    /// The manifold of one point.
    #[inline(always)]
    pub(crate) fn single(contact: &Contact<V>, id: u32) -> Self {
        let mut points = [ManifoldPoint::UNUSED; 4];
        points[0] = ManifoldPoint::new(contact, id);
        let Contact { normal, part_a, part_b, .. } = *contact;
        Self { normal, part_a, part_b, points, len: 1 }
    }

    /// The points, at least one, in order of id.
    #[inline]
    pub fn points(&self) -> &[ManifoldPoint<V>] {
        &self.points[..usize::from(self.len)]
    }

    /// The same manifold with `a` and `b` exchanged. The points keep their ids.
    #[must_use]
    pub fn swapped(mut self) -> Self {
        for point in &mut self.points {
            core::mem::swap(&mut point.point_a, &mut point.point_b);
        }
        Self { normal: -self.normal, part_a: self.part_b, part_b: self.part_a, ..self }
    }
}

impl<V: Vector> fmt::Debug for Manifold<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Manifold")
            .field("normal", &self.normal)
            .field("part_a", &self.part_a)
            .field("part_b", &self.part_b)
            .field("points", &self.points())
            .finish()
    }
}

impl<V: Vector> Numbers<V> for [ManifoldPoint<V>; 4] {
    fn agree(&self, other: &Self, close: &dyn Fn(V::Scalar, V::Scalar) -> bool) -> bool {
        self.iter().zip(other).all(|(ours, theirs)| ours.agree(theirs, close))
    }
}

approx_by_fields!(ManifoldPoint { point_a, point_b; depth; id });

approx_by_fields!(Manifold { normal, points;; len, part_a, part_b });
