//! Segments or triangles over shared vertices: the data of meshes, polylines and polygons.

use super::MeshView;
use super::closure::check_closed;
use super::editable::{Editable, Reversible};
use super::exact::lies_ahead;
use super::ray_cast::RayCast;
use super::stamp::new_stamp;
use super::{Facet, FacetHit, FacetTree, Facets, Interior, PartSearch, RayGoal};
use crate::Error;
use crate::math::{Aabb, Scalar, Stretch, Vector, Wide, check_point, check_points};
use crate::shapes::RayInput;
use crate::shapes::ShapeView;
use crate::tree::{MAX_ITEMS, RayTree, Tree};
use alloc::{sync::Arc, vec::Vec};
use core::fmt;
use core::ops::ControlFlow;

#[derive(Clone)]
pub(crate) struct Mesh<V: Vector> {
    vertices: Vec<V>,
    /// `V::DIM` vertices for each facet.
    indices: Vec<u32>,
    /// For a solid: for each vertex, the one that it was found to share its place with.
    welds: Option<Vec<u32>>,
    tree: Tree<V::Wide>,
    /// Only in 3D.
    ray_tree: Option<RayTree>,
    bounds: Aabb<V::Wide>,
    stamp: usize,
}

/// Checks that there are from `least` to [`MAX_ITEMS`] of something.
pub(super) fn check_count(name: &'static str, count: usize, least: usize) -> Result<(), Error> {
    match count {
        _ if count < least => Err(Error::TooFew { name, count, least }),
        _ if count > MAX_ITEMS => Err(Error::TooMany { name, limit: MAX_ITEMS }),
        _ => Ok(()),
    }
}

/// Adds the indices of the edges that join each of `points` to the next, and the last to the first.
pub(super) fn push_ring_edges(indices: &mut Vec<u32>, points: core::ops::Range<usize>) {
    let (first, end) = (points.start as u32, points.end as u32);
    for point in first..end {
        indices.extend_from_slice(&[point, if point + 1 == end { first } else { point + 1 }]);
    }
}

impl<V: Vector> Mesh<V> {
    /// The vertices must be finite, and the indices in range.
    pub fn new(vertices: Vec<V>, indices: Vec<u32>) -> Self {
        debug_assert!(indices.len().is_multiple_of(V::DIM));
        let tree = Tree::new(indices.len() / V::DIM, |facet| bounds_of(&vertices, &indices, facet));
        let mut mesh = Self {
            vertices,
            indices,
            welds: None,
            tree,
            ray_tree: None,
            bounds: Aabb::empty(),
            stamp: 0,
        };
        mesh.update_derived();
        mesh
    }

    /// Works out what follows from the vertices and the tree.
    #[inline(never)]
    fn update_derived(&mut self) {
        self.stamp = new_stamp();
        self.bounds = bounds_of_used(&self.vertices, &self.indices).widen();
        if const { V::DIM == 3 } {
            let bounds = Aabb { min: self.bounds.min.to_3d(), max: self.bounds.max.to_3d() };
            self.ray_tree = Some(RayTree::new(&self.tree, &bounds, &|facet, lane, rows| {
                let vertices = self.facet_vertices(facet);
                for (axis, row) in rows.iter_mut().enumerate() {
                    (0..3).for_each(|corner| row[corner][lane] = vertices[corner][axis]);
                }
            }));
        }
    }

    pub fn view(&self) -> ShapeView<'_, V::Wide> {
        MeshView::view(self)
    }

    pub fn vertices(&self) -> &[V] {
        &self.vertices
    }

    pub fn indices(&self) -> &[u32] {
        &self.indices
    }

    pub fn facet_count(&self) -> usize {
        self.indices.len() / V::DIM
    }

    #[inline(always)]
    pub fn facet_vertices(&self, facet: usize) -> <V::Wide as Wide>::Axes {
        facet_vertices(&self.vertices, &self.indices, facet)
    }

    pub fn is_solid(&self) -> bool {
        self.welds.is_some()
    }

    pub fn make_solid(self: &mut Arc<Self>) -> Result<(), Error> {
        if !self.is_solid() {
            Arc::make_mut(self).welds = Some(check_closed(&self.vertices, &self.indices)?);
            Arc::make_mut(self).stamp = new_stamp();
        }
        Ok(())
    }

    pub fn set_vertices(self: &mut Arc<Self>, vertices: &[V]) -> Result<(), Error> {
        let (name, count, wanted) = ("vertices", vertices.len(), self.vertices.len());
        check_count(name, count, wanted)?;
        if count > wanted {
            return Err(Error::TooMany { name, limit: wanted });
        }
        check_points("vertex", vertices)?;
        let stays = |(vertex, &twin): (&V, &u32)| *vertex == vertices[twin as usize];
        if self.welds.as_ref().is_some_and(|welds| !vertices.iter().zip(welds).all(stays)) {
            Arc::make_mut(self).welds = Some(check_closed(vertices, &self.indices)?);
        }
        let mesh = Arc::make_mut(self);
        mesh.vertices.copy_from_slice(vertices);
        mesh.tree.refit(|facet| bounds_of(vertices, &mesh.indices, facet));
        mesh.update_derived();
        Ok(())
    }

    pub fn set_vertex(self: &mut Arc<Self>, index: usize, position: V) -> Result<(), Error> {
        check_point("vertex", position).map_err(|error| error.at(index))?;
        let mut vertices = self.vertices.clone();
        let missing = Error::Malformed { reason: "there is no such vertex", index: Some(index) };
        *vertices.get_mut(index).ok_or(missing)? = position;
        self.set_vertices(&vertices)
    }

    /// Visits each facet that the ray from `point` along +x passes through.
    pub fn for_each_ahead(&self, point: V::Wide, mut visit: impl FnMut(usize)) {
        let mut ray = Aabb { min: point, max: point };
        ray.max[0] = f64::INFINITY;
        let _ = self.tree.overlapping(&ray, |facet| {
            if lies_ahead(self.facet_vertices(facet), point) {
                visit(facet);
            }
            ControlFlow::Continue(())
        });
    }
}

#[inline(always)]
fn facet_vertices<V: Vector>(
    vertices: &[V],
    indices: &[u32],
    facet: usize,
) -> <V::Wide as Wide>::Axes {
    let indices = &indices[facet * V::DIM..][..V::DIM];
    V::Wide::axes_from_fn(|corner| vertices[indices[corner] as usize].widen())
}

#[inline(always)]
fn bounds_of<V: Vector>(vertices: &[V], indices: &[u32], facet: usize) -> Aabb<V> {
    bounds_of_used(vertices, &indices[facet * V::DIM..][..V::DIM])
}

#[inline(always)]
fn bounds_of_used<V: Vector>(vertices: &[V], indices: &[u32]) -> Aabb<V> {
    Aabb::around(indices.iter().map(|&vertex| vertices[vertex as usize]))
}

/// An edit only moves vertices, so those from before the first undo them all.
impl<V: Vector> Reversible for Mesh<V> {
    type Undo = Vec<V>;

    fn undo(mesh: &mut Arc<Self>, vertices: Vec<V>) {
        let restored = mesh.set_vertices(&vertices);
        debug_assert!(restored.is_ok());
    }
}

impl<V: Vector> Editable<Mesh<V>> {
    pub fn move_vertices<R>(&mut self, change: impl FnOnce(&mut Arc<Mesh<V>>) -> R) -> R {
        self.change(|mesh, is_first| is_first.then(|| mesh.vertices.clone()), change)
    }
}

impl<V: Vector> Facets<V::Wide> for Mesh<V> {
    fn bounds(&self) -> Aabb<V::Wide> {
        self.bounds
    }

    fn stamp(&self) -> usize {
        self.stamp
    }

    fn interior(&self) -> Interior {
        if self.is_solid() { Interior::EitherSide } else { Interior::Hollow }
    }

    fn encloses(&self, point: V::Wide) -> bool {
        let mut inside = false;
        if self.is_solid() && self.bounds.encloses(&Aabb { min: point, max: point }) {
            self.for_each_ahead(point, |_| inside = !inside);
        }
        inside
    }

    fn tree(&self) -> Option<(&dyn FacetTree<V::Wide>, Option<Stretch<V::Wide>>)> {
        Some((self, None))
    }

    fn vertex_epsilon(&self) -> f64 {
        V::Scalar::EPSILON.to_f64()
    }

    fn search(
        &self,
        search: &PartSearch<'_, V::Wide>,
        max_distance: f64,
        visit: &mut dyn FnMut(&Facet<V::Wide>) -> f64,
    ) {
        search.run(&self.tree, max_distance, &mut |facet| {
            visit(&Facet::simplex(self.facet_vertices(facet), facet as u32, 0))
        });
    }

    fn cast_ray(
        &self,
        ray: &RayInput<V::Wide>,
        goal: RayGoal,
        hit: &mut Option<FacetHit<V::Wide>>,
    ) {
        let mut cast = RayCast::new(ray, goal, self.bounds.max_abs(), hit);
        cast.ignores_back_faces = ray.ignores_back_faces && !self.is_solid();
        if const { V::DIM == 3 }
            && let Some(ray_tree) = &self.ray_tree
            && cast.through(ray_tree, &|facet| self.facet_vertices(facet))
        {
            return;
        }
        self.tree.cast(&cast.start(), ray.direction, cast.reach, &mut |facet| {
            cast.offer_simplex(&self.facet_vertices(facet), facet as u32);
            cast.reach
        });
    }
}

impl<V: Vector> FacetTree<V::Wide> for Mesh<V> {
    fn items(&self) -> &Tree<V::Wide> {
        &self.tree
    }

    fn vertices(&self, item: usize) -> <V::Wide as Wide>::Axes {
        self.facet_vertices(item)
    }
}

impl<V: Vector> fmt::Debug for Mesh<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mesh")
            .field("vertices", &self.vertices)
            .field("indices", &self.indices)
            .field("solid", &self.is_solid())
            .finish_non_exhaustive()
    }
}

/// Implements `Geometry` on a `Type<V>` whose field `mesh` is checked when it is made.
macro_rules! geometry_by_mesh {
    ($type:ident) => {
        impl<V: $crate::Vector> $crate::shapes::AsShapeView<V> for $type<V> {
            #[inline(always)]
            fn view(&self) -> $crate::shapes::ShapeView<'_, V::Wide> {
                $crate::shapes::kernels::mesh_view(&self.mesh)
            }
        }

        impl<V: $crate::Vector> $crate::shapes::Geometry<V> for $type<V> {
            fn validate(&self) -> Result<(), $crate::Error> {
                Ok(())
            }
        }
    };
}
pub(super) use geometry_by_mesh;
