//! Chains of segments.

use super::editable::Editable;
use super::mesh::{Mesh, check_count, geometry_by_mesh, push_ring_edges};
use crate::Error;
use crate::math::{MapInline, Vector, Vector2, check_points};
use crate::shapes::Segment;
use crate::shapes::kernels;

/// A 2D chain of segments, with two sides until [`into_solid`](Self::into_solid). Cloning shares
/// its data.
///
/// It may repeat points and cross itself. A [`Part`](crate::shapes::Part)'s index is that of an
/// edge: edge `i` starts at point `i`.
///
/// ```
/// use carom::{glam::vec2, prelude::*};
///
/// let ground = Polyline::new(&[vec2(0.0, 0.0), vec2(4.0, 0.0), vec2(8.0, 3.0)])?;
/// let touch = contact(&Ball::new(vec2(2.0, 0.75), 1.0), &ground).unwrap();
/// assert_eq!((touch.normal, touch.depth, touch.part_b.index()), (vec2(0.0, 1.0), 0.25, 0));
/// # Ok::<(), carom::Error>(())
/// ```
#[derive(Debug, Clone)]
#[doc(alias = "Chain")]
pub struct Polyline<V: Vector> {
    mesh: Editable<Mesh<V>>,
}

impl<V: Vector2> Polyline<V> {
    /// The chain through `points`, in order.
    ///
    /// # Errors
    /// If a point is not finite, or there are fewer than two.
    pub fn new(points: &[V]) -> Result<Self, Error> {
        Self::with_edges(points, points.len().saturating_sub(1))
    }

    /// The chain through `points` and back to the first.
    ///
    /// # Errors
    /// If a point is not finite, or there are fewer than two.
    pub fn closed(points: &[V]) -> Result<Self, Error> {
        Self::with_edges(points, points.len())
    }
}

impl<V: Vector> Polyline<V> {
    /// `V` must be 2D.
    pub(crate) fn with_edges(points: &[V], edges: usize) -> Result<Self, Error> {
        check_points("point", points)?;
        check_count("points", points.len(), 2)?;
        let mut indices = alloc::vec::Vec::with_capacity(2 * points.len());
        push_ring_edges(&mut indices, 0..points.len());
        indices.truncate(2 * edges);
        Ok(Self { mesh: Editable::new(kernels::new_mesh(points.to_vec(), indices)) })
    }

    /// The solid within a chain that ends where it starts, in either winding.
    ///
    /// A point is inside if a ray from it crosses the chain an odd number of times.
    ///
    /// # Errors
    /// If the chain is open. The error names an edge at one of its ends.
    pub fn into_solid(mut self) -> Result<Self, Error> {
        self.mesh.make_solid().map(|()| self)
    }

    /// Whether the polyline has an inside.
    pub fn is_solid(&self) -> bool {
        self.mesh.is_solid()
    }

    /// Whether it was made by [`closed`](Self::closed).
    pub fn is_closed(&self) -> bool {
        self.mesh.facet_count() == self.points().len()
    }

    /// The points.
    #[doc(alias = "vertices")]
    pub fn points(&self) -> &[V] {
        self.mesh.vertices()
    }

    /// The edge with this index, if there is one.
    pub fn edge(&self, index: usize) -> Option<Segment<V>> {
        edge_of(&self.mesh, index)
    }

    /// Moves every point. It copies the data first only if a clone shares it.
    ///
    /// # Errors
    /// If the number of points differs, one is not finite, or a solid would be torn open.
    pub fn set_points(&mut self, points: &[V]) -> Result<(), Error> {
        self.mesh.move_vertices(|mesh| mesh.set_vertices(points))
    }

    /// Starts a [loan](Editable::lend) of its data.
    #[cfg(feature = "std")]
    pub(crate) fn lend(&mut self) -> impl FnOnce() -> Option<Self> + use<V> {
        let restore = self.mesh.lend();
        || Some(Self { mesh: restore()? })
    }
}

pub(super) fn edge_of<V: Vector>(mesh: &Mesh<V>, index: usize) -> Option<Segment<V>> {
    let ends: &[u32; 2] = mesh.indices().as_chunks().0.get(index)?;
    let [a, b] = ends.map_inline(|point| mesh.vertices()[point as usize]);
    Some(Segment::new(a, b))
}

geometry_by_mesh!(Polyline);
