//! The integrals of 1, x and x·xᵀ over simple regions. 2D ones lie in the plane z = 0.

use crate::math::Wide;
use crate::shapes::faces::Arc;
use core::iter::Sum;
use core::ops::Add;
use glam::{DMat3, DVec3};

/// The moments of a region of any dimension, about the origin.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Moments {
    pub measure: f64,
    pub first: DVec3,
    pub second: DMat3,
}

/// The symmetric part of a·bᵀ.
pub(super) fn outer(a: DVec3, b: DVec3) -> DMat3 {
    let column = |i: usize| (a * b[i] + b * a[i]) * 0.5;
    DMat3::from_cols(column(0), column(1), column(2))
}

impl Moments {
    pub(super) const ZERO: Self = Self { measure: 0.0, first: DVec3::ZERO, second: DMat3::ZERO };

    /// A point, segment, triangle or tetrahedron whose measure is known, and may be signed.
    pub(super) fn simplex<W: Wide>(vertices: &[W], measure: f64) -> Self {
        let (mut sum, mut squares) = (DVec3::ZERO, DMat3::ZERO);
        for vertex in vertices.iter().map(|vertex| vertex.to_3d()) {
            sum += vertex;
            squares += outer(vertex, vertex);
        }
        let count = vertices.len() as f64;
        let second = (squares + outer(sum, sum)) * (measure / (count * (count + 1.0)));
        Self { measure, first: sum * (measure / count), second }
    }

    /// A box with a corner at `vertex` and edges that are at right angles.
    pub(super) fn block<W: Wide>(vertex: W, edges: &[W]) -> Self {
        edges.iter().fold(Self::simplex(&[vertex], 1.0), |block, &edge| block.extruded(edge))
    }

    /// The part of a disc around the origin that lies in the directions of `arc`.
    pub(super) fn sector<W: Wide>(arc: &Arc<W>, radius: f64) -> Self {
        let (x, y) = (arc.from.to_3d() * radius, arc.towards.to_3d() * radius);
        let ((sin, cos), squared) = (libm::sincos(arc.angle), radius * radius);
        let second = outer(x, x) * (arc.angle + sin * cos)
            + outer(y, y) * (arc.angle - sin * cos)
            + outer(x, y) * (2.0 * sin * sin);
        let first = (x * sin + y * (1.0 - cos)) * (squared / 3.0);
        Self { measure: arc.angle * squared / 2.0, first, second: second * (squared / 8.0) }
    }

    /// The region that this one sweeps along `offset`, which is at right angles to it.
    pub(super) fn extruded<W: Wide>(self, offset: W) -> Self {
        let (mut middle, along) = (self.translated(offset * 0.5), offset.to_3d());
        middle.second += outer(along, along) * (self.measure / 12.0);
        middle.weighted(offset.length())
    }

    pub(super) fn translated<W: Wide>(self, offset: W) -> Self {
        let offset = offset.to_3d();
        let second = self.second + outer(self.first * 2.0 + offset * self.measure, offset);
        Self { measure: self.measure, first: self.first + offset * self.measure, second }
    }

    /// Those of the region's image under a linear map.
    pub(super) fn mapped(self, map: DMat3) -> Self {
        let (first, second) = (map * self.first, map * self.second * map.transpose());
        Self { first, second, ..self }.weighted(map.determinant().abs())
    }

    pub(super) fn weighted(self, weight: f64) -> Self {
        let Self { measure, first, second } = self;
        Self { measure: measure * weight, first: first * weight, second: second * weight }
    }
}

impl Add for Moments {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            measure: self.measure + other.measure,
            first: self.first + other.first,
            second: self.second + other.second,
        }
    }
}

impl Sum for Moments {
    fn sum<I: Iterator<Item = Self>>(pieces: I) -> Self {
        pieces.fold(Self::ZERO, Add::add)
    }
}
