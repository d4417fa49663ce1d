//! A pair's manifolds, kept from frame to frame.

use super::kernels;
use super::results::Manifold;
use crate::math::Vector;
use crate::shapes::{Geometry, ShapeView};
use smallvec::SmallVec;

/// Finds the manifolds of one pair of shapes in each frame.
#[derive(Debug, Clone, Default)]
pub struct ManifoldCache<V: Vector> {
    manifolds: SmallVec<[Manifold<V>; 1]>,
}

impl<V: Vector> ManifoldCache<V> {
    /// An empty cache. It allocates nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// The manifolds of the shapes; none if they are more than `margin` apart.
    pub fn update(
        &mut self,
        a: &impl Geometry<V>,
        b: &impl Geometry<V>,
        margin: V::Scalar,
    ) -> &[Manifold<V>] {
        self.update_views(&a.view(), &b.view(), margin);
        self.manifolds()
    }

    pub(crate) fn update_views(
        &mut self,
        a: &ShapeView<V::Wide>,
        b: &ShapeView<V::Wide>,
        margin: V::Scalar,
    ) {
        self.manifolds.clear();
        kernels::manifolds(a, b, margin, &mut |manifold| self.manifolds.push(*manifold));
    }

    /// What the last update found.
    pub(crate) fn manifolds(&self) -> &[Manifold<V>] {
        &self.manifolds
    }
}
