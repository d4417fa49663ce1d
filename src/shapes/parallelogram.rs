//! Parallelograms, and the test for a point in one.

use super::{AsShapeView, Core, Geometry, Primitive, ShapeView, impl_convex};
use crate::Error;
use crate::math::{Aabb, MapInline, Numbers, Scalar, Vector, Vector2, Wide};
use crate::math::{approx_by_fields, check_point, with_simd};
use alloc::{vec, vec::Vec};
use fearless_simd::{f64x8, prelude::*};
use glam::DVec2;

/// A parallelogram in 2D: every `origin + s·u + t·v` with `s` and `t` from 0 to 1.
///
/// With L = xu·yv − yu·xv, a point is inside exactly when two dot products both lie in [0, |L|].
/// The constructor works out the terms, so a test takes four multiplications and no division. When
/// L is zero the shape is its segment or point.
///
/// ```
/// use carom::{glam::vec2, prelude::*};
///
/// let shape = Parallelogram::from_corners(vec2(-6.0, -5.0), vec2(1.0, 6.0), vec2(2.0, -9.0));
/// assert_eq!(shape.signed_area(), -116.0);
/// assert!(contains_point(&shape, vec2(3.0, 3.0)));
/// assert_eq!(shape.contains_points(&[vec2(3.0, 3.0), vec2(12.0, 16.0)]), [true, false]);
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Parallelogram<V: Vector> {
    pub(crate) origin: V,
    /// In `f64`, so that the corners given to `from_corners` stay exact.
    pub(crate) edges: [DVec2; 2],
    /// The edges' perpendiculars, with L's sign folded in.
    terms: [DVec2; 2],
    signed_area: f64,
}

impl<V: Vector2> Parallelogram<V> {
    /// The parallelogram with two edges that start at `origin`.
    pub fn new(origin: V, edge_u: V, edge_v: V) -> Self {
        Self::from_edges(origin, [edge_u.widen(), edge_v.widen()])
    }

    /// The parallelogram with a corner at `origin` and the two corners next to it.
    pub fn from_corners(origin: V, corner_u: V, corner_v: V) -> Self {
        Self::from_edges(
            origin,
            [corner_u, corner_v].map_inline(|corner| corner.widen() - origin.widen()),
        )
    }

    /// The corner that both edges start at.
    pub fn origin(&self) -> V {
        self.origin
    }

    /// The first edge.
    pub fn edge_u(&self) -> V {
        V::narrow(self.edges[0])
    }

    /// The second edge.
    pub fn edge_v(&self) -> V {
        V::narrow(self.edges[1])
    }

    /// The corners in order: the origin, along u, along both, along v.
    #[doc(alias("points", "vertices"))]
    pub fn corners(&self) -> [V; 4] {
        self.wide_corners().map_inline(V::narrow)
    }

    /// L: the area, negative when v is clockwise from u.
    pub fn signed_area(&self) -> V::Scalar {
        V::Scalar::from_f64(self.signed_area)
    }

    /// The `(s, t)` for which `point` is `origin + s·u + t·v`; not finite when L is zero.
    pub fn coordinates(&self, point: V) -> V {
        V::narrow(self.dot_products(point) / self.signed_area.abs())
    }

    /// [`contains_point`](crate::queries::contains_point) for each of `points`, eight at a time.
    pub fn contains_points(&self, points: &[V]) -> Vec<bool> {
        let mut inside = vec![false; points.len()];
        let done = if self.has_area() {
            with_simd!(simd => self.test_eights(simd, points, &mut inside))
        } else {
            0
        };
        for (inside, &point) in inside[done..].iter_mut().zip(&points[done..]) {
            *inside = self.holds(point);
        }
        inside
    }

    /// Returns how many points it tested.
    #[inline(always)]
    fn test_eights<S: Simd>(&self, simd: S, points: &[V], inside: &mut [bool]) -> usize {
        let (zero, area) = (f64x8::splat(simd, 0.0), f64x8::splat(simd, self.signed_area.abs()));
        let (origin, [s, t]) = (self.origin.widen(), self.terms);
        let (eights, _) = points.as_chunks::<8>();
        for (points, inside) in eights.iter().zip(inside.as_chunks_mut::<8>().0) {
            let x = f64x8::from_fn(simd, |i| points[i][0].to_f64()) - origin.x;
            let y = f64x8::from_fn(simd, |i| points[i][1].to_f64()) - origin.y;
            let (s, t) = (x * s.x + y * s.y, x * t.x + y * t.y);
            let bits = (s.simd_ge(zero) & s.simd_le(area) & t.simd_ge(zero) & t.simd_le(area))
                .to_bitmask();
            *inside = core::array::from_fn(|i| bits >> i & 1 == 1);
        }
        eights.len() * 8
    }
}

impl<V: Vector> Parallelogram<V> {
    pub(crate) fn from_edges(origin: V, edges @ [u, v]: [DVec2; 2]) -> Self {
        let signed_area = u.x * v.y - u.y * v.x;
        let sign = if signed_area < 0.0 { -1.0 } else { 1.0 };
        Self { origin, edges, terms: [-v.perp() * sign, u.perp() * sign], signed_area }
    }

    /// Whether `point` is in or on the shape, by its cross product with each edge.
    #[inline]
    pub(crate) fn holds(&self, point: V) -> bool {
        let (products, area) = (self.dot_products(point), DVec2::splat(self.signed_area.abs()));
        let within = products.cmpge(DVec2::ZERO).all() & products.cmple(area).all();
        if self.has_area() {
            return within;
        }
        // Flat, the products only say that the point is on the line.
        let point = point.widen();
        within && Aabb::around(self.wide_corners()).encloses(&Aabb { min: point, max: point })
    }

    /// Whether L is neither zero nor spoilt by an edge that is not finite.
    #[inline]
    fn has_area(&self) -> bool {
        self.signed_area != 0.0 && self.signed_area.is_finite()
    }

    #[inline]
    fn dot_products(&self, point: V) -> DVec2 {
        let offset = (point.widen() - self.origin.widen()).to_2d();
        DVec2::from(self.terms.map_inline(|term| offset.dot(term)))
    }

    fn wide_corners(&self) -> [V::Wide; 4] {
        let (origin, [u, v]) = (self.origin.widen(), self.edges.map_inline(V::Wide::from_2d));
        [origin, origin + u, origin + u + v, origin + v]
    }
}

impl<V: Vector> AsShapeView<V> for Parallelogram<V> {
    #[inline]
    fn view(&self) -> ShapeView<'_, V::Wide> {
        ShapeView::convex_if(self.validate().is_ok(), Core::Parallelogram(self.wide_corners()), 0.0)
    }

    #[inline(always)]
    fn primitive(&self) -> Primitive<'_, V> {
        Primitive::Parallelogram(self)
    }
}

impl<V: Vector> Geometry<V> for Parallelogram<V> {
    fn validate(&self) -> Result<(), Error> {
        check_point("parallelogram origin", self.origin)?;
        self.edges.iter().try_for_each(|&edge| check_point("parallelogram edge", edge))
    }
}

impl<V: Vector> Numbers<V> for Parallelogram<V> {
    fn agree(&self, other: &Self, close: &dyn Fn(V::Scalar, V::Scalar) -> bool) -> bool {
        let mut corners = self.wide_corners().into_iter().zip(other.wide_corners());
        corners.all(|(ours, theirs)| V::narrow(ours).agree(&V::narrow(theirs), close))
    }
}

impl_convex!(Parallelogram);
approx_by_fields!(Parallelogram by hand);

#[cfg(test)]
mod tests {
    use super::*;
    use glam::{dvec2, vec2};

    #[test]
    fn worked_example_of_the_l_test() {
        let shape = Parallelogram::from_corners(vec2(-6.0, -5.0), vec2(1.0, 6.0), vec2(2.0, -9.0));
        assert_eq!(shape.signed_area(), -116.0);
        assert_eq!(shape.corners()[2], vec2(9.0, 2.0));
        assert_eq!(shape.dot_products(vec2(3.0, 3.0)), dvec2(100.0, 43.0));
        assert!(shape.holds(vec2(3.0, 3.0)));
        assert_eq!(shape.dot_products(vec2(12.0, 16.0)), dvec2(240.0, 51.0));
        assert!(!shape.holds(vec2(12.0, 16.0)));
    }
}
