//! Concave polygons with holes.

use super::mesh::{Mesh, check_count, geometry_by_mesh, push_ring_edges};
use super::polyline::edge_of;
use super::rings::check_rings;
use crate::Error;
use crate::math::{Vector, Vector2, Wide, check_points};
use crate::shapes::Segment;
use alloc::{sync::Arc, vec, vec::Vec};

/// A filled 2D polygon, which may be concave and have holes. Cloning shares its data.
///
/// A [`Part`](crate::shapes::Part)'s index is that of an edge, counted through the outline and then
/// each hole: edge `i` starts at point `i`.
///
/// ```
/// use carom::{glam::vec2, prelude::*, shapes::Polygon};
///
/// let square = |r: f32| [vec2(-r, -r), vec2(r, -r), vec2(r, r), vec2(-r, r)];
/// let frame = Polygon::with_holes(&square(3.0), &[square(1.0)])?;
/// assert!(contains_point(&frame, vec2(2.0, 0.0)));
/// assert!(!contains_point(&frame, vec2(0.0, 0.0)));
/// # Ok::<(), carom::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Polygon<V: Vector> {
    mesh: Arc<Mesh<V>>,
    /// Where each ring's points start, and then where the last ring's end.
    starts: Arc<[usize]>,
}

impl<V: Vector2> Polygon<V> {
    /// The polygon within `outline`, in either winding. Points may repeat, so the last may be the
    /// first again. It takes O(n log n) time.
    ///
    /// # Errors
    /// If a point is not finite, there are fewer than three, or two edges cross or run along each
    /// other. Edges may touch at a point.
    pub fn new(outline: &[V]) -> Result<Self, Error> {
        Self::with_holes(outline, &[] as &[&[V]])
    }

    /// The polygon within `outline` and outside each of `holes`, all in either winding.
    ///
    /// # Errors
    /// As for [`new`](Self::new), and if a hole is outside the outline or within another hole.
    pub fn with_holes(outline: &[V], holes: &[impl AsRef<[V]>]) -> Result<Self, Error> {
        Self::build(outline, holes)
    }
}

impl<V: Vector> Polygon<V> {
    /// `V` must be 2D.
    pub(crate) fn build(outline: &[V], holes: &[impl AsRef<[V]>]) -> Result<Self, Error> {
        let holes = holes.iter().map(AsRef::as_ref);
        Self::from_rings(&[outline].into_iter().chain(holes).collect::<Vec<_>>())
    }

    /// The first ring is the outline.
    pub(crate) fn from_rings(rings: &[&[V]]) -> Result<Self, Error> {
        let (mut points, mut starts) = (Vec::new(), vec![0]);
        for ring in rings {
            check_count("points", ring.len(), 3)?;
            points.extend_from_slice(ring);
            starts.push(points.len());
        }
        check_count("points", points.len(), 3)?;
        check_points("point", &points)?;
        check_rings(
            &points.iter().map(|point| point.widen().to_2d()).collect::<Vec<_>>(),
            &starts,
        )?;
        let mut indices = Vec::with_capacity(2 * points.len());
        starts.windows(2).for_each(|ring| push_ring_edges(&mut indices, ring[0]..ring[1]));
        let mut mesh = Arc::new(Mesh::new(points, indices));
        mesh.make_solid()?;
        Ok(Self { mesh, starts: starts.into() })
    }

    /// The points of the outline, as they were given to [`new`](Self::new).
    ///
    /// [`outline`](crate::shapes::Geometry::outline) is a different thing: it visits every edge, those of the holes
    /// too, for drawing.
    #[doc(alias("outline", "points", "vertices"))]
    pub fn exterior(&self) -> &[V] {
        &self.mesh.vertices()[..self.starts[1]]
    }

    /// The points of each hole, as they were given.
    pub fn holes(&self) -> impl ExactSizeIterator<Item = &[V]> {
        self.starts[1..].windows(2).map(|hole| &self.mesh.vertices()[hole[0]..hole[1]])
    }

    /// The edge with this index, if there is one.
    pub fn edge(&self, index: usize) -> Option<Segment<V>> {
        edge_of(&self.mesh, index)
    }
}

geometry_by_mesh!(Polygon);
